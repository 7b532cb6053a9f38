"""The TOML between two lines of +++ that a section or a figure may begin with."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jaxboundary.site.mistakes import MistakeError, Place

FENCED = re.compile(r"\A\s*\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*$", re.DOTALL | re.MULTILINE)
YAML = re.compile(r"\A\s*---[ \t]*\n(\[runs|\w+ ?[:=])")
TOML_HINTS = {
    r"[=\[,]\s*[“”‘’„]": 'Use straight quotes, as in name = "text"',
    r'=\s*".*\\': "In a path, write / in place of \\",
    r"[=\[,]\s*-?\.\d|=\s*-?\d+,\d": "Write a number like 0.3, and a list like [1, 2]",
    r"=\s*(True|False)": "Write true and false in lower case",
    r"=[\s\[]*[^\W\d]|^\s*\w+:": 'Write a key and its text in quotes, as in name = "text"',
}
"""What to advise where a line that TOML refuses has this form."""


@dataclass(frozen=True)
class Front:
    """A TOML table that can say on which line each key stands."""

    file: Path
    text: str
    table: dict[str, Any]

    def place(self, *keys: str) -> Place:
        """Where the last of these nested keys is set, or as near to it as can be found."""
        at = 0
        for key in keys:
            written = rf"""(?:^|[\[.{{,])[ \t]*["']?({re.escape(key)})["']?[ \t]*[=.\]]"""
            if found := re.compile(written, re.MULTILINE).search(self.text, at):
                at = found.end(1)
        return Place(self.file, self.text.count("\n", 0, at) + 1)


def read_text(path: Path) -> str:
    """A file's text, with plain newlines and no byte order mark."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise MistakeError(Place(path), "must be saved as UTF-8") from None


def place_of(path: Path, *spellings: str) -> Place:
    """The first line of a file that holds one of these."""
    lines = enumerate(read_text(path).split("\n"), 1)
    return Place(path, next((n for n, line in lines if any(s in line for s in spellings)), None))


def read_toml(path: Path, text: str) -> Front:
    """`text`, which is all of `path` or the top of it, as a table."""
    try:
        return Front(path, text, tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        problem, _, where = str(error).partition(" (at ")
        line = int(found[0]) if (found := re.search(r"\d+", where)) else text.count("\n")
        written = text.split("\n")[line - 1]
        hint = next((hint for form, hint in TOML_HINTS.items() if re.search(form, written)), "")
        if problem.startswith(("Cannot overwrite", "Cannot declare")):
            problem, hint = "this is set twice", "Keep one"
        raise MistakeError(Place(path, line), f"{problem}. {hint}".strip()) from None


def split_front(path: Path, text: str) -> tuple[Front, str]:
    """The table, and the rest of the text, after as many empty lines as the table took."""
    found = FENCED.match(text)
    if not found:
        if text.lstrip().startswith("+++"):
            raise MistakeError(Place(path, 1), "the +++ that opens the settings needs a second +++")
        if YAML.match(text):
            raise MistakeError(Place(path, 1), "settings are TOML between lines of +++, not ---")
        return Front(path, "", {}), text
    above = "\n" * text.count("\n", 0, found.start(1))
    return read_toml(path, above + found[1]), "\n" * found[0].count("\n") + text[found.end() :]
