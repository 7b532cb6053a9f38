"""The points that a step learns from: all of them, or a minibatch."""

from typing import NamedTuple

import jax.numpy as jnp
from jax import Array

from jaxboundary.core.speed.products import columns, total
from jaxboundary.core.speed.shuffle import shuffled


class Batch(NamedTuple):
    """Points as columns.

    Attributes:
        x: The features, (features, n).
        y: What ŷ should be, (outputs, n): 0 or 1 for two classes, else a 1 in the class's row.
        weight: How much each point counts, (n,). It is 1 unless its class is weighted.
        count: What a mean divides by: the number of points. Any columns past those are padding.
        members: A 1 in the row of each point's class, (classes, n). Padding is in none.
    """

    x: Array
    y: Array
    weight: Array
    count: Array  # type: ignore[assignment]
    members: Array

    def mean(self, values: Array) -> Array:
        """The mean over the points of `values`, (..., n)."""
        return total(self.weight * values) / self.count


def minibatch(data: Batch, size: int, seed: Array, step: Array) -> Batch:
    """The next `size` points. An epoch passes through all of them once, in an order of its own.

    An epoch's last batch may be short. Every point counts the same in whichever batch it falls,
    so the mean of an epoch's gradients is the full gradient.
    """
    n, step = data.count.astype(jnp.uint32), step.astype(jnp.uint32)
    batches = (n + size - 1) // size
    epoch, batch = step // batches, step % batches
    places = batch * size + jnp.arange(size, dtype=jnp.uint32)
    chosen = shuffled(jnp.minimum(places, n - 1), n, seed, epoch)
    weight = jnp.where(places < n, data.weight[chosen], 0)
    count = data.count / batches.astype(data.count.dtype)
    x, y, members = (columns(rows, chosen) for rows in (data.x, data.y, data.members))
    return Batch(x, y, weight, count, members)
