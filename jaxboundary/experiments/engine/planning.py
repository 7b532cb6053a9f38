"""Sorts jobs by the program that they need, and cuts them into stacks."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from threading import Lock
from typing import NamedTuple

import jax

from jaxboundary.experiments.engine.budgets import budget
from jaxboundary.experiments.engine.devices import Devices
from jaxboundary.experiments.engine.jobs import Job, make_jobs
from jaxboundary.experiments.engine.padding import is_small, pad_units
from jaxboundary.experiments.trials import Trial

STACKED_NUMBERS = 2**26
"""The most snapshots' numbers in one device's call."""
STACKED_WORK = 1e8
"""The outputs times steps that hide the cost of gathering a stack, and of judging it."""
KEEPING = 32
"""What keeping one number costs in that unit. It holds a stack of short runs to a few MB."""


class Piece(NamedTuple):
    """Some runs of a job, side by side in a stack."""

    job: Job
    lanes: range


@dataclass(frozen=True)
class Workload:
    """The stacks that one compiled program trains, `size` runs at a time.

    A lock is held while a call is launched, or two threads might each compile its program.
    """

    size: int
    stacks: list[list[Piece]]
    training: Lock = field(default_factory=Lock)
    drawing: Lock = field(default_factory=Lock)


def plan_stacks(trials: Sequence[Trial], devices: Devices) -> list[Workload]:
    """Each program's stacks, costliest first."""
    programs: dict[Hashable, dict[Hashable, list[Job]]] = defaultdict(lambda: defaultdict(list))
    kinds: dict[Hashable, list[Job]] = defaultdict(list)
    for job in make_jobs(trials):
        kinds[_kind(job)].append(job)
    jobs = [(kind, job) for kind, alike in kinds.items() for job in _widened(alike)]
    for kind, job in sorted(jobs, key=lambda pair: -pair[1].parameters * pair[1].points):
        program, trial = (kind, job.nets.hidden), job.trial
        shared = (trial.gaps.tobytes(), job.activation, trial.final_only, trial.lattice)
        programs[program][shared].append(job)
    return [_cut(list(alike.values()), devices) for alike in programs.values()]


def order_stacks(
    workloads: list[Workload], turns: Mapping[Trial, int]
) -> list[tuple[Workload, list[Piece]]]:
    """Stacks by their trials' turns.

    A program's first stack compiles it, and the others would wait. So it goes one program early.
    """

    def turn(stack: list[Piece]) -> int:
        return min(turns[job.trial] for job, _ in stack)

    tasks, early = [], 0
    for workload in sorted(workloads, key=lambda workload: min(map(turn, workload.stacks))):
        first, *rest = sorted(workload.stacks, key=turn)
        tasks += [((early, 0), workload, first), *(((turn(s), 1), workload, s) for s in rest)]
        early = turn(first)
    return [(workload, stack) for _, workload, stack in sorted(tasks, key=lambda task: task[0])]


def _kind(job: Job) -> Hashable:
    """All that its program depends on but the hidden layers' widths."""
    arrays = [(leaf.shape, leaf.dtype) for leaf in jax.tree.leaves((job.data, job.test))]
    choices = (job.method, job.activation is None, len(job.trial.gaps))
    return jax.tree.structure(job.nets), *choices, *arrays


def _widened(jobs: list[Job]) -> list[Job]:
    """Runs of one kind borrow a wider program, where that costs less than theirs."""
    first, allowed = jobs[0], budget()
    if not is_small(first.nets, first.data.weight.size, first.method):
        return jobs
    work = Counter[int]()
    for job in jobs:
        work[job.nets.hidden[0]] += len(job.trial) * int(job.trial.gaps.sum()) * job.points

    def widened(job: Job) -> Job:
        (own,) = job.nets.hidden
        wider = max((w for w in work if w > own and allowed.borrows(own, w)), default=own)
        cheap = work[own] * (wider - own) <= allowed.dummy_outputs
        return job._replace(nets=pad_units(job.nets, wider)) if cheap else job

    return list(map(widened, jobs))


def _cut(groups: list[list[Job]], devices: Devices) -> Workload:
    job = groups[0][0]
    outputs = (sum(job.nets.hidden) + job.nets.layers[-1].b.shape[-1]) * job.points
    room = budget().outputs / outputs
    kept = len(job.trial.gaps) * job.parameters + job.data.x.size
    counts = [sum(len(job.trial) for job in group) for group in groups]
    # No larger than the runs can fill, with a stack for every core. Powers of two recur.
    wanted = min(max(counts), sum(counts) / devices.cores) / devices.size
    each = max(1, min(room, wanted, STACKED_NUMBERS / kept))
    size = devices.size * 2 ** budget().rounding(math.log2(each))
    stacks: list[list[Piece]] = []
    for group in groups:
        work = outputs * int(group[0].trial.gaps.sum()) + KEEPING * kept
        most, free = min(STACKED_WORK / work, wanted), 0
        for job in group:
            lanes = range(len(job.trial))
            while lanes:
                if not free:
                    stacks.append([])
                    free = size * max(1, round(most * devices.size / size))
                stacks[-1].append(Piece(job, lanes[:free]))
                lanes, free = lanes[free:], max(0, free - len(lanes))
    return Workload(size, stacks)
