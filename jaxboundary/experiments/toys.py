"""The toy datasets as samples, each with points held out."""

from collections.abc import Callable

import numpy as np

from jaxboundary.core.datasets import DRAWS_PER_POINT, shape_points
from jaxboundary.core.speed.draws import Draws, host_draws
from jaxboundary.data.points import Points
from jaxboundary.data.samples import Sample
from jaxboundary.data.scaling import UNSCALED
from jaxboundary.experiments.settings import SETTINGS


def toy_sample(
    name: str,
    n: int = 256,
    seed: int = 0,
    noise: float | None = None,
    classes: int = 2,
    draw: Callable[[int, int], Draws] = host_draws,
) -> Sample:
    """What `make_dataset(jax.random.key(seed), name, …)` gives, and as many points held out.

    `draw` may be a cached `host_draws`, as datasets of one seed and size share their numbers.
    """
    count = DRAWS_PER_POINT * SETTINGS["n"].check(n)
    uniform, normal = draw(SETTINGS["data_seed"].check(seed), 2 * count)
    halves = map(Draws, uniform.reshape(2, count), normal.reshape(2, count))
    made = [shape_points(draws, name, n, noise, classes) for draws in halves]
    labels = np.arange(classes)
    names = tuple(map(str, labels))
    points, test = (
        Points(np.asarray(x), np.asarray(y), class_names=names, labels=labels, name=name)
        for x, y in made
    )
    return Sample(points, test, UNSCALED, toy=True)
