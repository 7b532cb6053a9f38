"""Trains many runs: vmaps stacks of them, and keeps every core and device busy."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, as_completed
from dataclasses import replace
from threading import Event
from typing import Any

import jax
import numpy as np

from jaxboundary.core.limits import check_snapshots
from jaxboundary.core.network import Network
from jaxboundary.core.run import Run
from jaxboundary.core.speed.hints import suits_one_kernel
from jaxboundary.core.training import Problem
from jaxboundary.experiments.engine.devices import Devices, choose_devices, with_these_settings
from jaxboundary.experiments.engine.jobs import Job, Piece, plan_stacks
from jaxboundary.experiments.engine.padding import unpad_units
from jaxboundary.experiments.engine.programs import (
    HOPS,
    Carry,
    drawing_program,
    measure_stack,
    starting_program,
    training_program,
)
from jaxboundary.experiments.engine.segments import CALL_WORK, PROBES, cut_schedule
from jaxboundary.experiments.outcomes import judge
from jaxboundary.experiments.results import Sweep
from jaxboundary.experiments.stack import Stack, map_runs
from jaxboundary.experiments.trials import Trial

Progress = Callable[[int, int], object]
"""Called with the number of runs done, and the total."""


def train_trials(trials: Sequence[Trial], progress: Progress | None = None) -> list[Sweep]:
    """The runs of each trial, in order."""
    return [Sweep.joined(stacks) for stacks in train_stacks(trials, progress)]


def train_stacks(trials: Sequence[Trial], progress: Progress | None = None) -> list[list[Stack]]:
    """For each trial, the stacks that hold its runs, in order."""
    kept = sum(trial.kept_numbers() for trial in trials)
    check_snapshots(kept, 'Pass keep="final" or grid_size=None, or split the sweep.')
    total, done = sum(map(len, trials)), 0
    devices, stopped = choose_devices(total), Event()
    workloads = plan_stacks(trials, devices)

    @with_these_settings
    def train(pieces: list[Piece], size: int, after: Future[Any] | None = None) -> Any:
        if after:
            after.result()
        return zip(pieces, _train_stack(pieces, size, devices, stopped), strict=True)

    finished: dict[Trial, dict[int, Stack]] = defaultdict(dict)
    pool = ThreadPoolExecutor(devices.threads)
    try:
        # A program's first stack compiles it. The others wait for that, or they would as well.
        firsts = [pool.submit(train, stacks[0], size) for size, stacks in workloads]
        later = [
            pool.submit(train, stack, size, after=first)
            for first, (size, stacks) in zip(firsts, workloads, strict=True)
            for stack in stacks[1:]
        ]
        for future in as_completed(firsts + later):
            for (job, lanes), stack in future.result():
                finished[job.trial][lanes.start] = stack
                done += len(stack)
            if progress:
                progress(done, total)
    finally:
        stopped.set()
        pool.shutdown(wait=False, cancel_futures=True)
    return [[stack for _, stack in sorted(finished[trial].items())] for trial in trials]


def _train_stack(pieces: list[Piece], size: int, devices: Devices, stopped: Event) -> list[Stack]:
    job = pieces[0].job
    trial, share = job.trial, size // devices.size
    one_kernel = suits_one_kernel(job.nets, len(job.data.weight))
    nets, problems = devices.put(_gather(pieces, size))
    state = starting_program(job.method, devices)((nets, problems.knobs), None)
    carry = Carry(state, devices.put((np.zeros((size, len(job.data.weight)), np.int32),) * 2))

    def call(program: Any, *arguments: Any) -> Any:
        if stopped.is_set():
            raise CancelledError
        return program(*arguments)

    segments, taken = cut_schedule(trial.gaps, job, share), []
    for gaps in segments.gaps:
        program = training_program(job.method, devices, one_kernel)
        carry, snapshots = call(program, (carry, problems), (gaps, job.activation))
        taken.append(devices.get(snapshots))
    params, metrics = jax.tree.map(lambda *parts: _join(parts)[:, segments.frames], *taken)
    hopping = 0.0 if job.method.batch_size else metrics[HOPS][:, -1]
    del metrics[HOPS]
    steps: Any = np.cumsum(trial.gaps, dtype=np.int32)
    runs = Run(steps, params, metrics, None, None, trial.extent)
    runs = map_runs(lambda array: array[:, : -len(PROBES)], runs)
    verdicts = judge(runs, hopping)
    if trial.final_only:
        runs = replace(map_runs(lambda array: array[:, [0, -1]], runs), steps=steps[[0, -1]])
    elif lattice := trial.lattice:
        frames, draw = lattice.frames(len(steps) - 1), drawing_program(lattice, devices, one_kernel)
        calls = np.ceil(share * len(frames) * job.parameters * lattice.size**2 / CALL_WORK)
        grids = []
        for some in np.array_split(frames, min(calls, len(frames))):
            flat = jax.tree.map(lambda a, at=some: a[:, at].reshape(-1, *a.shape[2:]), params)
            drawn = devices.get(call(draw, devices.put(flat), job.activation))
            grids.append(drawn.reshape(size, len(some), *drawn.shape[1:]))
        runs = replace(runs, grids=_join(grids), grid_steps=steps[frames])
    stacks, first = [], 0
    for piece in pieces:
        own = slice(first, first := first + len(piece.lanes))
        stacks.append(_finish(piece, map_runs(lambda a, own=own: a[own], runs), verdicts[own]))
    return stacks


def _gather(pieces: list[Piece], size: int) -> tuple[Network, Problem]:
    """The pieces' arrays, end to end. Repeats fill a short stack, which spares a program."""

    def arrays(job: Job, lanes: range) -> Any:
        nets, knobs = jax.tree.map(lambda a: a[lanes.start : lanes.stop], (job.nets, job.knobs))
        data = jax.tree.map(lambda a: a[None].repeat(len(lanes), 0), (job.data, job.test))
        return nets, Problem(*data, knobs)

    parts = [arrays(*piece) for piece in pieces]
    rows = np.arange(size) % sum(len(lanes) for _, lanes in pieces)
    gathered: Any = jax.tree.map(lambda *leaves: np.concatenate(leaves)[rows], *parts)
    return gathered[0], gathered[1]


def _join(parts: Sequence[Any]) -> Any:
    return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=1)


def _finish(piece: Piece, runs: Run, verdicts: Any) -> Stack:
    trial, lanes = piece.job.trial, slice(piece.lanes.start, piece.lanes.stop)
    runs = replace(runs, params=unpad_units(runs.params, piece.job.starts), extent=trial.extent)
    if trial.metrics:
        own = measure_stack(runs.params, trial.sample.scaled(trial.sample.points), trial.metrics)
        runs = replace(runs, metrics=runs.metrics | jax.device_get(own))
    varied = {name: values[lanes] for name, values in trial.varied.items()}
    last_grid = trial.lattice if trial.final_only else None
    return Stack(trial.sample, trial.settings, varied, runs, verdicts, last_grid)
