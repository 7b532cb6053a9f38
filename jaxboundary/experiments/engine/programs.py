"""The compiled programs that train a stack of runs at once."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

import jax
from jax import Array, lax

from jaxboundary.core.activations import ACTIVATIONS, Nonlinearity
from jaxboundary.core.datasets import Dataset
from jaxboundary.core.grid import Lattice, probability_grids
from jaxboundary.core.network import Network
from jaxboundary.core.speed.hints import Program, compile_with_hints
from jaxboundary.core.step import Method, State, begin
from jaxboundary.core.training import Metric, Problem, advance, measure_own, observe
from jaxboundary.experiments.engine.devices import Devices
from jaxboundary.experiments.outcomes import decisions, share_hopping

SHARED = ("tanh", "relu")
"""The activations that share a program. Each further one would slow every compile."""

HOPS = "hops"


class Carry(NamedTuple):
    """A run between two calls: its state, and its points' classes at the last two snapshots."""

    state: State
    trail: tuple[Array, Array]


@lru_cache(maxsize=64)
def starting(method: Method, devices: Devices) -> Program:
    """From ((networks, knobs), None) to each run's first State."""
    return jax.jit(
        devices.spread(lambda stacked, _: jax.vmap(partial(begin, method=method))(*stacked))
    )


@lru_cache(maxsize=64)
def training(method: Method, devices: Devices, one_kernel: bool) -> Program:
    """From ((carries, problems), (gaps, activation)) to the next carries, and the snapshots."""

    def train_one(carry: Carry, problem: Problem, gaps: Array, activation: Array | None) -> Any:
        net = _activated(carry.state.net, activation)
        problem = problem.as_seen_by(net)

        def watched_frame(carry: Carry, gap: Array) -> tuple[Carry, Any]:
            state = advance(_like(net, carry.state), gap, problem, method)
            metrics, z = observe(state.net, problem)
            now = decisions(z)
            metrics[HOPS] = share_hopping(*carry.trail, now, problem.data)
            state = _like(carry.state.net, state)
            return Carry(state, (carry.trail[1], now)), (state.net, metrics)

        return lax.scan(watched_frame, carry, gaps)

    def train_stack(stacked: Any, shared: Any) -> Any:
        return jax.vmap(lambda carry, problem: train_one(carry, problem, *shared))(*stacked)

    return compile_with_hints(devices.spread(train_stack), one_kernel=one_kernel)


@lru_cache(maxsize=64)
def drawing(lattice: Lattice, devices: Devices, one_kernel: bool) -> Program:
    """From (a flat stack of networks, activation) to their grids."""

    def draw_stack(nets: Network, activation: Array | None) -> Array:
        return probability_grids(_activated(nets, activation), lattice)

    return compile_with_hints(devices.spread(draw_stack), one_kernel=one_kernel)


@partial(jax.jit, static_argnums=2)
def measuring(nets: Network, data: Dataset, metrics: tuple[tuple[str, Metric], ...]) -> Any:
    """The caller's metrics of (runs, snapshots) networks, which must have no padding."""
    return lax.map(lambda snapshots: measure_own(snapshots, data, metrics), nets)


def _activated(net: Network, index: Array | None) -> Network:
    """With the activation `SHARED[index]`, read at run time."""
    if index is None:
        return net
    options = [ACTIVATIONS[name] for name in SHARED]
    chosen = Nonlinearity(
        lambda a: lax.switch(index, [option.apply for option in options], a),
        lambda a, h: lax.select_n(index, *(option.slope(a, h) for option in options)),
    )
    return replace(net, activation=chosen)


def _like(net: Network, state: State) -> State:
    """`state`, where the network and the optimiser's copies of it have the activation of `net`."""
    relabelled: State = jax.tree.map(
        lambda part: (
            replace(part, activation=net.activation) if isinstance(part, Network) else part
        ),
        state,
        is_leaf=lambda part: isinstance(part, Network),
    )
    return relabelled
