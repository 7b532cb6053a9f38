"""Keeps what was baked, so that a change of prose or style trains nothing.

An entry is a zip of plain files, never code to run in Python. Its name is a hash of everything
that the files depend on, and zip's checksums catch damage.
"""

import hashlib
import os
import platform
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from jaxboundary.experiments.files import replacing

Files = dict[str, bytes]
LIBRARIES = ("jax", "jaxlib", "numpy", "matplotlib", "pillow", "contourpy", "fonttools", "ziamath")
MOST_ENTRIES = 16


def cache_folder() -> Path:
    """The user's own cache folder."""
    return user_cache_path("jaxboundary")


def cached(folder: Path | None, inputs: object, make: Callable[[], Files]) -> Files:
    """What `make` returns, from `folder` if it was made before from the same `repr(inputs)`."""
    if folder is None:
        return make()
    entry = folder / f"{hashlib.sha256(repr((inputs, _toolchain())).encode()).hexdigest()}.zip"
    damage = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)
    with suppress(*damage), zipfile.ZipFile(entry) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
        if archive.comment == _listing(entry, files):
            entry.touch()
            return files
    files = make()
    with suppress(OSError):
        _store(entry, files)
    return files


def _store(entry: Path, files: Files) -> None:
    entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # It may hold the user's data.
    if entry.is_dir():
        return
    with replacing(entry) as file, zipfile.ZipFile(file, "w") as archive:
        archive.comment = _listing(entry, files)
        for name, content in files.items():
            archive.writestr(name, content)
    entries = sorted(entry.parent.glob("*.zip"), key=lambda path: path.stat().st_mtime)
    for stale in entries[:-MOST_ENTRIES]:
        stale.unlink()


def _listing(entry: Path, files: Files) -> bytes:
    """Zip checks each file's bytes, but not that every file is there, nor whose entry it is."""
    return hashlib.sha256(repr((entry.name, list(files))).encode()).hexdigest().encode()


@cache
def _toolchain() -> str:
    """The code, libraries and settings that could change a result."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    flags = sorted(item for item in os.environ.items() if item[0].startswith(("JAX_", "XLA_")))
    return repr((digest.hexdigest(), list(map(version, LIBRARIES)), flags, platform.machine()))
