"""The one source of random numbers."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from jaxboundary.core.checks import InputError

BLOCK = 2048


class Draws(NamedTuple):
    """Random numbers on [0, 1), and the same numbers mapped to a standard normal."""

    uniform: Array
    normal: Array


def draw(key: Array, count: int) -> Draws:
    """At least `count` numbers; a longer draw from the same key starts with the same ones.

    Compiling a generator costs more than a whole training run. Whole blocks let datasets and
    networks of every ordinary size share one compiled generator.
    """
    if not hasattr(key, "shape") or not (
        (key.shape == () and "key" in str(key.dtype)) or key.shape == (2,)
    ):
        raise InputError(f"key must be one key, such as jax.random.key(0), but is {key!r}.")
    draws: Draws = _draw_blocks(key, np.arange(-(-count // BLOCK), dtype=np.int32))
    return draws


@jax.jit
def _draw_blocks(key: Array, blocks: Array) -> Draws:
    uniform = jax.vmap(lambda i: jax.random.uniform(jax.random.fold_in(key, i), (BLOCK,)))(blocks)
    uniform = uniform.ravel()
    return Draws(uniform, 2**0.5 * jax.lax.erf_inv(jnp.maximum(2 * uniform - 1, -0.9999999)))
