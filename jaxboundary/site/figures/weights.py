"""The weights as an arrow."""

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
    """The weight arrow, and each point's distance along it against its probability."""
    net, points = placed.run.network, placed.run.points
    weights = np.asarray(net.layers[0].w[0], np.float64)
    plane, chart = square_and_chart()
    draw_network(plane, net, points, "w is square to the line", arrow=True)
    length, bias = np.hypot(*weights), float(net.layers[0].b[0])
    along = points.x @ weights / length
    chart.plot(SCORES / 4, sigmoid(length * SCORES / 4 + bias), color=LIGHT.ink)
    chart.axvline(-bias / length, color=LIGHT.muted, linestyle=":")
    draw_points(chart, Points(np.column_stack([along, sigmoid(length * along + bias)]), points.y))
    label_chart(chart, "distance along w", "probability ŷ")
    return plane
