"""Small batches against the full one, for the same work."""

import math

from matplotlib.axes import Axes

from jaxboundary.core.step import Method
from jaxboundary.experiments.storage import Json
from jaxboundary.site.baking.paper import charts, entitle
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.figures.surface import Walk, draw_walk, run_and_terrain, surface_of

data = run_and_terrain
SHUFFLES = 20


def facts(placed: Placed) -> Json:
    """Where the full batch ends, and where the small one does, with this shuffle and others."""
    full, small = _walks(placed)
    return {key: placed.options[key] for key in ("size", "epochs", "rate")} | {
        "bottom": surface_of(placed).bottom(),
        "steps": len(small[0].losses) - 1,
        "full": float(full.losses[-1]),
        "small": [float(walk.losses[-1]) for walk in small],
        "rises": [int((walk.losses[1:] > walk.losses[:-1]).sum()) for walk in small],
    }


def still(placed: Placed) -> Axes:
    """The two walks."""
    options, (full, small), panels = placed.options, _walks(placed), charts(2)
    for ax, walk, size in zip(
        panels, (full, small[0]), (len(placed.run.points), options["size"]), strict=True
    ):
        surface_of(placed).draw(ax, options["across"], options["up"])
        draw_walk(ax, walk.weights)
        entitle(
            ax, placed.words["minibatch"]["panel"].format(size=size, steps=len(walk.losses) - 1)
        )
    return panels[0]


def _walks(placed: Placed) -> tuple[Walk, list[Walk]]:
    surface = surface_of(placed)
    size, epochs, rate = (placed.options[key] for key in ("size", "epochs", "rate"))
    steps = epochs * math.ceil(len(placed.run.points) / size)
    [full] = surface.walks(Method(), (rate,))
    small = surface.walks(Method(batch_size=size), (rate,), range(SHUFFLES))
    return _until(full, epochs), [_until(walk, steps) for walk in small]


def _until(walk: Walk, step: int) -> Walk:
    return Walk(walk.weights[: step + 1], walk.losses[: step + 1])
