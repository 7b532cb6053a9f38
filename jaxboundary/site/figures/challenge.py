"""Lines through XOR."""

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.plots.subjects import network_scores
from jaxboundary.site.baking.paper import (
    draw_network,
    squares,
)
from jaxboundary.site.baking.placed import Placed


def still(placed: Placed) -> Axes:
    """Two lines through XOR, and how many corners each gets."""
    corners = placed.run.points
    panels = squares(2)
    for ax, net in zip(
        panels, (placed.run.network, placed.options["three"].select().run.at(0)), strict=True
    ):
        right = np.sum((network_scores(net, corners.x) > 0) == corners.y)
        draw_network(ax, net, corners, f"{right} of 4 right")
    return panels[0]
