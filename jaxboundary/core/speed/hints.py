"""Compiler hints for the CPU. They change speed and rounding, and nothing depends on them."""

import re
from collections.abc import Callable
from functools import cache, wraps
from typing import Any

import jax
import numpy as np
from jax.experimental.xla_metadata import set_xla_metadata
from jax.extend.core import Jaxpr, get_opaque_trace_state, subjaxprs

from jaxboundary.core.network import Network
from jaxboundary.core.speed.products import fusing

Program = Callable[..., Any]

MERGES_LOOPS = jax.__version_info__ >= (0, 11)
"""JAX 0.10 launches each operation of a step as its own kernel, which costs more than the maths."""
MOST_ACTIVATIONS = 65_536
WIDE_VECTORS = {"xla_cpu_prefer_vector_width": 512}
LIBRARY_TAKES = "xla_cpu_experimental_ynn_fusion_type"
NO_LIBRARY = {LIBRARY_TAKES: ""}
"""One kernel cannot call out to the library that XLA hands products and long sums to."""
WHOLE_SUMS = {
    LIBRARY_TAKES: "LIBRARY_FUSION_TYPE_INDIVIDUAL_DOT",
    "xla_disable_hlo_passes": "tree_reduction_rewriter",
}
"""A sum that is neither handed on nor cut up is vectorised, and fuses with what it adds up."""
PLAIN = frozenset(
    re.findall(
        r"\w+",
        """
        abs add add_any and broadcast_in_dim clamp concatenate cond convert_element_type copy cos
        custom_jvp_call div dot_general eq exp gather ge gt integer_pow iota is_finite jit le log
        log1p logistic lt max min mul ne neg not optimization_barrier or pow reduce_sum rem
        reshape scan select_n shard_map shift_right_logical sign sin slice split sqrt squeeze stack
        stop_gradient sub tanh transpose unstack while xor
        """,
    )
)


def compile_with_hints(function: Program, *, one_kernel: bool = False) -> Program:
    """`jax.jit`, with each option that this compiler knows. It cannot be nested in a jit."""
    if jax.default_backend() != "cpu":
        return jax.jit(function)
    options = known_options(WIDE_VECTORS)
    if MERGES_LOOPS and known_options(WHOLE_SUMS) == WHOLE_SUMS:
        return jax.jit(_with_fused_sums(function), compiler_options=options | WHOLE_SUMS)
    if not (one_kernel and known_options(NO_LIBRARY)):
        return jax.jit(function, compiler_options=options)

    # The kernel's emitter aborts on an argument that goes unused, so it hands them all back.
    inner = jax.jit(
        lambda *arguments: (function(*arguments), jax.lax.optimization_barrier(arguments))
    )

    def hinted(*arguments: object) -> Any:
        if not _is_plain(inner.trace(*arguments).jaxpr.jaxpr):
            return inner(*arguments)
        return set_xla_metadata(inner(*arguments), xla_cpu_small_call="true", inlineable="false")

    program = jax.jit(hinted, compiler_options=options | NO_LIBRARY)
    return lambda *arguments: program(*arguments)[0]


def is_outermost() -> bool:
    """Whether no jit, vmap or grad is under way. Hints are for a whole program, not a part."""
    here = get_opaque_trace_state()
    with jax.core.eval_context():
        return bool(here == get_opaque_trace_state())


def suits_one_kernel(net: Network, points: int) -> bool:
    """Whether this network is small work, on a JAX that must be asked to merge its loops."""
    return (
        not MERGES_LOOPS
        and len(net.hidden) <= 1
        and net.layers[0].w.shape[-1] <= 2  # One kernel has only slow general products.
        and net.classes == 2
        and sum(net.hidden, 1) * points <= MOST_ACTIVATIONS
    )


def _with_fused_sums(function: Program) -> Program:
    @wraps(function)
    def fused(*arguments: object) -> Any:
        with fusing(True):
            return function(*arguments)

    return fused


def _is_plain(program: Jaxpr) -> bool:
    """Whether it has only operations that one kernel is known to take. Others abort the process."""
    own = all(equation.primitive.name in PLAIN for equation in program.eqns)
    return own and all(map(_is_plain, subjaxprs(program)))


def known_options(options: dict[str, Any]) -> dict[str, Any]:
    """Those that this compiler takes. Its options come and go between versions."""
    return dict(filter(_is_known, options.items()))


@cache
def _is_known(option: tuple[str, Any]) -> bool:
    try:
        jax.jit(lambda x: x, compiler_options=dict([option])).lower(np.float32(0)).compile()
    except jax.errors.JaxRuntimeError:
        return False
    return True
