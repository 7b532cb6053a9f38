"""A dataset made ready to train on: its points, its held-out points and its scaling."""

from dataclasses import dataclass
from functools import cached_property

import jax
import numpy as np

from jaxboundary.core.checks import InputError, as_array, check_count
from jaxboundary.core.datasets import DRAWS_PER_POINT, shape_points
from jaxboundary.core.gradient import Batch
from jaxboundary.core.speed.draws import Draws, draw
from jaxboundary.data.points import Points, PointsLike, as_points, points_like
from jaxboundary.data.scaling import UNSCALED, Scaling, check_features, choose_scaling, unscaled

MOST_SEED = 2**32 - 1


@dataclass(frozen=True, eq=False)
class Sample:
    """Training and test points in the user's units. Every run on a dataset shares one Sample."""

    points: Points
    test: Points | None
    scaling: Scaling

    @cached_property
    def batches(self) -> tuple[Batch, Batch | None]:
        """The training and test points as the core takes them."""
        return self.batch(self.points), self.batch(self.test) if self.test else None

    def batch(self, points: Points) -> Batch:
        """Some points, scaled."""
        dtype = jax.dtypes.canonicalize_dtype(float)
        return Batch(as_array(self.scaling.apply(points.x).T, dtype), as_array(points.y, dtype))


def own_sample(data: PointsLike, test: PointsLike | None = None, scale: bool = True) -> Sample:
    """The user's points, scaled by the training points alone, or with `scale=False` as they are."""
    points = as_points(data)
    if points.y.min() == points.y.max():
        only = points.class_names[points.y[0]]
        raise InputError(f'the points must be of two classes or more, but all are "{only}".')
    held_out = None if test is None else points_like(test, points)
    if not scale:
        return Sample(points, held_out, unscaled(len(points.log), points.log))
    check_features(points)
    return Sample(points, held_out, choose_scaling(points))


def toy_sample(name: str, n: int, seed: int, noise: float | None = None) -> Sample:
    """What `make_dataset(jax.random.key(seed), name, n)` gives, and as many points held out."""
    count = DRAWS_PER_POINT * check_count("n", n, least=2)
    draws = host_draws(check_count("data_seed", seed, 0, MOST_SEED), 2 * count)
    later = Draws(draws.uniform[count:], draws.normal[count:])
    made = [shape_points(part, name, n, noise) for part in (draws, later)]
    points, test = (
        Points(np.asarray(x), np.asarray(y), labels=np.arange(2), name=name) for x, y in made
    )
    return Sample(points, test, UNSCALED)


def host_draws(seed: int, count: int) -> Draws:
    """A seed's random numbers in NumPy, where shaping them compiles nothing."""
    draws: Draws = jax.device_get(draw(jax.random.key(np.uint32(seed)), count))
    return draws
