"""Compiler hints for the CPU. They change speed and rounding, and nothing depends on them."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import jax
import numpy as np
from jax.experimental.xla_metadata import set_xla_metadata

from jaxboundary.core.network import Network

Result = TypeVar("Result")
MOST_ACTIVATIONS = 65_536


@cache
def compiler_options() -> dict[str, Any]:
    """Ask for the CPU's widest vectors, which XLA otherwise leaves unused, if it knows how."""
    options = {"xla_cpu_prefer_vector_width": 512}
    try:
        jax.jit(lambda x: x, compiler_options=options).lower(np.float32(0)).compile()
    except jax.errors.JaxRuntimeError:
        return {}
    return options


def suits_one_kernel(net: Network, points: int) -> bool:
    """Whether training this network is small, plain work on a JAX that needs the hint.

    JAX 0.10 compiles and dispatches each operation of a step as its own kernel, which costs more
    than the arithmetic. Later versions merge small loops unasked, so they never see the hint.
    """
    return (
        jax.__version_info__ < (0, 11)
        and jax.default_backend() == "cpu"
        and isinstance(net.activation, str)
        and len(net.hidden) <= 1
        and net.inputs <= 2
        and sum(net.hidden, 1) * points <= MOST_ACTIVATIONS
    )


def as_one_kernel(function: Callable[..., Result], *arguments: object) -> Result:
    """Call `function` from inside `jit`, asking XLA to emit all of it as one native function."""
    result: Result = set_xla_metadata(  # type: ignore[no-untyped-call]
        jax.jit(function)(*arguments), xla_cpu_small_call="true", inlineable="false"
    )
    return result
