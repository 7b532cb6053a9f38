"""Which columns are the features and which is the label."""

import difflib
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from jaxboundary.core.checks import InputError
from jaxboundary.data.features import folded
from jaxboundary.data.points import MOST_CLASSES
from jaxboundary.data.reading.cells import Row, is_gap
from jaxboundary.data.reading.labels import class_key
from jaxboundary.data.reading.layout import Layout, counts_rows

Column = str | int
"""A name, case and stray spaces aside, or a number from 1."""

ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid)$|^(#|no\.?|index|row|unnamed: 0)$)|[a-z](ID|Id)$")
MOST_LISTED = 40


def choose_columns(
    layout: Layout, head: list[Row], features: Sequence[Column] | None, label: Column | None
) -> list[int]:
    """The two features and the label. One left out is inferred only if nothing else fits."""
    chosen = [_find(layout, column) for column in features or ()]
    target = None if label is None else _find(layout, label)
    data = [r.cells for r in head if r.line >= layout.start and not layout.is_comment(r.cells)]

    def cells(i: int) -> list[str]:
        return [row[i] for row in data if i < len(row) and not is_gap(row[i])]

    if target is None or not chosen:
        rest = [i for i, name in enumerate(layout.names) if name or cells(i)]
        if len(rest) > 3 and not layout.names[rest[0]]:  # Perhaps the rows' numbers or names.
            ids = cells(rest[0])
            if counts_rows(ids) or (layout.header and len(set(ids)) == len(ids)):
                rest.pop(0)
        rest = [i for i in rest if i not in (*chosen, target)]
        if len(rest) != 3 - len(chosen) - (target is not None):
            raise _ask(layout, f"has {len(layout.names)} columns")
        if target is None:
            target = _likely_label(layout, {i: Counter(map(class_key, cells(i))) for i in rest})
        if not chosen:
            chosen = [i for i in rest if i != target]
            for i in chosen:
                if ID_NAME.search(layout.names[i]) or (i == 0 and counts_rows(cells(0))):
                    raise _ask(layout, f"{layout.describe(i)} looks like an id, not a feature")
    if len({*chosen, target}) != 3:
        raise _ask(layout, "the features and the label must be three different columns")
    return [*chosen, target]


def choose_log_axes(
    layout: Layout, features: list[int], log: Sequence[Column] | Column | None
) -> tuple[bool, ...]:
    """For each feature, whether `log` names it."""
    logged = [] if log is None else [_find(layout, c) for c in np.ravel(np.array(log, object))]
    for i in set(logged) - set(features):
        raise InputError(f"log must name a feature, but names {layout.describe(i)}.")
    return tuple(i in logged for i in features)


def _likely_label(layout: Layout, values: dict[int, Counter[object]]) -> int:
    """The only column of words; else that of fewest values, unless the last could be it too."""
    words = [i for i in values if i not in layout.numeric]
    if len(words) == 1:
        return words[0]
    last, fewest = max(values), min(reversed(values), key=lambda i: len(values[i]))
    if fewest == last or len(values[last]) == 2:
        return last
    if len(values[last]) <= MOST_CLASSES and 2 * len(values[last]) <= values[last].total():
        raise _ask(layout, "more than one column could be the label")
    return fewest


def _find(layout: Layout, column: Column) -> int:
    names, wanted = list(map(folded, layout.names)), folded(column)
    if isinstance(column, str) and wanted in names:
        if names.count(wanted) > 1:
            raise _ask(layout, f'several columns are named "{column}", so use numbers')
        return names.index(wanted)
    if wanted in map(str, range(1, len(names) + 1)):
        return int(wanted) - 1
    nearest = difflib.get_close_matches(wanted, names, n=1)
    hint = f' (did you mean "{layout.names[names.index(nearest[0])]}"?)' if nearest else ""
    raise _ask(layout, f'has no column "{column}"{hint}')


def _ask(layout: Layout, problem: str) -> InputError:
    examples = [column[0] if column else "" for column in layout.columns] + [""] * MOST_LISTED
    listing = [
        f"\n  {i + 1}  {name or '(no name)'}, such as {examples[i][:24]!r}"
        for i, name in enumerate(layout.names[:MOST_LISTED])
    ]
    return InputError(
        f"{problem}. Choose with --features A B and --label C (in a config or in Python, features "
        f"and label), by name or number:{''.join(listing)}"
    )
