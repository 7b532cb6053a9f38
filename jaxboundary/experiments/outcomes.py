"""How a run ended. The page judges its live runs by the same `TESTS`."""

import math
from typing import Any, Literal, NamedTuple, get_args

import jax
import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.batches import Batch
from jaxboundary.core.run import Run

SOLVED = 0.98
"""The mean of the classes' training accuracies that counts as solved."""

HOPPING = 0.01
"""The share of points that change class at one step and back at the next, in a run that hops."""

ROUNDING = 1e-6
"""The slack in comparisons: 49 of 50 is 0.98 even where float32 makes it a hair less."""

NOISE = 1e-4
"""Scores nearer than this to a tie choose a class by rounding alone."""

NEVER = -1
Outcome = Literal["solved", "unsolved", "unstable", "diverged"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)

TESTS: tuple[tuple[Outcome, str, float], ...] = (
    ("diverged", "overflow", 1),
    ("solved", "balanced", SOLVED - ROUNDING),
    ("unstable", "rise", ROUNDING),
    ("unstable", "hopping", HOPPING - ROUNDING),
)
"""An outcome, a measure and its least value. The first that holds wins, or else "unsolved"."""


class Verdict(NamedTuple):
    """The outcome, and the first recorded steps at which the run was solved or had diverged."""

    outcome: Outcome
    solved_at: int | None
    diverged_at: int | None


Verdicts = NDArray[np.int32]
"""A row for each run: the place of its outcome in `OUTCOMES`, and the two steps or `NEVER`."""


def percent(share: float) -> str:
    """An accuracy to a tenth of a percent, since 97.7% is not solved and 99.6% is not all."""
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def share_hopping(trail: NDArray[Any], data: Batch) -> NDArray[Any]:
    """The share of each run's points that went over to another class, and came back.

    `trail` is their scores at three steps in a row, (3, runs, outputs, n).
    """
    z = np.concatenate([np.zeros_like(trail), trail], axis=2) if trail.shape[2] == 1 else trail
    with np.errstate(invalid="ignore", over="ignore"):
        first, second, third = np.where(np.ptp(z, axis=2) > NOISE, z.argmax(axis=2), -1)
    hopped = (first == third) & (first != second) & (np.minimum(first, second) >= 0)
    return np.asarray((hopped * data.members.sum(axis=1)).sum(axis=1) / data.count)


def judge(runs: Run, hopping: NDArray[Any] | float = 0.0) -> Verdicts:
    """The verdicts on a stack of runs, given the share of points that ends hopping in each.

    Overflow is any number that is not finite. The rise is how far the loss ends above both its
    start and that of a guess.
    """
    loss, steps = np.asarray(runs.loss), np.asarray(runs.steps)
    finite = np.isfinite(loss) & np.isfinite(runs.accuracy)
    for stack in jax.tree.leaves(runs.params):
        if not (each := np.isfinite(stack)).all():
            finite &= each.reshape(*loss.shape, -1).all(axis=-1)
    diverged = ~finite.all(axis=1)
    balanced = np.asarray(runs.metrics["balanced_accuracy"])
    with np.errstate(invalid="ignore"):
        rise = loss[:, -1] - np.maximum(loss[:, 0], math.log(runs.params.classes))
    end = {"overflow": diverged, "balanced": balanced[:, -1], "rise": rise, "hopping": hopping}
    outcome = np.select(
        [np.greater_equal(end[measure], least) for _, measure, least in TESTS],
        [OUTCOMES.index(name) for name, *_ in TESTS],
        OUTCOMES.index("unsolved"),
    )
    solved = (balanced >= SOLVED - ROUNDING) & ~diverged[:, None]
    firsts = [np.where(m.any(axis=1), steps[m.argmax(axis=1)], NEVER) for m in (solved, ~finite)]
    return np.stack([outcome, *firsts], axis=1).astype(np.int32)


def as_verdict(row: Verdicts) -> Verdict:
    """One row of Verdicts."""
    outcome, *steps = row.tolist()
    return Verdict(OUTCOMES[outcome], *(None if step == NEVER else step for step in steps))


def as_row(verdict: Verdict) -> Verdicts:
    """The reverse of `as_verdict`."""
    steps = [NEVER if step is None else step for step in verdict[1:]]
    return np.array([OUTCOMES.index(verdict.outcome), *steps], np.int32)
