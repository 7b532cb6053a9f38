from itertools import count

import pytest

from jaxboundary.site import building, cache
from jaxboundary.site.cache import cached
from tests.tables import hostile_table


@pytest.fixture
def make():
    serial = count()
    return lambda: {"first": b"x" * 50, "serial": b"%d" % next(serial)}


def test_an_entry_is_reused_only_for_the_same_inputs_and_tools(tmp_path, make, monkeypatch):
    folder = tmp_path / "cache"
    serials = [cached(folder, inputs, make)["serial"] for inputs in ("a", "a", "b")]
    monkeypatch.setattr(cache, "_toolchain", lambda: "another")
    assert [*serials, cached(folder, "a", make)["serial"]] == [b"0", b"0", b"1", b"2"]
    assert folder.stat().st_mode & 0o077 == 0


def test_the_tools_are_the_code_the_versions_and_jaxs_settings(tmp_path, monkeypatch):
    (tmp_path / "site").mkdir()
    monkeypatch.setattr(cache, "__file__", tmp_path / "site" / "cache.py")
    seen = {cache._toolchain.__wrapped__()}
    for change in (
        lambda: (tmp_path / "core.py").write_text("changed"),
        lambda: monkeypatch.setattr(cache, "version", lambda name: "99"),
        lambda: monkeypatch.setenv("JAX_ENABLE_X64", "1"),
    ):
        change()
        seen.add(cache._toolchain.__wrapped__())
    assert len(seen) == 4


def test_no_damaged_byte_changes_a_result(tmp_path):
    files = {"first": b"x" * 20, "second": b"y"}
    cached(tmp_path, "a", lambda: files)
    [entry] = tmp_path.iterdir()
    whole = entry.read_bytes()
    for i in range(len(whole)):
        for damaged in (whole[:i], whole[:i] + bytes([whole[i] ^ 0xFF]) + whole[i + 1 :]):
            entry.write_bytes(damaged)
            assert cached(tmp_path, "a", lambda: files) == files


def test_an_unwritable_cache_costs_only_time(tmp_path, make):
    (tmp_path / "file").touch()
    assert [cached(tmp_path / "file" / "cache", "a", make)["serial"] for _ in "12"] == [b"0", b"1"]


@pytest.mark.parametrize("change", ["value", "name", "flag", "setting"])
def test_a_build_bakes_again_after_any_change(build, own_site, tmp_path, monkeypatch, change):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(building, "bake", interrupt)
    table, config = tmp_path / "copy.csv", tmp_path / "site.toml"
    flags = ["--out", tmp_path / "site", "--quick", "--config", config, "--data", table]
    flags += ["--features", "2", "3", "--label", "4"]
    table.write_text(hostile_table(), encoding="utf-8")
    config.write_text('title = "Only prose"')
    assert build(*flags).status == 0
    edits = {"value": ("Secret7,", "Secret7,-"), "name": ("mm", "cm")}
    table.write_text(hostile_table().replace(*edits.get(change, ("", ""))), encoding="utf-8")
    config.write_text("steps = 3000" if change == "setting" else "")
    assert build(*flags, *["--no-cache"] * (change == "flag")).status == 130
