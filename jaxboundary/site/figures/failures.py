"""Failing runs, each followed by its cure."""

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

TITLES = ("too narrow", "too slow", "overshooting", "dead ReLUs", "bad start", "overfitting")


def still(placed: Placed) -> Axes:
    """Where each failing run ends."""
    failed = placed.runs[::2]
    return ends(failed, [f"{t}:\n{final_score(m)}" for t, m in zip(TITLES, failed, strict=True)])
