"""Trains many runs: vmaps stacks of them, and keeps every core and device busy."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event
from typing import Any

from jaxboundary.core.limits import check_snapshots
from jaxboundary.experiments.engine.devices import choose_devices, with_these_settings
from jaxboundary.experiments.engine.jobs import Piece, Workload, plan_stacks
from jaxboundary.experiments.engine.stacks import StackTrainer
from jaxboundary.experiments.results import Sweep
from jaxboundary.experiments.stack import Stack
from jaxboundary.experiments.trials import Trial

Progress = Callable[[int, int], object]
"""Called with the number of runs done, and the total."""


def train_trials(trials: Sequence[Trial], progress: Progress | None = None) -> list[Sweep]:
    """The runs of each trial, in order."""
    return [Sweep.joined(stacks) for stacks in train_stacks(trials, progress)]


def train_stacks(wanted: Iterable[Trial], progress: Progress | None = None) -> list[list[Stack]]:
    """For each trial, the stacks that hold its runs, in order."""
    trials, kept = [], 0
    for trial in wanted:  # One at a time, so that a sweep far over the limit is never all made.
        trials.append(trial)
        kept += trial.kept_numbers()
        check_snapshots(kept, 'Pass keep="final" or grid_size=None, or split the sweep.')
    total, done = sum(map(len, trials)), 0
    report = progress or (lambda done, total: None)
    report(done, total)
    devices, stopped = choose_devices(total), Event()
    workloads = plan_stacks(trials, devices)
    # Each program's first stack goes early, so that the programs compile side by side.
    tasks = [(workload, stack) for workload in workloads for stack in workload.stacks[:1]]
    tasks += [(workload, stack) for workload in workloads for stack in workload.stacks[1:]]

    @with_these_settings
    def train(workload: Workload, pieces: list[Piece]) -> Any:
        return zip(pieces, StackTrainer(workload, pieces, devices, stopped).train(), strict=True)

    finished: dict[Trial, dict[int, Stack]] = defaultdict(dict)
    pool = ThreadPoolExecutor(devices.threads)
    try:
        for future in _as_they_finish([pool.submit(train, *task) for task in tasks]):
            for (job, lanes), stack in future.result():
                finished[job.trial][lanes.start] = stack
                done += len(stack)
            report(done, total)
    finally:
        stopped.set()
        pool.shutdown(wait=False, cancel_futures=True)
    return [[stack for _, stack in sorted(finished[trial].items())] for trial in trials]


def _as_they_finish(futures: list[Future[Any]]) -> Iterator[Future[Any]]:
    """`as_completed`, but waking often: a wait with no time limit can sleep through Ctrl-C."""
    finished: SimpleQueue[Future[Any]] = SimpleQueue()
    for future in futures:
        future.add_done_callback(finished.put)
    left = len(futures)
    while left:
        with suppress(Empty):
            yield finished.get(timeout=0.1)
            left -= 1
