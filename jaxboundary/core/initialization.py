"""A network's starting weights."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array
from jax.typing import ArrayLike

from jaxboundary.core.activations import Activation
from jaxboundary.core.features import FeatureMap, features
from jaxboundary.core.network import Layer, Network


class Architecture(NamedTuple):
    """All of a network but its numbers."""

    inputs: int
    feature_map: FeatureMap
    hidden: tuple[int, ...]
    activation: Activation
    classes: int

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of features, then of each layer's units."""
        count = self.inputs
        if self.feature_map is not None:
            point = jax.ShapeDtypeStruct((self.inputs, 1), jnp.float32)
            count = jax.eval_shape(lambda x: features(self.feature_map, x), point).shape[0]
        return count, *self.hidden, 1 if self.classes == 2 else self.classes


def scatter_weights(normal: Array, architecture: Architecture, init_scale: ArrayLike) -> Network:
    """Deal normal draws, (..., count), out to the layers. Leading axes make a stack of networks."""
    inputs, feature_map, hidden, activation, _ = architecture
    layers: list[Layer] = []
    rest = normal * init_scale
    for fan_in, units in pairwise(architecture.sizes):
        count = units * (fan_in + 1)
        block, rest = rest[..., :count].reshape(*rest.shape[:-1], units, -1), rest[..., count:]
        if hidden and not layers:
            reach = first_layer_spread(activation)
            w_spread, b_spread = reach * (2 / fan_in) ** 0.5, reach / 2
        else:
            w_spread, b_spread = fan_in**-0.5, 0.0
        layers.append(Layer(w_spread * block[..., 1:], b_spread * block[..., 0]))
    return Network(tuple(layers), activation, feature_map, inputs if feature_map else 2)


def first_layer_spread(activation: Activation) -> float:
    """The spread of the first hidden layer's weights, given two inputs.

    Wide weights and biases scatter the units' lines across the data. Glorot's rule sends every
    line through the origin with a gentle ramp, and then the spiral is never learnt. Unbounded
    activations get a third of the spread, as large outputs make descent unstable.
    """
    return 2.5 if activation in ("tanh", "sigmoid") else 2.5 / 3


def parameter_count(sizes: Sequence[int]) -> int:
    """The number of weights and biases in layers of these sizes, features first."""
    return sum(units * (fan_in + 1) for fan_in, units in pairwise(sizes))
