"""The network's output on a lattice: the heatmap behind the points."""

import math
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from numpy.typing import NDArray

from jaxboundary.core.checks import InputError, check_count
from jaxboundary.core.features import features
from jaxboundary.core.loss import predict
from jaxboundary.core.network import Network, as_rows, scores
from jaxboundary.core.speed.platform import on_cpu

Extent = tuple[float, float, float, float]
"""Left, right, bottom and top, in matplotlib's order."""

EXTENT: Extent = (-1.25, 1.25, -1.25, 1.25)
MOST_SIZE = 2048
ACCELERATOR_OUTPUTS = 2**25
"""Units times points in the grids that an accelerator draws at once."""


class Lattice(NamedTuple):
    """`size` × `size` points from edge to edge of `extent`, evaluated at every `every`th frame."""

    size: int
    extent: Extent
    every: int

    def points(self) -> NDArray[np.float64]:
        """(size², 2), with x₁ changing fastest."""
        left, right, bottom, top = self.extent
        axes = np.meshgrid(np.linspace(left, right, self.size), np.linspace(bottom, top, self.size))
        return np.stack([axis.ravel() for axis in axes], axis=1)

    def shape(self, classes: int) -> tuple[int, ...]:
        """Of a grid. Two classes need just one number at each point."""
        return (self.size, self.size) if classes == 2 else (self.size, self.size, classes)

    def frames(self, last: int) -> NDArray[np.int32]:
        """The frames that get a grid: every `every`th, and always the last."""
        return np.append(np.arange(0, last, self.every), last).astype(np.int32)


def checked_lattice(size: int, extent: Extent, every: int) -> Lattice:
    """A Lattice from `train`'s arguments."""
    edges = tuple(map(float, np.ravel(extent)))
    if len(edges) != 4 or not all(-math.inf < edges[i] < edges[i + 1] < math.inf for i in (0, 2)):
        raise InputError(
            f"extent must be (left, right, bottom, top), both rising, but is {extent}."
        )
    left, right, bottom, top = edges
    size, every = check_count("grid_size", size, 2, MOST_SIZE), check_count("grid_every", every)
    return Lattice(size, (left, right, bottom, top), every)


def optional_lattice(
    inputs: int, size: int | None, extent: Extent, every: int
) -> tuple[Lattice | None, Extent]:
    """The Lattice, unless there is no size or no plane to draw, and the checked extent."""
    lattice = checked_lattice(2 if size is None else size, extent, every)
    return lattice if size and inputs == 2 else None, lattice.extent


def probability_grid(net: Network, lattice: Lattice) -> Array:
    """ŷ on the lattice: (size, size), and for more than two classes (size, size, classes).

    The column follows x₁ and the row follows x₂, both rising.
    """
    points = np.ascontiguousarray(lattice.points().T, net.layers[0].w.dtype)
    guesses = as_rows(predict(scores(net, features(net.feature_map, jnp.asarray(points)))))
    return guesses.reshape(lattice.shape(net.classes))


def probability_grids(nets: Network, lattice: Lattice) -> Array:
    """A grid for each of a stack of networks. A CPU takes one at a time, to stay in its cache."""
    outputs = sum(nets.hidden, nets.classes) * lattice.size**2
    at_once = None if on_cpu() else max(1, ACCELERATOR_OUTPUTS // outputs)
    grids: Array = jax.lax.map(lambda net: probability_grid(net, lattice), nets, batch_size=at_once)
    return grids
