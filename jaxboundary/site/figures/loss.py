"""The loss of one guess."""

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.plots.palette import LIGHT
from jaxboundary.site.baking.paper import annotate, charts, label_chart
from jaxboundary.site.baking.placed import Placed

NOTES = {"wrong": (0.02, (0.32, 4.4)), "unsure": (0.5, (0.5, 2.5)), "right": (0.97, (0.8, 1.5))}
"""The probability that each points at, and where it stands."""


def still(placed: Placed) -> Axes:
    """−ln of the probability given to the true class."""
    [ax], words = charts(1), placed.words["slope"]
    chances = np.geomspace(0.005, 1, 100)
    ax.plot(chances, -np.log(chances), color=LIGHT.ink)
    for name, (chance, place) in NOTES.items():
        loss = -np.log(chance)
        annotate(ax, words[name].format(loss=f"{loss:.2f}"), (chance, loss), place)
    ax.set(xlim=(0, 1), ylim=(0, 5))
    label_chart(ax, words["given"], words["loss"])
    return ax
