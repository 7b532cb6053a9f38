"""Trials as arrays, sorted by the program that they need and cut into stacks."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from threading import Lock
from typing import Any, NamedTuple

import jax
import numpy as np

from jaxboundary.core.arguments import as_batch
from jaxboundary.core.batches import Batch
from jaxboundary.core.checks import InputError
from jaxboundary.core.initialization import parameter_count, scatter_weights
from jaxboundary.core.network import Network
from jaxboundary.core.speed.draws import host_draws
from jaxboundary.core.step import Knobs, Method
from jaxboundary.data.samples import Sample
from jaxboundary.experiments.engine.devices import Devices
from jaxboundary.experiments.engine.padding import SIZES, is_small, pad_points, pad_units
from jaxboundary.experiments.engine.programs import SHARED
from jaxboundary.experiments.trials import Trial

STACKED_OUTPUTS = {"cpu": 2**13}
"""Units times points times runs in one device's call: about what fits a core's cache."""
ACCELERATOR_OUTPUTS = 2**25
STACKED_NUMBERS = 2**26
"""The most snapshots' numbers in one device's stack."""
STACKED_WORK = 1e8
"""The outputs times steps that hide the cost of gathering a stack, and of judging it."""
COMPILING = 3e8
"""The units times points times steps that take about a third as long as compiling a program."""

Batches = Callable[[Sample, Any, int, Any], tuple[Batch, Batch | None]]
Normals = Callable[[bytes, int], Any]


class Job(NamedTuple):
    """A trial's starting weights, and the padded arrays that stand in for it.

    `starts`, `nets` and `knobs` have a leading axis of runs. Where `activation` is not None it is
    a place in `SHARED`, and replaces that of `nets`.
    """

    trial: Trial
    starts: Network
    nets: Network
    knobs: Knobs
    data: Batch
    test: Batch | None
    method: Method
    activation: np.int32 | None

    @property
    def points(self) -> int:
        """In one step."""
        return self.method.batch_size or len(self.data.weight)

    @property
    def parameters(self) -> int:
        """Of one padded network."""
        return sum(w[0].size + b[0].size for w, b in self.nets.layers)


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
    batches, normals = cache(_batches), cache(_normals)
    programs: dict[Hashable, dict[Hashable, list[Job]]] = defaultdict(lambda: defaultdict(list))
    kinds: dict[Hashable, list[Job]] = defaultdict(list)
    for job in (_job(trial, batches, normals) for trial in trials):
        kinds[_kind(job)].append(job)
    jobs = [(kind, job) for kind, alike in kinds.items() for job in _widened(alike)]
    for kind, job in sorted(jobs, key=lambda pair: -pair[1].parameters * pair[1].points):
        program, trial = (kind, job.nets.hidden), job.trial
        shared = (trial.gaps.tobytes(), job.activation, trial.final_only, trial.lattice)
        programs[program][shared].append(job)
    return [_cut(list(alike.values()), devices) for alike in programs.values()]


def _kind(job: Job) -> Hashable:
    """All that its program depends on but the hidden layers' widths."""
    arrays = [(leaf.shape, leaf.dtype) for leaf in jax.tree.leaves((job.data, job.test))]
    choices = (job.method, job.activation is None, len(job.trial.gaps))
    return jax.tree.structure(job.nets), *choices, *arrays


def _widened(jobs: list[Job]) -> list[Job]:
    """Runs of one kind borrow a program up to twice as wide, where that costs less than theirs."""
    first = jobs[0]
    if not is_small(first.nets, first.data.weight.size, first.method):
        return jobs
    work = Counter[int]()
    for job in jobs:
        work[job.nets.hidden[0]] += len(job.trial) * int(job.trial.gaps.sum()) * job.points

    def widened(job: Job) -> Job:
        (own,) = job.nets.hidden
        wider = max((w for w in work if SIZES[0] < own < w <= min(2 * own, SIZES[-1])), default=own)
        cheap = work[own] * (wider - own) <= COMPILING
        return job._replace(nets=pad_units(job.nets, wider)) if cheap else job

    return list(map(widened, jobs))


def _cut(groups: list[list[Job]], devices: Devices) -> Workload:
    job = groups[0][0]
    outputs = (sum(job.nets.hidden) + job.nets.layers[-1].b.shape[-1]) * job.points
    room = STACKED_OUTPUTS.get(jax.default_backend(), ACCELERATOR_OUTPUTS) / outputs
    kept = len(job.trial.gaps) * job.parameters + job.data.x.size
    counts = [sum(len(job.trial) for job in group) for group in groups]
    # No larger than the runs can fill, with a stack for every thread. Powers of two recur.
    wanted = min(max(counts), sum(counts) / devices.threads) / devices.size
    size = devices.size * 2 ** round(math.log2(max(1, min(room, wanted, STACKED_NUMBERS / kept))))
    stacks: list[list[Piece]] = []
    for group in groups:
        work = outputs * (int(group[0].trial.gaps.sum()) + len(job.trial.gaps))
        most, free = min(STACKED_WORK / work, STACKED_NUMBERS / kept, wanted), 0
        for job in group:
            lanes = range(len(job.trial))
            while lanes:
                if not free:
                    stacks.append([])
                    free = size * max(1, round(most * devices.size / size))
                stacks[-1].append(Piece(job, lanes[:free]))
                lanes, free = lanes[free:], max(0, free - len(lanes))
    return Workload(size, stacks)


def _job(trial: Trial, batches: Batches, normals: Normals) -> Job:
    method = trial.method
    # In float32, rounding hides the shallow directions that Newton's method is there to follow.
    dtype = np.dtype(
        float if method.optimizer == "newton" else jax.dtypes.canonicalize_dtype(float)
    )
    data, test = batches(trial.sample, trial.settings.class_weight, trial.least_points, dtype)
    starts = nets = _starts(trial, dtype, normals)
    activation = None
    if is_small(nets, len(data.weight), method):
        nets = pad_units(nets)
        if nets.activation in SHARED and jax.default_backend() == "cpu":
            activation = np.int32(SHARED.index(nets.activation))
    if activation is not None or (not nets.hidden and isinstance(method.optimizer, str)):
        nets = replace(nets, activation=SHARED[0])
    numbers: dict[str, Any] = {
        name: trial.numbers(name).astype(np.uint32 if name == "seed" else dtype)
        for name in Knobs._fields
        if name != "steps"
    }
    numbers["steps"] = np.full(len(trial), trial.gaps.sum(), np.int32)
    return Job(trial, starts, nets, Knobs(**numbers), data, test, method, activation)


def _starts(trial: Trial, dtype: Any, normals: Normals) -> Network:
    if trial.start:
        starts: Network = jax.tree.map(
            lambda a: np.broadcast_to(np.asarray(a, dtype), (len(trial), *np.shape(a))), trial.start
        )
        return starts
    seeds = trial.numbers("seed").astype(np.uint32).tobytes()
    normal = normals(seeds, parameter_count(trial.architecture.sizes))
    scales = trial.numbers("init_scale").astype(dtype)[:, None]
    return scatter_weights(normal, trial.architecture, scales)


def _normals(seeds: bytes, count: int) -> Any:
    return host_draws(np.frombuffer(seeds, np.uint32), count).normal


def _batches(
    sample: Sample, class_weight: Any, least: int, dtype: Any
) -> tuple[Batch, Batch | None]:
    points = sample.points
    labels, classes = points.classes.tolist(), len(points.class_names)
    if isinstance(class_weight, tuple):
        if strangers := [label for label, _ in class_weight if label not in labels]:
            raise InputError(f"class_weight must name some of {labels}, but has {strangers[0]!r}.")
        class_weight = tuple((labels.index(label), weight) for label, weight in class_weight)
    data = pad_points(as_batch(sample.scaled(points, dtype), classes, class_weight), least)
    test = (
        pad_points(as_batch(sample.scaled(sample.test, dtype), classes), least)
        if sample.test
        else None
    )
    return data, test
