"""What the figures of a lone neuron share."""

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.core.checks import InputError
from jaxboundary.core.network import Network
from jaxboundary.data.points import Floats, Points
from jaxboundary.experiments.model import Model
from jaxboundary.plots.drawing import sigmoid
from jaxboundary.plots.palette import LIGHT
from jaxboundary.plots.subjects import network_scores
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.rules import ARROW_SCALE

SCORES = np.linspace(-6, 6, 121)


def lone_run(placed: Placed) -> Model:
    """The figure's run, which must be of one neuron on the two plain features."""
    net = placed.run.network
    if net.hidden or net.classes > 2 or net.feature_map is not None:
        raise InputError(
            f"the {placed.kind} figure needs a lone neuron (width = 0) on two classes, "
            "with no feature_map."
        )
    return placed.run


def slopes_of(net: Network, points: Points) -> Floats:
    """Each point's error times (x₁, x₂, 1): its slopes for w₁, w₂ and b."""
    errors = sigmoid(network_scores(net, points.x)) - points.y
    slopes: Floats = errors[:, None] * np.column_stack([points.x, np.ones(len(points))])
    return slopes


def draw_arrow(ax: Axes, start: Floats, end: Floats, colour: str, width: float = 1.5) -> None:
    """From one place to another, in the data's units."""
    style = {"arrowstyle": "-|>", "color": colour, "lw": width, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", tuple(end), tuple(start), arrowprops=style, zorder=6, annotation_clip=False)


def draw_weights(ax: Axes, net: Network) -> Floats:
    """The weight arrow, from the origin. Returns its tip."""
    tip = ARROW_SCALE * np.asarray(net.layers[0].w[0], np.float64)
    draw_arrow(ax, 0 * tip, tip, LIGHT.accent, 2.2)
    return tip
