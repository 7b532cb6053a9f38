"""Rows of panels, and the files that they become."""

import io
import math
import re
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from jaxboundary.core.grid import EXTENT, Lattice
from jaxboundary.core.network import Network
from jaxboundary.data.points import Floats, Points
from jaxboundary.plots.boundary import draw_field
from jaxboundary.plots.drawing import draw_points, name_axes
from jaxboundary.plots.palette import LIGHT
from jaxboundary.plots.subjects import network_scores

LATTICE = Lattice(72, EXTENT, 1)
WIDTH = 5.2
"""Of every still, in inches. Its 10-point text is then 10 pixels high on a phone."""
FONT = re.compile("'DejaVu Sans'[^;\"]*")
SYSTEM_FONT = "Helvetica, Arial, sans-serif"
"""An image cannot use the page's fonts. These are on most systems, and no wider than DejaVu."""
GAP, TITLE = 0.1, 0.42
"""Inches between panels, and above each for two lines of title."""


def squares(count: int) -> list[Axes]:
    """Square panels without ticks, in rows of two or three."""
    across = 2 if count == 4 else min(count, 3)
    side = min(WIDTH / across - GAP, 2.5 if count > 1 else 3.4)
    rows = math.ceil(count / across)
    figure = Figure(figsize=(WIDTH, rows * (side + TITLE + GAP)))
    left = (WIDTH - across * (side + GAP) + GAP) / 2
    corners = [
        (left + column * (side + GAP), row * (side + TITLE + GAP) + GAP)
        for row in reversed(range(rows))
        for column in range(across)
    ]
    return [_bare(_panel(figure, *corner, side, side)) for corner in corners[:count]]


def square_and_chart(*, ticks: bool = False, lines: int = 2) -> tuple[Axes, Axes]:
    """A plane on the left and a chart with axes on the right, under room for `lines` of text."""
    left, side = (0.68, 1.85) if ticks else (0.05, 2.2)
    figure = Figure(figsize=(WIDTH, 0.5 + side + TITLE * lines / 2))
    plane = _panel(figure, left, 0.5, side, side)
    start = left + side + 0.7
    return plane if ticks else _bare(plane), _panel(figure, start, 0.5, WIDTH - start - 0.15, side)


def charts(count: int) -> list[Axes]:
    """Charts with axes: two side by side, and any other number one above another."""
    across = 2 if count == 2 else 1
    rows, pitch, height = count // across, WIDTH / across, 2 if count < 3 else 1
    rise = 0.5 + height + TITLE
    figure = Figure(figsize=(WIDTH, rows * rise))
    return [
        _panel(figure, column * pitch + 0.65, row * rise + 0.5, pitch - 0.8, height)
        for row in reversed(range(rows))
        for column in range(across)
    ]


def canvas(height: float) -> Axes:
    """A blank sheet for a diagram, whose coordinates are inches from its bottom left."""
    ax = _panel(Figure(figsize=(WIDTH, height)), 0, 0, WIDTH, height)
    ax.set(xlim=(0, WIDTH), ylim=(0, height))
    ax.set_axis_off()
    return ax


def annotate(ax: Axes, text: str, xy: tuple[float, float], at: tuple[float, float]) -> None:
    """A few words at `at`, with a fine line to the thing at `xy`. Both are in the data's units."""
    line = {"arrowstyle": "-", "color": LIGHT.ink, "linewidth": 0.6, "shrinkB": 4}
    ground = {"facecolor": LIGHT.paper, "alpha": 0.8, "linewidth": 0, "pad": 1.5}
    ax.annotate(
        text, xy, at, ha="center", va="center", size=10, color=LIGHT.ink, parse_math=False,
        arrowprops=line, bbox=ground, zorder=8,
    )  # fmt: skip


def label_chart(ax: Axes, across: str, up: str) -> None:
    """Name a chart's axes, and leave it open at the top and right."""
    name_axes(ax, across, up)
    ax.spines[["top", "right"]].set_visible(False)


def scores_of(net: Network) -> Floats:
    """A network's scores on `LATTICE`."""
    z = network_scores(net, LATTICE.points())
    return z.reshape(LATTICE.size, LATTICE.size, *z.shape[1:])


def draw_network(ax: Axes, net: Network, points: Points, title: str = "") -> None:
    """A heatmap with its boundary, under points that need no scaling."""
    draw_field(ax, scores_of(net), EXTENT)
    side = ax.bbox.width / ax.figure.dpi
    draw_points(ax, points, size=float(np.clip(700 / len(points), 3.5, 30) * side))
    entitle(ax, title)


def entitle(ax: Axes, title: str) -> None:
    """A title at a fixed height, which spares matplotlib a search for one."""
    ax.set_title(title, size=10, y=1, parse_math=False)


def as_svg(ax: Axes) -> bytes:
    """The figure that holds `ax`, with its text as text and no date or random id."""
    style: Any = {"svg.fonttype": "none", "svg.hashsalt": "jaxboundary"}
    with io.BytesIO() as file, matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")  # The browser draws them.
        figure = ax.get_figure(root=True)
        assert figure is not None
        # A wash is smooth, and the browser enlarges it. Only a crowd of points needs fine pixels.
        crowded = any(marks.get_rasterized() for each in figure.axes for marks in each.collections)
        dpi = 110 if crowded else 54
        figure.savefig(file, format="svg", dpi=dpi, metadata={"Date": None, "Creator": None})
        return _slim(FONT.sub(SYSTEM_FONT, file.getvalue().decode())).encode()


def _slim(svg: str) -> str:
    """Matplotlib repeats a marker's style for each point, which is half of a still's bytes."""

    def share_style(run: re.Match[str]) -> str:
        marks = re.sub(r'(\.\d\d)\d+"', r'\1"', run[0].replace(run[1], ""))
        return f"<g{run[1]}>{''.join(map(str.strip, marks.splitlines()))}</g>"

    return re.sub(r'<use [^>]*?( style="[^"]*")/>(?:\s*<use [^>]*?\1/>)+', share_style, svg)


def _panel(figure: Figure, *inches: float) -> Axes:
    left, bottom, width, height = np.array(inches) / np.tile(figure.get_size_inches(), 2)
    return figure.add_axes((left, bottom, width, height))


def _bare(ax: Axes) -> Axes:
    ax.xaxis.set_visible(False)
    ax.yaxis.set_visible(False)
    ax.spines[:].set_color(LIGHT.rule)
    return ax
