"""The chosen columns of every row that lines up with the names. Nothing else is kept."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from jaxboundary.core.checks import InputError
from jaxboundary.data.reading.cells import Row, is_gap, is_number
from jaxboundary.data.reading.formats import MOST_ROWS
from jaxboundary.data.reading.layout import Layout

NUMERIC = re.compile(r"[-+.]?\d")
SUMMARY = re.compile(r"(?i)\W*((grand )?totals?|sum|summe|gesamt|mean|average|median)\W*")


class Series(NamedTuple):
    """How a message names a column, its stripped cells, and the line of each."""

    title: str
    cells: list[str]
    lines: list[int]


def collect(
    rows: Iterable[Row], layout: Layout, chosen: list[int], spaced: bool
) -> tuple[list[Series], list[Row]]:
    """The chosen columns, and the rows that are not data: titles, comments, notes and totals."""
    lines: list[int] = []
    columns = [Series(layout.describe(i), [], lines) for i in chosen]
    skipped: list[Row] = []
    summaries: dict[str, Row] = {}
    header, named = layout.header, len(layout.names)
    # Past the last column that has a name or is mostly filled, a value may have been pushed there.
    most = max(map(len, layout.columns))
    dense = [i for i, column in enumerate(layout.columns[:named]) if 2 * len(column) > most]
    used = 1 + max(chosen + dense + [i for i, name in enumerate(layout.names) if name])
    labels = {cell for column in layout.columns[chosen[2] :][:1] for cell in column}
    for row in rows:
        cells = row.cells
        filled = filter(None, map(str.strip, cells))
        if not (first := next(filled, "")) or (header and row.line == header.line):
            continue
        is_note = not (next(filled, "") or first in labels or is_gap(first) or NUMERIC.match(first))
        repeats = header and row.text == header.text
        if row.line < layout.start or is_note or repeats or layout.is_comment(cells):
            skipped.append(row._replace(cells=[]))
            continue
        if not used <= len(cells) == layout.width or any(map(str.strip, cells[used:])):
            _check_alignment(row, layout, max(chosen), used, spaced)
        if SUMMARY.fullmatch(first):
            summaries.setdefault(first, row)
        lines.append(row.line)
        for column, i in zip(columns, chosen, strict=True):
            column.cells.append(cells[i].strip() if len(cells) > max(chosen) else "")
    for row in reversed(summaries.values()):
        if row.line == lines[-1] and len(lines) > 1:  # Anywhere else it is a name, or a class.
            skipped.append(row)
            lines.pop()
            for column in columns:
                column.cells.pop()
    if len(lines) > MOST_ROWS:
        raise InputError(f"has {len(lines):,} rows, over the limit of {MOST_ROWS:,} rows.")
    return columns, sorted(skipped)


def _check_alignment(row: Row, layout: Layout, last: int, used: int, spaced: bool) -> None:
    """A row of another length passes only where no value that is used can have moved."""
    cells = [cell.strip() for cell in row.cells]
    if len(cells) <= last and len(cells) < layout.width and not spaced:
        return  # It lacks a chosen value, so it is dropped.
    kinds = (is_gap(c) or is_number(c) == (i in layout.numeric) for i, c in enumerate(cells[:used]))
    # Only words may be left off its end, as an optional note is.
    omitted = range(len(cells), used)
    optional = all(i not in layout.numeric and i > last for i in omitted)
    unproven = len(cells) == layout.width < used and not any(layout.columns[layout.width :])
    if spaced or any(cells[len(layout.names) :]) or not (optional and all(kinds)) or unproven:
        raise layout.misfit(row, used)
