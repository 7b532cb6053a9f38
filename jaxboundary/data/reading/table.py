"""From a file's bytes to a header and rows of text."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from jaxboundary.core.checks import InputError
from jaxboundary.data.reading.cells import Row, has_numbers
from jaxboundary.data.reading.layout import SAMPLE_ROWS, find_layout

MOST_BYTES = 200_000_000
MOST_ROWS = 1_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
DELIMITERS = "\t;,| "
SAMPLE_CHARACTERS = 1_000_000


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
            "must be a table with a label and two columns of bare numbers (no %, currency or "
            "units), separated by commas, semicolons, tabs or spaces, "
            f"but begins {text.strip()[:60]!r}."
        )
    header, data, width = find_layout(list(_rows(text, delimiter)), delimiter)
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
        raise InputError("is not a text table in a known encoding. Save it as CSV UTF-8.")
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
    if any(has_numbers([piece.strip() for piece in part.split(delimiter)]) for part in quoted):
        raise InputError(f"line {line} opens a quote that it does not close.")


def _fitness(text: str, delimiter: str) -> int:
    """How many of the first rows this delimiter cuts into the same number of usable cells."""
    rows: list[Row] = []
    # The rows so far decide, and the full parse reports the error if this one wins.
    with suppress(InputError):
        rows.extend(islice(_rows(text[:SAMPLE_CHARACTERS], delimiter), SAMPLE_ROWS))
    return max(Counter(len(cells) for _, cells in rows if has_numbers(cells)).values(), default=0)
