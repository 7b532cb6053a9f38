"""Compiler hints for the CPU. They change speed and rounding, and nothing depends on them."""

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import cache, wraps
from typing import Any

import jax
import numpy as np
from jax.experimental.xla_metadata import set_xla_metadata
from jax.extend.core import Jaxpr, get_opaque_trace_state, subjaxprs

from jaxboundary.core.network import Network
from jaxboundary.core.speed.platform import on_cpu
from jaxboundary.core.speed.products import FEW_ROWS, fusing

Program = Callable[..., Any]

MOST_ACTIVATIONS = 65_536
WIDE_VECTORS = {"xla_cpu_prefer_vector_width": 512}
LIBRARY_TAKES = "xla_cpu_experimental_ynn_fusion_type"
"""What XLA hands to a library, which neither a fusion nor one kernel can call."""
OLD_EMITTERS = {"xla_cpu_use_fusion_emitters": False}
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


class Hint(Enum):
    """What to ask of the compiler, besides wide vectors."""

    NOTHING = auto()
    WHOLE_SUMS = auto()
    """A sum that is not handed on or cut up is vectorised, and fuses with what it adds up."""
    OLD_EMITTERS = auto()
    """They compile a small network in half the time, but run a large one at half the speed."""
    ONE_KERNEL = auto()
    """JAX 0.10 launches each operation as its own kernel, which costs more than a small step."""


OPTIONS: dict[Hint, dict[str, Any]] = {
    Hint.NOTHING: {},
    Hint.WHOLE_SUMS: {
        LIBRARY_TAKES: "LIBRARY_FUSION_TYPE_INDIVIDUAL_DOT",
        "xla_disable_hlo_passes": "tree_reduction_rewriter",
    },
    Hint.OLD_EMITTERS: OLD_EMITTERS,
    Hint.ONE_KERNEL: OLD_EMITTERS | {LIBRARY_TAKES: ""},
}


def choose_hint(net: Network, points: int) -> Hint:
    """What suits this work, on this JAX."""
    if not on_cpu():
        return Hint.NOTHING
    if jax.__version_info__ >= (0, 11):
        return Hint.WHOLE_SUMS
    features, is_small = net.layers[0].w.shape[-1], sum(net.hidden, 1) * points <= MOST_ACTIVATIONS
    if not is_small or len(net.hidden) > 1 or features > FEW_ROWS:
        return Hint.NOTHING
    # One kernel has only slow general products.
    return Hint.ONE_KERNEL if features <= 2 and net.classes == 2 else Hint.OLD_EMITTERS


def compile_with_hints(function: Program, hint: Hint) -> Program:
    """`jax.jit`, with the hint if this compiler knows it. It cannot be nested in a jit."""
    needed = OPTIONS[hint]
    if known_options(needed) != needed:
        hint, needed = Hint.NOTHING, {}
    options = known_options(WIDE_VECTORS) | needed
    if hint is Hint.ONE_KERNEL:
        return _as_one_kernel(function, options)
    fused = _with_fused_sums(function) if hint is Hint.WHOLE_SUMS else function
    return jax.jit(fused, compiler_options=options)


def is_outermost() -> bool:
    """Whether no jit, vmap or grad is under way. Hints are for a whole program, not a part."""
    here = get_opaque_trace_state()
    with jax.core.eval_context():
        return bool(here == get_opaque_trace_state())


def _as_one_kernel(function: Program, options: dict[str, Any]) -> Program:
    # The kernel's emitter aborts on an argument that goes unused, so it hands them all back.
    inner = jax.jit(
        lambda *arguments: (function(*arguments), jax.lax.optimization_barrier(arguments))
    )

    def hinted(*arguments: object) -> Any:
        if not _is_plain(inner.trace(*arguments).jaxpr.jaxpr):
            return inner(*arguments)
        return set_xla_metadata(inner(*arguments), xla_cpu_small_call="true", inlineable="false")

    program = jax.jit(hinted, compiler_options=options)
    return lambda *arguments: program(*arguments)[0]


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
