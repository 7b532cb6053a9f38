"""Puts a site into a folder without harming the user's files, or the last good site.

A manifest lists the hash of every file that a build wrote. A file is ours to replace or remove
only while it still has a listed hash. Builds into one folder take turns.
"""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from jaxboundary.core.checks import InputError
from jaxboundary.experiments.files import locked, remove_drafts, replacing
from jaxboundary.site.cache import Files
from jaxboundary.site.writing.page import INDEX

MANIFEST = ".jaxboundary-files.json"
Manifest = dict[str, list[str]]


def check_folder(out: Path) -> None:
    """Refuse now what `publish` would refuse after all the training."""
    existing = next(folder for folder in (out, *out.absolute().parents) if os.path.lexists(folder))
    if not existing.is_dir() or (existing != out and out.suffix == ".html"):
        raise InputError(f"{out}: --out must be a folder. The page is written to {INDEX} in it.")
    if not os.access(existing, os.W_OK | os.X_OK):
        raise InputError(f"{existing}: cannot be written to. Choose another folder with --out.")
    _check_folders(out, [Path("assets")])
    if existing == out:
        with locked(out):  # Another build may be between writing the page and listing it.
            _check_clashes(out, [INDEX], _read_manifest(out))


def publish(out: Path, files: Files) -> None:
    """Write the new files, then the page that names them, and only then remove the old ones."""
    out.mkdir(parents=True, exist_ok=True)
    with locked(out):
        _publish(out, files, _read_manifest(out))


def _publish(out: Path, files: Files, earlier: Manifest) -> None:
    _check_folders(out, _folders(files))
    for folder in _folders(earlier):
        remove_drafts(out / folder)
    hashes = {name: _hash(files[name]) for name in sorted(files)}
    changed = [name for name in hashes if _hash_of(out / name) != hashes[name]]
    _check_clashes(out, changed, earlier)
    ours = {name: [hashes[name]] for name in hashes if name in changed or name in earlier}
    # Both builds' files are listed until the end, so an interrupted build orphans nothing.
    _write_manifest(out, {n: earlier.get(n, []) + ours.get(n, []) for n in earlier | ours})
    for name in sorted(changed, key=lambda name: name == INDEX):
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        with replacing(out / name) as file:
            file.write(files[name])
    for name in earlier.keys() - files.keys():
        if _hash_of(out / name) in earlier[name]:
            (out / name).unlink()
        with suppress(OSError):  # Raised for the first folder that is not empty.
            for folder in Path(name).parents[:-1]:
                (out / folder).rmdir()
    _write_manifest(out, ours)


def _folders(names: Iterable[str]) -> set[Path]:
    return {folder for name in names for folder in Path(name).parents}


def _check_folders(out: Path, folders: Iterable[Path]) -> None:
    """Where a folder is needed there may be a file, or a link that dangles or loops."""
    for folder in folders:
        if os.path.lexists(out / folder) and not (out / folder).is_dir():
            raise _clash(out / folder)


def _check_clashes(out: Path, names: Iterable[str], manifest: Manifest) -> None:
    for name in names:
        if os.path.lexists(out / name) and _hash_of(out / name) not in manifest.get(name, []):
            raise _clash(out / name)


def _clash(path: Path) -> InputError:
    return InputError(
        f"{path}: is in the way, and is not as a jaxboundary build left it, so it was not "
        "replaced. Move it, or choose another folder with --out."
    )


def _read_manifest(out: Path) -> Manifest:
    """Only paths inside `out` count, whatever the file says."""
    try:
        listed = json.loads((out / MANIFEST).read_bytes())["files"]
        real = {name: Path(os.path.realpath(out / name)) for name in listed}
        return {n: list(listed[n]) for n in listed if real[n].is_relative_to(out.resolve())}
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, LookupError, TypeError):
        raise _clash(out / MANIFEST) from None


def _write_manifest(out: Path, manifest: Manifest) -> None:
    with replacing(out / MANIFEST) as file:
        file.write(json.dumps({"files": manifest}, indent=0).encode())


def _hash_of(path: Path) -> str | None:
    return _hash(path.read_bytes()) if path.is_file() and not path.is_symlink() else None


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
