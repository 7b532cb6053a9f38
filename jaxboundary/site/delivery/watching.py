"""Notices when the author saves a file."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

PAUSE = 0.1
"""Seconds between two looks."""
Stamps = dict[Path, tuple[int, int]]


class Watcher:
    """Looks at some files and folders, but not at the built site, nor at hidden files."""

    def __init__(self, leave_out: Path) -> None:
        self.built = {leave_out.resolve() / name for name in ("index.html", "assets")}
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
        for file in self._files(path.resolve()) if path.is_dir() else [path]:
            with suppress(OSError):
                status = file.stat()
                stamps[file] = (status.st_mtime_ns, status.st_size)
        return stamps

    def _files(self, top: Path) -> Iterator[Path]:
        for folder, subfolders, names in os.walk(top):
            kept = [name for name in subfolders if self._matters(Path(folder, name))]
            subfolders[:] = [] if "pyvenv.cfg" in names else kept
            yield from filter(self._matters, (Path(folder, name) for name in names))

    def _matters(self, path: Path) -> bool:
        scratch = path.name.startswith((".", "#")) or path.name.endswith("~")
        return not scratch and path.name != "node_modules" and path not in self.built
