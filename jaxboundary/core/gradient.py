"""The gradient of the loss, by explicit backpropagation, and the penalties on weights."""

from dataclasses import replace

import jax.numpy as jnp
from jax import Array

from jaxboundary.core.activations import nonlinearity
from jaxboundary.core.batches import Batch
from jaxboundary.core.loss import point_error
from jaxboundary.core.network import Layer, Network, forward
from jaxboundary.core.speed.products import matmul, matmul_transposed, total


def backpropagate(net: Network, data: Batch) -> Network:
    """Carry each point's error ŷ − y back through the layers, by the chain rule."""
    slope = nonlinearity(net.activation).slope
    received, sums = forward(net, data.x)
    error = point_error(sums[-1], data.y) * (data.weight / data.count)
    layers: list[Layer] = []
    for i in reversed(range(len(net.layers))):
        layers.insert(0, Layer(w=matmul_transposed(error, received[i]), b=total(error)))
        if i > 0:
            error = matmul(net.layers[i].w.T, error) * slope(sums[i - 1], received[i])
    return replace(net, layers=tuple(layers))


def penalty(net: Network, weight_decay: Array, l1: Array) -> Array:
    """½·weight_decay·Σw² + l1·Σ|w|, which spares the biases."""
    return jnp.stack([(weight_decay / 2 * w**2 + l1 * abs(w)).sum() for w, _ in net.layers]).sum()


def add_penalty_slopes(slopes: Network, net: Network, weight_decay: Array, l1: Array) -> Network:
    """`slopes`, plus the gradient of `penalty`."""
    layers = (
        Layer(slope.w + weight_decay * w + l1 * jnp.sign(w), slope.b)
        for slope, (w, _) in zip(slopes.layers, net.layers, strict=True)
    )
    return replace(net, layers=tuple(layers))
