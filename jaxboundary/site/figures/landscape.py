"""Gradient descent on a map of the loss, at several rates."""

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.core.step import Method
from jaxboundary.experiments.storage import Json
from jaxboundary.plots.palette import LIGHT
from jaxboundary.site.baking.paper import entitle, squares
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.figures.surface import Walk, draw_walk, run_and_terrain, surface_of

data = run_and_terrain


def facts(placed: Placed) -> Json:
    """The bottom, and how the walk at each named rate goes."""
    bottom, steps = surface_of(placed).bottom(), placed.options["steps"]
    return {"bottom": bottom, "steps": steps} | {
        name: {
            "rate": placed.options["rates"][name],
            "losses": walk.losses[: steps + 1].tolist(),
            "arrival": walk.arrival(bottom["loss"]),
            "turns": _turns(walk, steps),
        }
        for name, walk in _walks(placed).items()
    }


def still(placed: Placed) -> Axes:
    """The walk at each named rate."""
    surface, options, words = surface_of(placed), placed.options, placed.words["landscape"]
    walks = _walks(placed)
    panels, bottom = squares(len(walks)), surface.bottom()
    for ax, (name, walk) in zip(panels, walks.items(), strict=True):
        surface.draw(ax, options["across"], options["up"])
        draw_walk(ax, walk.weights[: options["steps"] + 1])
        ax.plot(*bottom["weights"], "x", color=LIGHT.ink)
        rate = placed.language.number(options["rates"][name])
        entitle(ax, words["panel"].format(gait=words["gaits"][name], rate=rate))
    return panels[0]


def _walks(placed: Placed) -> dict[str, Walk]:
    rates = placed.options["rates"]
    return dict(zip(rates, surface_of(placed).walks(Method(), tuple(rates.values())), strict=True))


def _turns(walk: Walk, steps: int) -> int:
    """How many steps go back on the one before."""
    moves = np.diff(walk.weights[: steps + 1], axis=0)
    return int(np.sum(np.sum(moves[1:] * moves[:-1], axis=1) < 0))
