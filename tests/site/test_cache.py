import os
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import numpy as np
import pytest

import jaxboundary
from jaxboundary.site import cache
from jaxboundary.site.cache import Cache
from tests.site.authoring import write


@pytest.fixture
def make():
    return count().__next__


def test_an_entry_is_reused_only_for_the_same_inputs(tmp_path, make):
    folder = tmp_path / "cache"
    assert [Cache(folder).remember(inputs, make) for inputs in ("a", "a", "b")] == [0, 0, 1]
    assert folder.stat().st_mode & 0o077 == 0


def test_new_code_versions_or_jax_settings_make_an_entry_again(tmp_path):
    shutil.copytree(Path(jaxboundary.__file__).parent, tmp_path / "jaxboundary")
    (tmp_path / "site_templates").mkdir()
    script = """
import pathlib, jaxboundary.site.cache as cache
cache.Cache(pathlib.Path("cache")).remember("a", lambda: print("made") or 1)
"""

    def is_made(**settings):
        command = [sys.executable, "-c", script]
        return b"made" in subprocess.check_output(command, cwd=tmp_path, env=os.environ | settings)

    assert [is_made(), is_made(), is_made(JAX_ENABLE_X64="1")] == [True, False, True]
    write(tmp_path, {"jaxboundary/core/new.py": ""})
    assert is_made()
    write(tmp_path, {"optax-99.dist-info/METADATA": "Name: optax\nVersion: 99\n"})
    assert is_made()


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
