"""`plot_boundary`: a heatmap, its boundary line and the points."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from jaxboundary.core.checks import check_count
from jaxboundary.core.grid import EXTENT, Extent, checked_lattice
from jaxboundary.data.points import Floats, Points
from jaxboundary.plots.arrow import WeightArrow
from jaxboundary.plots.drawing import (
    HEAT,
    axes_or_new,
    boundary_lines,
    draw_legend,
    draw_points,
    name_axes,
    sigmoid,
)
from jaxboundary.plots.palette import LIGHT
from jaxboundary.plots.subjects import as_subject

PADDING = 0.08


def plot_boundary(
    model: Any,
    x: ArrayLike | Points | None = None,
    y: ArrayLike | None = None,
    ax: Axes | None = None,
    *,
    extent: Extent | None = None,
    resolution: int = 200,
    legend: bool = True,
) -> Axes:
    """Draw a decision boundary into `ax`, or a new Axes, and return it.

    Args:
        model: A Model, a Network, a scikit-learn classifier, or a function from points, (n, 2),
            to probabilities, (n,).
        x: Features, with their labels in `y`, or Points. A Model shows its own by default.
        extent: (left, right, bottom, top). By default, the points' span with a margin.
        resolution: How many points are evaluated along each side.
        legend: Whether to name the classes.
    """
    score, points, is_neuron = as_subject(model, x, y)
    check_count("resolution", resolution, least=2)
    lattice = checked_lattice(resolution, view_of(points) if extent is None else extent, 1)
    z = score(lattice.points()).reshape(resolution, resolution)
    ax = axes_or_new(ax, (4.8, 4.4))
    draw_field(ax, z, lattice.extent, arrow=is_neuron)
    name_axes(ax, *(points.feature_names if points else ("x₁", "x₂")))
    if points:
        handles = draw_points(ax, points)
        if legend:
            draw_legend(ax, handles, points.class_names)
    return ax


def draw_field(ax: Axes, z: Floats, extent: Extent, *, arrow: bool = False) -> None:
    """The heatmap of a grid of scores and its boundary, filling the axes."""
    left, right, bottom, top = extent
    # An image's extent is its pixels' outer edges, while the grid's is their centres.
    dx, dy = (right - left) / (z.shape[1] - 1) / 2, (top - bottom) / (z.shape[0] - 1) / 2
    edges = (left - dx, right + dx, bottom - dy, top + dy)
    ax.imshow(
        sigmoid(z), HEAT, vmin=0, vmax=1, origin="lower", extent=edges, aspect="auto",
        interpolation="bilinear",
    )  # fmt: skip
    lines = boundary_lines(z, extent)
    ax.add_collection(LineCollection(lines, colors=LIGHT.ink, linewidths=1.4, zorder=4))
    ax.set(xlim=(left, right), ylim=(bottom, top))
    if arrow and lines and (lines[0][0] != lines[0][-1]).any():
        rises = np.array([z[0, -1] - z[0, 0], z[-1, 0] - z[0, 0]])
        ax.add_artist(WeightArrow(lines[0], rises))


def view_of(points: Points | None) -> Extent:
    """The points' span with a margin. A feature that never varies gets room around its value."""
    if points is None:
        return EXTENT
    low, high = points.x.min(axis=0), points.x.max(axis=0)
    margin = np.where(high > low, PADDING * (high - low), np.maximum(np.abs(low) / 10, 0.5))
    (left, bottom), (right, top) = low - margin, high + margin
    return left, right, bottom, top
