"""The marks that every plot is made of: points, boundary lines, legends and axis names."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import matplotlib
import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PathCollection
from matplotlib.colors import Colormap, is_color_like, to_hex
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import Bbox, TransformedBbox
from numpy.typing import NDArray

from jaxboundary.core.checks import InputError, check_name
from jaxboundary.core.grid import Extent
from jaxboundary.data.points import Floats, Points
from jaxboundary.plots.palette import LIGHT, LIGHT_CLASSES, SHAPES, UNDECIDED
from jaxboundary.plots.ticks import LETTER, space_ticks

CLASS_COLOURS = LIGHT_CLASSES
Colours = Sequence[Any] | Mapping[Any, Any] | Colormap | str
MARKERS = [Path([*shape, shape[0]], closed=True) if shape else "o" for shape in SHAPES.values()]
# Matplotlib shrinks each shape into one square, which this undoes.
MARKER_AREAS = [np.abs(shape or 1).max() ** 2 for shape in SHAPES.values()]
MOST_VECTOR_POINTS = 1000
KEY_AREA = 0.36
"""Of a legend's marker, in squares of the legend's font size."""


def axes_or_new(ax: Axes | None, size: tuple[float, float]) -> Axes:
    """The caller's Axes, or one in a new pyplot figure, which a notebook or `plt.show` displays."""
    if ax is None:
        from matplotlib import pyplot  # Only now: it starts a GUI backend.

        return pyplot.subplots(figsize=size, layout="constrained")[1]
    if not isinstance(ax, Axes):
        raise InputError(f"ax must be one matplotlib Axes, but is a {type(ax).__name__}.")
    return ax


def side_of(ax: Axes) -> float:
    """The side, in inches, of a square as large as the Axes. Marks and type shrink with it."""
    return float(np.sqrt(ax.bbox.width * ax.bbox.height) / ax.figure.dpi)


def type_size(ax: Axes, setting: Any = "axes.labelsize") -> float:
    """The user's font size for this kind of text, or less in a small panel."""
    wanted = FontProperties(size=matplotlib.rcParams[setting]).get_size_in_points()
    return min(wanted, max(7.0, 4 + 2.4 * side_of(ax)))


def line_width(ax: Axes) -> float:
    """Of a boundary or a curve, in points."""
    return float(np.clip(0.6 + 0.25 * side_of(ax), 0.9, 1.5))


def class_colours(colors: Colours | None, names: Sequence[str]) -> list[str]:
    """A colour for each class, from a list, a dict by class, or a colormap or its name."""
    chosen: list[Any] = list(CLASS_COLOURS[: len(names)])
    if isinstance(colors, str):
        colors = matplotlib.colormaps[check_name("colors", colors, list(matplotlib.colormaps))]
    if isinstance(colors, Colormap):
        listed = len(names) <= colors.N <= 20
        chosen = list(colors(np.arange(len(names)) if listed else np.linspace(0, 1, len(names))))
    elif isinstance(colors, Mapping):
        for name, colour in colors.items():
            chosen[names.index(check_name("each key of colors", str(name), names))] = colour
    elif colors is not None:
        chosen = list(colors)[: len(names)]
    if len(chosen) < len(names) or not all(map(is_color_like, chosen)):
        raise InputError(f"colors must be {len(names)} colours, one a class, but is {colors!r}.")
    return list(map(to_hex, chosen))


def sigmoid(z: Floats) -> Floats:
    """Scores as probabilities."""
    return 0.5 + 0.5 * np.tanh(z / 2)


def margins(z: NDArray[Any]) -> list[Floats]:
    """Grids that are 0 on the boundary: z for two classes, else each class's lead over the rest.

    `z` is (rows, columns) for two classes, and (rows, columns, k) for more.
    """
    if z.ndim == 2:
        return [z]
    layers = np.moveaxis(z, -1, 0)
    first, second = np.maximum(layers[0], layers[1]), np.minimum(layers[0], layers[1])
    for layer in layers[2:]:
        first, second = np.maximum(first, layer), np.maximum(second, np.minimum(first, layer))
    return [layer - np.where(layer < first, first, second) for layer in layers]


def is_decided(z: NDArray[Any]) -> bool:
    """Whether a grid of scores prefers some class by more than rounding noise."""
    lead = np.abs(z) if z.ndim == 2 else np.ptp(z, axis=-1)
    return bool(np.isfinite(z).all() and lead.max() >= UNDECIDED)


def contours(z: NDArray[Any], columns: Floats, rows: Floats) -> list[Floats]:
    """The curves on which a grid of scores changes class. There are none where it is undecided."""
    grids = margins(z) if is_decided(z) else []
    found = (contour_generator(columns, rows, grid).lines(0) for grid in grids)
    return [np.asarray(line) for lines in found for line in lines]


def boundary_lines(z: NDArray[Any], extent: Extent) -> list[Floats]:
    """`contours` of an evenly spaced grid."""
    return contours(z, np.linspace(*extent[:2], z.shape[1]), np.linspace(*extent[2:], z.shape[0]))


def marker_area(ax: Axes, count: int) -> float:
    """In square points, so that this many markers leave most of the Axes bare."""
    side = side_of(ax)
    return float(np.clip(620 * side**2 / max(count, 1), 1.2 + 0.9 * side, min(9 * side, 34)))


def draw_points(
    ax: Axes,
    points: Points,
    size: float | None = None,
    colours: Sequence[str] = CLASS_COLOURS,
    *,
    hollow: bool = False,
) -> list[Any]:
    """Each class in its colour and shape, the rarer on top. Returns an artist for each class."""
    size = size or marker_area(ax, len(points))
    rarity = 1 - points.counts / len(points)
    drawn = [
        ax.scatter(
            points.x[points.y == label, 0],
            points.x[points.y == label, 1],
            s=size * MARKER_AREAS[label] * (0.75 if hollow else 1),
            facecolors=LIGHT.paper if hollow else colours[label],
            edgecolors=colours[label] if hollow else LIGHT.paper,
            marker=MARKERS[label],
            linewidths=size**0.5 / (6 if hollow else 10),
            zorder=3 + rarity[label] / 2,
            rasterized=len(points) > MOST_VECTOR_POINTS,
        )
        for label in range(len(points.class_names))
    ]
    for marks in drawn:  # A point on the edge keeps its whole marker.
        marks.set_clip_box(TransformedBbox(Bbox.unit().padded(0.015), ax.transAxes))
    return drawn


def draw_legend(ax: Axes, handles: Sequence[Any], names: Sequence[str]) -> None:
    """Rows of keys above the plot and below any title. Names are never read as TeX."""
    size = type_size(ax, "legend.fontsize")
    key = 1.0 if all(isinstance(handle, PathCollection) for handle in handles) else 1.6
    widths = np.array([0.9 * LETTER * len(name) + key + 1.2 for name in names]) * size
    room = 72 * ax.bbox.width / ax.figure.dpi + 2 * size
    fitting = (
        count
        for count in range(len(names), 1, -1)
        if sum(column.max() for column in np.array_split(widths, count)) <= room
    )
    rows = -(-len(names) // next(fitting, 1))
    spacing = {"borderaxespad": 0.1, "borderpad": 0.2, "labelspacing": 0.25, "columnspacing": 0.9}
    legend = ax.legend(
        handles,
        ["-"] * len(names),  # Matplotlib would drop a name that starts with an underscore.
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=-(-len(names) // rows),
        fontsize=size,
        frameon=False,
        handlelength=key,
        handletextpad=0.3 * key,
        scatteryoffsets=[0.5],
        **spacing,
    )
    for name, text, mark in zip(names, legend.get_texts(), legend.legend_handles, strict=True):
        text.set(text=name, parse_math=False)
        if isinstance(mark, PathCollection):
            growth = KEY_AREA * size**2 / handles[0].get_sizes()[0]
            mark.set(sizes=mark.get_sizes() * growth, linewidth=min(size / 12, 0.8))
        elif isinstance(mark, Line2D) and mark.get_markersize():
            mark.set_markersize(0.55 * size)
    _lift_title(ax)


def _lift_title(ax: Axes) -> None:
    """A title clears child Axes but not legends, so a hidden child takes the legend's place."""
    ax.inset_axes((0, 0, 1, 1), visible=False).set_axes_locator(partial(_legend_box, ax))


def _legend_box(ax: Axes, *_: object) -> Bbox:
    legend = ax.get_legend()
    box = legend.get_window_extent() if legend and legend.get_visible() else ax.bbox
    return box.transformed(ax.figure.transSubfigure.inverted())


def draw_colorbar(ax: Axes, scale: ScalarMappable, name: str, aspect: float = 20) -> Any:
    """A key to a range of colours beside the plot, as quiet as its axes."""
    bar = ax.figure.colorbar(scale, ax=ax, fraction=1.3 / aspect, pad=0.03, aspect=aspect)
    bar.set_label(name, size=type_size(ax), parse_math=False)
    bar.ax.spines["outline"].set_edgecolor(LIGHT.rule)
    bar.ax.tick_params(which="both", color=LIGHT.rule, labelcolor=LIGHT.muted, pad=2)
    bar.ax.tick_params(labelsize=type_size(ax, "ytick.labelsize"))
    space_ticks(bar.ax.yaxis)
    return bar


def name_axes(ax: Axes, across: str, up: str) -> None:
    """Label the axes with text as typed, space the ticks, and quieten the frame."""
    ax.set_xlabel(across, parse_math=False, size=type_size(ax), labelpad=side_of(ax) ** 0.5 * 2)
    ax.set_ylabel(up, parse_math=False, size=type_size(ax), labelpad=side_of(ax) ** 0.5 * 2)
    ax.spines[:].set_color(LIGHT.rule)
    ax.tick_params(which="both", color=LIGHT.rule)
    ax.tick_params(labelcolor=LIGHT.muted, labelsize=type_size(ax, "xtick.labelsize"), pad=2)
    space_ticks(ax.xaxis)
    space_ticks(ax.yaxis)
