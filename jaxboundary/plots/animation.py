"""`animate`: a GIF of a run.

Matplotlib draws what stays still, once. Each frame is then painted straight into the GIF's
palette, which skips both the redraw and the colour quantisation that make FuncAnimation slow.
"""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from jaxboundary.core.checks import InputError, check_count
from jaxboundary.core.grid import Extent, Lattice
from jaxboundary.data.points import Floats, Points
from jaxboundary.experiments.files import PathLike, replacing
from jaxboundary.experiments.model import Model, check_drawable
from jaxboundary.experiments.outcomes import percent
from jaxboundary.plots.boundary import view_of
from jaxboundary.plots.drawing import HEAT, draw_legend, draw_points, name_axes
from jaxboundary.plots.palette import LIGHT, UNDECIDED
from jaxboundary.plots.subjects import network_scores

HEAT_LEVELS, INK_LEVELS = 49, 8
STILL_LEVELS = 256 - HEAT_LEVELS - INK_LEVELS
LATTICE_SIZE = 128
LAST_FRAME_MS = 1500
Pixels = NDArray[np.uint8]


def animate(model: Model, path: PathLike, *, size: int = 480, fps: int = 20) -> Path:
    """Write the run as a looping GIF, `size` pixels square, and return its path.

    A run that diverged plays up to its last finite frame.
    """
    check_drawable(model)
    if Path(path).suffix.lower() != ".gif":
        raise InputError(f"path must end in .gif, but is {str(path)!r}.")
    duration = round(1000 / check_count("fps", fps, most=50))
    extent = view_of(model.points)
    stage = _Stage(model.points, extent, check_count("size", size, 160, 2000))
    grid = model.scale(Lattice(LATTICE_SIZE, extent, 1).points())
    run, frames = model.run, []
    with replacing(path) as file:
        for i, step in enumerate(run.steps):
            if i and step == model.diverged_at:
                break
            z = network_scores(run.at(i), grid).reshape(LATTICE_SIZE, LATTICE_SIZE)
            accuracy = percent(float(run.accuracy[i]))
            caption = f"step {step:,}    loss {run.loss[i]:.3g}    accuracy {accuracy}"
            frames.append(stage.paint(z, caption))
        durations = [duration] * (len(frames) - 1) + [LAST_FRAME_MS]
        frames[0].save(
            file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0,
            optimize=False,
        )  # fmt: skip
    return Path(path)


class _Stage:
    """Axes, legend and points as palette indices, with a window for the heatmap."""

    def __init__(self, points: Points, extent: Extent, size: int) -> None:
        figure = Figure(figsize=(4.8, 4.8), dpi=size / 4.8 + 1e-6, facecolor="none")
        figure.set_layout_engine("constrained", rect=(0, 0.06, 0.99, 0.93))
        ax = figure.add_subplot(facecolor="none", xlim=extent[:2], ylim=extent[2:])
        name_axes(ax, *points.feature_names)
        draw_legend(ax, draw_points(ax, points), points.class_names)
        canvas: Any = FigureCanvasAgg(figure)
        canvas.draw()
        layer = Image.fromarray(np.asarray(canvas.buffer_rgba()))
        flat = Image.alpha_composite(Image.new("RGBA", layer.size, LIGHT.paper), layer)
        still = flat.convert("RGB").quantize(STILL_LEVELS)
        self.still: Pixels = np.asarray(still) + np.uint8(HEAT_LEVELS + INK_LEVELS)
        self.still[np.asarray(layer)[..., 3] == 0] = HEAT_LEVELS  # Quantising tints bare paper.
        left, bottom, right, top = map(round, ax.bbox.extents)
        self.window = np.s_[size - top : size - bottom, left:right]
        self.clear = np.asarray(layer)[..., 3][self.window] < 128
        heat = HEAT(np.linspace(0, 1, HEAT_LEVELS))[:, :3]
        ink = np.linspace(to_rgb(LIGHT.paper), to_rgb(LIGHT.ink), INK_LEVELS)
        ramps = (255 * np.concatenate([heat, ink])).round().astype(int).ravel().tolist()
        self.palette = ramps + (still.getpalette() or [])
        self.font = ImageFont.truetype(findfont(FontProperties(family="DejaVu Sans")), size / 36)
        self.strip = size // 16

    def paint(self, scores: Floats, caption: str) -> Image.Image:
        """One frame."""
        pixels = self.still.copy()
        np.copyto(pixels[self.window], self._field(scores), where=self.clear)
        text = Image.new("L", (len(pixels), self.strip))
        middle = (text.width / 2, text.height / 2)
        ImageDraw.Draw(text).text(middle, caption, INK_LEVELS - 1, self.font, anchor="mm")
        pixels[-self.strip :] = HEAT_LEVELS + np.asarray(text)
        frame = Image.fromarray(pixels)
        frame.putpalette(self.palette)
        return frame

    def _field(self, scores: Floats) -> Pixels:
        coarse = np.nan_to_num(scores[::-1]).clip(-1e15, 1e15).astype(np.float32)
        height, width = self.clear.shape
        centres = (0.5, 0.5, LATTICE_SIZE - 0.5, LATTICE_SIZE - 0.5)
        z = np.asarray(
            Image.fromarray(coarse).resize((width, height), Image.Resampling.BILINEAR, centres)
        )
        levels: Pixels = ((np.tanh(z / 2) + 1) * ((HEAT_LEVELS - 1) / 2) + 0.5).astype(np.uint8)
        if np.abs(coarse).max() >= UNDECIDED:
            # |z| over its slope is the distance to the boundary in pixels, which smooths the line.
            rise, run = np.gradient(z)
            slope, reach = np.sqrt(rise * rise + run * run), np.abs(z)
            near = reach < 1.4 * slope
            cover = np.minimum(1.5 - reach[near] / slope[near], 1)
            levels[near] = HEAT_LEVELS + (cover * (INK_LEVELS - 1)).round()
        return levels
