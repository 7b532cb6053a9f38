"""From columns of text to numbers, with the file's own decimal mark."""

import numpy as np

from jaxboundary.core.checks import InputError
from jaxboundary.data.points import Floats
from jaxboundary.data.reading.cells import NUMBER, is_gap, plain
from jaxboundary.data.reading.layout import SAMPLE_ROWS
from jaxboundary.data.reading.table import Table


def read_numbers(table: Table, columns: list[int]) -> Floats:
    """(rows, columns) in float64, with NaN for a gap. Text or infinity is an error."""
    texts = [table.column(column) for column in columns]
    mark = _decimal_mark(table, columns, texts)
    is_numeral = NUMBER[mark].fullmatch
    values = np.array(
        [
            [plain(c, mark) if is_numeral(c) else "nan" if is_gap(c) else "inf" for c in cells]
            for cells in texts
        ],
        dtype=np.float64,
    ).T
    if len(wrong := np.argwhere(np.isinf(values))):
        row, i = wrong[0]
        raise InputError(
            f"{table.describe(columns[i])} must hold finite numbers written like 2{mark}5, but "
            f'line {table.rows[row].line} has "{texts[i][row][:40]}". Fix that line, or choose '
            "other columns with --features."
        )
    return values


def _decimal_mark(table: Table, columns: list[int], texts: list[list[str]]) -> str:
    """The mark that most cells need. Where all fit both, as 1,234 does, the delimiter may tell."""
    chosen = [cell for cells in texts for cell in cells if "," in cell or "." in cell]
    commas = any("," in cell for cell in chosen)
    if not chosen or (not commas and table.delimiter != ";"):
        return "."
    others = [cell for _, cells in table.rows[:SAMPLE_ROWS] for cell in cells]
    for cells in (chosen, others):
        point, comma = (sum(bool(NUMBER[mark].fullmatch(c)) for c in cells) for mark in ".,")
        if point != comma:
            return "." if point > comma else ","
    if commas and table.delimiter == ";":
        return ","
    doubtful = next((c for c in chosen if all(p.fullmatch(c) for p in NUMBER.values())), None)
    if doubtful is None:
        return "."
    i = next(i for i, cells in enumerate(texts) if doubtful in cells)
    low, high = sorted(float(plain(doubtful, mark)) for mark in ".,")
    raise InputError(
        f"{table.describe(columns[i])}, line {table.rows[texts[i].index(doubtful)].line}: "
        f'"{doubtful}" could be {low:.15g} or {high:.15g}. Save the file with commas between '
        "columns, a point for decimals, and nothing between thousands: 1234.5."
    )
