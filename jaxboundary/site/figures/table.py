"""One step, worked by hand."""

from string import ascii_uppercase

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from jaxboundary.core.checks import InputError
from jaxboundary.core.grid import EXTENT
from jaxboundary.experiments.storage import Json
from jaxboundary.plots.drawing import boundary_lines, sigmoid
from jaxboundary.plots.palette import LIGHT
from jaxboundary.plots.subjects import network_scores
from jaxboundary.site.baking.paper import draw_network, scores_of, squares
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.baking.stills import scaled_points
from jaxboundary.site.figures.lone import lone_run, slopes_of


def facts(placed: Placed) -> Json:
    """A neuron's first step, point by point. Weights and slopes are ordered (w₁, w₂, b)."""
    model = lone_run(placed)
    net, points = model.run.at(0), scaled_points(model)
    gaps = np.diff(model.run.steps[: placed.options["frames"]])
    if len(points) > len(ascii_uppercase) or set(gaps) != {1}:
        raise InputError("the table figure needs at most 26 points, and a frame for every step.")
    z = network_scores(net, points.x)
    losses = np.logaddexp(0, z) - points.y * z
    terms = np.column_stack([losses, slopes_of(net, points)])
    layer = model.run.params.layers[0]
    weights = np.column_stack([layer.w[:, 0], layer.b])
    return {
        "letters": ascii_uppercase,
        "rows": np.column_stack([points.x, points.y, z, sigmoid(z), terms]).tolist(),
        "mean": terms.mean(axis=0).tolist(),
        "before": weights[0].tolist(),
        "after": weights[1].tolist(),
    }


def still(placed: Placed) -> Axes:
    """The points' line before and after the table's step."""
    run, points, titles = (
        placed.run.run,
        scaled_points(placed.run),
        placed.words["worked"]["panels"],
    )
    before, after = squares(2)
    draw_network(before, run.at(0), points, titles["before"])
    draw_network(after, run.at(1), points, titles["after"])
    lines = boundary_lines(scores_of(run.at(0)), EXTENT)
    after.add_collection(LineCollection(lines, colors=LIGHT.muted, linewidths=1, linestyles="--"))
    for ax in (before, after):
        for letter, (x1, x2) in zip(ascii_uppercase, points.x, strict=False):
            ax.text(x1 - np.copysign(0.17, x1), x2, letter, ha="center", va="center")
    return before
