"""The hidden layer as a change of space."""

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


def still(placed: Placed) -> Axes:
    """The corners in input space, and where the two hidden units put them."""
    model = placed.run
    before, after = squares(2)
    net, points = model.network, model.points
    draw_network(before, net, points, "input space (x₁, x₂)")
    first = net.layers[0]
    hidden = np.tanh(points.x @ first.w.T + first.b)
    draw_network(after, Network(net.layers[1:]), Points(hidden, points.y), "hidden space (h₁, h₂)")
    return before
