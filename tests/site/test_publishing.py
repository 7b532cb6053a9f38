import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from jaxboundary import InputError
from jaxboundary.site.delivery.publishing import MANIFEST, check_folder, publish

OLD = {"index.html": b"old page", "assets/1/a.js": b"a"}
NEW = {"index.html": b"new page", "assets/2/b.js": b"b", "assets/2/c.js": b"c"}


def held(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_only_an_earlier_builds_files_are_replaced_or_removed(tmp_path):
    publish(tmp_path, OLD)
    mine = {"notes.txt": b"mine", "assets/logo.png": b"mine", "assets/1/extra.js": b"mine"}
    for name, content in mine.items():
        (tmp_path / name).write_bytes(content)
    publish(tmp_path, NEW)
    assert held(tmp_path) == NEW | mine


def test_an_edited_page_is_the_users_own(tmp_path):
    publish(tmp_path, OLD)
    (tmp_path / "index.html").write_bytes(b"edited")
    with pytest.raises(InputError, match="in the way"):
        publish(tmp_path, NEW)
    assert held(tmp_path) == OLD | {"index.html": b"edited"}


@pytest.mark.parametrize("writes", range(5))
def test_an_interrupted_build_leaves_a_whole_site_and_no_litter(tmp_path, monkeypatch, writes):
    publish(tmp_path, OLD)
    replace, left = Path.replace, iter(range(writes))

    def interrupted(draft, path):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return replace(draft, path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", interrupted)
        with pytest.raises(KeyboardInterrupt):
            publish(tmp_path, NEW)
    assert OLD.items() <= held(tmp_path).items() or NEW.items() <= held(tmp_path).items()
    publish(tmp_path, {"index.html": b"third"})
    assert held(tmp_path) == {"index.html": b"third"}
    assert not (tmp_path / "assets").exists()


def test_a_manifest_cannot_reach_outside_its_folder(tmp_path):
    out = tmp_path / "site"
    publish(out, OLD)
    (tmp_path / "outside").write_bytes(b"a")
    manifest = json.loads((out / MANIFEST).read_text())
    manifest["files"]["../outside"] = manifest["files"]["assets/1/a.js"]
    (out / MANIFEST).write_text(json.dumps(manifest))
    publish(out, NEW)
    assert (tmp_path / "outside").exists()


def test_builds_into_one_folder_take_turns(tmp_path):
    sites = [
        {"index.html": bytes([i])} | {f"assets/{i}/{j}.js": b"x" for j in range(30)}
        for i in range(4)
    ]

    def build(site):
        check_folder(tmp_path)
        publish(tmp_path, site)

    for _ in range(5):
        with ThreadPoolExecutor(len(sites)) as pool:
            list(pool.map(build, sites))
        assert held(tmp_path) in sites


KILLED = f"""
import os, pathlib, sys
from {publish.__module__} import publish
replace = pathlib.Path.replace
pathlib.Path.replace = lambda a, b: os._exit(9) if b.name == "c.js" else replace(a, b)
publish(pathlib.Path(sys.argv[1]), {NEW!r})
"""


def test_a_killed_build_blocks_nobody_and_its_drafts_are_removed(tmp_path):
    mine = {"video.part": b"mine", ".notes.part": b"mine"}
    for name, content in mine.items():
        (tmp_path / name).write_bytes(content)
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path]).returncode == 9
    assert len(list(tmp_path.glob("assets/2/.*.part"))) == 1
    publish(tmp_path, OLD)
    assert held(tmp_path) == OLD | mine


@pytest.mark.parametrize("target", ["assets", "nowhere"])
def test_a_link_that_loops_or_dangles_is_in_the_way(tmp_path, target):
    out = tmp_path / "site"
    publish(out, OLD)
    (out / "assets").rename(tmp_path / "moved")
    (out / "assets").symlink_to(target)
    for attempt in (lambda: check_folder(out), lambda: publish(out, NEW)):
        with pytest.raises(InputError, match="assets: is in the way"):
            attempt()
    with pytest.raises(InputError, match="must be a folder"):
        check_folder(out / "assets" / "deeper")
