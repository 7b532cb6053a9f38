"""Compiler hints for the CPU. They change speed and rounding, and nothing depends on them."""

from collections.abc import Callable
from functools import cache
from typing import Any

import jax
import numpy as np
from jax.experimental.xla_metadata import set_xla_metadata

from jaxboundary.core.network import Network

MOST_ACTIVATIONS = 65_536
Program = Callable[..., Any]


def compile_with_hints(function: Program, *, plain_descent: bool) -> Program:
    """`jax.jit` for a function that trains its first argument, a Problem or a stack of them.

    The result cannot be called inside another jit.
    """
    usual, small = _jit_wide(function), _jit_as_one_kernel(function)

    def program(problem: Any, *arguments: object) -> Any:
        suits = plain_descent and _suits_one_kernel(problem.net, problem.data.y.shape[-1])
        return (small if suits else usual)(problem, *arguments)

    return program


def _jit_wide(function: Program) -> Program:
    return jax.jit(function, compiler_options=wide_vectors())


def _jit_as_one_kernel(function: Program) -> Program:
    """Ask for all of `function` as one native function."""

    def hinted(*arguments: object) -> Any:
        return set_xla_metadata(  # type: ignore[no-untyped-call]
            jax.jit(function)(*arguments), xla_cpu_small_call="true", inlineable="false"
        )

    # One kernel cannot call out to the library that XLA hands long sums to.
    options = wide_vectors() | {"xla_cpu_experimental_ynn_fusion_type": ""}
    return jax.jit(hinted, compiler_options=options)


def _suits_one_kernel(net: Network, points: int) -> bool:
    """Whether training this network is small, plain work on the one JAX that needs the hint.

    JAX 0.10 compiles and dispatches each operation of a step as its own kernel, which costs more
    than the arithmetic. Later versions merge small loops unasked.
    """
    return (
        jax.__version_info__[:2] == (0, 10)
        and jax.default_backend() == "cpu"
        and isinstance(net.activation, str)
        and len(net.hidden) <= 1
        and net.inputs <= 2
        and sum(net.hidden, 1) * points <= MOST_ACTIVATIONS
    )


@cache
def wide_vectors() -> dict[str, Any]:
    """The option that makes XLA use AVX-512 where there is any, if this version knows it."""
    options = {"xla_cpu_prefer_vector_width": 512}
    try:
        jax.jit(lambda x: x, compiler_options=options).lower(np.float32(0)).compile()
    except jax.errors.JaxRuntimeError:
        return {}
    return options
