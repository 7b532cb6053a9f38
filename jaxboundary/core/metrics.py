"""The numbers that every snapshot reports."""

import jax.numpy as jnp
from jax import Array

from jaxboundary.core.batches import Batch
from jaxboundary.core.loss import point_loss
from jaxboundary.core.speed.products import largest, summed, total

METRICS = ("loss", "accuracy", "balanced_accuracy", "test_loss", "test_accuracy")


def choose(z: Array) -> Array:
    """Each point's likeliest class, (n,). A tie goes to the first."""
    if len(z) == 1:
        return (z[0] > 0).astype(jnp.int32)
    classes = jnp.arange(len(z), dtype=jnp.int32)[:, None]
    return -largest(jnp.where(z == largest(z), -classes, -len(z)))


def measure(z: Array, data: Batch) -> dict[str, Array]:
    """Loss, accuracy, and the mean of the classes' own accuracies, which a rare class can spoil.

    `z` is the points' scores. Accuracies are NaN where one is not finite.
    """
    data, own = data.unweighted(), choose(data.y - 0.5)
    right = jnp.where(jnp.isfinite(summed(z)), (choose(z) == own).astype(z.dtype), jnp.nan)
    members = (own == jnp.arange(max(2, len(z)), dtype=own.dtype)[:, None]).astype(z.dtype)
    # All in one sum, whose cost is mostly that of starting it.
    rows = jnp.concatenate([point_loss(z, data.y)[None], members * right, members])
    sums = total(data.weight * rows)
    hits, sizes = sums[1:].reshape(2, -1)
    return {
        "loss": sums[0] / data.count,
        "accuracy": summed(hits) / data.count,
        "balanced_accuracy": summed(hits / jnp.maximum(sizes, 1)) / summed(jnp.sign(sizes)),
    }
