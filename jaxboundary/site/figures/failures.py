"""Failing runs, each followed by its cure."""

from matplotlib.axes import Axes

from jaxboundary.plots.sheet import final_score
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.baking.stills import ends

TITLES = ("too narrow", "too slow", "overshooting", "dead ReLUs", "bad start", "overfitting")


def still(placed: Placed) -> Axes:
    """Where each failing run ends."""
    failed = placed.runs[::2]
    return ends(failed, [f"{t}:\n{final_score(m)}" for t, m in zip(TITLES, failed, strict=True)])
