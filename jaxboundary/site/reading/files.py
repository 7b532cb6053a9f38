"""Finds the images and other files that an author refers to."""

from pathlib import Path

from jaxboundary.core.checks import InputError
from jaxboundary.site.mistakes import BUILT_IN


class MissingFileError(InputError):
    """No file has this path."""


def find_file(folder: Path | None, beside: Path, name: str) -> Path:
    """The file at a path from `beside`, or else from the author's folder, which it must be in."""
    starts = dict.fromkeys([beside, *([folder] if folder else [])])
    for start in starts:
        if "\0" not in name and (path := start / name).is_file():
            if not any(path.resolve().is_relative_to(f.resolve()) for f in (folder, BUILT_IN) if f):
                raise InputError(f'"{name}" is outside {folder}. Copy it into that folder.')
            return path
    looked = " or ".join(map(str, starts))
    raise MissingFileError(f'there is no file "{name}" in {looked}.')
