"""A neuron's weight arrow, square to its boundary on the screen."""

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Annotation

from jaxboundary.data.points import Floats
from jaxboundary.plots.palette import LIGHT

LENGTH = 46
"""In points, at full size."""


class WeightArrow(Annotation):
    """Stands on the middle of `line` and points to the side where `weights` raise the score.

    A right angle in the data's units is none on axes with different scales, so the direction is
    worked out anew, in pixels, at each draw.
    """

    def __init__(self, line: Floats, weights: Floats, size: float = 1) -> None:
        middle = len(line) // 2
        self.ends, self.length = (
            line[[max(middle - 4, 0), min(middle + 4, len(line) - 1)]],
            LENGTH * size,
        )
        self.signs = np.sign(weights)
        super().__init__(
            "w",
            xy=tuple(self.ends.mean(axis=0)),
            xytext=(0, LENGTH),
            textcoords="offset points",
            arrowprops={"arrowstyle": "<|-", "color": LIGHT.accent, "lw": 1 + size, "shrinkB": 0},
            color=LIGHT.accent,
            fontsize=6 + 4 * size,
            fontweight="bold",
            ha="center",
            va="center",
            zorder=5,
            in_layout=False,
        )

    def draw(self, renderer: RendererBase) -> None:
        """Aim, then draw."""
        assert self.axes is not None
        # On log axes a neuron of plain features curves, so this takes the line where it stands.
        ends = self.axes.transData.transform(self.ends)
        uphill = self.signs * np.where(
            [self.axes.xaxis_inverted(), self.axes.yaxis_inverted()], -1, 1
        )
        dx, dy = ends[1] - ends[0]
        normal = np.array([-dy, dx]) / np.hypot(dx, dy)
        self.xyann = tuple(self.length * normal * np.sign(normal @ uphill))
        super().draw(renderer)
