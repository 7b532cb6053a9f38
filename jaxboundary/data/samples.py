"""A dataset made ready to train on: its points, its held-out points and its scaling."""

from dataclasses import dataclass

import jax
from numpy.typing import DTypeLike

from jaxboundary.core.checks import InputError, as_array
from jaxboundary.core.datasets import Dataset
from jaxboundary.data.points import Points, PointsLike, as_points, points_like
from jaxboundary.data.scaling import Scaling, check_features, choose_scaling, unscaled


@dataclass(frozen=True, eq=False)
class Sample:
    """Training and test points in the user's units. Every run on a dataset shares one Sample."""

    points: Points
    test: Points | None
    scaling: Scaling
    toy: bool = False

    def scaled(self, points: Points, dtype: DTypeLike | None = None) -> Dataset:
        """Some points as the networks take them, by default in JAX's current precision."""
        dtype = jax.dtypes.canonicalize_dtype(float) if dtype is None else dtype
        return Dataset(as_array(self.scaling.apply(points.x), dtype), as_array(points.y, dtype))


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
