"""A point's loss against its score, and how steep that is."""

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.experiments.storage import Json
from jaxboundary.plots.drawing import sigmoid
from jaxboundary.plots.palette import LIGHT
from jaxboundary.site.baking.paper import annotate, charts, label_chart
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.figures.lone import SCORES

NUDGE = 0.01


def facts(placed: Placed) -> Json:
    """A class-1 point's guess and loss at a score of −1, and what a nudge of 0.01 does."""
    guesses = sigmoid(np.array([-1, -1 + NUDGE]))
    before, after = (-np.log(guesses)).tolist()
    slope = (after - before) / NUDGE
    return {"guess": float(guesses[0]), "before": before, "after": after, "slope": slope}


def still(placed: Placed) -> Axes:
    """For a class-1 point: its loss, and the size of the slope under two kinds of loss."""
    (loss, slope), words = charts(2), placed.words["slope"]
    p = sigmoid(SCORES)
    squared = 2 * (1 - p) ** 2 * p
    loss.plot(SCORES, -np.log(p), color=LIGHT.ink)
    label_chart(loss, words["score"], words["loss"])
    slope.plot(SCORES, 1 - p, color=LIGHT.ink)
    slope.plot(SCORES, squared, "--", color=LIGHT.muted)
    annotate(slope, words["entropy"], (SCORES[45], 1 - p[45]), (3, 0.95))
    annotate(slope, words["squared"].replace(" ", "\n"), (SCORES[45], squared[45]), (-4, 0.5))
    label_chart(slope, words["score"], words["steepness"])
    return loss
