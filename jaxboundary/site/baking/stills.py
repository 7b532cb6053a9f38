"""The stills that any figure can have, made from its runs."""

import io
import math
from collections.abc import Callable, Sequence

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from jaxboundary.data.points import Points
from jaxboundary.experiments.model import Model
from jaxboundary.plots.boundary import plot_boundary
from jaxboundary.plots.courses import as_courses
from jaxboundary.plots.curves import draw_curves
from jaxboundary.plots.sheet import final_score
from jaxboundary.site.baking.paper import (
    LATTICE,
    as_svg,
    draw_network,
    entitle,
    square_and_chart,
    squares,
)
from jaxboundary.site.baking.placed import Placed

MOST_PANELS = 6


def drawn(still: Callable[[Placed], Axes], placed: Placed) -> bytes:
    """What `still` draws, as SVG."""
    with matplotlib.style.context("default"):  # A user's matplotlibrc must not restyle the site.
        return as_svg(still(placed))


def of_runs(placed: Placed) -> Axes:
    """One run's boundary and loss, or the last boundaries of several."""
    if len(placed.runs) == 1:
        return end_and_loss(placed.run)
    models = placed.runs[:MOST_PANELS]
    return ends(models, list(map(final_score, models)))


def scaled_points(model: Model) -> Points:
    """The training points where the run's networks see them."""
    return Points(model.scale(model.points.x), model.points.y, class_names=model.points.class_names)


def ends(models: Sequence[Model], titles: Sequence[str]) -> Axes:
    """Where each run ends."""
    panels = squares(len(models))
    for ax, model, title in zip(panels, models, titles, strict=False):
        if model.diverged_at is None:
            draw_network(ax, model.network, scaled_points(model))
        entitle(ax, title)
    return panels[0]


def moments(placed: Placed, frames: Sequence[int]) -> Axes:
    """The first run at a few of its frames."""
    panels = squares(len(frames))
    for ax, frame in zip(panels, frames, strict=True):
        draw_moment(ax, placed, min(frame, len(placed.run.run.steps) - 1))
    return panels[0]


def draw_moment(ax: Axes, placed: Placed, frame: int) -> None:
    """The first run at one frame, under its step and its loss."""
    run, number = placed.run.run, placed.language.number
    step, loss = int(run.steps[frame]), float(run.loss[frame])
    if not math.isfinite(loss):
        return entitle(ax, final_score(placed.run))
    title = placed.words["still"]["moment"].format(step=number(step), loss=number(loss, 3))
    return draw_network(ax, run.at(frame), scaled_points(placed.run), title)


def end_and_loss(model: Model) -> Axes:
    """A run's last boundary in its data's own units, and its loss curves as the page draws them."""
    names = model.points.class_names
    legend = min(len(names), (max(map(len, names)) + 4) * len(names) // 16)
    plane, chart = square_and_chart(ticks=True, lines=max(2, legend))
    if model.diverged_at is None:
        plot_boundary(model, ax=plane, resolution=LATTICE.size)
    else:
        entitle(plane, final_score(model))
    return draw_curves(chart, as_courses(model), [model.run.metrics], "loss", joined=True)


def preview(model: Model) -> bytes:
    """What a shared link shows: 1200 × 630 pixels, and no words, since the title goes beside it."""
    with matplotlib.style.context("default"), io.BytesIO() as file:
        figure = Figure(figsize=(12, 6.3), dpi=100)
        for frame, left in [(int(0.4 * len(model.run.steps)), 0.02), (-1, 0.51)]:
            ax = figure.add_axes((left, 0.052, 0.47, 0.895))
            draw_network(ax, model.run.at(frame), scaled_points(model))
            ax.set_axis_off()
        figure.savefig(file, format="png", metadata={"Software": None})
        return file.getvalue()
