"""`plot_boundary`: a wash of colour, the line where the prediction changes, and the points."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, Normalize
from numpy.typing import ArrayLike

from jaxboundary.core.checks import InputError, check_count
from jaxboundary.core.grid import Extent
from jaxboundary.core.network import Network
from jaxboundary.data.points import Floats, Points, PointsLike
from jaxboundary.plots.arrow import WeightArrow
from jaxboundary.plots.courses import as_courses
from jaxboundary.plots.drawing import (
    Colours,
    axes_or_new,
    class_colours,
    contours,
    draw_colorbar,
    draw_legend,
    draw_points,
    line_width,
    marker_area,
    name_axes,
    side_of,
    sigmoid,
)
from jaxboundary.plots.naming import name_courses
from jaxboundary.plots.palette import LIGHT
from jaxboundary.plots.scene import Field, Scene, set_scene
from jaxboundary.plots.ticks import time_ticks
from jaxboundary.plots.view import View
from jaxboundary.plots.wash import Wash, leads, tint

MOST_LINES = 200
DASHES = ((0, (1, 1.5)), (0, (3, 1.5)), (0, (6, 1.5, 1, 1.5)), (0, (8, 2)))
HALVINGS = 4


def plot_boundary(
    model: Any,
    x: ArrayLike | Points | None = None,
    y: ArrayLike | None = None,
    ax: Axes | None = None,
    *,
    extent: Extent | None = None,
    resolution: int = 200,
    legend: bool = True,
    test: PointsLike | bool | None = None,
    frame: int | Sequence[int] = -1,
    colorbar: bool = False,
    colors: Colours | None = None,
    logits: bool = False,
) -> Axes:
    """Draw a decision boundary into `ax`, or a new Axes, and return it.

    Args:
        model: A Model, a Run, a Network, anyone's classifier, clusterer or outlier detector, or a
            function of points, (n, 2). Several, in a list, dict, Sweep or stack, get a line each
            over their mean wash.
        x: Features, with their labels in `y`, or Points. A Model shows its own by default.
        extent: (left, right, bottom, top). By default, the points' span with a margin.
        resolution: How many points are evaluated along each side.
        legend: Whether to name the classes.
        test: Held-out points, drawn hollow. True is a Model's own.
        frame: Which of a run's frames to draw, or a list of them, whose last is washed.
        colorbar: Whether to add a key to the wash.
        colors: For the classes: a list, a dict by class, or a colormap or its name.
        logits: Whether a model's lone output is a logit, and not a probability.
    """
    check_count("resolution", resolution, 2, 4000)
    courses = as_courses(model, apart=True)
    frames: list[Any] = (
        list(frame) if isinstance(frame, list | tuple | range | np.ndarray) else [frame]
    )
    check_count("the number of lines", len(courses) * len(frames), most=MOST_LINES)
    log = (False, False)
    if isinstance(ax, Axes):
        log = (ax.get_xscale() == "log", ax.get_yscale() == "log")
    scenes = [set_scene(c, x, y, test, extent=extent, log=log, logits=logits) for c in courses]
    scene = _shared(scenes)
    moments = [(each, each.course.checked_frame(i)) for each in scenes for i in frames]
    colours = class_colours(colors, scene.class_names)
    nodes = scene.view.nodes(resolution, for_any_scale=True)
    fields = [
        each.field(i, *nodes) if i < each.course.finite_frames else None for each, i in moments
    ]
    if not (finite := [field for field in fields if field]):
        course = courses[0]
        raise InputError(
            f"this model diverged by step {course.steps[course.finite_frames]:,}, so it has no "
            "boundary. Lower the learning rate, or choose an earlier frame."
        )
    if colorbar and finite[-1].kind == "label":
        raise InputError("colorbar needs probabilities or scores, but the model gives only labels.")
    ax = axes_or_new(ax, (4.8 + 0.7 * colorbar, 4.4))
    frame_scene(ax, scene)
    washed = [field for field in fields[len(frames) - 1 :: len(frames)] if field] or finite[-1:]
    ax.add_image(Wash(ax, np.mean([tint(*leads(f.z), colours) for f in washed], axis=0), *nodes))
    strokes = [
        _stroke(ax, _sharp_lines(*moment, field, nodes) if field else [], i, len(moments))
        for i, (moment, field) in enumerate(zip(moments, fields, strict=True))
    ]
    if len(moments) == 1 and _is_neuron(scene.course.at(0)):
        _draw_arrow(ax, finite[0].z, strokes[0].get_segments())
    keys = draw_scene_points(ax, scene, colours)
    if 1 < len(moments) <= len(DASHES) + 1:
        names = name_courses(courses) if len(courses) > 1 else [""]
        times = [[each.course.caption(i)] * (len(frames) > 1) for each, i in moments]
        for i, stroke in enumerate(strokes):
            name = ", ".join(filter(None, [names[i // len(frames)], *times[i]]))
            keys.append((stroke, name if fields[i] else f"{name} (diverged)"))
    if colorbar:
        _draw_gauge(ax, washed[0] if len(washed) == 1 else None, scene.class_names, colours)
    for handle, name in keys:
        handle.set_label(name)  # For a legend of the user's own.
    if legend and keys:
        draw_legend(ax, *zip(*keys, strict=True))
    return ax


def frame_scene(ax: Axes, scene: Scene) -> None:
    """The scales, limits, names and ticks of a scene's axes."""
    points, (extent, log) = scene.points, scene.view
    ax.set(xlim=extent[:2], ylim=extent[2:])
    ax.set(**{f"{axis}scale": "log" for axis, is_log in zip("xy", log, strict=True) if is_log})
    name_axes(ax, *(points.feature_names if points else ("x₁", "x₂")))
    for axis, unit in zip((ax.xaxis, ax.yaxis), points.time_units if points else (), strict=False):
        if unit.startswith("datetime"):
            time_ticks(axis, unit)


def draw_scene_points(ax: Axes, scene: Scene, colours: Sequence[str]) -> list[tuple[Any, str]]:
    """Training points, and test points hollow. Returns the legend's keys and their names."""
    if not (scene.points and scene.shows_points):
        return []
    size = marker_area(ax, len(scene.points) + len(scene.test or ()))
    marks = draw_points(ax, scene.points, size, colours)
    keys = [key for key in zip(marks, scene.class_names, strict=True) if key[1]]
    if scene.test:
        draw_points(ax, scene.test, size, colours, hollow=True)
        keys.append((ax.scatter([], [], 0.75 * size, "none", edgecolors=LIGHT.muted), "test"))
    return keys


def draw_field(ax: Axes, z: Floats, extent: Extent) -> None:
    """The wash and boundary of an evenly spaced grid of scores, filling the axes."""
    columns, rows = np.linspace(*extent[:2], z.shape[1]), np.linspace(*extent[2:], z.shape[0])
    ax.set(xlim=extent[:2], ylim=extent[2:])
    ax.add_image(Wash(ax, tint(*leads(z)), columns, rows))
    _stroke(ax, contours(z, columns, rows))


def _shared(scenes: list[Scene]) -> Scene:
    """One scene for several: with the most classes, and with points only if all have the same."""
    scene = max(scenes, key=lambda each: len(each.class_names))
    points = scene.points
    if not points or all(s.points and np.array_equal(s.points.x, points.x) for s in scenes):
        return scene
    corners = np.array([each.view.extent for each in scenes])
    low, high = corners.min(axis=0), corners.max(axis=0)
    view = View((low[0], high[1], low[2], high[3]), scene.view.log)
    return replace(scene, view=view, test=None, shows_points=False)


def _sharp_lines(
    scene: Scene, frame: int, field: Field, nodes: tuple[Floats, Floats]
) -> list[Floats]:
    """The boundary. Each corner lies between two nodes, and moves to where `predict` changes.

    That is what spares a classifier whose scores jump, or that has none, a staircase.
    """
    lines = contours(field.z, *nodes)
    if not lines or isinstance(scene.course.at(frame), Network):
        return lines
    corners, ends = np.concatenate(lines), []
    for rounded, slack in ((np.floor, 1e-7), (np.ceil, -1e-7)):
        places = (np.interp(corners[:, i], nodes[i], np.arange(len(nodes[i]))) for i in (0, 1))
        ends.append([rounded(place + slack).astype(int) for place in places])
    near, far = (np.column_stack([nodes[0][i], nodes[1][j]]) for i, j in ends)
    side = leads(field.z)[0][ends[0][1], ends[0][0]]
    for _ in range(HALVINGS):
        middle = (near + far) / 2
        same = (scene.answer(frame, middle, brief=True).chosen == side)[:, None]
        near, far = np.where(same, middle, near), np.where(same, far, middle)
    corners = corners.clip(np.minimum(near, far), np.maximum(near, far))
    return np.split(corners, np.cumsum(list(map(len, lines)))[:-1])


def _stroke(ax: Axes, lines: list[Floats], index: int = 0, count: int = 1) -> LineCollection:
    """One of `count` boundaries. A few differ by their dashes, and the last is solid."""
    stroke = LineCollection(lines, colors=LIGHT.ink, linewidths=line_width(ax), zorder=4)
    if count > len(DASHES) + 1:
        stroke.set(linewidth=0.6 * line_width(ax), alpha=max(0.2, 2 / count**0.75))
    elif index < count - 1:
        stroke.set(linewidth=0.8 * line_width(ax), linestyle=DASHES[index])
    ax.add_collection(stroke, autolim=False)
    return stroke


def _is_neuron(model: Any) -> bool:
    plain = isinstance(model, Network) and not model.feature_map
    return plain and not model.hidden


def _draw_arrow(ax: Axes, z: Floats, lines: Sequence[Floats]) -> None:
    if z.ndim == 2 and lines and (lines[0][0] != lines[0][-1]).any():
        rises = np.array([z[0, -1] - z[0, 0], z[-1, 0] - z[0, 0]])
        ax.add_artist(WeightArrow(lines[0], rises, min(side_of(ax) / 3.6, 1)))


def _draw_gauge(ax: Axes, field: Field | None, names: Sequence[str], colours: list[str]) -> None:
    """A colour bar in the model's own numbers, with a mark where it decides.

    More classes than two get a strip each, by their lead. So do several models, with no `field`.
    """
    shares = (np.arange(256) + 0.5) / 256
    if not field or field.z.ndim == 3:
        scale, slim = ScalarMappable(Normalize(0, 1)), min(20, 80 / len(names))
        bar = draw_colorbar(ax, scale, "lead over the next class", aspect=slim)
        strips = tint(*np.meshgrid(np.arange(len(names)), shares), colours)
        bar.solids.set_visible(False)
        bar.ax.imshow(
            strips, origin="lower", extent=(0, 1, 0, 1), aspect="auto", interpolation="none"
        )
        return
    if field.kind == "probability":
        z, span, name = np.log(shares / (1 - shares)) - field.offset, (0.0, 1.0), "probability of"
        decides = float(sigmoid(np.array(field.offset)))
    else:
        z, name, decides = 8 * shares - 4, "score for", field.offset
        span = (decides - 4 * field.unit, decides + 4 * field.unit)
    ramp = ListedColormap(tint(*leads(z[None]), colours)[0])
    bar = draw_colorbar(ax, ScalarMappable(Normalize(*span), ramp), f"{name} {names[1]}")
    bar.ax.axhline(decides, color=LIGHT.ink, linewidth=line_width(ax))
