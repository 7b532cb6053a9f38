"""One shape with three jobs."""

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
    """One score, read three ways."""
    panels = charts(3)
    shapes = [
        ("neuron", "probability", sigmoid(SCORES)),
        ("support-vector machine", "class", np.sign(SCORES)),
        ("thermostat's soft switch", "cooling power", sigmoid(3 * SCORES)),
    ]
    for ax, (title, output, curve) in zip(panels, shapes, strict=True):
        ax.plot(SCORES, curve, color=LIGHT.ink)
        entitle(ax, title)
        label_chart(ax, "score", output)
    return panels[0]
