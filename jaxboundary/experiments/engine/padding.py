"""Dummy hidden units, so that narrow networks share a compiled program.

A unit whose weights are all zero outputs φ(0). Where that is 0 it gets no gradient and stays
zero, so the other units train as they would alone, up to rounding.
"""

from typing import Any

import numpy as np

from jaxboundary.core.network import Layer, Network

SIZES = (4, 16)
STAYS_ZERO = ("tanh", "relu", "linear")
MOST_POINTS = 512  # With more, the dummy units cost more than the compiling that they save.


def pad(net: Network, points: int) -> Network:
    """`net` widened to the next shared size. That depends on this run alone, never on the sweep."""
    if not net.hidden:
        return net
    width = net.hidden[0]
    if len(net.hidden) > 1 or net.activation not in STAYS_ZERO or points > MOST_POINTS:
        return net
    extra = (0, next((size - width for size in SIZES if size >= width), 0))
    first, last = net.layers
    wide: list[Any] = [np.pad(first.w, (extra, (0, 0))), np.pad(first.b, extra)]
    wide += [np.pad(last.w, ((0, 0), extra)), last.b]
    return Network((Layer(*wide[:2]), Layer(*wide[2:])), net.activation)


def unpad(params: Network, like: Network) -> Network:
    """A stack of padded networks, cut back to the sizes of `like`."""
    layers = [
        Layer(wide.w[:, : own.w.shape[0], : own.w.shape[1]], wide.b[:, : own.w.shape[0]])
        for wide, own in zip(params.layers, like.layers, strict=True)
    ]
    return Network(tuple(layers), like.activation)
