"""Toy datasets, each about filling [-1, 1]².

A shape turns random draws into points, alternating between the classes. Shapes use whichever
array library their draws come from, so a sweep can make its data in NumPy and compile nothing.
"""

import math
from collections.abc import Callable
from types import ModuleType
from typing import NamedTuple

import numpy as np
from jax import Array

from jaxboundary.core.checks import check_amount, check_count, check_name
from jaxboundary.core.speed.draws import Draws, draw

DRAWS_PER_POINT = 4
SPIRAL_TURNS = 3.5
"""Of all the arms together, so that they lie as far apart however many there are."""
MOST_CLASSES = 10
MOST_POINTS = 10_000_000


class Dataset(NamedTuple):
    """Points `x`, (n, 2), and their labels `y`, (n,), from 0 to k − 1 for k classes."""

    x: Array
    y: Array


# A shape gets the array library, the labels, the count of classes, and two uniform numbers a point.
Shape = Callable[[ModuleType, Array, int, Array, Array], tuple[Array, Array]]


def _blobs(xp: ModuleType, y: Array, k: int, u: Array, v: Array) -> tuple[Array, Array]:
    size = 0.42 * math.sin(math.pi / k)
    # The centres lie evenly round a circle, which smaller blobs have room to widen.
    centres = (-0.48 - 0.4j) * (1 + (0.42 - size)) * np.exp(2j * np.pi * np.arange(k) / k)
    x1, x2 = xp.asarray([centres.real, centres.imag], dtype=u.dtype)[:, y.astype(int)]
    radius, angle = size * xp.sqrt(u), 2 * np.pi * v
    return x1 + radius * xp.cos(angle), x2 + radius * xp.sin(angle)


def _quadrant(_: ModuleType, y: Array, k: int, u: Array, v: Array) -> tuple[Array, Array]:
    return 0.12 + 0.83 * u, 0.12 + 0.83 * v


def _corner(_: ModuleType, y: Array, k: int, u: Array, v: Array) -> tuple[Array, Array]:
    return 0.75 + 0 * u, 0.75 + 0 * v


def _circles(xp: ModuleType, y: Array, k: int, u: Array, v: Array) -> tuple[Array, Array]:
    """The last class is a disc, and each one before it a further ring."""
    radius = xp.where(y == k - 1, 0.42 * xp.sqrt(u), 0.7 + 0.53 * (k - 2 - y) + 0.25 * u)
    radius, angle = radius * (0.95 / (0.95 + 0.53 * (k - 2))), 2 * np.pi * v
    return radius * xp.cos(angle), radius * xp.sin(angle)


def _moons(xp: ModuleType, y: Array, k: int, u: Array, v: Array) -> tuple[Array, Array]:
    side = 2 * y - 1
    return side * (0.3 - 0.6 * xp.cos(np.pi * u)), side * (0.25 - 0.95 * xp.sin(np.pi * u))


def _spiral(xp: ModuleType, y: Array, k: int, u: Array, v: Array) -> tuple[Array, Array]:
    along = 0.06 + 0.94 * u
    angle = 2 * np.pi * (SPIRAL_TURNS / k) * along + (2 * np.pi / k) * y
    return along * xp.cos(angle), along * xp.sin(angle)


class Recipe(NamedTuple):
    """A shape, its default noise, the classes that it can have, and whether it is mirrored."""

    shape: Shape
    noise: float
    most_classes: int = 2
    mirrored: bool = False


DATASETS = {
    "blobs": Recipe(_blobs, 0.03, MOST_CLASSES),
    "xor": Recipe(_quadrant, 0.02, mirrored=True),
    "xor_corners": Recipe(_corner, 0.0, mirrored=True),
    "circles": Recipe(_circles, 0.03, MOST_CLASSES),
    "moons": Recipe(_moons, 0.07),
    "spiral": Recipe(_spiral, 0.015, MOST_CLASSES),
}


def make_dataset(
    key: Array, name: str, n: int = 256, noise: float | None = None, classes: int = 2
) -> Dataset:
    """`n` points with balanced classes; `xor_corners` always has four.

    `noise` is the spread of a Gaussian jitter, and each dataset has a small default. Blobs,
    circles and spiral take up to ten `classes`.
    """
    count = DRAWS_PER_POINT * check_count("n", n, 2, MOST_POINTS)
    return shape_points(draw(key, count), name, n, noise, classes)


def usual_noise(name: str, classes: int) -> float:
    """A dataset's default noise. More classes leave less room for it."""
    return DATASETS[check_name("dataset", name, DATASETS)].noise * 2 / classes


def shape_points(draws: Draws, name: str, n: int, noise: float | None, classes: int) -> Dataset:
    """The dataset that these draws make."""
    recipe = DATASETS[check_name("dataset", name, DATASETS)]
    classes = check_count(f"the classes of {name}", classes, 2, recipe.most_classes)
    noise = usual_noise(name, classes) if noise is None else noise
    check_amount("noise", noise)
    xp = draws.uniform.__array_namespace__()
    n = 4 if name == "xor_corners" else n
    index = np.arange(n)
    y = xp.asarray(index % classes, dtype=draws.uniform.dtype)
    # Mirrored points come in fours that share their draws, noise included. Only on such exactly
    # symmetric XOR is "½ everywhere" the best that one neuron can do.
    slot = DRAWS_PER_POINT * (index // 4 if recipe.mirrored else index)
    x1, x2 = recipe.shape(xp, y, classes, draws.uniform[slot], draws.uniform[slot + 1])
    x = xp.stack([x1 + noise * draws.normal[slot + 2], x2 + noise * draws.normal[slot + 3]], axis=1)
    if recipe.mirrored:
        x = x * np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]], dtype=x.dtype)[index % 4]
    return Dataset(x, y)
