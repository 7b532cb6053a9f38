"""From scores z to probabilities ŷ, and how wrong those are. Both are (outputs, n)."""

import jax
import jax.numpy as jnp
from jax import Array

from jaxboundary.core.batches import Batch
from jaxboundary.core.network import Network, scores
from jaxboundary.core.speed.products import largest, summed


def predict(z: Array) -> Array:
    """ŷ: the sigmoid of a lone score, or the softmax of a score for each class."""
    if len(z) == 1:
        return jax.nn.sigmoid(z)
    odds = jnp.exp(below_top(z))
    return odds / summed(odds)


def point_loss(z: Array, y: Array) -> Array:
    """Each point's cross-entropy ℓ: −ln of the probability given to its own class, (n,)."""
    # From scores: ln ŷ is -inf in float32 long before z is large.
    if len(z) == 1:
        return jax.nn.softplus(z[0]) - y[0] * z[0]
    z = below_top(z)
    return jnp.log(summed(jnp.exp(z))) - summed(y * z)


def point_error(z: Array, y: Array) -> Array:
    """Each point's dℓ/dz, which is ŷ − y for the sigmoid and for softmax alike."""
    return predict(z) - y


def loss(net: Network, data: Batch) -> Array:
    """Mean cross-entropy, in nats."""
    return data.mean(point_loss(scores(net, data.x), data.y))


def below_top(z: Array) -> Array:
    """Scores less the highest. Softmax sees only their differences, and exp cannot overflow."""
    return z - jax.lax.stop_gradient(largest(z))
