"""The map from the user's units to the square, about [-1, 1] a side, that networks train on."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.checks import InputError
from jaxboundary.data.points import Floats, Points

STRAYS, TAIL = 0.01, 0.15
"""Shares of a feature's values at each end: the few that may lie far out, and all but the bulk."""
HEAVY = 8
"""A range this many times the bulk's is heavy-tailed. Normal values reach about 4."""
NINES = re.compile(r"-?9{2,}(\.9+)?")
CODE_CHASM, TYPO_CHASM = 20, 100_000
"""How far out a run of nines, or any value, is no measurement: in spans of all nearer values."""


class Scaling(NamedTuple):
    """Scaled = (x − center) / spread, where x is the log10 of a feature that `log` marks.

    It works in float64: float32 cannot tell 1.7e9 from 1.7e9 + 60.
    """

    center: Floats
    spread: Floats
    log: tuple[bool, ...] = ()

    def apply(self, x: Floats) -> Floats:
        """From the user's units to the network's, for points (…, features)."""
        x, logged = np.array(x, np.float64), np.flatnonzero(self.log)
        x[..., logged] = np.log10(x[..., logged])
        return (x - self.center) / self.spread


def unscaled(features: int, log: tuple[bool, ...] = ()) -> Scaling:
    """The scaling that moves and stretches nothing."""
    return Scaling(np.zeros(features), np.ones(features), log or (False,) * features)


UNSCALED = unscaled(2)


def choose_scaling(points: Points) -> Scaling:
    """Fit each feature's range to [-1, 1], or its bulk's range where it has long tails."""
    halves = _columns(points) / 2  # Their sums cannot overflow.
    low, high = np.array([_window(column, points.y) for column in halves]).T
    return Scaling(low + high, np.where(low < high, high - low, 1.0), points.log)


def _window(column: Floats, y: NDArray[np.int64]) -> tuple[float, float]:
    ordered = np.sort(column)
    low, high = whole = ordered[0], ordered[-1]
    if len(ordered) < 8:
        return whole

    def without(share: float) -> tuple[float, float, float]:
        trim = max(1, int(share * len(ordered)))
        return ordered[trim], ordered[-1 - trim], ordered[-1 - trim] - ordered[trim]

    least, most, span = without(STRAYS)
    if 0 < span < (high - low) / 2:
        low, high = least, most
    least, most, span = without(TAIL)
    if 0 < span < (high - low) / HEAVY:
        low, high = max(low, least - span), min(high, most + span)
    if (low, high) == whole:
        return whole
    # A small class that lies far out is what there is to learn, so it stays in view.
    middles = [np.median(column[y == k]) for k in np.unique(y)]
    return min(low, *middles), max(high, *middles)


def check_features(points: Points) -> None:
    """Refuse features that leave no plane to learn on, and values that are not measurements."""
    columns = _columns(points)
    constant = columns.min(axis=1) == columns.max(axis=1)
    if constant.all() or (constant.any() and len(constant) == 2):
        i = int(constant.argmax())
        raise InputError(
            f'feature "{points.feature_names[i]}" must vary, but is {points.x[0, i]:.15g} in '
            "every row. Choose another."
        )
    for i, column in enumerate(columns):
        for end in () if constant[i] else (column.argmin(), column.argmax()):
            near, value = column != column[end], f"{points.x[end, i]:.15g}"
            rest = column[near] / 2
            span, gap = np.ptp(rest), np.abs(rest - column[end] / 2)
            chasm = CODE_CHASM if NINES.fullmatch(value) else TYPO_CHASM
            # A chasm that parts the classes is what there is to learn.
            if span and gap.min() / chasm > span and len(rest) >= 8 and np.ptp(points.y[near]):
                raise InputError(
                    f'feature "{points.feature_names[i]}" has the outlier {value}, while its other '
                    f"values lie from {points.x[near, i].min():.15g} to "
                    f"{points.x[near, i].max():.15g}. That looks like a slip, or a code for a "
                    "missing value. Correct or remove it."
                )


def _columns(points: Points) -> Floats:
    """(features, n), each as its axis has it."""
    columns, logged = points.x.T.copy(), np.flatnonzero(points.log)
    columns[logged] = np.log10(columns[logged])
    return columns
