"""From columns of text to numbers, with the file's own decimal mark."""

import math
import re
from collections.abc import Iterable

import numpy as np

from jaxboundary.core.checks import InputError
from jaxboundary.data.points import Floats
from jaxboundary.data.reading.cells import NUMERAL, is_gap, plain, split_unit
from jaxboundary.data.reading.table import Series

EITHER = re.compile(r"[-+−]?[1-9]\d{0,2}([.,])\d{3}")
"""1,234 and 1.234 have either decimals or thousands."""


def read_numbers(column: Series, mark: str) -> tuple[Floats, str]:
    """The values, with NaN for a gap, and their percent or currency sign."""
    values, units = np.empty(len(column.cells)), {}
    for i, cell in enumerate(column.cells):
        numeral, unit = split_unit(cell)
        is_numeral = NUMERAL[mark].fullmatch(numeral)
        value = float(plain(numeral, mark)) if is_numeral else math.nan
        if math.isinf(value) or not (is_numeral or is_gap(numeral)):
            raise InputError(
                f"{column.title} must hold finite numbers written like 2{mark}5, but line "
                f'{column.lines[i]} has "{cell[:40]}". Fix that line, or choose other columns '
                "with --features."
            )
        if unit not in units and is_numeral and (value or unit):
            units[unit] = f'line {column.lines[i]} has "{cell}"'
        values[i] = value
    # A bare 5 among prices is a price, but among percentages it may be 5% or 500%.
    signs = [unit for unit in units if unit or "%" in units]
    if len(signs) > 1:
        raise InputError(
            f"{column.title} must have one unit, but {units[signs[0]]} and {units[signs[1]]}."
        )
    return values, "".join(signs)


def decimal_mark(columns: list[Series], others: Iterable[str], delimiter: str) -> str:
    """The mark that the chosen cells show, or else the other cells, or else the delimiter."""
    marked = [cell for column in columns for cell in column.cells if "," in cell or "." in cell]
    if delimiter == "," and not any("," in cell for cell in marked):
        return "."
    for cells in (marked[:: len(marked) // 10_000 + 1], marked, others):
        if lean := sum(map(_lean, cells)):
            return "." if lean > 0 else ","
    usual = "," if delimiter == ";" else "."
    for column in columns:
        numerals = [split_unit(cell)[0] for cell in column.cells]
        # Beside 850, a writer of decimals would not have padded 1.2 to 1.200.
        has_whole = any(numeral.lstrip("-+−").isdecimal() for numeral in numerals)
        for numeral, line in zip(numerals, column.lines, strict=True):
            if (found := EITHER.fullmatch(numeral)) and (has_whole or found[1] != usual):
                point, comma = (f"{float(plain(numeral, mark)):.15g}" for mark in ".,")
                raise InputError(
                    f'{column.title}, line {line}: "{numeral}" could be {comma} or {point}. '
                    "Say which with --decimal , for the first or --decimal . for the second."
                )
    return usual


def _lean(cell: str) -> int:
    """1 for a cell that shows a decimal point, −1 for a decimal comma, and 0 if it cannot tell."""
    numeral, unit = split_unit(cell)
    point, comma = (bool(NUMERAL[mark].fullmatch(numeral)) for mark in ".,")
    return 1 if point and "," in numeral and unit in ("$", "£", "¥", "₹", "₩") else point - comma
