"""The rules that turn a gradient into a change of the weights. Each is an Optax optimiser."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import jax.numpy as jnp
import optax
from jax import Array

from jaxboundary.core.newton import newton

Optimizer: TypeAlias = str | optax.GradientTransformation
"""A name in `OPTIMIZERS`, or any Optax optimiser."""

MOMENTUM = 0.9
WARM_UP = 32
"""Steps. Adam's first ones move every weight by the whole rate, which would undo a good start."""


def cosine_adam(rate: Array, steps: Array) -> optax.GradientTransformation:
    """Adam, at a rate that falls to nothing by the last step, so that the run settles."""

    def rate_at(step: Any) -> Array:
        done = step.astype(rate.dtype)
        falling = (1 + jnp.cos(jnp.pi * jnp.minimum(done / steps.astype(rate.dtype), 1))) / 2
        return rate * falling * jnp.minimum((done + 1) / WARM_UP, 1)

    return optax.adam(rate_at)


class Rule(NamedTuple):
    """An optimiser from its rate and the run's number of steps, and a rate that suits it."""

    build: Callable[[Array, Array], optax.GradientTransformation]
    usual_rate: float


OPTIMIZERS = {
    "gd": Rule(lambda rate, _: optax.sgd(rate), 1.0),
    "momentum": Rule(lambda rate, _: optax.sgd(rate, MOMENTUM), 0.1),
    "adam": Rule(lambda rate, _: optax.adam(rate), 0.03),
    "cosine_adam": Rule(cosine_adam, 0.03),
    "newton": Rule(lambda rate, _: newton(rate), 1.0),
}


def may_search(optimizer: Optimizer) -> bool:
    """Whether it may try out other weights, and so needs the loss as well as its gradient."""
    return optimizer == "newton" or not isinstance(optimizer, str)


def build_optimizer(
    optimizer: Optimizer, rate: Array, steps: Array
) -> optax.GradientTransformationExtraArgs:
    """The optimiser, in a form that may be offered the loss whether it needs that or not."""
    built = OPTIMIZERS[optimizer].build(rate, steps) if isinstance(optimizer, str) else optimizer
    return optax.with_extra_args_support(built)
