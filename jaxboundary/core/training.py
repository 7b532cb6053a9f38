"""Training: a scan over frames around a loop over the steps of a frame."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple, Protocol

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.typing import ArrayLike
from numpy.typing import NDArray

from jaxboundary.core.checks import InputError, check_amount, check_count, is_known
from jaxboundary.core.datasets import Dataset
from jaxboundary.core.gradient import Batch, checked_data, decayed_gradients, descend, measure
from jaxboundary.core.grid import EXTENT, Extent, Lattice, checked_lattice, probability_grid
from jaxboundary.core.network import Network
from jaxboundary.core.run import Run
from jaxboundary.core.speed.hints import Program, compile_with_hints

MOST_STEPS = 2**31 - 1


class Optimizer(Protocol):
    """The part of an Optax `GradientTransformation` that training uses."""

    def __hash__(self) -> int: ...

    def init(self, params: Any, /) -> Any:
        """The starting state."""

    def update(self, updates: Any, state: Any, params: Any, /) -> tuple[Any, Any]:
        """The change to add to the parameters, and the next state."""


class Problem(NamedTuple):
    """The numbers that make one run differ from another. All are traced."""

    net: Network
    data: Batch
    test: Batch | None
    learning_rate: ArrayLike
    weight_decay: ArrayLike


class Plan(NamedTuple):
    """The choices that are compiled in.

    `steps_per_frame` is None where the counts are read at run time. One program then serves any
    schedule, but reverse-mode `grad` cannot pass through it.
    """

    steps_per_frame: int | None
    lattice: Lattice | None
    extent: Extent
    optimizer: Optimizer | None


class Snapshots(NamedTuple):
    """The part of a Run that is computed."""

    params: Network
    loss: Array
    accuracy: Array
    test_loss: Array | None
    test_accuracy: Array | None
    grids: Array | None


def train(
    net: Network,
    data: Dataset,
    learning_rate: ArrayLike | None = None,
    frames: int = 200,
    steps_per_frame: int | Sequence[int] = 16,
    weight_decay: ArrayLike = 0.0,
    test: Dataset | None = None,
    *,
    optimizer: Optimizer | None = None,
    grid_size: int | None = 44,
    grid_every: int = 4,
    extent: Extent = EXTENT,
) -> Run:
    """Train by full-batch descent, and keep a snapshot of the start and of every frame.

    Args:
        net: The starting weights.
        data: The training points.
        learning_rate: The step size. Give this or `optimizer`.
        frames: How many snapshots follow the start.
        steps_per_frame: One count for all frames, or a count for each.
        weight_decay: Adds `weight_decay * w` to each weight's gradient, but not to the loss.
        test: Held-out points, which add `test_loss` and `test_accuracy`.
        optimizer: An Optax optimiser. Reuse the object: a new one compiles anew.
        grid_size: Points along each side of a grid. None, or inputs other than 2, gives no grids.
        grid_every: Frames between grids. The last frame always has one.
        extent: What a grid covers, as (left, right, bottom, top).
    """
    if (learning_rate is None) == (optimizer is None):
        found = "neither was" if optimizer is None else "both were"
        raise InputError(f"train needs one of learning_rate and optimizer, but {found} given.")
    rate = 0.0 if learning_rate is None else learning_rate
    check_amount("learning_rate", rate)
    check_amount("weight_decay", weight_decay)
    held_out = None if test is None else checked_data(net, test, "test")
    problem = Problem(net, checked_data(net, data), held_out, rate, weight_decay)
    gaps = frame_gaps(frames, steps_per_frame)
    plan = make_plan(net.inputs, optimizer, grid_size, grid_every, extent)
    if np.ndim(steps_per_frame) == 0:
        plan = plan._replace(steps_per_frame=int(gaps[-1]))
    # Hints are for a whole program, so not for a part of the caller's jit, vmap or grad.
    alone = all(map(is_known, jax.tree.leaves((problem, jax.device_put(gaps)))))
    taken: Snapshots = _alone(plan)(problem, gaps) if alone else _nested(problem, gaps, plan)
    run: Run = jax.tree.map(jnp.asarray, as_run(taken, gaps, plan))
    return run


def snapshots(problem: Problem, gaps: Array, plan: Plan) -> Snapshots:
    """`train`, on arguments that are already checked. Frame i comes `gaps[i]` steps after i − 1."""
    start, data, test, learning_rate, weight_decay = problem
    State = tuple[Network, Any]  # noqa: N806

    def step(_: Array, state: State) -> State:
        net, memory = state
        if plan.optimizer is None:
            return descend(net, data, learning_rate, weight_decay), None
        slopes = decayed_gradients(net, data, jnp.asarray(weight_decay, data.x.dtype))
        change, memory = plan.optimizer.update(slopes, memory, net)
        return jax.tree.map(jnp.add, net, change), memory

    def frame(state: State, gap: Array) -> tuple[State, Any]:
        if plan.steps_per_frame is None:
            state = lax.fori_loop(0, gap, step, state)
        else:
            advance = partial(lax.fori_loop, 0, plan.steps_per_frame, step)
            state = lax.cond(gap > 0, advance, lambda same: same, state)
        net = state[0]
        return state, (net, *measure(net, data), *(measure(net, test) if test else (None, None)))

    memory = None if plan.optimizer is None else plan.optimizer.init(start)
    _, (params, *scores) = lax.scan(frame, (start, memory), gaps)
    grids = None
    if lattice := plan.lattice:
        grids = lax.map(
            lambda i: probability_grid(jax.tree.map(lambda stack: stack[i], params), lattice),
            lattice.frames(last=len(gaps) - 1),
        )
    return Snapshots(params, scores[0], scores[1], scores[2], scores[3], grids)


_nested = jax.jit(snapshots, static_argnames="plan")


@lru_cache(maxsize=64)
def _alone(plan: Plan) -> Program:
    return compile_with_hints(partial(snapshots, plan=plan), plain_descent=plan.optimizer is None)


def as_run(taken: Snapshots, gaps: NDArray[np.int32], plan: Plan) -> Run:
    """Label one problem's snapshots with their steps."""
    steps: Any = np.cumsum(gaps, dtype=np.int32)
    grid_steps = steps[plan.lattice.frames(last=len(gaps) - 1)] if plan.lattice else None
    return Run(steps=steps, grid_steps=grid_steps, extent=plan.extent, **taken._asdict())


def frame_gaps(frames: int, steps_per_frame: int | Sequence[int]) -> NDArray[np.int32]:
    """The steps before each snapshot, which for the start is 0."""
    frames = check_count("frames", frames, most=MOST_STEPS)
    if isinstance(steps_per_frame, list | tuple | np.ndarray):
        counts = np.array([check_count("each of steps_per_frame", gap) for gap in steps_per_frame])
        if len(counts) != frames:
            raise InputError(f"steps_per_frame must list {frames} frames, but has {len(counts)}.")
    else:
        counts = np.broadcast_to(check_count("steps_per_frame", steps_per_frame), frames)
    check_count("the total number of steps", counts.sum(), most=MOST_STEPS)
    return np.append(0, counts).astype(np.int32)


def make_plan(
    inputs: int, optimizer: Optimizer | None, grid_size: int | None, grid_every: int, extent: Extent
) -> Plan:
    """A Plan from `train`'s options, for any schedule."""
    if optimizer is not None and not hasattr(optimizer, "update"):
        raise InputError(f"optimizer must be one such as optax.adam(0.01), but is {optimizer!r}.")
    lattice = checked_lattice(2 if grid_size is None else grid_size, extent, grid_every)
    return Plan(None, lattice if grid_size and inputs == 2 else None, lattice.extent, optimizer)
