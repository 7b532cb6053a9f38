"""The loss of one guess."""

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.experiments.storage import Json
from jaxboundary.plots.palette import LIGHT
from jaxboundary.site.baking.paper import annotate, charts, label_chart
from jaxboundary.site.baking.placed import Placed

NOTES = {"wrong": (0.02, (0.32, 4.4)), "unsure": (0.5, (0.5, 2.5)), "right": (0.97, (0.85, 1.5))}
"""The probability that each points at, and where it stands."""
CHANCES = np.append(0.005, np.arange(1, 101) / 100)
"""The slider's stops, and one more at either end."""


def facts(placed: Placed) -> Json:
    """−ln of the probability given to the true class, and the notes on that curve."""
    curve = dict(zip(CHANCES.tolist(), (-np.log(CHANCES)).round(6).tolist(), strict=True))
    notes = {name: [(chance, curve[chance]), place] for name, (chance, place) in NOTES.items()}
    return {"curve": list(curve.items()), "notes": notes}


def still(placed: Placed) -> Axes:
    """The curve, with its notes."""
    [ax], words, known = charts(1), placed.words["slope"], facts(placed)
    ax.plot(*np.transpose(known["curve"]), color=LIGHT.ink)
    for name, (towards, place) in known["notes"].items():
        annotate(ax, words[name].format(loss=placed.language.number(towards[1], 2)), towards, place)
    ax.set(xlim=(0, 1), ylim=(0, 5))
    label_chart(ax, words["given"], words["loss"])
    return ax
