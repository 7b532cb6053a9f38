"""A neuron's weight arrow, square to its boundary on the screen."""

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Annotation

from jaxboundary.data.points import Floats
from jaxboundary.plots.palette import LIGHT

LENGTH = 46
"""In points."""


class WeightArrow(Annotation):
    """Stands on the middle of `line` and points to the side where `weights` raise the score.

    A right angle in the data's units is none on axes with different scales, so the direction is
    worked out anew, in pixels, at each draw.
    """

    def __init__(self, line: Floats, weights: Floats) -> None:
        self.ends, self.weights = line[[0, -1]], weights
        super().__init__(
            "w",
            xy=tuple(self.ends.mean(axis=0)),
            xytext=(0, LENGTH),
            textcoords="offset points",
            arrowprops={"arrowstyle": "<|-", "color": LIGHT.accent, "lw": 2, "shrinkB": 0},
            color=LIGHT.accent,
            fontweight="bold",
            ha="center",
            va="center",
            zorder=5,
            in_layout=False,
        )

    def draw(self, renderer: RendererBase) -> None:
        """Aim, then draw."""
        assert self.axes is not None
        foot, along = np.array(self.xy), 1e-3 * (self.ends[1] - self.ends[0])
        spans = np.abs([np.ptp(self.axes.get_xlim()), np.ptp(self.axes.get_ylim())])
        uphill = 1e-3 * np.sign(self.weights) * spans
        origin, *others = self.axes.transData.transform([foot, foot + along, foot + uphill])
        (dx, dy), side = (point - origin for point in others)
        normal = np.array([-dy, dx]) / np.hypot(dx, dy)
        self.xyann = tuple(LENGTH * normal * np.sign(normal @ side))
        super().draw(renderer)
