"""The weights as an arrow."""

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.data.points import Points
from jaxboundary.plots.drawing import (
    draw_points,
    sigmoid,
)
from jaxboundary.plots.palette import LIGHT
from jaxboundary.site.baking.paper import (
    draw_network,
    label_chart,
    square_and_chart,
)
from jaxboundary.site.baking.placed import Placed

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
