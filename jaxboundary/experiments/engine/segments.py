"""Cuts a long run into calls of a fraction of a second, since Ctrl-C cannot end a call."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.optimizers import may_search
from jaxboundary.core.schedule import Gaps
from jaxboundary.experiments.engine.budgets import budget
from jaxboundary.experiments.engine.jobs import Job

SEARCHING = 10
"""How much more a step may cost where the optimiser is free to search."""

PROBES = (1, 1)
"""Two more steps after the end, which show whether the run hops."""


class Segments(NamedTuple):
    """`gaps` has a row for each call. `frames` picks the run's snapshots from theirs."""

    gaps: NDArray[np.int32]
    frames: NDArray[np.intp]


def cut_schedule(gaps: Gaps, job: Job, runs: int) -> Segments:
    """Calls of one length, so that they share a program. Long gaps get snapshots in between."""
    most = budget().call_work
    step = max(budget().least_step_work, runs * job.parameters * job.points)
    step *= SEARCHING if may_search(job.method.optimizer) else 1
    snapshot = runs * job.parameters * len(job.data.weight)
    longest = max(1, int(most / step))
    wanted = np.append(gaps, PROBES)
    ends = np.cumsum(np.maximum(1, -(-wanted // longest)))
    parts = np.full(ends[-1], longest, np.int32)
    parts[ends - 1] = wanted - longest * (np.diff(ends, prepend=0) - 1)
    work = parts * float(step) + snapshot
    calls = 1 if work.sum() <= most else -(-len(parts) // max(1, int(most / work.max())))
    idle = -len(parts) % calls  # These come first, so that the probes come last.
    padded = np.append(np.zeros(idle, np.int32), parts)
    return Segments(padded.reshape(calls, -1), idle + ends[: len(gaps)] - 1)
