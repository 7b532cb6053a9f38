import os
import subprocess
from itertools import count

import numpy as np
import pytest

from jaxboundary.site import cache
from jaxboundary.site.cache import Cache


@pytest.fixture
def make():
    return count().__next__


def test_an_entry_is_reused_only_for_the_same_inputs_and_tools(tmp_path, make, monkeypatch):
    folder = tmp_path / "cache"
    serials = [Cache(folder).remember(inputs, make) for inputs in ("a", "a", "b")]
    monkeypatch.setattr(cache, "toolchain", lambda: "another")
    assert [*serials, Cache(folder).remember("a", make)] == [0, 0, 1, 2]
    assert folder.stat().st_mode & 0o077 == 0


def test_the_tools_are_the_code_the_versions_and_jaxs_settings(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "PACKAGE", tmp_path)
    seen = {cache.toolchain.__wrapped__()}
    for change in (
        lambda: (tmp_path / "core.py").write_text("changed"),
        lambda: monkeypatch.setattr(cache, "version", lambda name: "99"),
        lambda: monkeypatch.setenv("JAX_ENABLE_X64", "1"),
    ):
        change()
        seen.add(cache.toolchain.__wrapped__())
    assert len(seen) == 4


def test_no_damaged_byte_changes_a_result(tmp_path):
    Cache(tmp_path).put("a", np.arange(3))
    [entry] = tmp_path.iterdir()
    whole = entry.read_bytes()
    assert Cache(tmp_path).get("a").tolist() == [0, 1, 2]
    for i in range(len(whole)):
        for damaged in (whole[:i], whole[:i] + bytes([whole[i] ^ 0xFF]) + whole[i + 1 :]):
            entry.write_bytes(damaged)
            assert Cache(tmp_path).get("a") is None


@pytest.mark.parametrize("value", [subprocess.Popen, np.load, cache.digest, Cache])
def test_an_entry_can_name_nothing_but_data(tmp_path, value):
    Cache(tmp_path).put("a", value)
    assert Cache(tmp_path).get("a") is None


def test_an_unwritable_cache_costs_only_time(tmp_path, make):
    (tmp_path / "file").touch()
    assert [Cache(tmp_path / "file" / "cache").remember("a", make) for _ in "12"] == [0, 1]


def test_past_its_limit_it_drops_what_was_used_longest_ago(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 2500)
    for age, key in enumerate("abc"):
        Cache(tmp_path).put(key, bytes(1000))
        os.utime(next(tmp_path.glob(f"{key}*")), (age, age))
    Cache(tmp_path).get("a")
    Cache(tmp_path).tidy()
    assert [key for key in "abc" if Cache(tmp_path).get(key)] == ["a", "c"]
