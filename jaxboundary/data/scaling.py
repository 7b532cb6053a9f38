"""The map from the user's units to the square, about [-1, 1] a side, that networks train on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.checks import InputError
from jaxboundary.data.points import Floats, Points

# A neuron's loss curves by at most ¼ of the mean of x², and descent at rate 1 needs 2 or less.
MOST_MEAN_SQUARE = 8.0
CHASM = 20
"""A gap between neighbouring values, in spans of the middle three fifths."""


class Scaling(NamedTuple):
    """Scaled = (x − center) / spread, in float64: float32 cannot tell 1.7e9 from 1.7e9 + 60."""

    center: Floats
    spread: Floats

    def apply(self, x: Floats) -> Floats:
        """From the user's units to the network's."""
        return (x - self.center) / self.spread


UNSCALED = Scaling(np.zeros(2), np.ones(2))


def choose_scaling(points: Points) -> Scaling:
    """Fit each feature's range to [-1, 1], or its bulk's range where a few values lie far out."""
    columns = zip(points.x.T, points.feature_names, strict=True)
    center, spread = np.array([_scale_column(column, points.y, name) for column, name in columns]).T
    return Scaling(center, spread)


def _scale_column(column: Floats, y: NDArray[np.int64], name: str) -> tuple[float, float]:
    ordered = np.sort(column) / 2  # Halves, whose sums and differences cannot overflow.
    low, high = ordered[0], ordered[-1]
    if low == high:
        raise InputError(
            f'feature "{name}" must vary, but is {column[0]:.15g} in every row. Choose another.'
        )
    near = _before_any_chasm(ordered)
    # Values beyond a chasm are codes such as 9999, unless the chasm is what parts the classes.
    if len(set(y[(2 * near[0] <= column) & (column <= 2 * near[-1])])) > 1:
        ordered = near
        low, high = ordered[0], ordered[-1]
    trim = max(1, len(ordered) // 100) if len(ordered) >= 8 else 0
    inner_low, inner_high = ordered[trim], ordered[-1 - trim]
    if 0 < inner_high - inner_low < (high - low) / 2:
        low, high = inner_low, inner_high
    center, spread = low + high, high - low
    distance = np.abs(column - center) / spread
    if np.mean(np.minimum(distance, 1e100) ** 2) > MOST_MEAN_SQUARE:
        raise InputError(
            f'feature "{name}" has the outlier {column[distance.argmax()]:.15g}, while most of '
            f"its values lie from {2 * low:.15g} to {2 * high:.15g}. It would swamp training. "
            "Correct or remove that value, or use the feature's logarithm."
        )
    return center, spread


def _before_any_chasm(ordered: Floats) -> Floats:
    fifth = len(ordered) // 5
    middle = ordered[-1 - fifth] - ordered[fifth]
    chasms = np.flatnonzero(np.diff(ordered) / CHASM > middle) + 1 if middle else np.array([], int)
    first = chasms[chasms <= fifth].max(initial=0)
    return ordered[first : chasms[chasms > fifth].min(initial=len(ordered))]
