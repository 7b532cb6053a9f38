"""Labelled points in the user's own units and names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jaxboundary.core.checks import InputError
from jaxboundary.data.features import Floats as Floats
from jaxboundary.data.features import (
    column_order,
    folded,
    numbered_names,
    read_features,
    time_factor,
)

MOST_CLASSES = 10
"""In a file or a picture. Arrays may have more."""


@dataclass(frozen=True, eq=False)
class Points:
    """Features `x`, float64 (n, features), and classes `y`, from 0 to k − 1, with their names.

    Attributes:
        class_names: One for each of the k classes. Of two, the second is the positive one.
        labels: The values that `predict` answers with, where those are not the names.
        dropped: How many of a file's rows lacked a value.
        skipped: The lines of a file that were neither header nor data, such as titles.
        log: For each feature, whether it goes on a logarithmic axis. `x` is in its own units.
        time_units: For each feature, "" or the NumPy type of time that it counts, such as
            "datetime64[s]". Timestamps count from 1970 in UTC.
    """

    x: Floats
    y: NDArray[np.int64]
    feature_names: tuple[str, ...] = ("x₁", "x₂")
    class_names: tuple[str, ...] = ("0", "1")
    labels: NDArray[Any] | None = None
    name: str = "data"
    label_name: str = ""
    dropped: int = 0
    skipped: tuple[int, ...] = ()
    log: tuple[bool, ...] = ()
    time_units: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        features, classes = len(self.feature_names), len(self.class_names)
        (x, units), y = read_features(self.x, features), np.asarray(self.y)
        if y.shape != (len(x),) or not len(y):
            raise InputError(f"y must have a label for each of {len(x)} points, but has {y.shape}.")
        if classes < 2:
            raise InputError(f"class_names must be two or more, but is {self.class_names!r}.")
        if not (known := np.isin(y, np.arange(classes))).all():
            raise InputError(
                f"y must hold only 0 to {classes - 1}, one for each of class_names, "
                f"but has {y[~known][0]}."
            )
        log = tuple(map(bool, self.log)) or (False,) * features
        if len(log) != features:
            raise InputError(f"log must be True or False for each feature, but is {self.log!r}.")
        _check_positive(x, log, self.feature_names)
        tidied = {
            "x": x,
            "y": y.astype(np.int64),
            "feature_names": tuple(self.feature_names),
            "class_names": tuple(self.class_names),
            "labels": None if self.labels is None else np.array(np.asarray(self.labels).tolist()),
            "skipped": tuple(self.skipped),
            "log": log,
            "time_units": tuple(self.time_units) or units,
        }
        for name, value in tidied.items():
            object.__setattr__(self, name, value)

    @property
    def classes(self) -> NDArray[Any]:
        """The label of each class, in the order that `y` counts them."""
        return np.array(self.class_names) if self.labels is None else self.labels

    @property
    def counts(self) -> NDArray[np.intp]:
        """How many points each class has."""
        return np.bincount(self.y, minlength=len(self.class_names))

    def take(self, rows: NDArray[np.intp]) -> "Points":
        """These rows alone."""
        return replace(self, x=self.x[rows], y=self.y[rows])

    def __len__(self) -> int:
        return len(self.y)

    def __repr__(self) -> str:
        counts = dict(zip(self.class_names, self.counts.tolist(), strict=True))
        notes = f", dropped={self.dropped}" if self.dropped else ""
        notes += f", skipped={len(self.skipped)}" if self.skipped else ""
        return f"Points({len(self)} rows, features={self.feature_names}, classes={counts}{notes})"


PointsLike = Points | tuple[ArrayLike, ArrayLike]


def features_like(x: ArrayLike | Points, points: Points) -> Floats:
    """`x` in float64, with named columns in the order, and times in the units, of `points`."""
    wanted = points.feature_names
    names = x.feature_names if isinstance(x, Points) else _column_names(x)
    order = column_order(names, wanted) if names else None
    table, units = (x.x, x.time_units) if isinstance(x, Points) else read_features(x, len(wanted))
    if order:
        table, units = table[:, order], tuple(units[i] for i in order)
    table *= list(map(time_factor, wanted, units, points.time_units))
    _check_positive(table, points.log, wanted)
    return table


def as_points(data: PointsLike) -> Points:
    """Points from an (x, y) pair. Classes are sorted, an ordered categorical's in its own order."""
    if isinstance(data, Points):
        return data
    x, y = _pair(data)
    table, units = read_features(x)
    labels, index = np.unique(y, return_inverse=True)
    if len(labels) < 2:
        raise InputError(f"y must hold two classes or more, but has one class: {labels.tolist()}.")
    fractions = y.dtype.kind == "f" and (labels % 1).any()
    if len(labels) > MOST_CLASSES and (fractions or len(labels) == len(y)):
        raise InputError(
            f"y must hold classes, but looks like measurements or ids: it has {len(labels):,} "
            f"values, such as {labels[:3].tolist()}."
        )
    kind: Any = getattr(data[1], "dtype", None)
    if getattr(kind, "ordered", False):
        order = np.argsort(kind.categories.get_indexer(labels))
        labels, index = labels[order], np.argsort(order)[index]
    features = _column_names(x) or numbered_names(table.shape[1])
    names = [str(label).removesuffix(".0" if y.dtype.kind == "f" else "") for label in labels]
    return Points(table, index, features, tuple(names), labels, time_units=units)


def points_like(data: PointsLike, points: Points) -> Points:
    """More points with the features and classes of `points`, such as a test set."""
    x: ArrayLike | Points
    if isinstance(data, Points):
        x, labels, names, index = data, data.classes.tolist(), data.class_names, data.y
    else:
        x, given = _pair(data)
        distinct, index = np.unique(given, return_inverse=True)
        labels = names = distinct.tolist()
    # A class is known by its label, or else by its name, which two files may spell differently.
    own = {label: i for i, label in enumerate(points.classes.tolist())}
    spelt = {folded(name): i for i, name in enumerate(points.class_names)}
    pairs = zip(labels, map(folded, names), strict=True)
    y = np.array([own.get(label, spelt.get(name, -1)) for label, name in pairs], np.int64)[index]
    if (y < 0).any():
        wanted, found = points.classes.tolist(), labels[index[y.argmin()]]
        raise InputError(f"the labels of test or y must be {wanted}, but one is {found!r}.")
    return replace(points, x=features_like(x, points), y=y, dropped=0, skipped=())


def _column_names(x: object) -> tuple[str, ...]:
    return tuple(map(str, getattr(x, "columns", ())))


def _check_positive(x: Floats, log: Sequence[bool], names: Sequence[str]) -> None:
    for column in np.flatnonzero(log).tolist():
        if (least := x[:, column].min(initial=1)) <= 0:
            raise InputError(
                f'feature "{names[column]}" must be above 0 for a log axis, but has {least:.15g}.'
            )


def _pair(data: object) -> tuple[ArrayLike, NDArray[Any]]:
    if not (isinstance(data, tuple | list) and len(data) == 2) or data[1] is None:
        given = data[0] if isinstance(data, tuple) and len(data) == 2 else data
        found = repr(given) if np.isscalar(given) else f"one {type(given).__name__}"
        hint = " Get points with jb.read_points or jb.make_dataset." * isinstance(given, str | Path)
        raise InputError(
            "a set of points must be Points, or features x together with their labels y, but is "
            f"{found} alone.{hint}"
        )
    y = np.asarray(data[1])
    if y.ndim != 1:
        raise InputError(f"y must have shape (n,), a label for each point, but has {y.shape}.")
    if y.dtype == object:
        gaps = np.array([not isinstance(v, str | int | float | np.generic) or v != v for v in y])
    else:
        gaps = ~np.isfinite(y) if y.dtype.kind == "f" else y != y
    if gaps.any():
        raise InputError(f"y must label every point, but y[{gaps.argmax()}] is {y[gaps][0]}.")
    return data[0], np.array(y.tolist()) if y.dtype == object else y
