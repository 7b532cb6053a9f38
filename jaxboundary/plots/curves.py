"""`plot_loss`: the loss, or any other metric, against steps."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator
from numpy.typing import ArrayLike, NDArray

from jaxboundary.core.checks import InputError, check_name
from jaxboundary.core.metrics import METRICS
from jaxboundary.data.points import Floats, Points, PointsLike
from jaxboundary.plots.courses import Course, as_courses
from jaxboundary.plots.drawing import axes_or_new, draw_legend, line_width, name_axes
from jaxboundary.plots.naming import SEEDS, name_courses, spell
from jaxboundary.plots.palette import LIGHT, LIGHT_CLASSES
from jaxboundary.plots.replay import step_by_step
from jaxboundary.plots.scene import set_scene
from jaxboundary.plots.ticks import as_percent, plain

COLOURS = (LIGHT.ink, *(LIGHT_CLASSES[i] for i in (0, 1, 2, 3, 5, 7, 8, 4, 9)))
MOST_LINEAR_STEPS = 200
MOST_LINEAR_LOSS = 20
RAMP_KEYS = 5


def plot_loss(
    trained: Any,
    ax: Axes | None = None,
    *,
    metric: str = "loss",
    x: ArrayLike | Points | None = None,
    y: ArrayLike | None = None,
    test: PointsLike | None = None,
    logits: bool = False,
) -> Axes:
    """Draw learning curves into `ax`, or a new Axes, and return it.

    A line joins only steps that follow each other. A snapshot that stands alone is a dot, since
    anything may have happened in between. A small Model is trained again to fill those gaps; for a
    Run, `steps_per_frame=1` does it.

    Args:
        trained: A Model, a Run, a Sweep, a stack, or a list or dict of runs; or checkpoints.
            One run shows its test curve too. Several are named by the settings that differ.
        metric: Any name in the runs' `metrics`.
        x: The points that checkpoints are scored on, with `y`, `test` and `logits` as in
            `plot_boundary`. Runs have their own records.
    """
    courses = as_courses(trained)
    courses = step_by_step(courses) if metric in METRICS else courses
    series = [_series(course, x, y, test, logits) for course in courses]
    for each in series:
        if np.ndim(each[check_name("metric", metric, list(each))]) != 1:
            raise InputError(f"metric must be one number a frame, but {metric!r} is an array.")
    return draw_curves(axes_or_new(ax, (5.6, 3.6)), courses, series, metric)


def draw_curves(
    ax: Axes,
    courses: Sequence[Course],
    series: Sequence[Mapping[str, Any]],
    metric: str,
    *,
    joined: bool = False,
) -> Axes:
    """One metric of each course's `series`. If `joined`, a line runs through all its snapshots."""

    def curve(course: Course, values: Floats, colour: Any) -> Line2D:
        order = np.arange(len(course.steps)) if joined else course.steps
        return draw_measured(ax, order, course.steps, values, colour)

    colours, named = style_courses(courses)
    lines = list(map(curve, courses, (each[metric] for each in series), colours))
    keys = [(lines[i], name) for i, name in named.items()]
    label = spell(metric)
    if len(courses) == 1 and (held_out := series[0].get(f"test_{metric}")) is not None:
        line = curve(courses[0], held_out, LIGHT.test)
        line.set(marker="^", linestyle="--" if line.get_linestyle() == "-" else "", zorder=1.9)
        keys, label = [(lines[0], "training"), (line, "test")], metric
    is_loss = metric in ("loss", "test_loss")
    levels = {guessing_loss(course.model.points) for course in courses if course.model}
    if metric == "loss" and levels and np.ptp(list(levels)) < 1e-3:
        guess = ax.axhline(min(levels), color=LIGHT.muted, linestyle=":", linewidth=1, zorder=1)
        keys.append((guess, "guessing"))
    if is_loss:  # Zero is kept in view without fixing the limits, which a log scale then resets.
        ax.update_datalim([(0, 0)])
        lines[0].sticky_edges.y.append(0)
        ax.autoscale_view()
        if ax.get_ylim()[1] > MOST_LINEAR_LOSS and ax.get_yscale() == "linear":
            ax.set_yscale("symlog", linthresh=1)
    _scale_steps(ax, courses)
    name_axes(ax, courses[0].unit, f"{label} (nats)" if is_loss else label)
    if ax.get_xscale() == "linear":
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    if metric.endswith("accuracy"):
        ax.yaxis.set_major_formatter(as_percent)
    ax.spines[["top", "right"]].set_visible(False)
    for line, name in keys:
        line.set_label(name)  # For a legend of the user's own.
    if keys:
        draw_legend(ax, *zip(*keys, strict=True))
    return ax


def draw_measured(
    ax: Axes, steps: NDArray[Any], across: NDArray[Any], up: NDArray[Any], colour: Any
) -> Line2D:
    """A line through each stretch of consecutive steps, and a dot for each snapshot alone."""
    gaps = np.diff(steps) > 1
    alone = np.append(True, gaps) & np.append(gaps, True)
    breaks = np.flatnonzero(gaps) + 1 if not alone.all() else np.array([], int)
    across, up = (np.insert(np.asarray(v, float), breaks, np.nan) for v in (across, up))
    size = line_width(ax) * (2 if alone.sum() > 40 else 3)
    style: Any = {"linestyle": "none"} if alone.all() else {"linewidth": line_width(ax)}
    [line] = ax.plot(across, up, color=colour, marker="o", markeredgewidth=0, **style)
    line.set(markersize=size * alone.any(), markevery=np.insert(alone, breaks, False).tolist())
    return line


def style_courses(courses: Sequence[Course]) -> tuple[list[Any], dict[int, str]]:
    """A colour for each, and the names of those that the legend shows.

    Where there are too many to tell apart, seeds share a colour, and then colours form a ramp.
    """
    if len(courses) == 1 and not courses[0].name:
        return [COLOURS[0]], {0: "diverged"} if courses[0].diverged else {}
    names = name_courses(courses, numbered=len(courses) <= len(COLOURS))
    if len(courses) > len(COLOURS):
        names = name_courses(courses, without=SEEDS, numbered=False)
    else:
        names = [n + " (diverged)" * c.diverged for n, c in zip(names, courses, strict=True)]
    groups = list(dict.fromkeys(names))
    palette: Any = COLOURS
    shown = groups
    if len(groups) > len(COLOURS):
        palette = matplotlib.colormaps["viridis"](np.linspace(0, 0.9, len(groups)))
        shown = [groups[round(i)] for i in np.linspace(0, len(groups) - 1, RAMP_KEYS)]
    colours = dict(zip(groups, palette, strict=False))
    return [colours[name] for name in names], {names.index(name): name for name in shown if name}


def guessing_loss(points: Points) -> float:
    """The loss of giving every point the classes' shares as its probabilities."""
    shares = points.counts[points.counts > 0] / len(points)
    return float(-shares @ np.log(shares))


def _series(course: Course, x: Any, y: Any, test: Any, logits: bool) -> dict[str, Floats]:
    if course.run:
        return {name: np.asarray(values) for name, values in course.run.metrics.items()}
    if x is None:
        raise InputError("x and y must be given with classifiers, which keep no record of a loss.")
    scene = set_scene(course, x, y, test, logits=logits)
    rows = [scene.metrics(frame) for frame in range(len(course.steps))]
    return {name: np.array([row.get(name, np.nan) for row in rows]) for name in rows[-1]}


def _scale_steps(ax: Axes, courses: Sequence[Course]) -> None:
    """A long run's steps go on a log axis, which begins at the first step that was measured."""
    last = max(int(course.steps[-1]) for course in courses)
    first = min(int(course.steps[course.steps > 0].min(initial=last)) for course in courses)
    if last > MOST_LINEAR_STEPS and last >= 100 * first and ax.get_xscale() == "linear":
        ax.set_xscale("symlog", linthresh=10 ** np.floor(np.log10(first)), linscale=0.5)
    ax.xaxis.set_major_formatter(FuncFormatter(plain))
    ax.set_xmargin(0.02)
    ax.update_datalim([(last, 0)], updatey=False)
    ax.autoscale_view()
