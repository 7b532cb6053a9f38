"""One step, worked by hand."""

from string import ascii_uppercase
from typing import Any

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
from jaxboundary.site.baking.placed import Placed, run_chunks
from jaxboundary.site.baking.stills import scaled_points
from jaxboundary.site.figures.lone import lone_run, slopes_of


def data(placed: Placed) -> dict[str, Json]:
    """The run, and for each of its steps the numbers that change, in the table's order."""
    tables = (_worked(placed, step) for step in range(_count_steps(placed)))
    steps = [
        np.concatenate([*np.array(own["rows"])[:, 3:], own["mean"], own["before"], own["after"]])
        for own in tables
    ]
    return run_chunks(placed) | {"cells": {"steps": np.array(steps).tolist()}}


def facts(placed: Placed) -> Json:
    """A neuron's first step."""
    _count_steps(placed)
    return {"letters": ascii_uppercase} | _worked(placed, 0)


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


def _count_steps(placed: Placed) -> int:
    model = lone_run(placed)
    gaps = np.diff(model.run.steps[: placed.options["frames"]])
    if len(model.points) > len(ascii_uppercase) or set(gaps) != {1}:
        raise InputError("the table figure needs at most 26 points, and a frame for every step.")
    return len(gaps)


def _worked(placed: Placed, step: int) -> dict[str, Any]:
    """One step, point by point. Weights and slopes are ordered (w₁, w₂, b)."""
    run, points = placed.run.run, scaled_points(placed.run)
    z = network_scores(run.at(step), points.x)
    losses = np.logaddexp(0, z) - points.y * z
    terms = np.column_stack([losses, slopes_of(run.at(step), points)])
    layer = run.params.layers[0]
    weights = np.column_stack([layer.w[:, 0], layer.b])
    return {
        "rows": np.column_stack([points.x, points.y, z, sigmoid(z), terms]).tolist(),
        "mean": terms.mean(axis=0).tolist(),
        "before": weights[step].tolist(),
        "after": weights[step + 1].tolist(),
    }
