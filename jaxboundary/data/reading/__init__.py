"""`read_points`: two features and a label from a table, by three rules.

A value is only ever used under its own column's name. Every line is used, counted as dropped, or
reported as skipped. Where two readings are possible, an error gives both and the option to use.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from jaxboundary.core.checks import InputError
from jaxboundary.data.features import numbered_names
from jaxboundary.data.points import MOST_CLASSES, Points
from jaxboundary.data.reading.columns import Column, choose_columns, choose_log_axes
from jaxboundary.data.reading.formats import open_sheet
from jaxboundary.data.reading.labels import UNWANTED, Label, choose_classes
from jaxboundary.data.reading.layout import SAMPLE_ROWS, find_layout, read_head
from jaxboundary.data.reading.numerals import decimal_mark, read_numbers
from jaxboundary.data.reading.table import collect

MOST_REPORTED = 5


@dataclass(frozen=True)
class Source:
    """A file, and `read_points`'s choices for it."""

    path: Path
    features: Sequence[Column] | None = None
    label: Column | None = None
    classes: Sequence[Label] | None = None
    positive: Label | None = None
    sheet: Column | None = None
    header: int | str | None = None
    encoding: str | None = None
    decimal: str | None = None
    log: Sequence[Column] | Column | None = None


def read_points(
    path: str | os.PathLike[str],
    features: Sequence[Column] | None = None,
    label: Column | None = None,
    classes: Sequence[Label] | None = None,
    positive: Label | None = None,
    *,
    sheet: Column | None = None,
    header: int | str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    log: Sequence[Column] | Column | None = None,
) -> Points:
    """Read labelled points. `dropped` counts rows that lack a value, and `skipped` lists titles.

    Args:
        path: Delimited text, ARFF, .xlsx, .xls or .ods, gzipped or not.
        features: Two columns, by name or by number from 1. A three-column file needs no choice.
        label: The column that holds the class.
        classes: Keep only these 2 to 10 classes, in this order. Of two, the second is positive.
        positive: The positive class. All the others make up the negative one.
        sheet: A spreadsheet's sheet, by name or by number from 1.
        header: The line that holds the names, from 1, or "none".
        encoding: A text file's encoding, such as "cp1251".
        decimal: The decimal mark, "." or ",".
        log: The features to put on a logarithmic axis, chosen as in `features`.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must name a file, but is a {type(path).__name__}.")
    choices = (features, label, classes, positive, sheet, header, encoding, decimal, log)
    return read_file(Source(Path(path), *choices))[0]


def read_file(source: Source) -> tuple[Points, list[str]]:
    """The points, and lines for a terminal that say how they were read. Those quote the file."""
    try:
        return _read(source)
    except InputError as error:
        raise InputError(f"{source.path}: {error}") from None


def _read(source: Source) -> tuple[Points, list[str]]:
    features = _listed("features", source.features, 2, 2)
    classes = _listed("classes", source.classes, 2, MOST_CLASSES)
    header = _header_line(source.header)
    if source.decimal not in (None, ".", ","):
        raise InputError(f'decimal must be "." or ",", but is {source.decimal!r}.')
    sheet = open_sheet(source.path, source.sheet, source.encoding, source.decimal)
    head = read_head(sheet.rows)
    wanted = [column for column in (*(features or ()), source.label) if isinstance(column, str)]
    layout = find_layout(head, sheet.header or header, wanted)
    chosen = choose_columns(layout, head, features, source.label)
    log = choose_log_axes(layout, chosen[:2], source.log)

    columns, skipped = collect(chain(head, sheet.rows), layout, chosen, sheet.delimiter == " ")
    others = (cell for i in layout.numeric for cell in layout.columns[i][:SAMPLE_ROWS])
    mark = source.decimal or decimal_mark(columns[:2], others, sheet.delimiter)
    values, units = zip(*(read_numbers(column, mark) for column in columns[:2]), strict=True)
    x, lines = np.stack(values, axis=1), columns[0].lines
    whole = ~np.isnan(x).any(axis=1)
    found = choose_classes(columns[2], whole, classes, source.positive)
    kept = whole & (found.y >= 0)
    for row, i in np.argwhere((x <= 0) & log & kept[:, None])[:1]:
        raise InputError(
            f"{columns[i].title} must be above 0 for --log, but line {lines[row]} has "
            f'"{columns[i].cells[row]}".'
        )
    names = [layout.names[i] or x_i for i, x_i in zip(chosen, numbered_names(2), strict=False)]
    unwanted = int(np.sum(found.y == UNWANTED))
    points = Points(
        x[kept],
        found.y[kept],
        tuple(n if unit in n else f"{n} ({unit})" for n, unit in zip(names, units, strict=True)),
        found.names,
        found.labels,
        name=Path(source.path.name.removesuffix(".gz")).stem,
        label_name=layout.names[chosen[2]],
        dropped=int(np.sum(~kept)) - unwanted,
        skipped=tuple(row.line for row in skipped),
        log=log,
    )
    named = f"names from line {layout.header.line}" if layout.header else "no names"
    report = [f"Read as {sheet.origin}, with {named}."]
    report += [f"Line {lines[kept.argmax()]}: {_first_point(points)}."]
    report += [f"Skipped {row}." for row in skipped[:MOST_REPORTED]]
    if rest := points.skipped[MOST_REPORTED:]:
        report.append(f"Skipped {len(rest):,} more, from line {rest[0]} to line {rest[-1]}.")
    if unwanted:
        report.append(f"Rows left out for their class: {unwanted:,}.")
    return points, report


def _first_point(points: Points) -> str:
    values = [*(f"{v:.15g}" for v in points.x[0]), repr(points.class_names[points.y[0]])]
    titles = (*points.feature_names, points.label_name or "label")
    return ", ".join(f"{title!r} = {value}" for title, value in zip(titles, values, strict=True))


def _listed(argument: str, values: Any, least: int, most: int) -> list[Any] | None:
    if values is None:
        return None
    if np.array(values, object).ndim != 1 or not least <= len(values) <= most:
        count = "two" if least == most else f"{least} to {most}"
        raise InputError(f"{argument} must be a list of {count}, but is {values!r}.")
    return list(values)


def _header_line(header: int | str | None) -> int | None:
    if header is None:
        return None
    text = str(header).lower()
    text = {"none": "0", "false": "0", "true": "1"}.get(text, text)
    if not (text.isdecimal() and len(text) < 10):
        raise InputError(f'header must be a line number or "none", but is {header!r}.')
    return int(text)
