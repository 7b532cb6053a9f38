"""The pure functions as callers get them: each checks its arguments, then calls the maths."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from operator import itemgetter
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.typing import ArrayLike

from jaxboundary.core import loss as losses
from jaxboundary.core.activations import Activation
from jaxboundary.core.arguments import (
    ClassWeight,
    Hidden,
    as_batch,
    checked_architecture,
    checked_class_weight,
    checked_data,
    checked_method,
    checked_metrics,
    checked_optimizer,
    checked_points,
    checked_rate,
)
from jaxboundary.core.batches import Batch
from jaxboundary.core.checks import InputError, as_array, check_amount
from jaxboundary.core.datasets import Dataset
from jaxboundary.core.features import FeatureMap, features
from jaxboundary.core.gradient import backpropagate
from jaxboundary.core.grid import EXTENT, Extent, Lattice, optional_lattice, probability_grids
from jaxboundary.core.initialization import parameter_count, scatter_weights
from jaxboundary.core.limits import check_run
from jaxboundary.core.metrics import measure, tally
from jaxboundary.core.network import Network, as_rows, scores
from jaxboundary.core.optimizers import Optimizer
from jaxboundary.core.run import Run
from jaxboundary.core.schedule import STEPS_PER_FRAME, frame_gaps
from jaxboundary.core.speed.draws import draw, key_words
from jaxboundary.core.speed.hints import (
    Hint,
    Program,
    choose_hint,
    compile_with_hints,
    is_outermost,
)
from jaxboundary.core.step import Knobs, Method, begin, step
from jaxboundary.core.training import Metric, Problem, measure_own, snapshots


def init_network(
    key: Array,
    hidden: Hidden = (16,),
    activation: Activation = "tanh",
    inputs: int = 2,
    *,
    classes: int = 2,
    init_scale: ArrayLike = 1.0,
    feature_map: FeatureMap = None,
) -> Network:
    """Random starting weights, suited to data that about fills [-1, 1] on each axis.

    `init_scale` multiplies them all, and may be 0. `feature_map` lists names such as "x1*x2", or
    is a JAX function from one point to its features.
    """
    check_amount("init_scale", init_scale)
    architecture = checked_architecture(inputs, feature_map, hidden, activation, classes)
    normal = draw(key, parameter_count(architecture.sizes)).normal
    return scatter_weights(normal, architecture, as_array(init_scale, normal.dtype))


def logits(net: Network, x: ArrayLike) -> Array:
    """The scores z of each row of `x`: (n,) for two classes, and otherwise (n, classes)."""
    z: Array = _outputs(net, checked_points(net, x), as_probability=False)
    return z


def probability(net: Network, x: ArrayLike) -> Array:
    """ŷ for each row of `x`: that of class 1, (n,), or of each of more classes, (n, classes)."""
    guess: Array = _outputs(net, checked_points(net, x), as_probability=True)
    return guess


def loss(net: Network, data: Dataset) -> Array:
    """Mean cross-entropy, in nats."""
    mean: Array = _on_data(losses.loss, net, checked_data(net, data))
    return mean


def accuracy(net: Network, data: Dataset) -> Array:
    """The share of points whose own class is the likeliest; NaN if a score is not finite."""
    share: Array = _on_data(_accuracy, net, checked_data(net, data))
    return share


def gradients(net: Network, data: Dataset) -> Network:
    """The gradient of `loss`, as a Network of the same shape."""
    slopes: Network = _on_data(backpropagate, net, checked_data(net, data))
    return slopes


def train_step(
    net: Network,
    data: Dataset,
    learning_rate: ArrayLike,
    weight_decay: ArrayLike = 0.0,
    *,
    l1: ArrayLike = 0.0,
) -> Network:
    """One step of full-batch gradient descent. Penalties shrink the weights, never the biases."""
    data = checked_data(net, data)
    numbers = _numbers(data, learning_rate=learning_rate, weight_decay=weight_decay, l1=l1)
    knobs = Knobs(**numbers, seed=np.uint32(0), steps=np.int32(1))  # type: ignore[arg-type]
    stepped: Network = _on_data(_descend, net, data, knobs)
    return stepped


def train(
    net: Network,
    data: Dataset,
    learning_rate: ArrayLike | None = None,
    frames: int | None = None,
    steps_per_frame: int | Sequence[int] = STEPS_PER_FRAME,
    weight_decay: ArrayLike = 0.0,
    test: Dataset | None = None,
    *,
    optimizer: Optimizer | None = None,
    batch_size: int | None = None,
    key: Array | None = None,
    l1: ArrayLike = 0.0,
    class_weight: ClassWeight = None,
    metrics: Mapping[str, Metric] | None = None,
    grid_size: int | None = 44,
    grid_every: int = 4,
    extent: Extent = EXTENT,
) -> Run:
    """Train, and keep a snapshot of the start and of every frame.

    Args:
        net: The starting weights.
        data: The training points.
        learning_rate: The step size. A named optimiser has a usual one.
        frames: How many snapshots follow the start: 200, unless `steps_per_frame` lists them.
        steps_per_frame: One count for all frames, or a count for each.
        weight_decay: Adds `weight_decay * w` to each weight's gradient, but not to the loss.
        test: Held-out points, which add `test_loss` and `test_accuracy`.
        optimizer: "gd" by default; "momentum", "adam", "cosine_adam" or "newton"; or an Optax
            optimiser. Reuse such an object, since a new one compiles anew.
        batch_size: Points to a step. By default a step takes them all.
        key: Orders the minibatches. By default it is `jax.random.key(0)`.
        l1: Adds `l1 * sign(w)` to each weight's gradient, but not to the loss.
        class_weight: "balanced", or a dict from class to weight. The reported loss ignores it.
        metrics: Named JAX functions of (net, data), measured at each snapshot.
        grid_size: Points along each side of a grid. None, or inputs other than 2, gives no grids.
        grid_every: Frames between grids. The last frame always has one.
        extent: What a grid covers, as (left, right, bottom, top).
    """
    if learning_rate is None and optimizer is None:
        raise InputError("train needs a learning_rate or an optimizer, but neither was given.")
    optimizer = checked_optimizer("gd" if optimizer is None else optimizer)
    rate = checked_rate(optimizer, learning_rate)
    data = checked_data(net, data)
    held_out = None if test is None else checked_data(net, test, "test")
    gaps = frame_gaps(frames, steps_per_frame)
    lattice, extent = optional_lattice(net.inputs, grid_size, extent, grid_every)
    sizes = [net.layers[0].w.shape[1], *(len(layer.b) for layer in net.layers)]
    check_run(sizes, len(data.y), len(gaps), lattice)
    numbers = _numbers(
        data, learning_rate=0 if rate is None else rate, weight_decay=weight_decay, l1=l1
    )
    seed = np.uint32(0) if key is None else jnp.bitwise_xor(*key_words(key))
    knobs = Knobs(**numbers, seed=seed, steps=gaps.sum(dtype=np.int32))  # type: ignore[arg-type]
    plan = _Plan(
        checked_method(optimizer, batch_size, len(data.y), net.hidden),
        int(gaps[-1]) if (gaps[1:] == gaps[-1]).all() else None,
        checked_class_weight(class_weight),
        checked_metrics(metrics),
        lattice,
    )
    ends = np.cumsum(gaps, dtype=np.int32)
    if is_outermost():
        program = _alone(plan, choose_hint(net, len(data.y)))
    else:
        program = partial(_nested, plan=plan)
    params, measured, grids = program(net, data, held_out, knobs, gaps)
    grid_steps = jax.device_put(ends[lattice.frames(last=len(gaps) - 1)]) if lattice else None
    return Run(jax.device_put(ends), params, measured, grid_steps, grids, extent)


class _Plan(NamedTuple):
    method: Method
    usual_gap: int | None
    class_weight: ClassWeight
    metrics: tuple[tuple[str, Metric], ...]
    lattice: Lattice | None


def _train(
    net: Network, data: Dataset, test: Dataset | None, knobs: Knobs, gaps: Array, plan: _Plan
) -> Any:
    held_out = as_batch(test, net.classes) if test else None
    problem = Problem(as_batch(data, net.classes, plan.class_weight), held_out, knobs)
    net = jax.tree.map(lambda leaf: leaf.astype(data.x.dtype), net)
    params, metrics = snapshots(net, problem, gaps, plan.method, plan.usual_gap)
    metrics |= measure_own(params, data, plan.metrics)
    if not plan.lattice:
        return params, metrics, None
    drawn = jax.tree.map(itemgetter(plan.lattice.frames(last=len(gaps) - 1)), params)
    return params, metrics, probability_grids(drawn, plan.lattice)


_nested = jax.jit(_train, static_argnames="plan")


@lru_cache(maxsize=64)
def _alone(plan: _Plan, hint: Hint) -> Program:
    return compile_with_hints(partial(_train, plan=plan), hint)


def _numbers(data: Dataset, **named: ArrayLike) -> dict[str, Array]:
    for name, value in named.items():
        check_amount(name, value)
    return {name: as_array(value, data.x.dtype) for name, value in named.items()}


def _accuracy(net: Network, data: Batch) -> Array:
    return measure(tally(scores(net, data.x), data), data)["accuracy"]


def _descend(net: Network, data: Batch, knobs: Knobs) -> Network:
    stepped: Network = step(begin(net, knobs, Method()), data, knobs, Method()).net
    return stepped


@partial(jax.jit, static_argnums=0)
def _on_data(function: Any, net: Network, data: Dataset, *more: Any) -> Any:
    batch = as_batch(data, net.classes)
    return function(net, batch._replace(x=features(net.feature_map, batch.x)), *more)


@partial(jax.jit, static_argnames="as_probability")
def _outputs(net: Network, x: Array, as_probability: bool) -> Array:
    z = scores(net, features(net.feature_map, x.T))
    return as_rows(losses.predict(z) if as_probability else z)
