"""How a run ended. The page reads these rules too."""

from typing import Literal, NamedTuple

import jax
import numpy as np

from jaxboundary.core.run import Run

SOLVED = 0.98
"""The training accuracy that counts as solved."""

ROUNDING = 1e-6
"""The slack in comparisons: 49 of 50 is 0.98 even where float32 makes it a hair less."""

Outcome = Literal["solved", "unsolved", "unstable", "diverged"]


class Verdict(NamedTuple):
    """The outcome, and the first recorded steps at which the run was solved or had diverged."""

    outcome: Outcome
    solved_at: int | None
    diverged_at: int | None


def percent(share: float) -> str:
    """An accuracy to a tenth of a percent, since 97.7% is not solved and 99.6% is not all."""
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def judge(run: Run) -> Verdict:
    """Diverged is a non-finite number; solved is `SOLVED`; unstable is a loss that ends higher."""
    finite = np.isfinite(run.loss) & np.isfinite(run.accuracy)
    for stack in jax.tree.leaves(run.params):
        finite &= np.isfinite(stack).reshape(len(finite), -1).all(axis=1)
    if not finite.all():
        return Verdict("diverged", None, int(run.steps[finite.argmin()]))
    solved = np.asarray(run.accuracy) >= SOLVED - ROUNDING
    solved_at = int(run.steps[solved.argmax()]) if solved.any() else None
    if solved[-1]:
        return Verdict("solved", solved_at, None)
    rose = run.loss[-1] > run.loss[0] + ROUNDING
    return Verdict("unstable" if rose else "unsolved", solved_at, None)
