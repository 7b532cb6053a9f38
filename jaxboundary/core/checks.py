"""Argument checks. Each error names the argument, the rule and the value found."""

import difflib
import math
from collections.abc import Collection
from numbers import Integral
from typing import Any, cast

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import DTypeLike

LARGEST = float(np.finfo(np.float32).max)


class InputError(ValueError):
    """A mistake that the caller can fix; the command line prints it without a traceback."""


def is_known(value: object) -> bool:
    """Whether the numbers in `value` can be read now, which they cannot under jit or vmap."""
    return not isinstance(value, jax.core.Tracer)


def as_array(value: Any, dtype: DTypeLike) -> jax.Array:
    """`value` in this type. Host data stays in NumPy, where converting it compiles nothing."""
    on_host = all(not isinstance(leaf, jax.Array) for leaf in jax.tree.leaves(value))
    return cast(jax.Array, (np if on_host else jnp).asarray(value, dtype))


def check_count(argument: str, value: object, least: int = 1, most: float = math.inf) -> int:
    """`value` as an int, if it is a whole number in range."""
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        rule = f"of at least {least}" if most == math.inf else f"from {least} to {most:,}"
        raise InputError(f"{argument} must be a whole number {rule}, but is {value!r}.")
    return int(value)


def check_amount(argument: str, value: object) -> None:
    """Require one finite number that is not negative. A traced one is checked for shape alone."""
    if is_known(value):
        number = np.asarray(value)
        valid = number.shape == () and number.dtype.kind in "iuf" and 0 <= number.item() <= LARGEST
    else:
        valid = getattr(value, "shape", None) == ()
    if not valid:
        raise InputError(f"{argument} must be one finite number, 0 or more, but is {value!r}.")


def name_of(choice: object) -> str:
    """A label for an activation, feature map or optimiser, which may be the caller's own."""
    return choice if isinstance(choice, str) else getattr(choice, "__name__", "custom")


def check_name(argument: str, value: object, names: Collection[str]) -> str:
    """`value`, if it is one of `names`; otherwise an error that suggests the nearest."""
    if isinstance(value, str) and value in names:
        return value
    nearest = difflib.get_close_matches(str(value).lower(), names, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    raise InputError(f"{argument} must be one of {', '.join(names)}, but is {value!r}.{hint}")
