"""A point's loss against its score, and how steep that is."""

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.data.points import Floats
from jaxboundary.experiments.storage import Json
from jaxboundary.plots.drawing import sigmoid
from jaxboundary.plots.palette import LIGHT
from jaxboundary.site.baking.paper import annotate, charts, label_chart
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.figures.lone import SCORES

NUDGE = 0.01


def data(placed: Placed) -> dict[str, Json]:
    """The curves, at each of the slider's stops."""
    curves = {name: np.column_stack([SCORES, curve]) for name, curve in _curves().items()}
    return {"curves": {name: curve.round(6).tolist() for name, curve in curves.items()}}


def facts(placed: Placed) -> Json:
    """A class-1 point's guess and loss at a score of −1, and what a nudge of 0.01 does."""
    guesses = sigmoid(np.array([-1, -1 + NUDGE]))
    before, after = (-np.log(guesses)).tolist()
    slope = (after - before) / NUDGE
    return {"guess": float(guesses[0]), "before": before, "after": after, "slope": slope}


def still(placed: Placed) -> Axes:
    """For a class-1 point: its loss, and the size of the slope under two kinds of loss."""
    (loss, slope), words = charts(2), placed.words["slope"]
    losses, steepness, squared = _curves().values()
    loss.plot(SCORES, losses, color=LIGHT.ink)
    label_chart(loss, words["score"], words["loss"])
    slope.plot(SCORES, steepness, color=LIGHT.ink)
    slope.plot(SCORES, squared, "--", color=LIGHT.muted)
    annotate(slope, words["entropy"], (SCORES[45], steepness[45]), (3, 0.95))
    annotate(slope, words["squared"].replace(" ", "\n"), (SCORES[45], squared[45]), (-4, 0.5))
    label_chart(slope, words["score"], words["steepness"])
    return loss


def _curves() -> dict[str, Floats]:
    """A class-1 point's loss, the size of dℓ/dz, and the same for ℓ = (ŷ − y)²."""
    p = sigmoid(SCORES)
    return {"loss": -np.log(p), "steepness": 1 - p, "squared": 2 * (1 - p) ** 2 * p}
