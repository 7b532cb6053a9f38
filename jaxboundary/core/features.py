"""Feature maps: inputs that someone has chosen, such as x₁x₂, in place of the plain point."""

from collections.abc import Callable, Sequence

import jax.numpy as jnp
from jax import Array

FeatureMap = Sequence[str] | Callable[[Array], Array] | None
"""Names in `FEATURES`, or a JAX function from one point to its features. None is the point."""

WAVE = 2 * jnp.pi
"""The sines' frequency, which makes a few waves across the plane."""

FEATURES: dict[str, Callable[[Array, Array], Array]] = {
    "x1": lambda x1, x2: x1,
    "x2": lambda x1, x2: x2,
    "x1^2": lambda x1, x2: x1 * x1,
    "x2^2": lambda x1, x2: x2 * x2,
    "x1*x2": lambda x1, x2: x1 * x2,
    "sin(x1)": lambda x1, x2: jnp.sin(WAVE * x1),
    "sin(x2)": lambda x1, x2: jnp.sin(WAVE * x2),
}


def features(feature_map: FeatureMap, x: Array) -> Array:
    """What the first layer receives from the points `x`: (features, n) from (inputs, n)."""
    if feature_map is None:
        return x
    if callable(feature_map):
        mapped: Array = jnp.apply_along_axis(
            lambda point: jnp.asarray(feature_map(point)).ravel(), 0, x
        )
        return mapped.astype(x.dtype)
    return jnp.stack([FEATURES[name](x[0], x[1]) for name in feature_map])
