"""What one cell's text can be: a number in either convention, or a gap."""

import re
import unicodedata
from typing import NamedTuple

LABEL_GAPS = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?"})
NUMBER_GAPS = LABEL_GAPS | {"none", "-", "–", "—", "."}


class Row(NamedTuple):
    """Stripped cells, and their line in the file."""

    line: int
    cells: list[str]


def _number(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group} '’\u00a0\u202f]\d{{3}})+)"
    return re.compile(
        rf"[-+−]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?", re.ASCII
    )


NUMBER = {".": _number(".", ","), ",": _number(",", ".")}
"""The numerals that have each decimal mark: 1,234.5 and 1.234,5."""

_GROUPING = {"−": "-"} | dict.fromkeys(" '’\u00a0\u202f", "")
_PLAIN = {
    ".": str.maketrans(_GROUPING | {",": ""}),
    ",": str.maketrans(_GROUPING | {".": "", ",": "."}),
}


def folded(text: object) -> str:
    """What two spellings of one name share: no case, stray spaces or choice of accent encoding."""
    return unicodedata.normalize("NFC", " ".join(str(text).split()).casefold())


def is_number(cell: str) -> bool:
    """Whether the cell is a numeral with either decimal mark."""
    return any(pattern.fullmatch(cell) for pattern in NUMBER.values())


def has_numbers(cells: list[str]) -> bool:
    """Whether a row could hold two features and a label."""
    return len(cells) >= 3 and sum(map(is_number, cells)) >= 2


def is_gap(cell: str) -> bool:
    """Whether the cell stands for a missing number."""
    return cell.casefold() in NUMBER_GAPS


def plain(cell: str, mark: str) -> str:
    """A cell that matches `NUMBER[mark]`, as Python writes numbers."""
    return cell.translate(_PLAIN[mark])
