"""Three optimisers in a ravine, each at its best rate."""

import math
from typing import Any

from matplotlib.axes import Axes

from jaxboundary.core.step import Method
from jaxboundary.experiments.storage import Json
from jaxboundary.plots.palette import LIGHT_CLASSES
from jaxboundary.site.baking.paper import charts, entitle
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.figures.surface import NEAR, RATES, Surface, draw_walk, surface_of

RUNNERS = ("gd", "momentum", "adam")


def facts(placed: Placed) -> Json:
    """In each ravine, each optimiser's best rate and the step at which it then arrives."""
    wide = surface_of(placed)
    bottom = wide.bottom()
    result: dict[str, Any] = {"bottom": bottom, "near": NEAR, "rates": len(RATES)}
    for name, times in [("wide", 1), ("narrow", placed.options["narrower"])]:
        runners = {own: _best(wide.narrowed(times), own, bottom["loss"]) for own in RUNNERS}
        result[name] = {"times": times} | runners
    return result


def still(placed: Placed) -> Axes:
    """Each optimiser's way down the narrow ravine."""
    options, words, panels = placed.options, placed.words["race"], charts(len(RUNNERS))
    wide = surface_of(placed)
    surface, lowest = wide.narrowed(options["narrower"]), wide.bottom()["loss"]
    for ax, name, colour in zip(panels, RUNNERS, LIGHT_CLASSES[2:], strict=False):
        best = _best(surface, name, lowest)
        [walk] = surface.walks(Method(name), [best["rate"]])
        surface.draw(
            ax, options["across"], [end / math.sqrt(options["narrower"]) for end in options["up"]]
        )
        draw_walk(ax, walk.weights[: best["steps"] and best["steps"] + 1], colour)
        entitle(ax, words["panel"].format(name=words["names"][name], **best))
    return panels[0]


def _best(surface: Surface, optimizer: str, lowest: float) -> dict[str, Any]:
    arrivals = [walk.arrival(lowest) for walk in surface.walks(Method(optimizer), RATES)]
    tries = [{"rate": rate, "steps": steps} for rate, steps in zip(RATES, arrivals, strict=True)]
    return min(tries, key=lambda one: math.inf if one["steps"] is None else one["steps"])
