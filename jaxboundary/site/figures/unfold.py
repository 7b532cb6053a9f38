"""The hidden layer as a change of space."""

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.core.network import Network
from jaxboundary.data.points import Points
from jaxboundary.site.baking.paper import (
    draw_network,
    squares,
)
from jaxboundary.site.baking.placed import Placed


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
