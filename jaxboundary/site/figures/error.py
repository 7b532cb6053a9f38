"""A point's pull under two losses."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from jaxboundary.core.gradient import point_error
from jaxboundary.core.grid import EXTENT
from jaxboundary.core.network import Layer, Network, logits
from jaxboundary.data.points import Points
from jaxboundary.experiments.storage import Json
from jaxboundary.plots.boundary import draw_field
from jaxboundary.plots.drawing import CLASS_COLOURS, boundary_lines, draw_legend, draw_points, sigmoid
from jaxboundary.plots.palette import LIGHT
from jaxboundary.plots.sheet import final_score
from jaxboundary.plots.subjects import network_scores
from jaxboundary.site.baking.paper import charts, draw_network, entitle, label_chart, scores_of, square_and_chart, squares
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.baking.stills import ends, moments, end_and_loss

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
