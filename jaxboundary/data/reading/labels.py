"""From a column of labels to classes."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.checks import InputError
from jaxboundary.data.features import folded
from jaxboundary.data.points import MOST_CLASSES
from jaxboundary.data.reading.cells import LABEL_GAPS, NUMERAL, plain
from jaxboundary.data.reading.table import Series

Label = str | int | float
Key = Decimal | str
"""What makes two labels one class: their value, or their words without case and stray spaces."""

GAP, UNWANTED = -1, -2
HUGE = Decimal("inf")
MOST_LISTED = 12


class Classes(NamedTuple):
    """`y` has each row's class, or GAP where it has none, or UNWANTED."""

    y: NDArray[np.int64]
    names: tuple[str, ...]
    labels: NDArray[Any] | None


def class_key(label: Label) -> Key:
    """The class that a label spells."""
    text = folded(label)
    mark = next((mark for mark in ".," if NUMERAL[mark].fullmatch(text)), None)
    if mark is None or len(text) >= 40:
        return text
    if len(text.partition("e")[2]) > 4:  # Beyond any float, and perhaps beyond Decimal.
        return HUGE
    return Decimal(plain(text, mark))  # Floats would merge long whole numbers.


def choose_classes(
    column: Series,
    whole: NDArray[np.bool_],
    classes: Sequence[Label] | None,
    positive: Label | None,
) -> Classes:
    """Number the classes, judging by the rows that are `whole`."""
    spellings = Counter(column.cells)
    key_of = {cell: class_key(cell) for cell in spellings}
    # Each class goes by its commonest spelling.
    names = {key_of[cell]: cell for cell, _ in reversed(spellings.most_common())}
    keys = [key_of[cell] for cell in column.cells]
    if HUGE in names:
        line = column.lines[keys.index(HUGE)]
        raise InputError(f'{column.title} must hold classes, but line {line} has "{names[HUGE]}".')
    claimed = [label for label in (*(classes or ()), positive) if label is not None]
    gaps = LABEL_GAPS - set(map(class_key, claimed))  # A class that the user names is no gap.
    counts = Counter(key for key, kept in zip(keys, whole, strict=True) if kept and key not in gaps)

    def refuse(rule: str, advice: str = "") -> InputError:
        found = []
        for key, count in counts.most_common(MOST_LISTED):
            line = column.lines[keys.index(key)]
            rare = f", line {line}" if count <= 2 or count < len(keys) / 100 else ""
            found.append(f'"{names[key][:40]}" ({count:,} row{"s" * (count > 1)}{rare})')
        if len(counts) > MOST_LISTED:
            found.append(f"and {len(counts) - MOST_LISTED:,} more")
        lacking = f" Rows that lack a value: {np.sum(~whole):,}." if not whole.all() else ""
        held = ", ".join(found) or "no complete rows"
        return InputError(f"{column.title} {rule}, but has {held}.{lacking} {advice}".strip())

    for label in claimed:
        if class_key(label) not in counts:
            raise refuse(f'must hold the class "{label}"')
    order = sorted(counts, key=lambda key: (isinstance(key, str), key))
    if classes is not None:
        order = list(dict.fromkeys(map(class_key, classes)))
        if len(order) != len(classes):
            raise InputError(f"classes must be different labels, but is {classes!r}.")
    if len(order) < 2 or (len(order) > MOST_CLASSES and positive is None):
        advice = "Choose another with --label, or its classes with --classes."
        raise refuse(f"must hold 2 to {MOST_CLASSES} classes", advice)
    if not claimed and len(order) > 2 and min(counts.values()) == 1:
        advice = "That is likely a typo. Fix that line, or choose the classes with --classes."
        raise refuse("must hold no class of a single row", advice)
    if positive is not None:
        if class_key(positive) not in order:
            raise InputError(f'positive must be one of the classes {classes}, but is "{positive}".')
        order.sort(key=lambda key: key == class_key(positive))

    code = dict.fromkeys(gaps, GAP) | {key: i for i, key in enumerate(order)}
    y = np.array([code.get(key, UNWANTED) for key in keys])
    if positive is not None and len(order) > 2:
        last = names[order[-1]]
        return Classes(np.where(y < 0, y, y == len(order) - 1), (f"not {last}", last), None)
    return Classes(y, tuple(names[key] for key in order), _values(order))


def _values(keys: list[Key]) -> NDArray[Any] | None:
    """Numeric labels as numbers, so that predictions compare equal to a numeric column."""
    numbers = [key for key in keys if isinstance(key, Decimal) and abs(key) < 2**63]
    if len(numbers) < len(keys):
        return None
    return np.array([int(key) if key == int(key) else float(key) for key in numbers])
