"""The frames of an animation, painted straight into a palette of 256 colours.

Matplotlib draws what stays still, once. That skips both the redraw and the colour quantisation
that make FuncAnimation slow.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.style import context
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from jaxboundary.data.points import Floats
from jaxboundary.plots.boundary import draw_scene_points, frame_scene
from jaxboundary.plots.drawing import draw_legend, is_decided, margins, type_size
from jaxboundary.plots.palette import LIGHT
from jaxboundary.plots.scene import Scene
from jaxboundary.plots.wash import as_bytes, leads, tint

INK_LEVELS, WASH_LEVELS = 8, 150
"""The palette holds shades from paper to ink, then each class's wash, then what stays still."""
PANEL = 4.8
"""The side of a lone panel, in inches."""
Pixels = NDArray[np.uint8]


class Stage:
    """Axes, legends and points for each scene, with a window for its wash and a strip for text."""

    def __init__(
        self,
        scenes: Sequence[Scene],
        titles: Sequence[str],
        colours: list[str],
        columns: int,
        size: int,
    ) -> None:
        with context("default"):  # The palette assumes dark ink on white.
            layer, boxes = _draw_still(scenes, titles, colours, columns, size)
        self.shades = min(WASH_LEVELS // len(colours), 25)
        first = INK_LEVELS + self.shades * len(colours)
        flat = Image.alpha_composite(Image.new("RGBA", layer.size, LIGHT.paper), layer)
        still, alpha = flat.convert("RGB").quantize(256 - first), np.asarray(layer)[..., 3]
        self.still: Pixels = np.asarray(still) + np.uint8(first)
        self.still[alpha == 0] = 0  # Quantising tints bare paper.
        self.windows = [np.s_[top:bottom, left:right] for left, top, right, bottom in boxes]
        self.clear = [alpha[window] < 128 for window in self.windows]
        ink = np.linspace(to_rgb(LIGHT.paper), to_rgb(LIGHT.ink), INK_LEVELS)
        lead, winner = np.meshgrid(np.linspace(0, 1, self.shades), np.arange(len(colours)))
        ramps = np.concatenate([ink, tint(winner, lead, colours).reshape(-1, 3)])
        self.palette = as_bytes(ramps).ravel().tolist() + (still.getpalette() or [])
        self.side, self.columns = layer.width // columns, columns
        self.height = layer.height // -(-len(scenes) // columns)
        self.words: dict[str, Pixels] = {}
        typeface = findfont(FontProperties(family="DejaVu Sans"))
        self.font = ImageFont.truetype(typeface, self.side / (36 if len(scenes) == 1 else 30))

    def paint(self, panels: Sequence[tuple[Floats | None, str]]) -> Image.Image:
        """One frame, from each scene's scores and caption."""
        pixels = self.still.copy()
        for i, (z, caption) in enumerate(panels):
            if z is not None:
                wash = self._wash(z, *self.clear[i].shape)
                np.copyto(pixels[self.windows[i]], wash, where=self.clear[i])
            words = np.hstack([self._word(word) for word in caption.split(" ")])[:, : self.side]
            width, (_, columns) = words.shape[1], self.windows[i]
            edge = i % self.columns * self.side
            left = np.clip(
                (columns.start + columns.stop - width) // 2, edge, edge + self.side - width
            )
            top = (i // self.columns + 1) * self.height - len(words) - self.side // 40
            pixels[top : top + len(words), left : left + width] = words
        frame = Image.fromarray(pixels)
        frame.putpalette(self.palette)
        return frame

    def _word(self, word: str) -> Pixels:
        """A word and the space after it. Most recur in every frame, and setting type is slow."""
        if word not in self.words:
            text = Image.new("L", (round(self.font.getlength(f"{word} ")), self.side // 20))
            ImageDraw.Draw(text).text((0, text.height / 2), word, INK_LEVELS - 1, self.font, "lm")
            self.words[word] = np.asarray(text)
        return self.words[word]

    def _wash(self, z: Floats, height: int, width: int) -> Pixels:
        def enlarged(grid: Floats) -> NDArray[np.float32]:
            coarse = Image.fromarray(grid[::-1].astype(np.float32))
            centres = (0.5, 0.5, len(grid) - 0.5, len(grid) - 0.5)
            return np.asarray(coarse.resize((width, height), Image.Resampling.BILINEAR, centres))

        decided, z = is_decided(z), np.nan_to_num(z).clip(-1e15, 1e15)
        grids = [enlarged(grid) for grid in margins(z)]
        lead = np.abs(np.tanh(grids[0] / 2)) if z.ndim == 2 else enlarged(leads(z)[1])
        levels: Pixels = (lead * (self.shades - 1) + (INK_LEVELS + 0.5)).astype(np.uint8)
        winner = np.zeros_like(levels)
        for label, grid in enumerate(grids, start=z.ndim == 2):
            np.maximum(winner, (grid > 0) * np.uint8(label), out=winner)
        levels += winner * np.uint8(self.shades)
        if decided:
            _draw_line(levels, winner, grids, half=max(1.5, self.side / 320))
        return levels


def _draw_line(levels: Pixels, winner: Pixels, grids: list[NDArray[Any]], half: float) -> None:
    """Ink within `half` pixels of a change of class. A margin over its slope is that distance."""
    near, reach = np.zeros(winner.shape, bool), int(half + 0.5)
    for marks, classes in ((near, winner), (near.T, winner.T)):
        change = classes[reach:] != classes[:-reach]
        marks[reach:] |= change
        marks[:-reach] |= change
    height, width = len(near), len(near.T)
    row, column = np.divmod(np.flatnonzero(near), width)
    up, down = np.maximum(row - 1, 0), np.minimum(row + 1, height - 1)
    left, right = np.maximum(column - 1, 0), np.minimum(column + 1, width - 1)
    distance = np.full(len(row), np.inf)
    for grid in grids:
        rise, run = grid[up, column] - grid[down, column], grid[row, left] - grid[row, right]
        distance = np.minimum(
            distance, 2 * np.abs(grid[row, column]) / (np.hypot(rise, run) + 1e-20)
        )
    cover = np.minimum(half - distance, 1)
    inked = cover > 0.1
    levels[row[inked], column[inked]] = (cover[inked] * (INK_LEVELS - 1)).round()


def _draw_still(
    scenes: Sequence[Scene], titles: Sequence[str], colours: list[str], columns: int, size: int
) -> tuple[Image.Image, list[tuple[int, int, int, int]]]:
    """A transparent picture, and each Axes' left, top, right and bottom in its pixels."""
    rows, inches = -(-len(scenes) // columns), PANEL if len(scenes) == 1 else 0.65 * PANEL
    figure = Figure((inches * columns, inches * rows), size / inches + 1e-6, facecolor="none")
    figure.set_layout_engine("constrained", h_pad=0.06, w_pad=0.08, hspace=0, wspace=0)
    grid = figure.add_gridspec(rows, columns)
    panels = []
    for i, (scene, title) in enumerate(zip(scenes, titles, strict=True)):
        part = figure.add_subfigure(grid[divmod(i, columns)], facecolor="none")
        part.supxlabel(" ", size=72 * inches / 20)  # Room for the caption.
        panels.append(ax := part.add_subplot(facecolor="none"))
        frame_scene(ax, scene)
        if keys := draw_scene_points(ax, scene, colours):
            draw_legend(ax, *zip(*keys, strict=True))
        ax.set_title(title, size=type_size(ax), parse_math=False)
    canvas: Any = FigureCanvasAgg(figure)
    canvas.draw()
    layer = Image.fromarray(np.array(canvas.buffer_rgba()))
    boxes = [tuple(map(round, ax.bbox.extents)) for ax in panels]
    return layer, [(x0, layer.height - y1, x1, layer.height - y0) for x0, y0, x1, y1 in boxes]
