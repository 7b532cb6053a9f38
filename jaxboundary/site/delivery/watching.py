"""Notices when the author saves a file."""

# ruff: noqa: PTH  (Path objects would make each look ten times as slow.)

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

PAUSE = 0.1
"""Seconds between two looks."""
Stamps = dict[str, tuple[int, int]]


class Watcher:
    """Looks at some files and folders, but not at the built site, nor at hidden files."""

    def __init__(self, leave_out: Path) -> None:
        self.built = {os.path.abspath(leave_out / name) for name in ("index.html", "assets")}
        self.seen: dict[Path, Stamps] = {}

    def watch(self, paths: Iterable[Path]) -> None:
        """Note how these are now. Call it before reading them, so that no save is missed."""
        for path in paths:
            if path not in self.seen:
                self.seen[path] = self._stamps(path)

    def wait(self) -> None:
        """Return once one has changed, and forget them all."""
        while all(self._stamps(path) == stamps for path, stamps in self.seen.items()):
            time.sleep(PAUSE)
        self.seen = {}

    def _stamps(self, path: Path) -> Stamps:
        stamps = {}
        for file in self._files(os.path.abspath(path)):
            with suppress(OSError, ValueError):
                status = os.stat(file)
                stamps[file] = (status.st_mtime_ns, status.st_size)
        return stamps

    def _files(self, path: str) -> Iterator[str]:
        if not os.path.isdir(path):
            yield path
        for folder, subfolders, names in os.walk(path):
            if "pyvenv.cfg" in names:
                subfolders.clear()
            subfolders[:] = [name for name in subfolders if self._matters(folder, name)]
            yield from (os.path.join(folder, name) for name in names if self._matters(folder, name))

    def _matters(self, folder: str, name: str) -> bool:
        scratch = name.startswith((".", "#")) or name.endswith("~") or name == "node_modules"
        return not scratch and os.path.join(folder, name) not in self.built
