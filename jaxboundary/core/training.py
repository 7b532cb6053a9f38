"""Training: a scan over frames, around a loop over the steps of a frame."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import jax
from jax import Array, lax

from jaxboundary.core.batches import Batch
from jaxboundary.core.datasets import Dataset
from jaxboundary.core.features import features
from jaxboundary.core.metrics import measure, tally
from jaxboundary.core.network import Network, scores
from jaxboundary.core.step import Knobs, Method, State, begin, step

Metric = Callable[[Network, Dataset], Array]
"""A caller's own measurement of a snapshot."""


class Problem(NamedTuple):
    """What a run learns from, and at which settings."""

    data: Batch
    test: Batch | None
    knobs: Knobs

    def as_seen_by(self, net: Network) -> "Problem":
        """With the network's features in place of plain points, so that no step maps them."""
        data, test = (b and b._replace(x=features(net.feature_map, b.x)) for b in self[:2])
        return Problem(data, test, self.knobs)  # type: ignore[arg-type]


def advance(
    state: State, gap: Array, problem: Problem, method: Method, usual_gap: int | None = None
) -> State:
    """Take `gap` steps.

    Reverse-mode `grad` passes only through loops of a known length. `usual_gap` gives that, as a
    promise that `gap` is either it or 0.
    """

    def take(steps: Array | int, state: State) -> State:
        taken: State = lax.fori_loop(
            0, steps, lambda _, state: step(state, problem.data, problem.knobs, method), state
        )
        return taken

    if usual_gap is None:
        return take(gap, state)
    taken: State = lax.cond(gap > 0, partial(take, usual_gap), lambda same: same, state)
    return taken


def observe(net: Network, problem: Problem) -> tuple[list[Array], Array]:
    """The tallies of the training points and of any held-out ones, and the first's scores."""
    z, test = scores(net, problem.data.x), problem.test
    return [tally(z, problem.data), *([tally(scores(net, test.x), test)] if test else [])], z


def report(tallies: list[Array], problem: Problem) -> dict[str, Array]:
    """The metrics of a stack of `observe`'s tallies."""
    metrics = measure(tallies[0], problem.data)
    if problem.test:
        held_out = measure(tallies[1], problem.test)
        metrics |= {f"test_{name}": held_out[name] for name in ("loss", "accuracy")}
    return metrics


def snapshots(
    net: Network, problem: Problem, gaps: Array, method: Method, usual_gap: int | None = None
) -> tuple[Network, dict[str, Array]]:
    """The network and its metrics after each gap, stacked."""
    problem = problem.as_seen_by(net)

    def frame(state: State, gap: Array) -> tuple[State, tuple[Network, list[Array]]]:
        state = advance(state, gap, problem, method, usual_gap)
        return state, (state.net, observe(state.net, problem)[0])

    taken: Any = lax.scan(frame, begin(net, problem.knobs, method), gaps)
    _, (nets, tallies) = taken
    return nets, report(tallies, problem)


def measure_own(
    nets: Network, data: Dataset, metrics: Iterable[tuple[str, Metric]]
) -> dict[str, Array]:
    """The caller's metrics of each of a stack of snapshots."""
    measured: dict[str, Array] = lax.map(
        lambda net: {name: jax.numpy.asarray(metric(net, data)) for name, metric in metrics}, nets
    )
    return measured
