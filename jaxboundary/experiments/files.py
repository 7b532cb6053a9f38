"""Writing a file so that it is either whole or as it was, and a folder one writer at a time."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from jaxboundary.core.checks import InputError

PathLike = str | os.PathLike[str]
DRAFTS = f".{'[0-9a-f]' * 16}.part"
LOCK = ".jaxboundary.lock"


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block finishes."""
    target = Path(os.path.realpath(path))  # Unlike `resolve`, it survives a link that loops.
    if target.is_dir() or not target.parent.is_dir():
        raise InputError(f"{path}: must name a file in a folder that exists.")
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Delete what `replacing` left here when its process was killed. Hold the lock first."""
    for draft in folder.glob(DRAFTS):
        draft.unlink(missing_ok=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait for any other writer to leave the folder, and clear its drafts if it was killed."""
    from filelock import FileLock  # It imports asyncio, which `import jaxboundary` can do without.

    with FileLock(folder / LOCK):
        try:
            remove_drafts(folder)
            yield
        finally:
            # A waiter notices that its file is gone, and retries. Windows deletes it on release.
            with suppress(OSError):
                (folder / LOCK).unlink()
