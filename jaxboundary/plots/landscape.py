"""`plot_landscape`: the loss over a plane of weights, with the paths that runs took across it."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import jax
import numpy as np
from jax.flatten_util import ravel_pytree
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from jaxboundary.core.checks import InputError, check_count, check_name
from jaxboundary.core.datasets import Dataset
from jaxboundary.core.grid import Extent
from jaxboundary.core.network import Network
from jaxboundary.core.public import loss
from jaxboundary.data.features import SUBSCRIPTS
from jaxboundary.data.points import Floats, Points, as_points, points_like
from jaxboundary.experiments.outcomes import percent
from jaxboundary.plots.courses import Course, as_courses
from jaxboundary.plots.curves import draw_measured, style_courses
from jaxboundary.plots.drawing import axes_or_new, draw_colorbar, draw_legend, name_axes
from jaxboundary.plots.palette import LIGHT
from jaxboundary.plots.replay import step_by_step
from jaxboundary.plots.ticks import plain
from jaxboundary.plots.view import checked_view, grid_points

RELIEF = LinearSegmentedColormap.from_list("relief", [LIGHT.paper, "#ebe9e4", "#bfbdba"])
LEVELS = 16
MOST_PATHS = 100
BATCH_WORK = 2**22
"""Networks times weights times points, at a time."""


class Plane(NamedTuple):
    """The weights `origin + (u, v) @ directions`, whose two rows are orthonormal."""

    origin: Floats
    directions: Floats
    names: list[str]
    note: str = ""


def plot_landscape(
    trained: Any,
    x: ArrayLike | Points | None = None,
    y: ArrayLike | None = None,
    ax: Axes | None = None,
    *,
    parameters: Sequence[str | int] | None = None,
    extent: Extent | None = None,
    resolution: int = 80,
    colorbar: bool = True,
) -> Axes:
    """Draw contours of the loss and each run's path into `ax`, or a new Axes, and return it.

    The plane passes through the first run's last weights, and paths are projected onto it.

    Args:
        trained: Models, Runs, a Sweep, a stack or a list of Networks, all of one shape.
        x: Features, with their labels in `y`, or Points. Models have their own.
        parameters: The two that span the plane: a lone neuron's "w1", "w2", … and "b", or places
            in `ravel_pytree(net)`. By default, the weights of a neuron of two inputs, or else the
            two directions along which the paths move most.
        extent: (left, right, bottom, top). By default, a square round the paths.
        resolution: How many networks are evaluated along each side.
    """
    courses = as_courses(trained)
    check_count("the number of paths", len(courses), most=MOST_PATHS)
    check_count("resolution", resolution, 2, 1000)
    net, data = _check_alike(courses), _shared_data(courses, x, y)
    courses = step_by_step(courses)
    paths = list(map(_path, courses))
    calm = [path[_calm(course)] for course, path in zip(courses, paths, strict=True)]
    plane = _choose_plane(net, calm, parameters)
    if extent is None:
        extent = _square_around((np.concatenate(calm) - plane.origin) @ plane.directions.T)
    view = checked_view(extent, (False, False))
    columns, rows = view.nodes(resolution)
    heights = _losses(net, data, plane, grid_points(columns, rows)).reshape(resolution, resolution)
    ax = axes_or_new(ax, (4.6 + 0.8 * colorbar, 4.6))
    low = max(np.nanmin(heights), 1e-4 * np.nanmax(heights), 1e-12)
    levels = np.geomspace(low, 1.001 * max(np.nanmax(heights), low), LEVELS + 1)
    relief = ax.contourf(
        columns, rows, heights.clip(low * 1.000001), levels, cmap=RELIEF, norm=LogNorm()
    )
    ax.contour(relief, levels=levels[1:-1], colors=LIGHT.muted, linewidths=0.3, alpha=0.6)
    colours, named = style_courses(courses)
    for course, path, colour in zip(courses, paths, colours, strict=True):
        _draw_path(ax, course, (path - plane.origin) @ plane.directions.T, colour)
    ax.set(xlim=view.extent[:2], ylim=view.extent[2:], aspect="equal")
    name_axes(ax, *plane.names)
    if colorbar:
        scale = ScalarMappable(LogNorm(levels[0], levels[-1]), RELIEF.resampled(LEVELS))
        draw_colorbar(ax, scale, f"loss (nats){plane.note}")
    ends: Any = {"linestyle": "none", "marker": "o", "color": LIGHT.muted}
    keys = [(Line2D([], [], color=colours[i], markersize=0), name) for i, name in named.items()]
    keys += [(Line2D([], [], markerfacecolor=LIGHT.paper, **ends), "start")]
    draw_legend(ax, *zip(*keys, (Line2D([], [], **ends), "end"), strict=True))
    return ax


def _check_alike(courses: list[Course]) -> Network:
    nets = [net for course in courses for net in course.checkpoints or [course.at(0)]]
    if strangers := [net for net in nets if not isinstance(net, Network)]:
        raise InputError(f"plot_landscape needs Networks, but got a {type(strangers[0]).__name__}.")
    for net in nets:
        if repr(net) != repr(nets[0]) or net.feature_map != nets[0].feature_map:
            raise InputError(f"paths must be of one kind of network, but are {nets[0]} and {net}.")
    first: Network = nets[0]
    return first


def _shared_data(courses: list[Course], x: Any, y: Any) -> Dataset:
    """The points as the networks take them, which must be the same for all."""
    found = []
    for model in (course.model for course in courses):
        given: Any = x if y is None else (x, y)
        if model:
            points = model.points if x is None else points_like(given, model.points)
            found.append((model.sample.scaling.apply(points.x), points.y))
        elif x is None:
            raise InputError("x and y must be given, since only a Model holds its points.")
        else:
            points = as_points(given)
            counted = set(points.classes.tolist()) <= set(range(courses[0].at(0).classes))
            found.append((points.x, points.classes[points.y].astype(int) if counted else points.y))
    if not all(all(map(np.array_equal, each, found[0])) for each in found):
        raise InputError(
            "paths must share one surface, but these runs trained on different points."
        )
    return Dataset(*found[0])  # type: ignore[arg-type]


def _path(course: Course) -> Floats:
    """(frames, weights), in `ravel_pytree`'s order, up to any divergence."""
    nets = course.checkpoints
    stack = course.run.params if course.run else jax.tree.map(lambda *a: np.stack(a), *nets)
    leaves = [np.reshape(leaf, (len(leaf), -1)) for leaf in jax.device_get(jax.tree.leaves(stack))]
    path = np.hstack(leaves, dtype=np.float64)[: max(course.finite_frames, 1)]
    return path[np.isfinite(path).all(axis=1)]


def _calm(course: Course) -> slice:
    """The frames that the view must hold. A run on its way to infinity leaves the picture."""
    losses = np.asarray(course.run.loss) if course.run else np.zeros(len(course.steps))
    return slice(max(1, np.append(losses <= 20 * max(losses[0], 1), False).argmin()))


def _choose_plane(
    net: Network, paths: list[Floats], parameters: Sequence[str | int] | None
) -> Plane:
    end = paths[0][-1]
    names = [f"parameter {i}" for i in range(len(end))]
    if is_neuron := not net.hidden and net.classes == 2:
        names = [*(f"w{i}" for i in range(1, len(end))), "b"]
    if parameters is None and not (is_neuron and len(end) <= 3):
        offsets = np.concatenate([path[:: len(path) // 200 + 1] for path in paths]) - end
        _, sizes, turns = np.linalg.svd(np.vstack([offsets, 0 * end]), full_matrices=False)
        shares = sizes[:2] ** 2 / (sizes @ sizes or 1)
        names = [f"direction {i + 1}: {percent(s)} of the movement" for i, s in enumerate(shares)]
        turns = turns[:2] * np.where(turns[:2] @ offsets[0] > 0, -1, 1)[:, None]
        return Plane(end, turns, names)
    chosen = [
        names.index(check_name("each of parameters", each, names[: len(end) * is_neuron]))
        if isinstance(each, str) and is_neuron
        else check_count("each of parameters", each, 0, len(end) - 1)
        for each in ((0, 1) if parameters is None else parameters)
    ]
    if len(set(chosen)) != 2 or len(chosen) != 2:
        raise InputError(f"parameters must be two different ones, but is {parameters!r}.")
    directions = (np.arange(len(end)) == np.array(chosen)[:, None]).astype(np.float64)
    names = [name.translate(SUBSCRIPTS) for name in names] if is_neuron else names
    held = [
        f"{names[i]} = {plain(float(f'{end[i]:.2g}'))}"
        for i in range(3)
        if len(end) == 3 and i not in chosen
    ]
    origin = end * (1 - directions.sum(axis=0))
    return Plane(origin, directions, [names[i] for i in chosen], f" at {held[0]}" if held else "")


def _square_around(places: Floats) -> Extent:
    (u, v), half = (
        (places.min(axis=0) + places.max(axis=0)) / 2,
        0.65 * np.ptp(places, axis=0).max(),
    )
    half = half or 1.0
    return u - half, u + half, v - half, v + half


def _losses(net: Network, data: Dataset, plane: Plane, places: Floats) -> Floats:
    loss(net, data)  # Explains points that do not suit it, which it cannot do once they are traced.
    batch = max(1, min(len(places), BATCH_WORK // (len(plane.origin) * len(data.y))))
    return np.asarray(
        _heights(net, data, plane.origin, plane.directions, places, batch), np.float64
    )


@partial(jax.jit, static_argnames="batch")
def _heights(
    net: Network,
    data: Dataset,
    origin: jax.Array,
    directions: jax.Array,
    places: jax.Array,
    batch: int,
) -> Any:
    flat, unravel = ravel_pytree(net)

    def height(place: jax.Array) -> jax.Array:
        return loss(unravel((origin + place @ directions).astype(flat.dtype)), data)

    return jax.lax.map(height, places, batch_size=batch)


def _draw_path(ax: Axes, course: Course, places: Floats, colour: Any) -> None:
    """A faint line gives the order of snapshots between which the way is not known."""
    steps = course.steps[: len(places)]
    line = draw_measured(ax, steps, places[:, 0], places[:, 1], colour)
    line.set_linewidth(0.8 * line.get_linewidth())
    if (np.diff(steps) > 1).any():
        ax.plot(*places.T, color=colour, linewidth=0.6, linestyle=":")
    ax.plot(*places[0], "o", color=colour, markerfacecolor=LIGHT.paper, markersize=6, zorder=4)
    ax.plot(*places[-1], "o", color=colour, markeredgecolor=LIGHT.paper, markersize=7, zorder=4)
