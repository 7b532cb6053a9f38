"""Trains many runs: groups them by compiled program, vmaps small stacks, and fills every core."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, NamedTuple

import jax
import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.network import Network, parameter_count, scatter_weights
from jaxboundary.core.run import Run
from jaxboundary.core.speed.hints import Program
from jaxboundary.core.training import Plan, Problem, as_run
from jaxboundary.data.samples import Sample, host_draws
from jaxboundary.experiments.engine.padding import pad, unpad
from jaxboundary.experiments.engine.stacks import stack_program, without_activation
from jaxboundary.experiments.model import Model, Settings
from jaxboundary.experiments.outcomes import judge

STACK = 4
"""Runs in one vmapped call. More is no faster: they fall out of cache, and Ctrl-C waits longer."""

MOST_STACKED = 16_384
"""A run with more hidden outputs than this fills the cache by itself."""

Progress = Callable[[int, int], object]
"""Called with the number of runs done, and the total."""


@dataclass(frozen=True, eq=False)
class Trial:
    """One run to train, from its seed's weights unless given a `start`.

    With `final_only`, its model keeps just the first and last snapshots.
    """

    sample: Sample
    settings: Settings
    gaps: NDArray[np.int32]
    final_only: bool = False
    start: Network | None = None


class Job(NamedTuple):
    """A trial with its starting weights, and the padded problem that stands in for it."""

    trial: Trial
    start: Network
    problem: Problem
    activation: np.int32 | None


def train_trials(
    trials: Sequence[Trial], plan: Plan, progress: Progress | None = None
) -> list[Model]:
    """A model for each trial, in order."""
    programs = _stacks_by_program(_jobs(trials))
    train_stack = partial(_train_stack, stack_program(plan), plan)
    models: dict[Trial, Model] = {}
    # One small XLA program keeps only one core busy, and releases the GIL while it runs.
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        # A program's first stack compiles it. The others wait for that, or they would as well.
        firsts = [pool.submit(train_stack, stacks[0], size) for size, stacks in programs]
        later = [
            pool.submit(train_stack, stack, size, after=first)
            for first, (size, stacks) in zip(firsts, programs, strict=True)
            for stack in stacks[1:]
        ]
        for future in as_completed(firsts + later):
            models |= future.result()
            if progress:
                progress(len(models), len(trials))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return [models[trial] for trial in trials]


def _jobs(trials: Sequence[Trial]) -> list[Job]:
    @cache
    def networks(start: Settings, points: int, inputs: int) -> tuple[Network, Network]:
        sizes = (inputs, *start.hidden, 1)
        net = scatter_weights(
            host_draws(start.seed, parameter_count(sizes)), sizes, start.activation
        )
        return net, pad(net, points)

    jobs = []
    for trial in trials:
        settings, (data, test) = trial.settings, trial.sample.batches
        start = settings._replace(dataset="", learning_rate=None)
        net, padded = networks(start, *trial.sample.points.x.shape)
        if trial.start:
            net = padded = trial.start
        rate, decay = np.array([settings.learning_rate or 0, settings.weight_decay], data.x.dtype)
        jobs.append(Job(trial, net, *without_activation(Problem(padded, data, test, rate, decay))))
    return jobs


def _stacks_by_program(jobs: list[Job]) -> list[tuple[int, list[list[Job]]]]:
    """Each program's stack size and stacks, widest first so that the cores end together."""
    groups: dict[Hashable, dict[Hashable, list[Job]]] = defaultdict(lambda: defaultdict(list))
    for job in sorted(jobs, key=lambda job: -sum(job.problem.net.hidden)):
        leaves, structure = jax.tree.flatten(job.problem)
        program = (structure, len(job.trial.gaps), *(leaf.shape for leaf in leaves))
        groups[program][job.trial.gaps.tobytes(), job.activation].append(job)
    programs = []
    for by_shared in groups.values():
        alike = list(by_shared.values())
        problem = alike[0][0].problem
        roomy = sum(problem.net.hidden) * len(problem.data.y) <= MOST_STACKED
        size = min(STACK, max(map(len, alike))) if roomy else 1
        programs.append(
            (size, [run[i : i + size] for run in alike for i in range(0, len(run), size)])
        )
    return programs


def _train_stack(
    program: Program, plan: Plan, jobs: list[Job], size: int, after: Future[Any] | None = None
) -> dict[Trial, Model]:
    if after:
        after.result()
    # Repeats fill a short stack, since another size would be another program.
    problems = [jobs[i % len(jobs)].problem for i in range(size)]
    stack = jax.tree.map(lambda *leaves: np.stack(leaves), *problems)
    gaps = jobs[0].trial.gaps
    # JAX's settings are per thread, and the caller's choice of float64 shows in the data.
    with jax.enable_x64(stack.data.x.dtype == np.float64):
        taken = jax.device_get(program(stack, gaps, jobs[0].activation))
    models = {}
    for lane, (trial, start, *_) in enumerate(jobs):
        own = jax.tree.map(lambda array, lane=lane: array[:, lane], taken)
        run = as_run(own._replace(params=unpad(own.params, start)), gaps, plan)
        kept = _ends(run) if trial.final_only else run
        models[trial] = Model(kept, trial.sample, trial.settings, judge(run))
    return models


def _ends(run: Run) -> Run:
    ends: Run = jax.tree.map(
        lambda stack: stack[[0, -1]], replace(run, grids=None, grid_steps=None)
    )
    if run.grids is None or run.grid_steps is None:
        return ends
    return replace(ends, grids=run.grids[-1:].copy(), grid_steps=run.grid_steps[-1:])
