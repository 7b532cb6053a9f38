"""Three optimisers in a ravine, each at its best rate."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes

from jaxboundary.core.step import Method
from jaxboundary.experiments.storage import Json
from jaxboundary.plots.palette import LIGHT_CLASSES
from jaxboundary.site.baking.paper import charts, entitle
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.figures.surface import LATEST, NEAR, RATES, Surface, draw_walk, surface_of

RUNNERS = ("gd", "momentum", "adam")
PACES = (0.5, 1, 2)
"""The multiples of its best rate that the reader may give each runner."""
TERRAIN_SIDE = 101
"""A narrow ravine needs a fine lattice."""


def data(placed: Placed) -> dict[str, Json]:
    """Each ravine, and every race down it."""
    known, courses = facts(placed), {}
    (w1, w2), lowest = known["bottom"]["weights"], known["bottom"]["loss"]
    for name, times in _ravines(placed).items():
        surface = surface_of(placed, times)
        runners = [_lanes(surface, own, known[name][own]["rate"], lowest) for own in RUNNERS]
        courses[name] = {
            "terrain": surface.terrain(*_ranges(placed, times), TERRAIN_SIDE),
            "bottom": [w1, w2 / times],
            "finish": lowest + NEAR,
            "paces": dict(zip(map(str, PACES), zip(*runners, strict=True), strict=True)),
        }
    return {"courses": courses}


def facts(placed: Placed) -> Json:
    """In each ravine, each optimiser's best rate and the step at which it then arrives."""
    bottom = surface_of(placed).bottom()
    result: dict[str, Any] = {"bottom": bottom, "near": NEAR, "rates": len(RATES)}
    for name, times in _ravines(placed).items():
        runners = {own: _best(surface_of(placed, times), own, bottom["loss"]) for own in RUNNERS}
        result[name] = {"times": times} | runners
    return result


def still(placed: Placed) -> Axes:
    """Each optimiser's way down the narrow ravine."""
    times, words, panels = placed.options["narrower"], placed.words["race"], charts(len(RUNNERS))
    surface, known = surface_of(placed, times), facts(placed)["narrow"]
    for ax, name, colour in zip(panels, RUNNERS, LIGHT_CLASSES[2:], strict=False):
        best = known[name]
        walk = surface.walks(Method(name), RATES)[RATES.index(best["rate"])]
        surface.draw(ax, *_ranges(placed, times))
        draw_walk(ax, walk.weights[: best["steps"] and best["steps"] + 1], colour)
        said = best | {"name": words["names"][name], "rate": placed.language.number(best["rate"])}
        entitle(ax, words["panel"].format(**said))
    return panels[0]


def _ravines(placed: Placed) -> dict[str, float]:
    return {"wide": 1, "narrow": placed.options["narrower"]}


def _ranges(placed: Placed, times: float) -> tuple[Sequence[float], Sequence[float]]:
    return placed.options["across"], [end / math.sqrt(times) for end in placed.options["up"]]


def _best(surface: Surface, optimizer: str, lowest: float) -> dict[str, Any]:
    arrivals = [walk.arrival(lowest) for walk in surface.walks(Method(optimizer), RATES)]
    tries = [{"rate": rate, "steps": steps} for rate, steps in zip(RATES, arrivals, strict=True)]
    return min(tries, key=lambda one: math.inf if one["steps"] is None else one["steps"])


def _lanes(surface: Surface, optimizer: str, best: float, lowest: float) -> list[Json]:
    """At each pace, its places until it arrives, or until it is too late to."""
    rates, lanes = tuple(pace * best for pace in PACES), []
    for rate, walk in zip(rates, surface.walks(Method(optimizer), rates), strict=True):
        arrival = walk.arrival(lowest)
        places = walk.weights[: (LATEST if arrival is None else arrival) + 1].astype(float).round(3)
        lane = {"optimizer": optimizer, "rate": rate, "arrived": arrival is not None}
        lanes.append(lane | {"places": places.tolist()})
    return lanes
