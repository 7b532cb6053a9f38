"""Training: a scan over frames, around a loop over the steps of a frame."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import jax
from jax import Array, lax

from jaxboundary.core.batches import Batch
from jaxboundary.core.datasets import Dataset
from jaxboundary.core.features import features
from jaxboundary.core.metrics import measure
from jaxboundary.core.network import Network, scores
from jaxboundary.core.step import Knobs, Method, State, begin, step

Metric = Callable[[Network, Dataset], Array]
"""A caller's own measurement of a snapshot."""

Snapshot = tuple[Network, dict[str, Array]]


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


def observe(net: Network, problem: Problem) -> tuple[dict[str, Array], Array]:
    """A snapshot's metrics, and the training points' scores."""
    z = scores(net, problem.data.x)
    metrics = measure(z, problem.data)
    if test := problem.test:
        held_out = measure(scores(net, test.x), test)
        metrics |= {f"test_{name}": held_out[name] for name in ("loss", "accuracy")}
    return metrics, z


def snapshots(
    net: Network, problem: Problem, gaps: Array, method: Method, usual_gap: int | None = None
) -> Snapshot:
    """The network and its metrics after each gap, stacked."""
    problem = problem.as_seen_by(net)

    def frame(state: State, gap: Array) -> tuple[State, Snapshot]:
        state = advance(state, gap, problem, method, usual_gap)
        return state, (state.net, observe(state.net, problem)[0])

    return lax.scan(frame, begin(net, problem.knobs, method), gaps)[1]


def measure_own(
    nets: Network, data: Dataset, metrics: Iterable[tuple[str, Metric]]
) -> dict[str, Array]:
    """The caller's metrics of each of a stack of snapshots."""
    measured: dict[str, Array] = lax.map(
        lambda net: {name: jax.numpy.asarray(metric(net, data)) for name, metric in metrics}, nets
    )
    return measured
