"""Keeps each run and each baked figure, so that a build redoes only what has changed.

An entry's name is a hash of everything that it depends on, and a checksum catches damage. Entries
are pickles that may name only NumPy's arrays and this package's records. They hold the author's
data, so the folder is private to the user.
"""

import hashlib
import io
import os
import pickle
import platform
from collections.abc import Callable
from contextlib import suppress
from dataclasses import is_dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_cache_path

from jaxboundary.site.mistakes import PACKAGE

Files = dict[str, bytes]
Value = TypeVar("Value")
LIBRARIES = ("jax", "jaxlib", "optax", "numpy", "matplotlib", "contourpy", "fonttools", "ziamath")
MOST_BYTES = 500 * 2**20
ARRAY_PARTS = {"dtype", "ndarray", "scalar", "_frombuffer", "_reconstruct"}
CHECKSUM = hashlib.sha256().digest_size


def cache_folder() -> Path:
    """The user's own cache folder."""
    return user_cache_path("jaxboundary")


def digest(*inputs: object) -> str:
    """A name that changes whenever the `repr` of the inputs does."""
    return hashlib.sha256(repr(inputs).encode(errors="backslashreplace")).hexdigest()


@cache
def toolchain(*parts: str) -> str:
    """The code in these parts of the package, or in all of it, the libraries and JAX's flags."""
    paths = [
        path
        for part in parts or ("",)
        for path in [PACKAGE / part, *sorted((PACKAGE / part).rglob("*.py"))]
        if path.is_file()
    ]
    flags = sorted(item for item in os.environ.items() if item[0].startswith(("JAX_", "XLA_")))
    code = [hashlib.sha256(path.read_bytes()).hexdigest() for path in paths]
    return digest(code, list(map(version, LIBRARIES)), flags, platform.machine())


class Cache:
    """Entries in `folder`, if there is one, and in memory from one build to the next."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self._fresh: dict[str, Any] = {}
        self._earlier: dict[str, Any] = {}
        if folder:
            with suppress(OSError):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def get(self, key: str) -> Any:
        """The entry, or None."""
        if key not in self._fresh:
            found = self._earlier.get(key)
            found = self._read(key) if found is None else found
            if found is None:
                return None
            self._fresh[key] = found
        return self._fresh[key]

    def put(self, key: str, value: object, *, lasting: bool = True) -> None:
        """Keep an entry, on disk too if it is `lasting`. An unwritable folder costs only time."""
        self._fresh[key] = value
        if self.folder and lasting:
            content = pickle.dumps(value, protocol=5)
            with suppress(OSError):  # Half an entry fails its checksum, so it needs no draft.
                (self.folder / f"{key}.entry").write_bytes(_checksum(key, content) + content)

    def remember(self, inputs: object, make: Callable[[], Value]) -> Value:
        """What `make` returns, unless the same code has made it from the same `repr(inputs)`."""
        key = digest(inputs, toolchain())
        if self.get(key) is None:
            self.put(key, make())
        found: Value = self._fresh[key]
        return found

    def tidy(self) -> None:
        """End a build: forget what it did not use, and delete the oldest files past the limit."""
        self._earlier, self._fresh = self._fresh, {}
        if not self.folder:
            return
        with suppress(OSError):
            files = [(entry.stat(), entry) for entry in os.scandir(self.folder) if entry.is_file()]
            total = 0
            for status, entry in sorted(files, key=lambda file: -file[0].st_mtime):
                total += status.st_size
                if total > MOST_BYTES:
                    Path(entry).unlink()

    def _read(self, key: str) -> Any:
        if self.folder:
            path = self.folder / f"{key}.entry"
            with suppress(OSError, pickle.UnpicklingError):
                whole = path.read_bytes()
                if whole[:CHECKSUM] == _checksum(key, whole[CHECKSUM:]):
                    value = _DataUnpickler(io.BytesIO(whole[CHECKSUM:])).load()
                    with suppress(OSError):
                        path.touch()
                    return value
        return None


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        package = module.partition(".")[0]
        if package == "jaxboundary" or (package == "numpy" and name in ARRAY_PARTS):
            found = super().find_class(module, name)
            record = isinstance(found, type) and (is_dataclass(found) or issubclass(found, tuple))
            if package == "numpy" or (record and found.__module__ == module):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not data.")


def _checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()
