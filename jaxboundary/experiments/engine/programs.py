"""The compiled programs that train a stack of runs at once."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import lru_cache, partial, wraps
from threading import Lock
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from numpy.typing import NDArray

from jaxboundary.core.activations import ACTIVATIONS, Nonlinearity
from jaxboundary.core.datasets import Dataset
from jaxboundary.core.grid import Lattice, probability_grids
from jaxboundary.core.network import Network
from jaxboundary.core.speed.hints import Hint, Program, compile_with_hints
from jaxboundary.core.step import Method, State, begin
from jaxboundary.core.training import Metric, Problem, advance, measure_own, observe, report
from jaxboundary.experiments.engine.devices import Devices

SHARED = ("tanh", "relu", "linear")
"""The activations that share a program. Each further one would slow every compile."""


def _shared(make: Callable[..., Program]) -> Callable[..., Program]:
    """Cached under a lock. Two threads that each made the program would each compile it."""
    lock, cached = Lock(), lru_cache(maxsize=64)(make)

    @wraps(make)
    def shared(*choices: Hashable) -> Program:
        with lock:
            return cached(*choices)

    return shared


class Carry(NamedTuple):
    """A run between two calls: its state, and its points' scores at the last three snapshots."""

    state: State
    trail: tuple[Array, ...]


@_shared
def starting(method: Method, devices: Devices) -> Program:
    """From ((networks, knobs), None) to what each run's optimiser remembers at first."""

    def memories(stacked: Any, _: None) -> Any:
        return jax.vmap(partial(begin, method=method))(*stacked).memory

    return jax.jit(devices.spread(memories))


@_shared
def training(method: Method, devices: Devices, hint: Hint) -> Program:
    """From ((carries, problems), (gaps, activation)) to the next carries, and the snapshots.

    Snapshots are indexed [frame, run], as the scan writes them, and `unpack` reads them. Each is
    one row of numbers, since every further array is more to compile.
    """

    def train_one(carry: Carry, problem: Problem, gaps: Array, activation: Array | None) -> Any:
        net = _activated(carry.state.net, activation)
        problem = problem.as_seen_by(net)

        def frame(carry: Carry, gap: Array) -> tuple[Carry, Array]:
            state = advance(_like(net, carry.state), gap, problem, method)
            tallies, z = observe(state.net, problem)
            row = jnp.concatenate([part.ravel() for part in jax.tree.leaves((state.net, tallies))])
            return Carry(_like(carry.state.net, state), (*carry.trail[1:], z)), row

        return lax.scan(frame, carry, gaps)

    def train_stack(stacked: Any, shared: Any) -> Any:
        return jax.vmap(lambda *own: train_one(*own, *shared), out_axes=(0, 1))(*stacked)

    return compile_with_hints(devices.spread(train_stack, (0, 1)), hint)


def unpack(rows: NDArray[Any], nets: Network, problem: Problem) -> tuple[Network, dict[str, Any]]:
    """The networks and metrics in `training`'s snapshots of these, indexed [run, frame]."""
    leaves, structure = jax.tree.flatten(nets)
    *parts, rest = np.split(rows, np.cumsum([leaf[0].size for leaf in leaves]), axis=-1)
    shaped = [p.reshape(len(p), *a.shape) for p, a in zip(parts, leaves, strict=True)]
    tallies: Any = np.split(rest, 2 if problem.test else 1, axis=-1)
    with np.errstate(invalid="ignore"):
        found = jax.tree.unflatten(structure, shaped), report(tallies, problem)
    by_run: tuple[Network, dict[str, Any]] = jax.tree.map(lambda a: a.swapaxes(0, 1), found)
    return by_run


@_shared
def drawing(lattice: Lattice, devices: Devices, hint: Hint) -> Program:
    """From (a flat stack of networks, activation) to their grids."""

    def draw_stack(nets: Network, activation: Array | None) -> Array:
        return probability_grids(_activated(nets, activation), lattice)

    return compile_with_hints(devices.spread(draw_stack), hint)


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
