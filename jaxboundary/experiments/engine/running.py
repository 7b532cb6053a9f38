"""Trains many runs: vmaps stacks of them, and keeps every core and device busy."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from queue import Empty, SimpleQueue
from threading import Event
from typing import Any

from jaxboundary.core.limits import check_snapshots
from jaxboundary.experiments.engine.devices import choose_devices, with_these_settings
from jaxboundary.experiments.engine.interrupts import repeating_lost_interrupts
from jaxboundary.experiments.engine.planning import Piece, Workload, order_stacks, plan_stacks
from jaxboundary.experiments.engine.stacks import StackTrainer
from jaxboundary.experiments.stack import Stack
from jaxboundary.experiments.trials import Trial

Progress = Callable[[int, int], object]
"""Called with the number of runs done, and the total."""


def train_stacks(trials: Iterable[Trial], progress: Progress | None = None) -> list[list[Stack]]:
    """For each trial, the stacks that hold its runs, in order."""
    with repeating_lost_interrupts(), closing(Training(trials, progress)) as training:
        return [training.stacks(trial) for trial in training.trials]


class Training:
    """Trials that train on other threads until it is closed.

    The costliest go first, so that the cores end together. `in_order` is for a caller who has work
    to do on the early trials while the later ones train.
    """

    def __init__(
        self, trials: Iterable[Trial], progress: Progress | None = None, in_order: bool = False
    ) -> None:
        self.trials, kept = list[Trial](), 0
        for trial in trials:  # One at a time, so that a sweep far over the limit is never all made.
            self.trials.append(trial)
            kept += trial.kept_numbers()
            check_snapshots(kept, 'Pass keep="final" or grid_size=None, or split the sweep.')
        self._done, self._total = 0, sum(map(len, self.trials))
        self._report = progress or (lambda done, total: None)
        self._report(self._done, self._total)
        self._left = {trial: len(trial) for trial in self.trials}
        self._stacks: dict[Trial, dict[int, Stack]] = {trial: {} for trial in self.trials}
        self._finished: SimpleQueue[Future[Any]] = SimpleQueue()
        self._devices, self._stopped = choose_devices(self._total), Event()
        turns = {trial: i * in_order for i, trial in enumerate(self.trials)}
        tasks = order_stacks(plan_stacks(self.trials, self._devices), turns)
        self._pool = ThreadPoolExecutor(self._devices.threads)
        train = with_these_settings(self._train)
        for task in tasks:
            self._pool.submit(train, *task).add_done_callback(self._finished.put)

    def stacks(self, trial: Trial) -> list[Stack]:
        """Wait for the stacks that hold this trial's runs, in order."""
        while self._left[trial] or not self._finished.empty():
            with suppress(Empty):  # A wait with no time limit can sleep through Ctrl-C.
                self._collect(self._finished.get(timeout=0.1))
        return [stack for _, stack in sorted(self._stacks[trial].items())]

    def close(self) -> None:
        """Begin no further call."""
        self._stopped.set()
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _train(self, workload: Workload, pieces: list[Piece]) -> Any:
        stacks = StackTrainer(workload, pieces, self._devices, self._stopped).train()
        return zip(pieces, stacks, strict=True)

    def _collect(self, task: Future[Any]) -> None:
        for (job, lanes), stack in task.result():
            self._stacks[job.trial][lanes.start] = stack
            self._left[job.trial] -= len(stack)
            self._done += len(stack)
        self._report(self._done, self._total)
