"""The hidden units' nonlinearities φ, each with the slope that backpropagation needs."""

from collections.abc import Callable, Sequence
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

ACTIVATIONS = {
    "tanh": Nonlinearity(jnp.tanh, lambda _, h: 1 - h * h),
    "relu": Nonlinearity(jax.nn.relu, lambda _, h: (h > 0).astype(h.dtype)),
    "sigmoid": Nonlinearity(jax.nn.sigmoid, lambda _, h: h * (1 - h)),
    "linear": Nonlinearity(lambda a: a, lambda _, h: jnp.ones_like(h)),
}


def nonlinearity(activation: Activation) -> Nonlinearity:
    """Look a name up, or let autodiff supply the slope of the caller's own function."""
    if isinstance(activation, Nonlinearity):
        return activation
    if callable(activation):
        return Nonlinearity(
            activation, lambda a, _: jax.jvp(activation, (a,), (jnp.ones_like(a),))[1]
        )
    return ACTIVATIONS[check_name("activation", activation, ACTIVATIONS)]


def chosen_at_run_time(names: Sequence[str], index: Array) -> Nonlinearity:
    """The activation `names[index]`, so that one compiled program serves all of `names`."""
    options = [ACTIVATIONS[name] for name in names]
    return Nonlinearity(
        lambda a: jax.lax.switch(index, [option.apply for option in options], a),
        lambda a, h: jax.lax.select_n(index, *(option.slope(a, h) for option in options)),
    )


def activation_name(activation: Activation) -> str:
    """A label for reprs, records and plots."""
    return activation if isinstance(activation, str) else getattr(activation, "__name__", "custom")
