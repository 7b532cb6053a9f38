"""What happened between a Model's snapshots, found by training it again and keeping every step.

Snapshots alone can hide a spike, and an even gap between them hides a loss that hops.
"""

from dataclasses import replace

import jax
import numpy as np

from jaxboundary.core.run import Run
from jaxboundary.core.schedule import frame_gaps
from jaxboundary.experiments.engine.running import train_stacks
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.trials import Trial
from jaxboundary.plots.courses import Course

MOST_STEPS = 20_000
MOST_KEPT = 2 * 10**7
"""Steps times weights, over all the runs."""
MOST_WORK = 10**10
"""That, times points: a few seconds."""


def step_by_step(courses: list[Course]) -> list[Course]:
    """Each course with a snapshot at every step, for as long as a rerun matches its own.

    Those that cannot be run again, or not quickly, come back as they are.
    """
    models = {i: c.model for i, c in enumerate(courses) if c.model and _has_gaps_to_fill(c.model)}
    kept = [int(model.run.steps[-1]) * _weights(model.run) for model in models.values()]
    points = [len(model.points) + len(model.sample.test or ()) for model in models.values()]
    if not models or sum(kept) > MOST_KEPT or np.dot(kept, points) > MOST_WORK:
        return courses
    filled = list(courses)
    reruns = train_stacks(map(_trial, models.values()))
    for (i, model), (again,) in zip(models.items(), reruns, strict=True):
        run = _spliced(model.run, again.model(0).run)
        filled[i] = replace(courses[i], run=run, steps=np.asarray(run.steps))
    return filled


def _has_gaps_to_fill(model: Model) -> bool:
    """The user's own optimiser is not rerun: a saved file keeps only its name."""
    steps = model.run.steps
    return isinstance(model.settings.optimizer, str) and len(steps) <= int(steps[-1]) <= MOST_STEPS


def _weights(run: Run) -> int:
    return sum(leaf[0].size for leaf in jax.tree.leaves(run.params))


def _trial(model: Model) -> Trial:
    gaps = frame_gaps(int(model.run.steps[-1]), 1)
    return Trial(model.sample, replace(model.settings, init_scale=1.0), gaps, start=model.run.at(0))


def _spliced(run: Run, again: Run) -> Run:
    """Large rates amplify rounding, so a rerun counts only up to the first snapshot it misses."""
    steps = np.asarray(run.steps)
    same = np.isclose(np.asarray(again.loss)[steps], run.loss, 1e-3, 1e-6, equal_nan=True)
    last = max(int(np.append(same, False).argmin()) - 1, 0)

    def splice(own: jax.Array, dense: jax.Array) -> np.ndarray:
        return np.concatenate([np.asarray(dense)[: steps[last]], np.asarray(own)[last:]])

    shared = {name: values for name, values in run.metrics.items() if name in again.metrics}
    parts = [(r.steps, r.params, {name: r.metrics[name] for name in shared}) for r in (run, again)]
    return Run(*jax.tree.map(splice, *parts), None, None, run.extent)  # type: ignore[call-arg]
