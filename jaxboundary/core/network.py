"""The model: h = φ(W₁x + b₁), z = W₂h + b₂. With no hidden layer it is one neuron."""

from dataclasses import dataclass, field
from typing import NamedTuple

import jax
from jax import Array

from jaxboundary.core.activations import Activation, nonlinearity
from jaxboundary.core.checks import name_of
from jaxboundary.core.features import FeatureMap
from jaxboundary.core.speed.products import matmul


class Layer(NamedTuple):
    """Weights `w`, (out, in), and biases `b`, (out,)."""

    w: Array
    b: Array


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Network:
    """A pytree of layers. `activation` follows each but the last, which gives the scores.

    Two classes share one score, and more have one each. A `feature_map` stands before the first
    layer, and takes points of `map_inputs` numbers.
    """

    layers: tuple[Layer, ...]
    activation: Activation = field(default="tanh", metadata={"static": True})
    feature_map: FeatureMap = field(default=None, metadata={"static": True})
    map_inputs: int = field(default=2, metadata={"static": True})

    @property
    def inputs(self) -> int:
        """How many numbers a point has."""
        return self.layers[0].w.shape[-1] if self.feature_map is None else self.map_inputs

    @property
    def hidden(self) -> tuple[int, ...]:
        """The width of each hidden layer."""
        return tuple(layer.w.shape[-2] for layer in self.layers[:-1])

    @property
    def classes(self) -> int:
        """How many classes it tells apart."""
        return max(2, self.layers[-1].w.shape[-2])

    def __repr__(self) -> str:
        shapes = [getattr(layer.w, "shape", layer.w) for layer in self.layers]
        return f"Network(weights={shapes}, activation={name_of(self.activation)!r})"


def forward(net: Network, x: Array) -> tuple[list[Array], list[Array]]:
    """What each layer receives from the features `x`, and the sums that it makes of that."""
    phi = nonlinearity(net.activation).apply
    received, sums = [x], list[Array]()
    for w, b in net.layers:
        if sums:
            received.append(phi(sums[-1]))
        sums.append(matmul(w, received[-1]) + b[:, None])
    return received, sums


def scores(net: Network, x: Array) -> Array:
    """The last layer's sums z, (outputs, n)."""
    _, sums = forward(net, x)
    return sums[-1]


def as_rows(outputs: Array) -> Array:
    """Outputs as callers get them: (n,) for two classes, and otherwise (n, classes)."""
    return outputs[0] if len(outputs) == 1 else outputs.T
