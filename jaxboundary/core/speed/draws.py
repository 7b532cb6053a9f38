"""The one source of random numbers.

They are `jax.random.uniform`'s for `fold_in(key, block)`, in float32, so a seed names the same
experiment however JAX is set up. Compiling JAX's own generator takes longer than a whole training
run, and again for each size. So it is spelled out here, in a way that NumPy can run too.
"""

from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from numpy.typing import ArrayLike

from jaxboundary.core.checks import InputError

BLOCK = 2048
ROTATIONS = ((13, 15, 26, 6), (17, 29, 16, 24))


class Draws(NamedTuple):
    """Random numbers on [0, 1), and the same numbers mapped to a standard normal."""

    uniform: Array
    normal: Array


def draw(key: Array, count: int) -> Draws:
    """At least `count` numbers; a longer draw from the same key starts with the same ones."""
    draws: Draws = _draw_blocks(key_words(key), -(-count // BLOCK))
    return draws


def host_draws(seeds: ArrayLike, count: int) -> Draws:
    """Each seed's first `count` numbers, (seeds, count), in NumPy."""
    seeds, places = np.unique(np.array(seeds, np.uint32, ndmin=1), return_inverse=True)
    keys = np.stack([np.zeros_like(seeds), seeds])  # As jax.random.key makes them.
    uniform = _uniform(keys, count)
    blocks = np.resize(uniform, (-(-uniform.size // BLOCK), BLOCK))  # One size, one program.
    normal = np.concatenate(list(map(_normal, blocks)))[: uniform.size].reshape(uniform.shape)
    dtype = jax.dtypes.canonicalize_dtype(float)
    parts: Any = (part[places, :count].astype(dtype, copy=False) for part in (uniform, normal))
    return Draws(*parts)


def key_words(key: Array) -> Array:
    """The two whole numbers that a key consists of, or that a longer kind of key starts with."""
    typed = hasattr(key, "dtype") and jnp.issubdtype(key.dtype, jax.dtypes.prng_key)
    words = jax.random.key_data(key)[..., :2] if typed else key
    if getattr(words, "shape", None) != (2,) or words.dtype != np.uint32:
        raise InputError(f"key must be one key, such as jax.random.key(0), but is {key!r}.")
    return words


@partial(jax.jit, static_argnums=1)
def _draw_blocks(key: Array, blocks: int) -> Draws:
    uniform = _uniform(key, blocks * BLOCK)
    return Draws(uniform.astype(float), _normal(uniform).astype(float))


def _uniform(keys: Any, count: int) -> Any:
    """At least `count` numbers for each of some keys, (2, ...)."""
    xp = keys.__array_namespace__()
    blocks = xp.arange(-(-count // BLOCK), dtype=np.uint32)[:, None]
    a, b = _threefry(keys[0, ..., None, None], keys[1, ..., None, None], blocks)
    a, b = _threefry(a, b, xp.arange(min(count, BLOCK), dtype=np.uint32))
    return ((a ^ b) >> 9).astype(np.float32).reshape(*keys.shape[1:], -1) * np.float32(2**-23)


@jax.jit
def _normal(uniform: Array) -> Array:
    normal: Array = 2**0.5 * jax.lax.erf_inv(jnp.maximum(2 * uniform - 1, -0.9999999))
    return normal


def _threefry(first: Any, second: Any, counter: Any) -> tuple[Any, Any]:
    """Threefry-2x32, of Salmon, Moraes, Dror and Shaw (2011), with a key of two words."""
    key = (first, second, first ^ second ^ np.uint32(0x1BD11BDA))
    a, b = first, second + counter
    for i in range(1, 6):
        for turn in ROTATIONS[(i - 1) % 2]:
            a = a + b
            b = (b << turn | b >> 32 - turn) ^ a
        a, b = a + key[i % 3], b + key[(i + 1) % 3] + i
    return a, b
