"""Dummy units and points, so that runs of similar sizes share a compiled program.

A unit whose weights are all zero outputs φ(0). Where that is 0 it gets no gradient, and our own
optimisers leave it at zero, so the other units train as they would alone, up to rounding. Other
optimisers may add noise or look across a layer, so their networks are never padded.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from jaxboundary.core.batches import Batch
from jaxboundary.core.network import Layer, Network
from jaxboundary.core.step import Method

SIZES = (4, 8, 12, 16)
STAYS_ZERO = ("tanh", "relu", "linear", "gelu", "silu", "leaky_relu")
MOST_POINTS = 512  # With more, dummy units cost more than the compiling that they save.


def is_small(net: Network, points: int, method: Method) -> bool:
    """Whether this is a run of our own kind, whose time goes on compiling."""
    return len(net.hidden) == 1 and points <= MOST_POINTS and isinstance(method.optimizer, str)


def pad_units(nets: Network, width: int | None = None) -> Network:
    """Small networks, widened to `width`, or else to the next shared size."""
    (own,) = nets.hidden
    extra = (width or next((size for size in SIZES if size >= own), own)) - own
    if nets.activation not in STAYS_ZERO or not extra:
        return nets

    def widened(array: Any, axis: int) -> Any:
        return np.concatenate([array, np.zeros_like(array.take([0] * extra, axis))], axis)

    first, last = nets.layers
    layers = Layer(widened(first.w, 1), widened(first.b, 1)), Layer(widened(last.w, 2), last.b)
    return replace(nets, layers=layers)


def unpad_units(params: Network, like: Network) -> Network:
    """Padded networks, cut back to the sizes of `like`."""
    layers = []
    for wide, own in zip(params.layers, like.layers, strict=True):
        units, fan_in = own.w.shape[-2:]
        layers.append(Layer(wide.w[..., :units, :fan_in], wide.b[..., :units]))
    return replace(like, layers=tuple(layers))


def pad_points(data: Batch, least: int) -> Batch:
    """Up to an eighth more points, of no weight. They repeat real ones, so they stay finite."""
    n = len(data.weight)
    unit = max(16, 2 ** (n.bit_length() - 4))
    rows = np.arange(max(least, -(-n // unit) * unit))
    columns = (data.x, data.y, data.weight, data.members)
    x, y, weight, members = (array.take(rows, axis=-1, mode="wrap") for array in columns)
    return Batch(x, y, weight * (rows < n), data.count, members * (rows < n))
