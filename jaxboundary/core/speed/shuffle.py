"""A shuffle that tells which point lands at a place, without ordering all the others.

Sorting every epoch would cost more than training. This is the swap-or-not shuffle of Hoang, Morris
and Rogaway (2012). It needs whole numbers alone, so the page's twin finds the very same order.
"""

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxboundary.core.speed.platform import on_cpu

ROUNDS = 8


def shuffled(places: Array, n: Array, seed: Array, epoch: Array) -> Array:
    """The points at these places of a random order of `n`, which `seed` and `epoch` choose."""
    salts = _mix(_mix(seed) + epoch * ROUNDS + np.arange(ROUNDS, dtype=np.uint32))

    def swap(i: Array, turn: tuple[Array, Array]) -> tuple[Array, None]:
        """Pairs the points off. A coin that a pair shares says if they swap."""
        salt, pivot = turn
        partner = jnp.where(pivot >= i, pivot - i, pivot + n - i)
        return jnp.where(_mix(jnp.maximum(i, partner) ^ salt) & 1, partner, i), None

    # Unrolled, the rounds fuse with the lookup that follows, which a CPU then does not vectorise.
    return lax.scan(swap, places, (salts, salts % n), unroll=not on_cpu())[0]


def _mix(v: Array) -> Array:
    v = (v ^ (v >> 16)) * np.uint32(0x7FEB352D)
    v = (v ^ (v >> 15)) * np.uint32(0x846CA68B)
    return v ^ (v >> 16)
