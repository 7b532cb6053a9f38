"""Which rows of a file are its header, which are data, and which are titles or comments."""

import re
from collections import Counter
from typing import NamedTuple

from jaxboundary.data.reading.cells import Row, has_numbers, is_gap, is_number

SAMPLE_ROWS = 300
NEARLY_A_NUMBER = re.compile(r"[<>~$€£]?\s*[-+]?\.?\d.*")
UNIT_OR_RULE = re.compile(r"[(\[].*[)\]]|[-=_:]*|[mck]?[mgls]|%|°[CF]|in|ft|lbs?|years?")


class Layout(NamedTuple):
    """A column without a name has the empty string. `width` is the usual number of cells."""

    header: list[str]
    data: list[Row]
    width: int


def find_layout(rows: list[Row], delimiter: str) -> Layout:
    """Sort the rows, of which some hold numbers."""
    width, numeric = _shape(rows[:SAMPLE_ROWS])
    start = _first_data_row(rows, width, numeric)
    candidates = [i for i in range(start) if _names(rows[i], width, delimiter)]
    plain = [i for i in candidates if not _is_comment(rows[i], width)] or candidates
    # Of several, the last is the header, unless it only gives units or is data gone wrong.
    while len(plain) > 1:
        cells = [_names(rows[plain[-1]], width, delimiter)[i] for i in numeric]
        if all(map(NEARLY_A_NUMBER.fullmatch, cells)):
            start = plain[-1]
        elif not all(map(UNIT_OR_RULE.fullmatch, cells)):
            break
        plain.pop()
    if not plain and _is_numbered_header(rows[start : start + SAMPLE_ROWS], width):
        plain, start = [start], start + 1
    header = _names(rows[plain[-1]], width, delimiter) if plain else [""] * width
    data = [row for row in rows[start:] if not _is_comment(row, width) and row.cells != header]
    return Layout(header, data, width)


def _shape(rows: list[Row]) -> tuple[int, list[int]]:
    """The usual number of cells, and the columns that mostly hold numbers."""
    usable = [cells for _, cells in rows if has_numbers(cells)] or [[]]
    width = Counter(map(len, usable)).most_common(1)[0][0]
    columns = zip(*(cells for cells in usable if len(cells) == width), strict=True)
    filled = enumerate([cell for cell in column if not is_gap(cell)] for column in columns)
    return width, [i for i, cells in filled if 2 * sum(map(is_number, cells)) > len(cells)]


def _first_data_row(rows: list[Row], width: int, numeric: list[int]) -> int:
    def is_data(row: Row) -> bool:
        cells = row.cells
        if cells == ["", *map(str, range(width - 1))]:
            return False  # What pandas writes above columns that have no names.
        values = [cells[i] for i in numeric if i < len(cells) and not is_gap(cells[i])]
        filled = sum(map(bool, cells)) >= 2 and len(cells) >= width
        mostly_numbers = 2 * sum(map(is_number, values)) >= len(values)
        return filled and mostly_numbers and not _is_comment(row, width)

    def is_short_data(row: Row) -> bool:
        return len(row.cells) >= 2 and all(map(is_number, row.cells))

    start = next((i for i, row in enumerate(rows) if is_data(row) and has_numbers(row.cells)), 0)
    while start and (is_data(rows[start - 1]) or is_short_data(rows[start - 1])):
        start -= 1
    return start


def _is_numbered_header(rows: list[Row], width: int) -> bool:
    """Whether the first row names its columns with numbers, as 2019, 2020, result does."""
    first, below = rows[0].cells, [cells for _, cells in rows[1:] if len(cells) == width]
    numbers = [cell for cell in first if is_number(cell)]
    if len(first) != width or len(below) < 4 or not all(map(str.isdecimal, numbers)):
        return False
    if first == list(map(str, range(width))):
        return not all(cells[0].isdecimal() or cells[1].isdecimal() for cells in below)
    for name, *cells in zip(first, *below, strict=True):
        classes = Counter(cell.casefold() for cell in cells)
        is_label = len(classes) > 1 and min(classes.values()) > 1
        if is_label and not (is_number(name) or is_gap(name) or name.casefold() in classes):
            years = all(1800 <= int(number) <= 2200 for number in numbers)
            return years or numbers == list(map(str, range(len(numbers))))
    return False


def _is_comment(row: Row, width: int) -> bool:
    """A leading # is not enough: "#DIV/0!" and "#2 pencil" start rows of data."""
    first, *rest = row.cells
    if not first.startswith("#") or is_gap(first) or first.startswith("# of "):
        return False
    switched_off = is_number(first[1:]) and not has_numbers(row.cells)
    apart = first.split()[0] == "#" or len(row.cells) != width
    return apart or switched_off or not any(map(is_number, rest))


def _names(row: Row, width: int, delimiter: str) -> list[str]:
    """The row as a header, or nothing if it cannot be one."""
    names = row.cells
    if names[0].startswith("#") and names[0] != "#" and _is_comment(row, width):
        # A remark must not end up on the axes, so only a list of single words passes for names.
        names = [names[0].lstrip("# "), *names[1:]]
        if delimiter == " " or len(names) != width or any(" " in name for name in names):
            return []
    elif names[0] == "#" and delimiter == " ":
        return []
    if len(names) < width - 1 or sum(map(bool, names)) < (2 if len(names) == width else 3):
        return []
    return [""] * (width - len(names)) + names  # R names every column but its row numbers.
