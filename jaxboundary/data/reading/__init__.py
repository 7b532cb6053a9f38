"""`read_points`: two features and a two-class label from a text table."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from jaxboundary.core.checks import InputError
from jaxboundary.data.points import Points
from jaxboundary.data.reading.columns import Column, choose_columns
from jaxboundary.data.reading.labels import Label, choose_classes, class_keys
from jaxboundary.data.reading.numerals import read_numbers
from jaxboundary.data.reading.table import read_table
from jaxboundary.experiments.files import PathLike


def read_points(
    path: PathLike,
    features: Sequence[Column] | None = None,
    label: Column | None = None,
    classes: Sequence[Label] | None = None,
    positive: Label | None = None,
) -> Points:
    """Read labelled points. Rows that lack a chosen value are dropped, and counted in `dropped`.

    Args:
        path: A table separated by commas, semicolons, tabs or spaces, with a header or none.
        features: Two columns, by name or by number from 1. A three-column file needs no choice.
        label: The column that holds the class.
        classes: Keep only these two classes, as (negative, positive).
        positive: The positive class. Without `classes`, all others are the negative one.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must name a file, but is a {type(path).__name__}.")
    features, classes = _two("features", features), _two("classes", classes)
    try:
        table = read_table(Path(path))
        first, second, target = choose_columns(table, features, label)
        keys = class_keys(table.column(target), claimed=[*(classes or ()), positive])
        x = read_numbers(table, [first, second])
        whole = ~np.isnan(x).any(axis=1) & np.array([key is not None for key in keys])
        found = choose_classes(table, target, keys, whole, classes, positive)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    kept = whole & (found.y >= 0)
    return Points(
        x[kept],
        found.y[kept],
        feature_names=(table.header[first] or "x₁", table.header[second] or "x₂"),
        class_names=found.names,
        labels=found.labels,
        name=Path(path).stem,
        label_name=table.header[target],
        dropped=int(np.sum(~whole & ~found.excluded)),
    )


def _two(argument: str, values: Any) -> list[Any] | None:
    if values is not None and np.shape(np.array(values, object)) != (2,):
        raise InputError(f"{argument} must be a list of two, but is {values!r}.")
    return None if values is None else list(values)
