"""Newton's method, which takes a lone neuron to the bottom of its bowl in a few steps.

Descent crawls along the bowl's shallow directions, which correlated features and nearly separable
classes make. Dividing the gradient by the curvature treats all directions alike.
"""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array, lax
from jax.flatten_util import ravel_pytree
from jax.scipy.sparse.linalg import cg

SETTLED = 1e-9
"""It stops once a step promises to gain less than this, so weights stay finite without a bottom."""

SHORTEST = 1e-6
MOST_ITERATIONS = 200


def newton(rate: Array) -> optax.GradientTransformationExtraArgs:
    """For a convex loss. A step is halved until it lowers that. The state is whether it moves."""

    def update(
        slopes: Any,
        moving: Any,
        params: Any = None,
        *,
        value: Array,
        value_fn: Callable[[Any], Array],
        **_: Any,
    ) -> tuple[Any, Array]:
        here, as_network = ravel_pytree(params)
        gradient = jnp.where(moving, ravel_pytree(slopes)[0], 0)
        rounding = float(np.finfo(here.dtype).eps)

        def height(point: Array) -> Array:
            return value_fn(as_network(point))

        def too_long(length: Array) -> Array:
            lower = height(here + length * way) <= value + 8 * rounding
            return ~lower & (length > SHORTEST)

        def curved(v: Array) -> Any:
            return curvature(v) + rounding**0.8 * v  # A little more, for where the loss is flat.

        # Solves curvature @ way = −gradient, without ever forming the matrix.
        curvature = jax.linearize(jax.grad(height), here)[1]
        way = jnp.nan_to_num(cg(curved, -gradient, tol=rounding**0.4, maxiter=MOST_ITERATIONS)[0])
        length = lax.while_loop(too_long, lambda length: length / 2, rate)
        moved = length > SHORTEST
        return as_network(jnp.where(moved, length * way, 0)), moved & (-gradient @ way > SETTLED)

    return optax.GradientTransformationExtraArgs(lambda params: jnp.array(True), update)
