"""Rows of panels, and the files that they become."""

import io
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
WIDTH = 8.0
"""Of every still, in inches."""


def squares(columns: int, rows: int = 1, side: float = 2.7) -> list[Axes]:
    """Square panels without ticks, each with room for a title."""
    side = min(side, WIDTH / columns - 0.12)
    figure = Figure(figsize=(WIDTH, rows * (side + 0.4)))
    left = (WIDTH - columns * (side + 0.12) + 0.12) / 2
    corners = [
        (left + column * (side + 0.12), row * (side + 0.4) + 0.05)
        for row in reversed(range(rows))
        for column in range(columns)
    ]
    return [_bare(_panel(figure, *corner, side, side)) for corner in corners]


def square_and_chart(*, ticks: bool = False) -> tuple[Axes, Axes]:
    """A plane on the left, and a chart with axes on the right."""
    figure = Figure(figsize=(WIDTH, 3.6))
    plane = _panel(figure, 0.85, 0.55, 2.7, 2.7)
    return plane if ticks else _bare(plane), _panel(figure, 4.4, 0.55, 3.45, 2.7)


def charts(count: int) -> list[Axes]:
    """Charts side by side."""
    figure, pitch = Figure(figsize=(WIDTH, 2.9)), min(WIDTH / count, 5)
    left = (WIDTH - count * pitch) / 2
    return [_panel(figure, left + i * pitch + 0.7, 0.55, pitch - 0.85, 2) for i in range(count)]


def label_chart(ax: Axes, across: str, up: str) -> None:
    """Name a chart's axes, and leave it open at the top and right."""
    name_axes(ax, across, up)
    ax.spines[["top", "right"]].set_visible(False)


def scores_of(net: Network) -> Floats:
    """A network's scores on `LATTICE`."""
    return network_scores(net, LATTICE.points()).reshape(LATTICE.size, LATTICE.size)


def draw_network(
    ax: Axes, net: Network, points: Points, title: str = "", *, arrow: bool = False
) -> None:
    """A heatmap with its boundary, under points that need no scaling."""
    draw_field(ax, scores_of(net), EXTENT, arrow=arrow)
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
        figure.savefig(file, format="svg", dpi=110, metadata={"Date": None, "Creator": None})
        return _slim(file.getvalue().decode()).encode()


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
