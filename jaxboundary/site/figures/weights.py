"""The weights as an arrow."""

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.data.points import Points
from jaxboundary.plots.drawing import draw_points, sigmoid
from jaxboundary.plots.palette import LIGHT
from jaxboundary.site.baking.paper import draw_network, label_chart, square_and_chart
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.baking.stills import scaled_points
from jaxboundary.site.figures.lone import SCORES, draw_weights, lone_run


def still(placed: Placed) -> Axes:
    """The weight arrow, and each point's distance along it against its probability."""
    model, words = lone_run(placed), placed.words
    net, points = model.run.at(0), scaled_points(model)
    weights = np.asarray(net.layers[0].w[0], np.float64)
    plane, chart = square_and_chart()
    draw_network(plane, net, points, words["weights"]["panel"])
    draw_weights(plane, net)
    length, bias = np.hypot(*weights), float(net.layers[0].b[0])
    along = points.x @ weights / (length or 1)
    chart.plot(SCORES / 4, sigmoid(length * SCORES / 4 + bias), color=LIGHT.ink)
    draw_points(chart, Points(np.column_stack([along, sigmoid(length * along + bias)]), points.y))
    label_chart(chart, words["weights"]["along"], words["neuron"]["probability"])
    return plane
