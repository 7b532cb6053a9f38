"""The one source of random numbers."""

from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from numpy.typing import ArrayLike

from jaxboundary.core.checks import InputError

BLOCK = 2048
FEW_SEEDS = 256
"""For more than these, a generator of their own repays its compiling."""


class Draws(NamedTuple):
    """Random numbers on [0, 1), and the same numbers mapped to a standard normal."""

    uniform: Array
    normal: Array


def draw(key: Array, count: int) -> Draws:
    """At least `count` numbers; a longer draw from the same key starts with the same ones.

    Compiling a generator costs more than a whole training run. Whole blocks let datasets and
    networks of every ordinary size share one compiled generator.
    """
    draws: Draws = _draw_blocks(key_words(key), -(-count // BLOCK), BLOCK)
    return draws


def host_draws(seeds: ArrayLike, count: int) -> Draws:
    """Each seed's first `count` numbers, (seeds, count), in NumPy, where nothing compiles."""
    seeds, places = np.unique(np.asarray(seeds, np.uint32), return_inverse=True)
    keys = np.stack([np.zeros_like(seeds), seeds], axis=1)  # As jax.random.key makes them.
    if len(keys) > FEW_SEEDS:
        drawn = _draw_for_each(keys, count)
    else:
        drawn = zip(*(draw(key, count) for key in keys), strict=True)
    return Draws(*(np.asarray(part)[places, :count] for part in drawn))  # type: ignore[arg-type]


def key_words(key: Array) -> Array:
    """The two whole numbers that a key consists of, or that a longer kind of key starts with."""
    typed = hasattr(key, "dtype") and jnp.issubdtype(key.dtype, jax.dtypes.prng_key)
    words = jax.random.key_data(key)[..., :2] if typed else key
    if getattr(words, "shape", None) != (2,):
        raise InputError(f"key must be one key, such as jax.random.key(0), but is {key!r}.")
    return words


@partial(jax.jit, static_argnums=(1, 2))
def _draw_blocks(words: Array, blocks: int, size: int) -> Draws:
    # One generator, in float32, so that a seed names the same experiment however JAX is set up.
    key = jax.random.wrap_key_data(words, impl="threefry2x32")

    def block(i: Any) -> Array:
        return jax.random.uniform(jax.random.fold_in(key, i), (size,), jnp.float32)

    uniform = jax.vmap(block)(np.arange(blocks, dtype=np.int32)).ravel()
    normal = 2**0.5 * jax.lax.erf_inv(jnp.maximum(2 * uniform - 1, -0.9999999))
    return Draws(uniform.astype(float), normal.astype(float))


@partial(jax.jit, static_argnums=1)
def _draw_for_each(keys: Array, count: int) -> Any:
    return jax.vmap(lambda key: _draw_blocks(key, -(-count // BLOCK), min(count, BLOCK)))(keys)
