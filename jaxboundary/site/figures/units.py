"""Hidden units adding up."""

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
    """The tanh network's units above, and each activation's boundary below."""
    models = {str(model.settings.activation): model for model in placed.runs}
    panels, tanh = squares(4, rows=2), models["tanh"]
    hidden, output = tanh.network.layers
    for i, ax in enumerate(panels[:4]):
        unit = Network((Layer(hidden.w[i : i + 1], hidden.b[i : i + 1]),))
        draw_field(ax, 2 * scores_of(unit), EXTENT)  # tanh(a) is 2σ(2a) − 1.
        entitle(ax, f"{output.w[0, i]:+.1f} × tanh unit {i + 1}".replace("-", "−"))
    for ax, (name, model) in zip(panels[4:], models.items(), strict=False):
        title = "their sum" if model is tanh else f"with {name.replace('relu', 'ReLU')} units"
        draw_network(ax, model.network, model.points, title)
    panels[-1].set_visible(False)
    return panels[0]
