"""From a file's bytes to a header and rows of text."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from jaxboundary.core.checks import InputError
from jaxboundary.experiments.reading.cells import is_gap, is_number

MOST_BYTES = 200_000_000
MOST_ROWS = 1_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
DELIMITERS = "\t;,| "
SAMPLE_ROWS = 300
SAMPLE_CHARACTERS = 1_000_000


class Row(NamedTuple):
    """Stripped cells, and their line in the file."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """Data rows under a header, in which a column without a name has the empty string."""

    header: list[str]
    rows: list[Row]
    delimiter: str

    def column(self, index: int) -> list[str]:
        """One column's cells. A row that ends early has gaps."""
        return [cells[index] if index < len(cells) else "" for _, cells in self.rows]

    def describe(self, index: int) -> str:
        """How a message names a column."""
        return f'column "{self.header[index]}"' if self.header[index] else f"column {index + 1}"


def read_table(path: Path) -> Table:
    """Parse a delimited file, leaving out titles, comments and empty rows."""
    text = _read_text(path)
    delimiter = max(DELIMITERS, key=lambda candidate: _fitness(text, candidate))
    if not _fitness(text, delimiter):
        for candidate in DELIMITERS:
            list(_rows(text[:SAMPLE_CHARACTERS], candidate))  # An open quote is the better message.
        raise InputError(
            "must be a table with two columns of numbers and a label, separated by commas, "
            f"semicolons, tabs or spaces, but begins {text.strip()[:60]!r}."
        )
    rows = list(_rows(text, delimiter))
    width, numeric = _shape(rows[:SAMPLE_ROWS])
    start = _first_data_row(rows, width, numeric)
    header = _header(rows[:start], width)
    data = [row for row in rows[start:] if not _is_comment(row, width) and row.cells != header]
    for line, cells in data:
        # With spaces for delimiters, there is no telling which value a short row lacks.
        if any(cells[len(header) :]) or (delimiter == " " and 1 < len(cells) < width):
            raise InputError(
                f"line {line} must have {width} values like the others, but has {len(cells)}. "
                "Put a value that contains the separator in quotes, and write NA for a gap."
            )
    return Table(header, data, delimiter)


def _read_text(path: Path) -> str:
    try:
        if (size := path.stat().st_size) > MOST_BYTES:
            raise InputError(
                f"is {size / 1e6:,.0f} MB, over the limit of {MOST_BYTES // 10**6} MB."
            )
        raw = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.") from None
    if (lines := max(raw.count(b"\n"), raw.count(b"\r"))) > MOST_ROWS + SAMPLE_ROWS:
        raise InputError(f"has {lines:,} lines, over the limit of {MOST_ROWS:,} rows.")
    decoded = from_bytes(raw, cp_isolation=ENCODINGS, threshold=1.0).best()
    text = "\0" if decoded is None else str(decoded)
    if "\0" in text:
        raise InputError("is not a text table. From a spreadsheet, save it as CSV UTF-8.")
    if not text.strip():
        raise InputError("is empty.")
    return text


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    lines: Iterator[str] = io.StringIO(text, newline=None)
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line:
                _check_quotes(cells, delimiter, line)
            if any(stripped := [cell.strip() for cell in cells]):
                yield Row(line, stripped)
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"line {line} opens a quote that is never closed.") from None


def _check_quotes(cells: list[str], delimiter: str, line: int) -> None:
    """A stray quote swallows the rows below it, which would otherwise vanish in silence."""
    quoted = [part for cell in cells for part in cell.split("\n")[1:]]
    if any(_has_numbers([piece.strip() for piece in part.split(delimiter)]) for part in quoted):
        raise InputError(f"line {line} opens a quote that it does not close.")


def _fitness(text: str, delimiter: str) -> int:
    """How many of the first rows this delimiter cuts into the same number of usable cells."""
    rows: list[Row] = []
    # The rows so far decide, and the full parse reports the error if this one wins.
    with suppress(InputError):
        rows.extend(islice(_rows(text[:SAMPLE_CHARACTERS], delimiter), SAMPLE_ROWS))
    return max(Counter(len(cells) for _, cells in rows if _has_numbers(cells)).values(), default=0)


def _has_numbers(cells: list[str]) -> bool:
    return len(cells) >= 3 and sum(map(is_number, cells)) >= 2


def _shape(rows: list[Row]) -> tuple[int, list[int]]:
    """The usual number of cells, and the columns that mostly hold numbers."""
    usable = [cells for _, cells in rows if _has_numbers(cells)] or [[]]
    width = Counter(map(len, usable)).most_common(1)[0][0]
    columns = zip(*(cells for cells in usable if len(cells) == width), strict=True)
    filled = [[cell for cell in column if not is_gap(cell)] for column in columns]
    return width, [
        i for i, cells in enumerate(filled) if 2 * sum(map(is_number, cells)) > len(cells)
    ]


def _first_data_row(rows: list[Row], width: int, numeric: list[int]) -> int:
    def is_data(row: Row) -> bool:
        cells = row.cells
        if cells == ["", *map(str, range(width - 1))]:
            return False  # What pandas writes above columns that have no names.
        values = [cells[i] for i in numeric if i < len(cells) and not is_gap(cells[i])]
        filled = sum(map(bool, cells)) >= 2 and len(cells) >= width
        return (
            filled
            and 2 * sum(map(is_number, values)) >= len(values)
            and not _is_comment(row, width)
        )

    full = (i for i, row in enumerate(rows) if is_data(row) and _has_numbers(row.cells))
    start = next(full, 0)
    while start and (is_data(rows[start - 1]) or _is_short_data(rows[start - 1].cells)):
        start -= 1
    return start


def _is_short_data(cells: list[str]) -> bool:
    return len(cells) >= 2 and all(map(is_number, cells))


def _is_comment(row: Row, width: int) -> bool:
    first = row.cells[0]
    looks_like_data = len(row.cells) == width and _has_numbers(row.cells) and " " not in first
    return first.startswith("#") and not is_gap(first) and (first == "#" or not looks_like_data)


def _header(above: list[Row], width: int) -> list[str]:
    """The last row above the data that could name its columns; a plain row beats a comment."""
    for _, cells in sorted(above, key=lambda row: (row.cells[0].startswith("#"), -row.line)):
        names = cells[1:] if cells[0] == "#" and len(cells) > width else cells
        names = [names[0].removeprefix("# "), *names[1:]]
        if len(names) >= width - 1 and sum(map(bool, names)) >= 3:
            return [""] * (width - len(names)) + names  # R names every column but its row numbers.
    return [""] * width
