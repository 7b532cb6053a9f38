import json

import pytest

from jaxboundary import InputError
from jaxboundary.site import publishing
from jaxboundary.site.delivery.publishing import MANIFEST, publish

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
    replacing, left = publishing.replacing, iter(range(writes))

    def interrupted(path):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return replacing(path)

    with monkeypatch.context() as patch:
        patch.setattr(publishing, "replacing", interrupted)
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
