"""Labelled points in the user's own units and names."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jaxboundary.core.checks import InputError

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Points:
    """Features `x`, float64 (n, features), and classes `y`, 0 or 1, with their names.

    `class_names` is (negative, positive). `labels` holds the two values that `predict` answers
    with, where those are not the names. `dropped` counts a file's rows that lacked a value.
    """

    x: Floats
    y: NDArray[np.int64]
    feature_names: tuple[str, ...] = ("x₁", "x₂")
    class_names: tuple[str, ...] = ("0", "1")
    labels: NDArray[Any] | None = None
    name: str = "data"
    label_name: str = ""
    dropped: int = 0

    def __post_init__(self) -> None:
        x, y = as_features(self.x, len(self.feature_names)), np.asarray(self.y)
        if y.shape != (len(x),) or not len(y):
            raise InputError(f"y must have a label for each of {len(x)} points, but has {y.shape}.")
        if not (known := np.isin(y, (0, 1))).all():
            raise InputError(f"y must hold only 0 and 1, but has {y[~known][0]}.")
        if len(self.class_names) != 2:
            raise InputError(f"class_names must be two names, but is {self.class_names!r}.")
        if self.labels is not None:
            object.__setattr__(self, "labels", np.array(np.asarray(self.labels).tolist()))
        object.__setattr__(self, "x", x)
        object.__setattr__(self, "y", y.astype(np.int64))

    @property
    def classes(self) -> NDArray[Any]:
        """The negative and the positive label."""
        return np.array(self.class_names) if self.labels is None else self.labels

    def take(self, rows: NDArray[np.intp]) -> "Points":
        """These rows alone."""
        return replace(self, x=self.x[rows], y=self.y[rows])

    def __len__(self) -> int:
        return len(self.y)

    def __repr__(self) -> str:
        counts = dict(zip(self.class_names, np.bincount(self.y, minlength=2).tolist(), strict=True))
        dropped = f", dropped={self.dropped}" if self.dropped else ""
        return f"Points({len(self)} rows, features={self.feature_names}, classes={counts}{dropped})"


PointsLike = Points | tuple[ArrayLike, ArrayLike]


def as_features(x: ArrayLike, columns: int | None = None) -> Floats:
    """A float64 copy of `x`, which must be a table of finite numbers."""
    try:
        table = np.array(x, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"x must be a table of numbers, but: {error}.") from None
    if table.ndim != 2 or table.shape[1] == 0 or columns not in (None, table.shape[1]):
        raise InputError(f"x must have shape (n, {columns or 'features'}), but has {table.shape}.")
    if not (finite := np.isfinite(table)).all():
        row, column = np.argwhere(~finite)[0]
        raise InputError(f"x must be finite, but x[{row}, {column}] is {table[row, column]}.")
    return table


def features_like(x: ArrayLike, points: Points) -> Floats:
    """`as_features`, with a data frame's columns put in the order that `points` has them."""
    table = as_features(x, len(points.feature_names))
    names = [str(name) for name in getattr(x, "columns", ())]
    if len(set(names)) == len(names) and sorted(names) == sorted(points.feature_names):
        return table[:, [names.index(name) for name in points.feature_names]]
    return table


def as_points(data: PointsLike) -> Points:
    """Points from an (x, y) pair with any two labels. The one that sorts last is positive."""
    if isinstance(data, Points):
        return data
    x, y = _pair(data)
    table = as_features(x)
    labels, index = np.unique(y, return_inverse=True)
    if len(labels) != 2:
        raise InputError(f"y must hold two classes, but has {len(labels)}: {labels[:8].tolist()}.")
    subscripts = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
    numbered = [f"x{i + 1}".translate(subscripts) for i in range(table.shape[1])]
    features = tuple(map(str, getattr(x, "columns", numbered)))
    names = [str(label).removesuffix(".0" if y.dtype.kind == "f" else "") for label in labels]
    return Points(table, index, features, tuple(names), labels)


def points_like(data: PointsLike, points: Points) -> Points:
    """More points with the features and classes of `points`, such as a test set."""
    if isinstance(data, Points):
        if data.feature_names != points.feature_names:
            raise InputError(
                f"test must have the features {points.feature_names}, but has {data.feature_names}."
            )
        # Two files may spell the same classes in different cases.
        own = {
            name.casefold(): label
            for name, label in zip(points.class_names, points.classes, strict=True)
        }
        labels = [
            own.get(n.casefold(), label)
            for n, label in zip(data.class_names, data.classes, strict=True)
        ]
        data = (data.x, np.array(labels)[data.y])
    x, y = _pair(data)
    if not (known := np.isin(y, points.classes)).all():
        wanted, found = points.classes.tolist(), y[~known][0].item()
        raise InputError(f"the labels of test or y must be {wanted}, but one is {found!r}.")
    return replace(points, x=features_like(x, points), y=y == points.classes[1], dropped=0)


def _pair(data: object) -> tuple[ArrayLike, NDArray[Any]]:
    if not (isinstance(data, tuple | list) and len(data) == 2) or data[1] is None:
        raise InputError("data must be Points, or features x together with their labels y.")
    y = np.asarray(data[1])
    if y.ndim != 1:
        raise InputError(f"y must have shape (n,), but has {y.shape}.")
    if y.dtype == object:
        gaps = np.array([not isinstance(v, str | int | float | np.generic) or v != v for v in y])
    else:
        gaps = y != y
    if gaps.any():
        raise InputError(f"y must label every point, but y[{gaps.argmax()}] is {y[gaps][0]}.")
    return data[0], np.array(y.tolist()) if y.dtype == object else y
