"""From a column of labels to two classes."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.checks import InputError
from jaxboundary.data.reading.cells import LABEL_GAPS, NUMBER, folded, plain
from jaxboundary.data.reading.table import Table

Label = str | int | float
Key = Decimal | str
"""What makes two labels one class: their value, or their words without case and stray spaces."""

MOST_LISTED = 8


class Classes(NamedTuple):
    """`y` is 0 or 1 a row, or -1 for neither. `excluded` marks the classes that were not wanted."""

    y: NDArray[np.int64]
    excluded: NDArray[np.bool_]
    names: tuple[str, ...]
    labels: NDArray[Any] | None


def class_keys(cells: list[str], claimed: Sequence[Label | None] = ()) -> list[Key | None]:
    """Each cell's class, or None for a gap. A class that the user names, even "NA", is no gap."""
    gaps = LABEL_GAPS - {_key(label) for label in claimed if label is not None}
    keys = {cell: None if (key := _key(cell)) in gaps else key for cell in set(cells)}
    return [keys[cell] for cell in cells]


def choose_classes(
    table: Table,
    column: int,
    keys: list[Key | None],
    whole: NDArray[np.bool_],
    classes: Sequence[Label] | None,
    positive: Label | None,
) -> Classes:
    """Sort the rows into negative and positive, judging by the `whole` ones."""
    counts = Counter(key for key, kept in zip(keys, whole, strict=True) if kept and key is not None)
    # Each class goes by its commonest spelling.
    spellings = Counter(zip(keys, table.column(column), strict=True)).most_common()
    names = dict(spelling for spelling, _ in reversed(spellings))

    def refuse(rule: str, advice: str = "") -> InputError:
        found = []
        shown = counts.most_common()
        for key, count in shown[:MOST_LISTED]:
            rare = count <= 2 or count < len(keys) / 100
            line = f", line {table.rows[keys.index(key)].line}" if rare else ""
            found.append(f'"{names[key]}" ({count:,} row{"s" * (count > 1)}{line})')
        if len(shown) > MOST_LISTED:
            found.append(f"and {len(shown) - MOST_LISTED:,} more")
        gaps = f" {np.sum(~whole):,} rows lack a value." if not whole.all() else ""
        held = ", ".join(found) or "no complete rows"
        return InputError(f"{table.describe(column)} {rule}, but has {held}.{gaps}{advice}")

    for label in [*(classes or ()), positive]:
        if label is not None and _key(label) not in counts:
            raise refuse(f'must hold the class "{label}"')
    if classes is None:
        order = sorted(counts, key=lambda key: (isinstance(key, str), key))
    else:
        order = list(dict.fromkeys(map(_key, classes)))
        if len(order) != 2:
            raise InputError(f"classes must be two different labels, but is {classes!r}.")
    if positive is not None:
        if _key(positive) not in order:
            raise InputError(f'positive must be one of the classes {classes}, but is "{positive}".')
        order.sort(key=lambda key: key == _key(positive))
    if len(order) < 2:
        raise refuse("must hold two classes")
    if len(order) > 2 and positive is None:
        advice = "\nFix a typo, keep two with --classes A B, or set one apart with --positive A."
        raise refuse("must hold two classes", advice)

    code: dict[Key | None, int] = {key: int(key == order[-1]) for key in order}
    y = np.array([code.get(key, -1) for key in keys])
    excluded = (y < 0) & np.array([key is not None for key in keys])
    last = names[order[-1]]
    if len(order) > 2:
        return Classes(y, excluded, (f"not {last}", last), None)
    return Classes(y, excluded, (names[order[0]], last), _values(order))


def _key(label: Label) -> Key:
    text = folded(label)
    mark = next((mark for mark in ".," if NUMBER[mark].fullmatch(text)), None)
    # Decimal keeps long whole numbers apart, which floats would merge.
    return Decimal(plain(text, mark)) if mark and len(text) < 40 else text


def _values(keys: list[Key]) -> NDArray[Any] | None:
    """Numeric labels as numbers, so that predictions compare equal to a numeric column."""
    numbers = [key for key in keys if isinstance(key, Decimal) and abs(key) < 2**63]
    if len(numbers) < 2:
        return None
    return np.array([int(key) if key == int(key) else float(key) for key in numbers])
