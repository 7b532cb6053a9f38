"""The hidden units' nonlinearities φ, each with the slope that backpropagation needs."""

from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from jaxboundary.core.checks import check_name


class Nonlinearity(NamedTuple):
    """h = φ(a), and φ′(a) given both a and h."""

    apply: Callable[[Array], Array]
    slope: Callable[[Array, Array], Array]


Activation = str | Callable[[Array], Array] | Nonlinearity
"""A name in `ACTIVATIONS`, any elementwise JAX function, or one together with its slope."""


def with_autodiff(phi: Callable[[Array], Array]) -> Nonlinearity:
    """Let JAX work the slope out."""
    return Nonlinearity(phi, lambda a, _: jax.jvp(phi, (a,), (jnp.ones_like(a),))[1])


ACTIVATIONS = {
    "tanh": Nonlinearity(jnp.tanh, lambda _, h: 1 - h * h),
    "relu": Nonlinearity(jax.nn.relu, lambda _, h: (h > 0).astype(h.dtype)),
    "sigmoid": Nonlinearity(jax.nn.sigmoid, lambda _, h: h * (1 - h)),
    "linear": Nonlinearity(lambda a: a, lambda _, h: jnp.ones_like(h)),
    "gelu": with_autodiff(jax.nn.gelu),
    "silu": with_autodiff(jax.nn.silu),
    "leaky_relu": with_autodiff(jax.nn.leaky_relu),
}


def nonlinearity(activation: Activation) -> Nonlinearity:
    """Look a name up, or let autodiff supply the slope of the caller's own function."""
    if isinstance(activation, Nonlinearity):
        return activation
    if callable(activation):
        return with_autodiff(activation)
    return ACTIVATIONS[check_name("activation", activation, ACTIVATIONS)]
