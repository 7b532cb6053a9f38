"""A shuffle that tells which point lands at a place, without ordering all the others.

Sorting every epoch would cost more than training. This is the swap-or-not shuffle of Hoang, Morris
and Rogaway (2012). It needs whole numbers alone, so the page's twin finds the very same order.
"""

import jax.numpy as jnp
import numpy as np
from jax import Array

ROUNDS = 8


def shuffled(places: Array, n: Array, seed: Array, epoch: Array) -> Array:
    """The points at these places of a random order of `n`, which `seed` and `epoch` choose."""
    i, n, seed, epoch = (value.astype(jnp.uint32) for value in (places, n, seed, epoch))
    salts = _mix(_mix(seed) + epoch * ROUNDS + np.arange(ROUNDS, dtype=np.uint32))
    for salt, pivot in zip(salts, salts % n, strict=True):
        # Each round pairs the points off, and a coin that a pair shares says if they swap.
        partner = jnp.where(pivot >= i, pivot - i, pivot + n - i)
        i = jnp.where(_mix(jnp.maximum(i, partner) ^ salt) & 1, partner, i)
    return i


def _mix(v: Array) -> Array:
    v = (v ^ (v >> 16)) * np.uint32(0x7FEB352D)
    v = (v ^ (v >> 15)) * np.uint32(0x846CA68B)
    return v ^ (v >> 16)
