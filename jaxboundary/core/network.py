"""The model: h = φ(W₁x + b₁), z = w₂·h + b₂, ŷ = σ(z). With no hidden layer it is one neuron.

Callers pass points as rows, (n, inputs). Inside, points lie along the last axis, so a layer
reads `W @ h + b` as it does on paper and the CPU's vectors run across the points.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.typing import ArrayLike

from jaxboundary.core.activations import Activation, activation_name, nonlinearity
from jaxboundary.core.checks import InputError, as_array, check_count
from jaxboundary.core.speed.draws import Draws, draw
from jaxboundary.core.speed.products import matmul

Hidden = int | Sequence[int]
"""The width of each hidden layer. An int is one layer; 0 or () is the lone neuron."""


class Layer(NamedTuple):
    """Weights `w`, (out, in), and biases `b`, (out,)."""

    w: Array
    b: Array


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Network:
    """A pytree of layers. The last has one output; `activation` follows each of the others."""

    layers: tuple[Layer, ...]
    activation: Activation = field(default="tanh", metadata={"static": True})

    @property
    def inputs(self) -> int:
        """The number of features that it reads."""
        return self.layers[0].w.shape[-1]

    @property
    def hidden(self) -> tuple[int, ...]:
        """The width of each hidden layer."""
        return tuple(layer.w.shape[-2] for layer in self.layers[:-1])

    def __repr__(self) -> str:
        shapes = [getattr(layer.w, "shape", layer.w) for layer in self.layers]
        return f"Network(weights={shapes}, activation={activation_name(self.activation)!r})"


def init_network(
    key: Array, hidden: Hidden = (16,), activation: Activation = "tanh", inputs: int = 2
) -> Network:
    """Random starting weights, suited to data that about fills [-1, 1] on each axis."""
    nonlinearity(activation)
    sizes = (check_count("inputs", inputs), *hidden_sizes(hidden), 1)
    return scatter_weights(draw(key, parameter_count(sizes)), sizes, activation)


def scatter_weights(draws: Draws, sizes: tuple[int, ...], activation: Activation) -> Network:
    """Deal normal draws out to layers of these sizes, inputs first."""
    layers: list[Layer] = []
    rest = draws.normal
    for fan_in, units in pairwise(sizes):
        count = units * (fan_in + 1)
        block, rest = rest[:count].reshape(units, fan_in + 1), rest[count:]
        if layers or len(sizes) == 2:
            w_spread, b_spread = fan_in**-0.5, 0.0
        else:
            reach = first_layer_spread(activation)
            w_spread, b_spread = reach * (2 / fan_in) ** 0.5, reach / 2
        layers.append(Layer(w_spread * block[:, 1:], b_spread * block[:, 0]))
    return Network(tuple(layers), activation)


def first_layer_spread(activation: Activation) -> float:
    """The spread of the first hidden layer's weights, given two inputs.

    Wide weights and biases scatter the units' lines across the data. Glorot's rule sends every
    line through the origin with a gentle ramp, and then the spiral is never learnt. Unbounded
    activations get a third of the spread, as large outputs make descent unstable.
    """
    return 2.5 if activation in ("tanh", "sigmoid") else 2.5 / 3


def forward(net: Network, x: Array) -> tuple[list[Array], list[Array]]:
    """What each layer receives from `x`, (inputs, n), and the sums that it makes of that."""
    phi = nonlinearity(net.activation).apply
    received, sums = [x], list[Array]()
    for w, b in net.layers:
        if sums:
            received.append(phi(sums[-1]))
        sums.append(matmul(w, received[-1]) + b[:, None])
    return received, sums


def logits(net: Network, x: ArrayLike) -> Array:
    """The score z of each row of `x`, (n,). The boundary is where it is 0."""
    z: Array = scores(net, checked_points(net, x))
    return z


def probability(net: Network, x: ArrayLike) -> Array:
    """ŷ = σ(z), the probability of class 1 for each row of `x`, (n,)."""
    return jax.nn.sigmoid(logits(net, x))


@jax.jit
def scores(net: Network, x: Array) -> Array:
    """The last layer's sum z for each column of `x`."""
    return forward(net, x)[1][-1][0]


def hidden_sizes(hidden: Hidden, argument: str = "hidden") -> tuple[int, ...]:
    """Any way to write the hidden layers, as a tuple."""
    if isinstance(hidden, list | tuple):
        return tuple(check_count(f"each layer in {argument}", width) for width in hidden)
    width = check_count(argument, hidden, least=0)
    return (width,) if width else ()


def parameter_count(sizes: Sequence[int]) -> int:
    """The number of weights and biases in layers of these sizes, inputs first."""
    return sum(units * (fan_in + 1) for fan_in, units in pairwise(sizes))


def checked_points(net: Network, x: ArrayLike, argument: str = "x") -> Array:
    """The rows of `x` as columns of the weights' type, once no shape can broadcast."""
    if not isinstance(net, Network):
        raise InputError(f"net must be a Network, but is a {type(net).__name__}.")
    shapes = [(np.shape(w), np.shape(b)) for w, b in net.layers]
    if not shapes or any(len(w) != 2 or b != w[:1] for w, b in shapes):
        raise InputError(
            f"net must be one network, with w of shape (out, in) and b of shape (out,), but has "
            f"{shapes}. From a stack of networks, pick one with run.at(frame), or use jax.vmap."
        )
    if [w[0] for w, _ in shapes] != [*(w[1] for w, _ in shapes[1:]), 1]:
        raise InputError(
            f"net's layers must each feed the next and end in one output, but have {shapes}."
        )
    points = as_array(x, jnp.result_type(net.layers[0].w, float))
    if points.ndim != 2 or points.shape[1] != net.inputs:
        raise InputError(f"{argument} must have shape (n, {net.inputs}), but has {points.shape}.")
    return points.T
