"""`plot_sweep`: a contact sheet of final boundaries."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from jaxboundary.core.checks import InputError, check_name
from jaxboundary.data.points import Floats, Points
from jaxboundary.experiments.model import Model, check_drawable
from jaxboundary.experiments.outcomes import percent
from jaxboundary.experiments.sweeping import AXES
from jaxboundary.plots.curves import describe, name_runs
from jaxboundary.plots.drawing import HEAT, axes_or_new, boundary_lines, draw_points
from jaxboundary.plots.palette import LIGHT, UNDECIDED

MOST_CELLS = 400
MOST_POINTS = 128
SIDE = 0.92
"""Of a cell, in a lattice that is 1 across and `PITCH` down."""
PITCH = 1.14
INCHES = 1.15


def plot_sweep(models: Iterable[Model], across: str = "width", ax: Axes | None = None) -> Axes:
    """Draw each run's last grid and accuracy into `ax`, or a new Axes, and return it.

    `across` is the setting that runs left to right. Every other one that varies runs down.
    """
    models = list(map(check_drawable, models if isinstance(models, Iterable) else [models]))
    check_name("across", across, AXES)
    if not 0 < len(models) <= MOST_CELLS:
        raise InputError(
            f"plot_sweep draws 1 to {MOST_CELLS} runs, but got {len(models)}. Use .where()."
        )
    tops = [describe(across, model.record()[across]) for model in models]
    places = list(zip(name_runs(models, "\n", across), tops, strict=True))
    rows, columns = (list(dict.fromkeys(names)) for names in zip(*places, strict=True))
    ax = axes_or_new(ax, (INCHES * len(columns) + 0.9, INCHES * PITCH * len(rows) + 0.4))
    corners = [(columns.index(column), -PITCH * rows.index(row)) for row, column in places]
    draw_cells(ax, models, corners)
    for model, (left, bottom) in zip(models, corners, strict=True):
        ax.text(left + SIDE / 2, bottom - 0.03, final_score(model), ha="center", va="top", size=8)
    ax.set_xticks(np.arange(len(columns)) + SIDE / 2, columns, parse_math=False)
    ax.set_yticks(SIDE / 2 - PITCH * np.arange(len(rows)), rows, parse_math=False)
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.set(xlim=(-0.02, len(columns) - 0.06), ylim=(SIDE - PITCH * len(rows), SIDE + 0.02))
    return ax


def final_score(model: Model) -> str:
    """A run's last accuracy, or the word for why it has none."""
    if model.diverged_at is not None:
        return "diverged"
    grids = model.run.grids
    if grids is not None and 4 * np.abs(grids[-1] - 0.5).max() < UNDECIDED:
        return "undecided"
    return percent(float(model.run.accuracy[-1]))


def draw_cells(ax: Axes, models: list[Model], corners: list[tuple[int, float]]) -> None:
    """Each model's last grid in a square of side `SIDE`. One Axes draws far faster than many."""
    lines: list[Floats] = []
    frames = [SIDE * np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) + at for at in corners]
    ax.add_collection(LineCollection(frames, colors=LIGHT.rule, linewidths=0.6, zorder=2))
    x, y = [], []
    for model, (left, bottom) in zip(models, corners, strict=True):
        if model.run.grids is None:
            raise InputError("plot_sweep needs grids, but these runs had grid_size=None.")
        cell = (left, left + SIDE, bottom, bottom + SIDE)
        grid = np.asarray(model.run.grids[-1], dtype=np.float64)
        if model.diverged_at is None:
            ax.imshow(
                grid, HEAT, vmin=0, vmax=1, origin="lower", extent=cell, interpolation="bilinear"
            )
            lines += boundary_lines(4 * (grid - 0.5), cell)  # Near ½, z is 4(ŷ − ½).
        shown = model.points.take(
            np.random.default_rng(0).permutation(len(model.points))[:MOST_POINTS]
        )
        low, high = np.reshape(model.run.extent, (2, 2)).T
        unit = (model.scale(shown.x) - low) / (high - low)
        inside = ((unit >= 0) & (unit <= 1)).all(axis=1)
        x.append(unit[inside] * SIDE + (left, bottom))
        y.append(shown.y[inside])
    ax.add_collection(LineCollection(lines, colors=LIGHT.ink, linewidths=0.9, zorder=4))
    if any(map(len, y)):
        draw_points(ax, Points(np.concatenate(x), np.concatenate(y)), size=5)
    ax.set_aspect("equal")
    ax.spines[:].set_visible(False)
