"""Three classes' scores, and the probabilities that softmax makes of them."""

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.core.grid import EXTENT
from jaxboundary.data.points import Floats, Points
from jaxboundary.data.samples import Sample
from jaxboundary.data.scaling import UNSCALED
from jaxboundary.experiments.storage import Json
from jaxboundary.plots.boundary import draw_field
from jaxboundary.plots.drawing import draw_points
from jaxboundary.plots.palette import LIGHT, LIGHT_CLASSES
from jaxboundary.site.baking.packing import pack_data
from jaxboundary.site.baking.paper import LATTICE, annotate, label_chart, square_and_chart
from jaxboundary.site.baking.placed import Placed

ARROW_SCALE = 0.2
"""The plane's units to one unit of weight."""


def data(placed: Placed) -> dict[str, Json]:
    """The names of the plane's axes and classes."""
    return {"plane": pack_data(Sample(_tips(placed), None, UNSCALED))}


def facts(placed: Placed) -> Json:
    """Where each arrow ends."""
    return {"tips": (ARROW_SCALE * np.array(placed.options["arrows"])).tolist()}


def still(placed: Placed) -> Axes:
    """The arrows, and the probabilities at the probe."""
    arrows: Floats = np.array(placed.options["arrows"], np.float64)
    probe, words, tips = placed.options["probe"], placed.words["softmax"], _tips(placed)
    plane, chart = square_and_chart()
    scores = np.asarray(LATTICE.points()) @ arrows.T
    draw_field(plane, scores.reshape(LATTICE.size, LATTICE.size, -1), EXTENT)
    for tip, colour in zip(tips.x, LIGHT_CLASSES, strict=False):
        plane.arrow(0, 0, *(0.7 * tip), color=colour, width=0.025, head_width=0.11, zorder=4)
    draw_points(plane, tips, 30)
    plane.plot(*probe, "o", color=LIGHT.accent)
    annotate(plane, words["still_probe"], probe, (0.45, 1.0))
    powers = np.exp(arrows @ probe)
    bars = chart.bar(tips.y, powers / powers.sum(), color=LIGHT_CLASSES[: len(tips)])
    chart.bar_label(bars, fmt="%.2f", color=LIGHT.ink)
    label_chart(chart, words["class"], f"{words['chance']} ŷ")
    chart.set(xticks=tips.y, ylim=(0, 1))
    return plane


def _tips(placed: Placed) -> Points:
    """A point of each class, just beyond its arrow."""
    arrows = np.array(placed.options["arrows"])
    y = np.arange(len(arrows))
    return Points(1.2 * ARROW_SCALE * arrows, y, class_names=tuple(map(str, y)))
