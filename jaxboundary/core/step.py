"""One step of training. `train_step`, `train`, `fit` and `sweep` all take this one."""

from functools import partial
from typing import Any, NamedTuple

import jax
import optax
from jax import Array

from jaxboundary.core.batches import Batch, minibatch
from jaxboundary.core.gradient import add_penalty_slopes, backpropagate, penalty
from jaxboundary.core.loss import loss
from jaxboundary.core.network import Network
from jaxboundary.core.optimizers import Optimizer, build_optimizer, may_search


class Method(NamedTuple):
    """The choices that are compiled in. A `batch_size` of None is all the points."""

    optimizer: Optimizer = "gd"
    batch_size: int | None = None


class Knobs(NamedTuple):
    """The numbers that may change without compiling. `steps` is the length of the whole run."""

    learning_rate: Array
    weight_decay: Array
    l1: Array
    seed: Array
    steps: Array


class State(NamedTuple):
    """What a step hands to the next: the weights, the optimiser's memory and the steps done."""

    net: Network
    memory: Any
    done: Array


def begin(net: Network, knobs: Knobs, method: Method) -> State:
    """The state before the first step."""
    optimizer = build_optimizer(method.optimizer, knobs.learning_rate, knobs.steps)
    return State(net, optimizer.init(net), 0 * knobs.steps)


@partial(jax.jit, static_argnames="method")
def step(state: State, data: Batch, knobs: Knobs, method: Method) -> State:
    """Find the gradient, and let the optimiser move the weights against it."""
    net, memory, done = state
    if method.batch_size:
        data = minibatch(data, method.batch_size, knobs.seed, done)
    slopes = add_penalty_slopes(backpropagate(net, data), net, knobs.weight_decay, knobs.l1)

    def objective(net: Network) -> Array:
        return loss(net, data) + penalty(net, knobs.weight_decay, knobs.l1)

    optimizer = build_optimizer(method.optimizer, knobs.learning_rate, knobs.steps)
    offered = {}
    if may_search(method.optimizer):
        offered = {"value": objective(net), "grad": slopes, "value_fn": objective}
    change, memory = optimizer.update(slopes, memory, net, **offered)
    return State(optax.apply_updates(net, change), memory, done + 1)
