"""One shape with three jobs."""

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.plots.drawing import (
    sigmoid,
)
from jaxboundary.plots.palette import LIGHT
from jaxboundary.site.baking.paper import (
    charts,
    entitle,
    label_chart,
)
from jaxboundary.site.baking.placed import Placed

SCORES = np.linspace(-6, 6, 121)


def still(placed: Placed) -> Axes:
    """One score, read three ways."""
    panels = charts(3)
    shapes = [
        ("neuron", "probability", sigmoid(SCORES)),
        ("support-vector machine", "class", np.sign(SCORES)),
        ("thermostat's soft switch", "cooling power", sigmoid(3 * SCORES)),
    ]
    for ax, (title, output, curve) in zip(panels, shapes, strict=True):
        ax.plot(SCORES, curve, color=LIGHT.ink)
        entitle(ax, title)
        label_chart(ax, "score", output)
    return panels[0]
