"""What one cell's text can be: a number in either convention, perhaps with a unit, or a gap."""

import re
from itertools import islice
from typing import NamedTuple

LABEL_GAPS = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?"})
NUMBER_GAPS = LABEL_GAPS | {"none", "-", "–", "—", "."}
SPACERS = " '’\u00a0\u202f"
UNIT = re.compile(r"\s{0,9}(%|(?:US|[ACR])?\$|[€£¥₹₩₽₺]|EUR|USD|GBP|CHF|kr\.?|zł)\s{0,9}")


class Row(NamedTuple):
    """A line's number, its cells with any stray spaces, and its text as written."""

    line: int
    cells: list[str]
    text: str

    def __str__(self) -> str:
        return f"line {self.line} ({self.text.strip()[:60]!r})"


def _numeral(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group}{SPACERS}]\d{{3}})+)"
    return re.compile(
        rf"[-+−]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?", re.ASCII
    )


NUMERAL = {".": _numeral(".", ","), ",": _numeral(",", ".")}
"""The numerals that have each decimal mark: 1,234.5 and 1.234,5."""

_GROUPING = {"−": "-"} | dict.fromkeys(SPACERS, "")
_PLAIN = {
    ".": str.maketrans(_GROUPING | {",": ""}),
    ",": str.maketrans(_GROUPING | {".": "", ",": "."}),
}


def split_unit(cell: str) -> tuple[str, str]:
    """A cell without its percent or currency sign, and that sign. Accounts write −$5 as ($5)."""
    parts = UNIT.split(cell)
    if len(parts) != 3 or (parts[0].strip("-+−(") and parts[2].strip(")")):
        return cell, ""
    return re.sub(r"^\((.*)\)$", r"-\1", parts[0] + parts[2]), parts[1]


def is_number(cell: str) -> bool:
    """Whether the cell is a numeral with either decimal mark."""
    numeral = split_unit(cell.strip())[0]
    return bool(NUMERAL["."].fullmatch(numeral) or NUMERAL[","].fullmatch(numeral))


def has_numbers(cells: list[str]) -> bool:
    """Whether a row could hold two features and a label."""
    return len(cells) >= 3 and len(list(islice(filter(is_number, cells), 2))) == 2


def is_gap(cell: str) -> bool:
    """Whether the cell stands for a missing number."""
    return cell.strip().casefold() in NUMBER_GAPS


def plain(numeral: str, mark: str) -> str:
    """What matches `NUMERAL[mark]`, as Python writes numbers."""
    return numeral.translate(_PLAIN[mark])
