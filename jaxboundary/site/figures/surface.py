"""The loss of a lone neuron over its two weights, and walks down it, with the bias held at 0."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import jax
import numpy as np
from jax import Array
from matplotlib.axes import Axes

from jaxboundary.core.arguments import as_batch
from jaxboundary.core.batches import Batch
from jaxboundary.core.datasets import Dataset
from jaxboundary.core.loss import loss
from jaxboundary.core.network import Layer, Network
from jaxboundary.core.speed.haste import jit_in_haste
from jaxboundary.core.step import Knobs, Method, State, begin, step
from jaxboundary.data.points import Floats
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.storage import Json
from jaxboundary.plots.palette import LIGHT
from jaxboundary.site.baking.packing import pack_floats
from jaxboundary.site.baking.paper import label_chart
from jaxboundary.site.baking.placed import Placed, run_chunks
from jaxboundary.site.baking.stills import scaled_points
from jaxboundary.site.figures.lone import lone_run

STEPS = 200
RATES = (0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 50, 70)
"""Those that each optimiser may choose from. A call takes at most this many walks."""
NEAR = 0.01
"""A walk has arrived once its loss stays within this of the lowest."""
LATEST = 150
"""The last step at which a walk may arrive, so that it is then seen to stay."""
LEVELS = np.arange(0.2, 4, 0.2)
SIDE = 48
"""Samples along each side of a still's map."""
BLOCK = 1024
"""Places whose losses are found at once, so that all maps and walks share a program."""


class Walk(NamedTuple):
    """The two weights, (STEPS + 1, 2), and the loss, (STEPS + 1,), from the start on."""

    weights: Floats
    losses: Floats

    def arrival(self, lowest: float) -> int | None:
        """The step from which the loss stays near the lowest, if there is one."""
        arrived = int(np.max(np.flatnonzero(self.losses > lowest + NEAR), initial=-1)) + 1
        return arrived if arrived <= LATEST else None


class Surface(NamedTuple):
    """A run gives the points and the start. With x₂ in units `times` smaller, it is narrower."""

    model: Model
    times: float = 1

    @property
    def points(self) -> Batch:
        """The run's, in these units."""
        points = scaled_points(self.model)
        x, y = points.x * [1, self.times], points.y
        return as_batch(Dataset(x.astype("f4"), y.astype("f4")), 2)  # type: ignore[arg-type]

    @lru_cache(maxsize=16)  # noqa: B019
    def walks(
        self, method: Method, rates: tuple[float, ...], seeds: Sequence[int] = (0,)
    ) -> list[Walk]:
        """A walk for each rate, or for each seed, all from the run's first line."""
        start = np.asarray(self.model.run.at(0).layers[0].w[0]) / np.array([1, self.times], "f4")
        # Every call has one shape, so that an optimiser is compiled once.
        padded = [np.resize(v, len(RATES)).astype(t) for v, t in [(rates, "f4"), (seeds, "u4")]]
        weights = np.asarray(_walks(self.points, start, *padded, method))
        weights = weights[: max(len(rates), len(seeds))]
        return list(map(Walk, weights, self.losses(weights)))

    def losses(self, weights: Floats) -> Floats:
        """At places of any shape, (..., 2)."""
        count, points = weights.size // 2, self.points
        blocks = np.resize(weights.astype("f4"), (math.ceil(count / BLOCK), BLOCK, 2))
        losses = np.concatenate([_losses(block, points) for block in blocks])
        return losses[:count].reshape(weights.shape[:-1])

    def bottom(self) -> dict[str, Any]:
        """The lowest place that plain descent finds at any rate."""
        best = min(self.walks(Method(), RATES), key=lambda walk: walk.losses[-1])
        return {"weights": best.weights[-1].tolist(), "loss": float(best.losses[-1])}

    def survey(
        self, across: Sequence[float], up: Sequence[float], side: int
    ) -> tuple[Sequence[Floats], Floats]:
        """A square lattice over these ranges of the weights, and the loss on it."""
        grid = np.meshgrid(*(np.linspace(low, high, side) for low, high in (across, up)))
        return grid, self.losses(np.stack(grid, axis=-1))

    def terrain(self, across: Sequence[float], up: Sequence[float], side: int = 73) -> Json:
        """The survey, as `scripts/draw/contours.js` reads it."""
        losses = pack_floats(self.survey(across, up, side)[1], 3)
        return {"size": side, "across": across, "up": up, "losses": losses}

    def draw(self, ax: Axes, across: Sequence[float], up: Sequence[float]) -> None:
        """Contours of the loss over these ranges of the weights."""
        grid, losses = self.survey(across, up, SIDE)
        ax.contour(*grid, losses, LEVELS, colors=LIGHT.muted, linewidths=0.5, alpha=0.6)
        ax.set(xlim=across, ylim=up)
        label_chart(ax, "w₁", "w₂")


def surface_of(placed: Placed, times: float = 1) -> Surface:
    """The surface of a figure's run."""
    return Surface(lone_run(placed), times)


def run_and_terrain(placed: Placed) -> dict[str, Json]:
    """The chunks of a figure whose script takes walks of its own."""
    terrain = surface_of(placed).terrain(placed.options["across"], placed.options["up"])
    return run_chunks(placed) | {"terrain": terrain}


def draw_walk(ax: Axes, weights: Floats, colour: str = LIGHT.ink) -> None:
    """A dot for each step, from a ring at the start."""
    ax.plot(*weights.T, ".-", color=colour, linewidth=0.9, markersize=3)
    ax.plot(*weights[0], "o", color=colour, markerfacecolor=LIGHT.paper, markersize=5)


def _neuron(weights: Array) -> Network:
    return Network((Layer(weights[None], 0 * weights[:1]),), "linear")


@jit_in_haste
@partial(jax.vmap, in_axes=(0, None))
def _losses(weights: Array, points: Batch) -> Array:
    return loss(_neuron(weights), points)


@partial(jit_in_haste, static_argnums=4)
@partial(jax.vmap, in_axes=(None, None, 0, 0, None))
def _walks(points: Batch, start: Array, rate: Array, seed: Array, method: Method) -> Any:
    knobs = Knobs(rate, 0 * rate, 0 * rate, seed, jax.numpy.int32(STEPS))

    def advance(state: State, _: None) -> tuple[State, Array]:
        after: State = step(state, points, knobs, method)
        held = after._replace(net=_neuron(after.net.layers[0].w[0]))
        return held, state.net.layers[0].w[0]

    return jax.lax.scan(advance, begin(_neuron(start), knobs, method), length=STEPS + 1)[1]
