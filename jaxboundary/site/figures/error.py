"""A point's pull under two losses."""

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.plots.drawing import (
    draw_legend,
    sigmoid,
)
from jaxboundary.plots.palette import LIGHT
from jaxboundary.site.baking.paper import (
    charts,
    label_chart,
)
from jaxboundary.site.baking.placed import Placed

SCORES = np.linspace(-6, 6, 121)


def still(placed: Placed) -> Axes:
    """How hard a class-1 point pulls, under cross-entropy and under squared error."""
    [ax] = charts(1)
    p = sigmoid(SCORES)
    lines = ax.plot(SCORES, 1 - p, color=LIGHT.ink)
    lines += ax.plot(SCORES, 2 * (1 - p) ** 2 * p, "--", color=LIGHT.muted)
    draw_legend(ax, list(lines), ["cross-entropy", "squared error"])
    label_chart(ax, "score z of a class-1 point", "size of its pull")
    return ax
