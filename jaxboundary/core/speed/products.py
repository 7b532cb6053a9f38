"""Matrix products and sums, spelled in the ways that XLA runs fastest on small arrays."""

from functools import reduce

import jax
import jax.numpy as jnp
from jax import Array

from jaxboundary.core.speed.platform import on_cpu

FEW_ROWS = 10

fusing = jax.make_user_context(False)
"""Whether this program's compiler keeps a sum whole, and fuses it with what it adds up."""


def matmul(a: Array, b: Array) -> Array:
    """`a @ b` for two matrices.

    A general product is slow when one side is only 1 or 2 wide, as it is at a network's input
    and output. Broadcasts fuse with what follows them, and matrix-vector products skip packing.
    """
    if a.shape[1] <= 2:
        first, *rest = (a[:, k : k + 1] * b[k : k + 1] for k in range(a.shape[1]))
        return sum(rest, first)
    if a.shape[0] == 1:
        return _dot(a[0], b)[None]
    if b.shape[1] <= 2:
        return jnp.stack([_dot(a, b[:, k]) for k in range(b.shape[1])], axis=1)
    return _dot(a, b)


def matmul_transposed(a: Array, b: Array) -> Array:
    """`a @ b.T`. Where `a` is one row, a general product would spend its time transposing `b`."""
    if fusing.value and min(len(a), len(b)) <= FEW_ROWS:
        return total(a[:, None] * b)
    return _dot(b, a[0])[None] if a.shape[0] == 1 else matmul(a, b.T)


def total(a: Array) -> Array:
    """The sum over the last axis. XLA's own is slow unless it is `fusing`, and a product is not."""
    return a.sum(axis=-1) if fusing.value else _dot(a, jnp.ones(a.shape[-1], a.dtype))


def largest(rows: Array) -> Array:
    """The maximum over the first axis. Spelled out, a few rows fuse with what follows them."""
    return reduce(jnp.maximum, rows) if len(rows) <= FEW_ROWS else rows.max(axis=0)


def summed(rows: Array) -> Array:
    """The sum over the first axis, spelled as `largest` is."""
    return reduce(jnp.add, rows) if len(rows) <= FEW_ROWS else rows.sum(axis=0)


def columns(rows: Array, chosen: Array) -> Array:
    """`rows[:, chosen]`. Picked together, two rows would lie interleaved, and slow what follows."""
    return jnp.stack([row[chosen] for row in rows]) if len(rows) <= 2 else rows[:, chosen]


def _dot(a: Array, b: Array) -> Array:
    # Unless asked, a GPU rounds float32 factors to 10 bits. A CPU never does, and on JAX 0.12
    # asking makes it five times slower.
    return jnp.matmul(a, b, precision=None if on_cpu() else "highest")
