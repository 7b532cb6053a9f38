"""Programs that do so little work that their time goes on compiling."""

from functools import cache
from typing import Any

import jax

from jaxboundary.core.speed.hints import OLD_EMITTERS, Program, known_options

UNPOLISHED = {
    "xla_backend_optimization_level": 0,
    "xla_cpu_parallel_codegen_split_count": 1,
} | OLD_EMITTERS


def jit_in_haste(function: Program, **choices: Any) -> Program:
    """`jax.jit`, for code that compiles several times sooner and runs a few times slower.

    It cannot be nested in a jit.
    """

    @cache
    def program() -> Program:
        return jax.jit(function, compiler_options=known_options(UNPOLISHED), **choices)

    return lambda *arguments: program()(*arguments)
