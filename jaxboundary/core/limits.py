"""The sizes past which work is refused, before anything is allocated for it."""

from collections.abc import Sequence

from jaxboundary.core.checks import InputError
from jaxboundary.core.grid import Lattice
from jaxboundary.core.initialization import parameter_count
from jaxboundary.core.metrics import METRICS

MOST_WIDTH = 65_536
MOST_LAYERS = 64
MOST_CLASSES = 1_000
MOST_PARAMETERS = 100_000_000
MOST_FRAMES = 1_000_000
MOST_STEPS = 2**31 - 3
MOST_OUTPUTS = 2 * 10**9
"""Of all the units for all the points of one pass."""
MOST_BYTES = 16 * 10**9
"""Of all the snapshots of a run or a sweep, and of a saved file."""


def check_run(sizes: Sequence[int], points: int, snapshots: int, lattice: Lattice | None) -> int:
    """How many numbers a run with layers of these sizes keeps, if memory can hold the run."""
    cells = lattice.size**2 if lattice else 0
    if sum(sizes[1:]) * max(points, cells) > MOST_OUTPUTS:
        raise InputError(
            f"{sum(sizes[1:]):,} units on {max(points, cells):,} points or grid cells are over the "
            f"limit of {MOST_OUTPUTS:,} outputs at once. Use fewer of either."
        )
    grids = len(lattice.frames(snapshots - 1)) if lattice else 0
    numbers = snapshots * (parameter_count(sizes) + len(METRICS)) + grids * cells * sizes[-1]
    check_snapshots(numbers, "Take fewer frames, or pass grid_size=None.")
    return numbers


def check_snapshots(numbers: int, advice: str) -> None:
    """Refuse to keep this many numbers, if they are too many."""
    if 4 * numbers > MOST_BYTES:
        raise InputError(
            f"the snapshots would take at least {4e-9 * numbers:,.1f} GB, over the limit of "
            f"{MOST_BYTES // 10**9} GB. {advice}"
        )
