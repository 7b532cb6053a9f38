"""Which columns are the features and which is the label."""

import difflib
import re
from collections.abc import Sequence

from jaxboundary.core.checks import InputError
from jaxboundary.data.reading.cells import folded, is_gap, is_number
from jaxboundary.data.reading.labels import class_keys
from jaxboundary.data.reading.table import Table

Column = str | int
"""A name, case and stray spaces aside, or a number from 1."""

ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid)$|^(#|no\.?|index|row|unnamed: 0)$)|[a-z](ID|Id)$")
MOST_LISTED = 40


def choose_columns(
    table: Table, features: Sequence[Column] | None, label: Column | None
) -> tuple[int, int, int]:
    """The two features and the label. One left out is inferred only if nothing else fits."""
    chosen = [_find(table, column) for column in features or ()]
    target = None if label is None else _find(table, label)
    if target is None or not chosen:
        rest = [i for i in _candidates(table) if i not in (*chosen, target)]
        if len(rest) != 3 - len(chosen) - (target is not None):
            raise _ask(table, f"has {len(table.header)} columns")
        if target is None:
            target = _likely_label(table, rest)
        if not chosen:
            chosen = [i for i in rest if i != target]
            for i in chosen:
                if ID_NAME.search(table.header[i]) or (i == 0 and _counts_rows(table.column(0))):
                    raise _ask(table, f"{table.describe(i)} looks like an id, not a feature")
    if len({*chosen, target}) != 3:
        raise _ask(table, "the features and the label must be three different columns")
    return chosen[0], chosen[1], target


def _candidates(table: Table) -> list[int]:
    """Every column but those without a name that are empty or only number the rows."""
    columns = [i for i, name in enumerate(table.header) if name or any(table.column(i))]
    if len(columns) > 3 and not table.header[columns[0]]:
        first = table.column(columns[0])
        if _counts_rows(first) or (any(table.header) and len(set(first)) == len(first)):
            return columns[1:]
    return columns


def _counts_rows(cells: list[str]) -> bool:
    counts = ([str(i + start) for i in range(len(cells))] for start in (0, 1))
    return len(cells) > 2 and cells in counts


def _likely_label(table: Table, columns: list[int]) -> int:
    """The only column of words; else the last, unless another alone holds two values."""
    cells = {i: {cell for cell in table.column(i)[:2000] if not is_gap(cell)} for i in columns}
    words = [i for i in columns if 2 * sum(map(is_number, cells[i])) <= len(cells[i])]
    if len(words) == 1:
        return words[0]
    distinct = {i: len(set(class_keys(list(cells[i])))) for i in columns}
    pairs = [i for i in columns if distinct[i] == 2]
    if len(pairs) != 1 or pairs == columns[-1:]:
        return min(reversed(columns), key=lambda i: distinct[i]) if not pairs else columns[-1]
    if distinct[columns[-1]] <= 5:
        raise _ask(table, "more than one column could be the label")
    return pairs[0]


def _find(table: Table, column: Column) -> int:
    names = list(map(folded, table.header))
    wanted = folded(column)
    if isinstance(column, str) and wanted in names:
        if names.count(wanted) > 1:
            raise _ask(table, f'{names.count(wanted)} columns are named "{column}", so use numbers')
        return names.index(wanted)
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    nearest = difflib.get_close_matches(wanted, names, n=1)
    hint = f' (did you mean "{table.header[names.index(nearest[0])]}"?)' if nearest else ""
    raise _ask(table, f'has no column "{column}"{hint}')


def _ask(table: Table, problem: str) -> InputError:
    first = table.rows[0].cells + [""] * len(table.header)
    listing = [
        f"\n  {i + 1}  {name or '(no name)'}, such as {first[i][:24]!r}"
        for i, name in enumerate(table.header[:MOST_LISTED])
    ]
    return InputError(
        f"{problem}. Choose with --features A B and --label C, by name or number:{''.join(listing)}"
    )
