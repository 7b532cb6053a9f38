"""Stills of whole runs and of hidden layers. Each function returns an Axes of its figure."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from jaxboundary.core.grid import EXTENT
from jaxboundary.core.network import Layer, Network
from jaxboundary.data.points import Points
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.sweeping import Sweep
from jaxboundary.plots.boundary import draw_field, plot_boundary
from jaxboundary.plots.curves import plot_loss
from jaxboundary.plots.sheet import final_score, plot_sweep
from jaxboundary.site.failures import Failure
from jaxboundary.site.stills.paper import (
    LATTICE,
    WIDTH,
    draw_network,
    entitle,
    scores_of,
    square_and_chart,
    squares,
)

FAILURE_TITLES = (
    "too narrow",
    "too slow",
    "overshooting",
    "dead ReLUs",
    "bad start",
    "overfitting",
)


def moments(model: Model, frames: Sequence[int]) -> Axes:
    """A toy run at a few of its frames."""
    panels, run = squares(len(frames)), model.run
    for ax, frame in zip(panels, frames, strict=True):
        title = f"step {run.steps[frame]:,}, loss {run.loss[frame]:.3f}"
        draw_network(ax, run.at(frame), model.points, title)
    return panels[0]


def end_and_loss(model: Model) -> Axes:
    """A run's last boundary in its data's own units, and its loss curves."""
    plane, chart = square_and_chart(ticks=True)
    if model.diverged_at is None:
        plot_boundary(model, ax=plane, resolution=LATTICE.size)
    else:
        entitle(plane, f"diverged by step {model.diverged_at:,}")
    return plot_loss(model, chart)


def units(models: Mapping[str, Model]) -> Axes:
    """The tanh network's units above, and each activation's boundary below."""
    panels, tanh = squares(8, across=4), models["tanh"]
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


def unfolding(model: Model) -> Axes:
    """The corners in input space, and where the two hidden units put them."""
    before, after = squares(2)
    net, points = model.network, model.points
    draw_network(before, net, points, "input space (x₁, x₂)")
    first = net.layers[0]
    hidden = np.tanh(points.x @ first.w.T + first.b)
    draw_network(after, Network(net.layers[1:]), Points(hidden, points.y), "hidden space (h₁, h₂)")
    return before


def gallery(failures: Mapping[str, Failure]) -> Axes:
    """Where each failing run ends."""
    panels = squares(6)
    for ax, title, (model, *_) in zip(panels, FAILURE_TITLES, failures.values(), strict=True):
        scaled = Points(model.scale(model.points.x), model.points.y)
        draw_network(ax, model.network, scaled, f"{title}: {final_score(model)}")
    return panels[0]


def atlas(sweep: Sweep) -> Axes:
    """The contact sheet, cut to the first widths if there are too many to print."""
    axes = sweep.axes
    widths, rows = axes["width"][:16], len(axes["dataset"])
    figure = Figure(figsize=(WIDTH, 0.4 + 1.14 * rows * min(6.8 / len(widths), 1.6)))
    ax = figure.add_axes((0.14, 0.01, 0.85, 1 - 0.4 / figure.get_figheight()))
    return plot_sweep([model for model in sweep if model.settings.width in widths], ax=ax)
