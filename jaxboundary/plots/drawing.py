"""The marks that every plot is made of."""

from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from numpy.typing import NDArray

from jaxboundary.core.grid import Extent
from jaxboundary.data.points import Floats, Points
from jaxboundary.plots.palette import LIGHT, UNDECIDED, WASH

CLASS_COLOURS = (LIGHT.negative, LIGHT.positive)
MOST_VECTOR_POINTS = 1000
_ENDS = [WASH * np.array(to_rgb(colour)) + 1 - WASH for colour in CLASS_COLOURS]
HEAT = LinearSegmentedColormap.from_list("jaxboundary", [_ENDS[0], (1, 1, 1), _ENDS[1]], N=255)


def axes_or_new(ax: Axes | None, size: tuple[float, float]) -> Axes:
    """The caller's Axes, or one in a new pyplot figure, which a notebook or `plt.show` displays."""
    if ax is not None:
        return ax
    from matplotlib import pyplot  # Only now: it starts a GUI backend.

    return pyplot.subplots(figsize=size, layout="constrained")[1]


def sigmoid(z: Floats) -> Floats:
    """Scores as probabilities."""
    return 0.5 + 0.5 * np.tanh(z / 2)


def boundary_lines(z: NDArray[Any], extent: Extent) -> list[Floats]:
    """The curves on which a grid of scores is 0. There are none where it is undecided."""
    if not np.isfinite(z).all() or np.abs(z).max() < UNDECIDED:
        return []
    columns, rows = np.linspace(*extent[:2], z.shape[1]), np.linspace(*extent[2:], z.shape[0])
    return [np.asarray(line) for line in contour_generator(columns, rows, z).lines(0)]


def draw_points(ax: Axes, points: Points, size: float | None = None) -> list[Any]:
    """Each class in its colour and shape. Returns the two artists."""
    size = size or float(np.clip(6000 / len(points), 4, 34))
    return [
        ax.scatter(
            points.x[points.y == label, 0],
            points.x[points.y == label, 1],
            s=size * (1, 1.25)[label],
            color=CLASS_COLOURS[label],
            marker="o^"[label],
            edgecolors=LIGHT.paper,
            linewidths=size**0.5 / 9,
            zorder=3,
            rasterized=len(points) > MOST_VECTOR_POINTS,
        )
        for label in (0, 1)
    ]


def draw_legend(ax: Axes, handles: list[Any], names: list[str] | tuple[str, ...]) -> None:
    """A row of keys above the plot, where it hides no data. Names are never read as TeX."""
    legend = ax.legend(
        handles,
        ["-"] * len(names),  # Matplotlib would drop a name that starts with an underscore.
        loc="lower right",
        bbox_to_anchor=(1, 1),
        ncols=min(len(names), 3),
        frameon=False,
        borderaxespad=0.1,
        handletextpad=0.3,
        columnspacing=1,
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=name, parse_math=False)


def name_axes(ax: Axes, across: str, up: str) -> None:
    """Label the axes with text as typed, and quieten the frame."""
    ax.set_xlabel(across, parse_math=False)
    ax.set_ylabel(up, parse_math=False)
    ax.spines[:].set_color(LIGHT.rule)
    ax.tick_params(color=LIGHT.rule, labelcolor=LIGHT.muted)
    ax.locator_params(nbins=5)
