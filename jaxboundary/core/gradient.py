"""The loss, its gradient by explicit backpropagation, and one step of descent."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.typing import ArrayLike

from jaxboundary.core.activations import nonlinearity
from jaxboundary.core.checks import InputError, as_array, check_amount, is_known
from jaxboundary.core.datasets import Dataset
from jaxboundary.core.network import Layer, Network, checked_points, forward, scores
from jaxboundary.core.speed.products import matmul, matmul_transposed, total


class Batch(NamedTuple):
    """A checked Dataset with its points as columns: `x` is (inputs, n)."""

    x: Array
    y: Array


def loss(net: Network, data: Dataset) -> Array:
    """Mean binary cross-entropy, in nats."""
    mean: Array = measure(net, checked_data(net, data))[0]
    return mean


def accuracy(net: Network, data: Dataset) -> Array:
    """The share of points on the right side of the boundary; NaN if a score is not finite."""
    share: Array = measure(net, checked_data(net, data))[1]
    return share


def gradients(net: Network, data: Dataset) -> Network:
    """The gradient of `loss`, as a Network of the same shape."""
    slopes: Network = backpropagate(net, checked_data(net, data))
    return slopes


def train_step(
    net: Network, data: Dataset, learning_rate: ArrayLike, weight_decay: ArrayLike = 0.0
) -> Network:
    """One step of full-batch gradient descent. Decay shrinks the weights, never the biases."""
    check_amount("learning_rate", learning_rate)
    check_amount("weight_decay", weight_decay)
    stepped: Network = descend(net, checked_data(net, data), learning_rate, weight_decay)
    return stepped


def point_loss(z: Array, y: Array) -> Array:
    """Each point's cross-entropy ℓ, from its score."""
    # log(sigmoid(z)) is -inf in float32 from |z| = 17, and the form with max and abs has the
    # wrong autodiff gradient at z = 0.
    return jax.nn.softplus(z) - y * z


def point_error(z: Array, y: Array) -> Array:
    """Each point's dℓ/dz, which is ŷ − y."""
    return jax.nn.sigmoid(z) - y


@jax.jit
def measure(net: Network, data: Batch) -> tuple[Array, Array]:
    """Loss and accuracy from one forward pass."""
    z = scores(net, data.x)
    right = jnp.where(jnp.isfinite(z), ((z > 0) == (data.y > 0.5)).astype(z.dtype), jnp.nan)
    means = total(jnp.stack([point_loss(z, data.y), right])) / len(z)
    return means[0], means[1]


@jax.jit
def backpropagate(net: Network, data: Batch) -> Network:
    """Carry each point's error ŷ − y back through the layers."""
    slope = nonlinearity(net.activation).slope
    received, sums = forward(net, data.x)
    error = point_error(sums[-1], data.y[None]) / len(data.y)
    layers: list[Layer] = []
    for i in reversed(range(len(net.layers))):
        layers.insert(0, Layer(w=matmul_transposed(error, received[i]), b=total(error)))
        if i > 0:
            error = matmul(net.layers[i].w.T, error) * slope(sums[i - 1], received[i])
    return Network(tuple(layers), net.activation)


def decayed_gradients(net: Network, data: Batch, weight_decay: Array) -> Network:
    """The gradient of loss + ½·weight_decay·Σw²."""
    pairs = zip(backpropagate(net, data).layers, net.layers, strict=True)
    layers = tuple(Layer(slope.w + weight_decay * layer.w, slope.b) for slope, layer in pairs)
    return Network(layers, net.activation)


@jax.jit
def descend(net: Network, data: Batch, learning_rate: Array, weight_decay: Array) -> Network:
    """`train_step`, on arguments that are already checked."""
    rate, decay = (jnp.asarray(number, data.x.dtype) for number in (learning_rate, weight_decay))
    slopes = decayed_gradients(net, data, decay)
    stepped: Network = jax.tree.map(lambda value, slope: value - rate * slope, net, slopes)
    return stepped


def checked_data(net: Network, data: Dataset, argument: str = "data") -> Batch:
    """`data` in the weights' type, once its shapes and any known labels are right."""
    if not (isinstance(data, tuple) and len(data) == 2):
        raise InputError(f"{argument} must be a Dataset(x, y), but is a {type(data).__name__}.")
    x = checked_points(net, data[0], f"{argument}.x")
    y = np.asarray(data[1]) if is_known(data[1]) else data[1]
    n = x.shape[1]
    if n == 0:
        raise InputError(f"{argument}.x must hold at least one point, but has none.")
    if y.shape != (n,):
        raise InputError(f"{argument}.y must have shape ({n},), but has {y.shape}.")
    if isinstance(y, np.ndarray):
        wrong = y[~((y >= 0) & (y <= 1))] if y.dtype.kind in "biufV" else y
        if len(wrong):
            raise InputError(f"{argument}.y must hold labels from 0 to 1, but has {wrong[0]}.")
    return Batch(x, as_array(data[1], x.dtype))
