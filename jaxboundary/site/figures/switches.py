"""One shape with three jobs."""

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.plots.drawing import sigmoid
from jaxboundary.plots.palette import LIGHT
from jaxboundary.site.baking.paper import charts, entitle, label_chart
from jaxboundary.site.baking.placed import Placed

SCORES = np.linspace(-6, 6, 241)


def still(placed: Placed) -> Axes:
    """One score, read three ways."""
    curves = {
        "neuron": sigmoid(SCORES),
        "machine": np.sign(SCORES),
        "thermostat": sigmoid(placed.options["steepness"] * SCORES),
    }
    panels = charts(len(curves))
    for ax, (name, curve) in zip(panels, curves.items(), strict=True):
        said = placed.words["switches"][name]
        ax.plot(SCORES, curve, color=LIGHT.ink)
        entitle(ax, said["title"])
        label_chart(ax, said["across"], said["up"])
    return panels[0]
