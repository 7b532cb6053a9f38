"""One step, worked by hand."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from jaxboundary.core.grid import EXTENT
from jaxboundary.core.network import Network
from jaxboundary.experiments.storage import Json
from jaxboundary.plots.drawing import (
    boundary_lines,
    sigmoid,
)
from jaxboundary.plots.palette import LIGHT
from jaxboundary.plots.subjects import network_scores
from jaxboundary.site.baking.paper import (
    draw_network,
    scores_of,
    squares,
)
from jaxboundary.site.baking.placed import Placed


def still(placed: Placed) -> Axes:
    """The four points' line before and after the table's step."""
    model = placed.run
    before, after = squares(2)
    draw_network(before, model.run.at(0), model.points, "before the step")
    draw_network(after, model.run.at(1), model.points, "after it (dashed: before)")
    dash_line(after, model.run.at(0))
    for ax in (before, after):
        for letter, (x1, x2) in zip("ABCD", model.points.x, strict=True):
            ax.text(x1, x2 + 0.13, letter, ha="center")
    return before


def dash_line(ax: Axes, neuron: Network) -> None:
    """Another neuron's boundary, dashed."""
    lines = boundary_lines(scores_of(neuron), EXTENT)
    ax.add_collection(LineCollection(lines, colors=LIGHT.muted, linewidths=1, linestyles="--"))


def facts(placed: Placed) -> Json:
    """A neuron's first step, point by point. Weights and pulls are ordered (w₁, w₂, b)."""
    model = placed.run
    x, y = model.points.x, model.points.y
    z = network_scores(model.run.at(0), x)
    error = sigmoid(z) - y
    terms = error[:, None] * np.column_stack([x, np.ones(len(x))])
    layer = model.run.params.layers[0]
    weights = np.column_stack([layer.w[:, 0], layer.b])
    return {
        "rows": np.column_stack([x, y, z, error + y, terms]).tolist(),
        "mean": terms.mean(axis=0).tolist(),
        "before": weights[0].tolist(),
        "after": weights[1].tolist(),
    }
