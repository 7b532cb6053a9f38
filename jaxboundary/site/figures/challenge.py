"""Lines through the corners of XOR."""

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.core.network import Network
from jaxboundary.experiments.storage import Json
from jaxboundary.plots.palette import UNDECIDED
from jaxboundary.plots.subjects import network_scores
from jaxboundary.site.baking.packing import flat_weights
from jaxboundary.site.baking.paper import draw_network, squares
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.baking.stills import scaled_points
from jaxboundary.site.figures.lone import lone_run


def facts(placed: Placed) -> Json:
    """The weights of a line that gets three corners."""
    return {"three": flat_weights(_three(placed)).tolist()}


def still(placed: Placed) -> Axes:
    """Two lines, and how many corners each gets."""
    corners, panels = scaled_points(lone_run(placed)), squares(2)
    for ax, net in zip(panels, (placed.run.run.at(0), _three(placed)), strict=True):
        right = np.sum((2 * corners.y - 1) * network_scores(net, corners.x) >= UNDECIDED)
        title = placed.words["corners"]["panel"].format(count=right, all=len(corners))
        draw_network(ax, net, corners, title)
    return panels[0]


def _three(placed: Placed) -> Network:
    net: Network = placed.options["three"].select().run.at(0)
    return net
