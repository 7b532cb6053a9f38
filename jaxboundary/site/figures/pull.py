"""One point's pull on a neuron."""

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.data.points import Points
from jaxboundary.plots.drawing import CLASS_COLOURS
from jaxboundary.plots.palette import LIGHT
from jaxboundary.site.baking.paper import annotate, draw_network, squares
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.figures.lone import draw_arrow, draw_weights, lone_run, slopes_of
from jaxboundary.site.rules import ARROW_SCALE


def still(placed: Placed) -> Axes:
    """The point as a triangle, and its mirror image as a circle."""
    net, words, panels = lone_run(placed).run.at(0), placed.words["pull"], squares(2)
    x1, x2 = placed.options["point"]
    for ax, y, x in zip(panels, (1, 0), [(x1, x2), (-x1, x2)], strict=True):
        point = Points(np.array([x]), np.array([y]))
        draw_network(ax, net, point, words["panels"][str(y)])
        ax.plot([0, x[0]], [0, x[1]], ":", color=CLASS_COLOURS[y])
        tip = draw_weights(ax, net)
        end = tip - ARROW_SCALE * slopes_of(net, point)[0, :2]
        draw_arrow(ax, tip, end, LIGHT.ink)
        annotate(ax, words["its_pull"], tuple((tip + end) / 2), (0.85, 0.75 if y else -0.5))
    return panels[0]
