"""`plot_sweep`: a contact sheet of final boundaries."""

from collections.abc import Sequence, Sized
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from jaxboundary.core.checks import InputError, check_name
from jaxboundary.data.points import Floats, Points, PointsLike
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.outcomes import percent
from jaxboundary.plots.courses import Course, as_courses
from jaxboundary.plots.drawing import (
    Colours,
    axes_or_new,
    boundary_lines,
    class_colours,
    draw_points,
    is_decided,
)
from jaxboundary.plots.naming import (
    SEEDS,
    describe,
    describe_all,
    describe_score,
    follows,
    name_courses,
    settings_of,
    varying,
)
from jaxboundary.plots.palette import LIGHT
from jaxboundary.plots.scene import Scene, set_scene
from jaxboundary.plots.subjects import is_classifier
from jaxboundary.plots.wash import as_bytes, leads, tint

MOST_CELLS = 400
MOST_POINTS = 128
MOST_ACROSS = 5
"""Cells to a row, where no setting runs across."""
RESOLUTION = 80
SIDE, LINE = 0.92, 0.135
"""Of a cell, and of a line of text, where columns are 1 apart."""
INCHES = 1.15


class Cell(NamedTuple):
    """A last frame's scores on an even grid, None if it diverged, and its points in [0, 1]²."""

    z: Floats | None
    points: Points | None


def plot_sweep(
    models: Any,
    across: str | None = None,
    ax: Axes | None = None,
    *,
    metric: str | Sequence[str] | None = None,
    x: ArrayLike | Points | None = None,
    y: ArrayLike | None = None,
    test: PointsLike | None = None,
    colors: Colours | None = None,
    logits: bool = False,
) -> Axes:
    """Draw each run's last boundary and scores into `ax`, or a new Axes, and return it.

    Args:
        models: A Sweep, a stack, or a list or dict of Models, Runs or anyone's classifiers.
        across: The setting that runs left to right, by default width or else the last that
            varies. Every other one that varies runs down.
        metric: The name or names to print under each cell. By default, the training accuracy
            and any test accuracy.
        x: Points for what has none, with `y`, `test`, `colors` and `logits` as in `plot_boundary`.
    """
    if isinstance(models, Sized) and not is_classifier(models):
        _check_size(len(models))
    courses = as_courses(models, apart=True)
    _check_size(len(courses))
    scenes = [set_scene(course, x, y, test, logits=logits) for course in courses]
    colours = class_colours(colors, max((scene.class_names for scene in scenes), key=len))
    cells = [_cell(scene, own=x is None) for scene in scenes]
    scores = [_scores(scene, cell, metric) for scene, cell in zip(scenes, cells, strict=True)]
    places, rows, columns, titles = _arrange(courses, across)
    lines = max(map(len, scores)) + max((title.count("\n") + 1 for title in titles), default=0)
    pitch = SIDE + LINE * lines + 0.1
    margin = 0.07 * max(len(line) for row in rows for line in row.split("\n")) + 0.2
    head = 0.3 + 0.15 * max(column.count("\n") for column in columns)
    ax = axes_or_new(ax, (INCHES * len(columns) + margin, INCHES * pitch * len(rows) + head))
    top = SIDE + 0.02 + LINE * (lines - max(map(len, scores)))
    ax.set(xlim=(-0.02, len(columns) - 0.06), ylim=(top - pitch * len(rows) + 0.04, top))
    ax.set(aspect="equal", frame_on=False)
    inches = min(ax.bbox.width / len(columns), ax.bbox.height / (pitch * len(rows))) / ax.figure.dpi
    size = min(8.0, 72 * LINE * inches / 1.15)
    corners = [(column, -pitch * row) for row, column in places]
    _draw_cells(ax, cells, corners, colours, inches)
    text: Any = {"ha": "center", "parse_math": False, "size": size, "in_layout": False}
    for (left, bottom), score in zip(corners, scores, strict=True):
        ax.text(left + SIDE / 2, bottom - 0.03, "\n".join(score), va="top", **text)
    for (left, bottom), title in zip(corners, titles, strict=False):
        ax.text(left + SIDE / 2, bottom + SIDE + 0.03, title, va="bottom", **text)
    widest = max(len(line) for column in columns for line in column.split("\n")) or 1
    heads: Any = {"parse_math": False, "size": min(size + 1, 72 * inches / (0.58 * widest))}
    ax.set_xticks(np.arange(len(columns)) + SIDE / 2, columns, **heads)
    ax.set_yticks(SIDE / 2 - pitch * np.arange(len(rows)), rows, parse_math=False, size=size + 1)
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    return ax


def final_score(model: Model) -> str:
    """A run's last training accuracy, or the word for why it has none."""
    [course] = as_courses(model)
    return _excuse(_cell(set_scene(course))) or percent(float(model.run.accuracy[-1]))


def _check_size(count: int) -> None:
    if count > MOST_CELLS:
        raise InputError(
            f"plot_sweep draws up to {MOST_CELLS} runs, but got {count:,}. "
            "Choose some with .where(), or use plot_map."
        )


def _arrange(
    courses: list[Course], across: str | None
) -> tuple[list[tuple[int, int]], list[str], list[str], list[str]]:
    """Each cell's row and column; then the names of the rows, the columns and the cells."""
    records = settings_of(courses)
    if across is not None and not all(records):
        raise InputError(f"across needs Models, which remember their settings, but is {across!r}.")
    names = {course.name for course in courses}
    all_named = "" not in names and len(names) == len(courses)
    if across is None and all(records) and not all_named and (differ := varying(records)):
        unseeded = [name for name in differ if name not in SEEDS] or differ
        # Not one that merely follows another, as a default rate follows its optimiser.
        leaders = [
            a
            for a in unseeded
            if all(follows(records, b, a) for b in unseeded if follows(records, a, b))
        ]
        across = (
            "width" if "width" in differ else "optimizer" if "optimizer" in leaders else leaders[-1]
        )
    if across is None:
        height = -(-len(courses) // max(MOST_ACROSS, round(len(courses) ** 0.5)))
        width = -(-len(courses) // height)
        places = [divmod(i, width) for i in range(len(courses))]
        titles = name_courses(courses, "\n", numbered=len(courses) > 1)
        return places, [""] * height, [""] * width, titles if any(titles) else []
    check_name("across", across, records[0])
    heads = [across, *(n for n in varying(records) if n != across and follows(records, n, across))]
    tops = ["\n".join(describe_all(record, heads)) or describe(across, None) for record in records]
    sides = name_courses(courses, "\n", heads)
    rows, columns = list(dict.fromkeys(sides)), list(dict.fromkeys(tops))
    return (
        list(zip(map(rows.index, sides), map(columns.index, tops), strict=True)),
        rows,
        columns,
        [],
    )


def _cell(scene: Scene, *, own: bool = True) -> Cell:
    """A Model's `own` grid is used where it has one, which spares compiling every width."""
    course, points, z = scene.course, scene.points, None
    if points:
        points = points.take(np.random.default_rng(0).permutation(len(points))[:MOST_POINTS])
    x = points.x if points else np.empty((0, 2))
    if own and course.model and (grids := course.model.run.grids) is not None:
        x, edges = course.model.sample.scaling.apply(x), np.reshape(course.model.run.extent, (2, 2))
        chances = np.asarray(grids[-1], np.float64).clip(1e-6, 1 - 1e-6)
        z = np.log(chances / (1 - chances) if chances.ndim == 2 else chances)
    else:
        x, edges = x.copy(), np.reshape(scene.view.extent, (2, 2))
        for axis in np.flatnonzero(scene.view.log):
            x[:, axis], edges[axis] = np.log(x[:, axis]), np.log(edges[axis])
        if not course.diverged:
            z = scene.field(-1, *scene.view.nodes(RESOLUTION)).z
    unit = (x - edges[:, 0]) / np.ptp(edges, axis=1)
    inside = ((unit >= 0) & (unit <= 1)).all(axis=1)
    shown = None
    if points and inside.any():
        shown = Points(unit[inside], points.y[inside], class_names=points.class_names)
    return Cell(None if course.diverged else z, shown)


def _excuse(cell: Cell) -> str:
    return "diverged" if cell.z is None else "" if is_decided(cell.z) else "undecided"


def _scores(scene: Scene, cell: Cell, metric: str | Sequence[str] | None) -> list[str]:
    excuse = _excuse(cell)
    if excuse == "diverged" or (excuse and metric is None):
        return [excuse]
    found = scene.metrics(-1)
    if metric is None:
        metric = [name for name in ("accuracy", "test_accuracy") if name in found]
    wanted = [metric] if isinstance(metric, str) else metric
    return [describe_score(name, found[check_name("metric", name, found)]) for name in wanted]


def _draw_cells(
    ax: Axes, cells: list[Cell], corners: list[tuple[int, float]], colours: list[str], inches: float
) -> None:
    """Each in a square of side `SIDE`. One Axes draws far faster than many."""
    frames = [SIDE * np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) + at for at in corners]
    ax.add_collection(LineCollection(frames, colors=LIGHT.rule, linewidths=0.6, zorder=2))
    lines: list[Floats] = []
    x, y = [], []
    for (z, points), (left, bottom) in zip(cells, corners, strict=True):
        box = (left, left + SIDE, bottom, bottom + SIDE)
        if z is not None:
            wash = as_bytes(tint(*leads(z), colours))
            ax.imshow(wash, origin="lower", extent=box, interpolation="bilinear")
            lines += boundary_lines(z, box)
        if points:
            x.append(points.x * SIDE + (left, bottom))
            y.append(points.y)
    width = min(0.9, 0.3 + 0.55 * inches)
    ax.add_collection(LineCollection(lines, colors=LIGHT.ink, linewidths=width, zorder=4))
    if x:
        every = Points(np.concatenate(x), np.concatenate(y), class_names=tuple(colours))
        draw_points(ax, every, min(4.2 * inches**2, 12), colours)
