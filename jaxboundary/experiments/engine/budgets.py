"""How much work suits one call, on a CPU and on an accelerator.

A CPU wants small calls that fit a core's cache, and one for each core. An accelerator takes as long
over a step of one run as over a step of hundreds, so it wants few calls and full ones.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from jaxboundary.core.speed.platform import on_cpu
from jaxboundary.experiments.engine.padding import SIZES


class Budget(NamedTuple):
    """An output is one unit at one point in one run. Work is weights times points times steps.

    Attributes:
        outputs: In one device's step.
        rounding: How a call's runs come to a power of two: to the nearest, or up.
        call_work: What takes a fraction of a second.
        least_step_work: What the smallest step costs.
        borrows: Whether a run of one width may borrow the program of another, wider one.
        dummy_outputs: Those, times steps, that cost less than a program of the run's own.
    """

    outputs: int
    rounding: Callable[[float], int]
    call_work: float
    least_step_work: float
    borrows: Callable[[int, int], bool]
    dummy_outputs: float


CPU = Budget(
    outputs=2**13,
    rounding=round,
    call_work=3e9,
    least_step_work=5e4,
    borrows=lambda own, wider: own > SIZES[0] and wider <= min(2 * own, SIZES[-1]),
    dummy_outputs=8e8,
)
ACCELERATOR = Budget(
    outputs=2**22,
    rounding=math.ceil,
    call_work=3e10,
    least_step_work=3e6,
    borrows=lambda own, wider: wider <= 64,
    dummy_outputs=1e10,
)


def budget() -> Budget:
    """That of the device at work."""
    return CPU if on_cpu() else ACCELERATOR
