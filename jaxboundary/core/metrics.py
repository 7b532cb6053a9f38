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


def tally(z: Array, data: Batch) -> Array:
    """From the points' scores: the sum of their losses, then how many of each class are right.

    The counts are NaN where a score is not finite.
    """
    chosen = choose(z) == jnp.arange(len(data.members), dtype=jnp.int32)[:, None]
    right = jnp.where(jnp.isfinite(summed(z)), chosen.astype(z.dtype), jnp.nan)
    losses = summed(data.members) * point_loss(z, data.y)
    return jnp.append(total(losses), total(data.members * right))


def measure(tallies: Array, data: Batch) -> dict[str, Array]:
    """Loss, accuracy, and the mean of the classes' own accuracies, which a rare class can spoil.

    `tallies` may be a stack, and may be NumPy's.
    """
    xp = tallies.__array_namespace__()
    losses, hits, sizes = tallies[..., 0], tallies[..., 1:], data.members.sum(axis=-1)
    shares = hits / xp.broadcast_to(xp.maximum(sizes, 1), hits.shape)
    return {
        "loss": losses / data.count,
        "accuracy": hits.sum(axis=-1) / data.count,
        "balanced_accuracy": shares.sum(axis=-1) / xp.sign(sizes).sum(axis=-1),
    }
