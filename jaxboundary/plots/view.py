"""The part of the plane that a picture shows, and the places at which a model is asked."""

from typing import NamedTuple

import numpy as np

from jaxboundary.core.checks import InputError
from jaxboundary.core.grid import Extent, checked_lattice
from jaxboundary.data.points import Floats

PADDING = 0.08
"""The margin round the points, as a share of their span."""
WIDE = 8
"""Where the largest value is this many times the smallest, the user may yet want a log axis."""


class View(NamedTuple):
    """An extent in the data's own units, and whether each axis is logarithmic."""

    extent: Extent
    log: tuple[bool, ...] = (False, False)

    def nodes(self, size: int, *, for_any_scale: bool = False) -> tuple[Floats, Floats]:
        """A grid's columns and rows, evenly spaced on the screen.

        `for_any_scale` gives half of a wide, positive linear axis's nodes to its logarithm.
        """
        spaced = []
        for (low, high), log in zip(np.reshape(self.extent, (2, 2)), self.log, strict=True):
            nodes = (np.geomspace if log else np.linspace)(low, high, size)
            if for_any_scale and not log and high > WIDE * low > 0:
                fine = np.union1d(nodes, np.geomspace(low, high, size))
                place = (fine - low) / (high - low) + np.log(fine / low) / np.log(high / low)
                nodes = np.interp(np.linspace(0, 2, size), place, fine)
            spaced.append(nodes)
        return spaced[0], spaced[1]


def grid_points(columns: Floats, rows: Floats) -> Floats:
    """Every node, (rows × columns, 2), with x₁ changing fastest."""
    return np.array([np.tile(columns, len(rows)), np.repeat(rows, len(columns))]).T


def checked_view(extent: Extent, log: tuple[bool, ...]) -> View:
    """A View of the user's extent."""
    extent = checked_lattice(2, extent, 1).extent
    if any(is_log and low <= 0 for low, is_log in zip(extent[::2], log, strict=True)):
        raise InputError(f"extent must be above 0 on a log axis, but is {extent}.")
    return View(extent, log)


def view_around(x: Floats, log: tuple[bool, ...], *, anywhere: bool) -> View:
    """The points' span with a margin, which stays above 0 where a feature does.

    Unless the model is defined `anywhere`, the margin of a feature that reaches 0 stops there.
    """
    edges: list[float] = []
    for low, high, is_log in zip(x.min(axis=0), x.max(axis=0), log, strict=True):
        if is_log and low <= 0:
            raise InputError(f"x must be above 0 on a log axis, but has {low:.15g}.")
        margin = PADDING * (high - low) or max(abs(low) / 10, 0.5)
        start, end = low - margin, high + margin
        if low > 0:
            ratio = (high / low) ** PADDING if high > low else 2
            start = low / ratio if is_log or start < low / 2 else start
            end = high * ratio if is_log else end
        elif low == 0 and not anywhere:
            start = 0
        edges += [float(start), float(end)]
    return View((edges[0], edges[1], edges[2], edges[3]), log)
