"""Trials as the arrays that a program takes."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import jax
import numpy as np

from jaxboundary.core.arguments import as_batch
from jaxboundary.core.batches import Batch
from jaxboundary.core.checks import InputError
from jaxboundary.core.initialization import parameter_count, scatter_weights
from jaxboundary.core.network import Network
from jaxboundary.core.speed.draws import host_draws
from jaxboundary.core.speed.platform import on_cpu
from jaxboundary.core.step import Knobs, Method
from jaxboundary.data.samples import Sample
from jaxboundary.experiments.engine.padding import is_small, pad_points, pad_units
from jaxboundary.experiments.engine.programs import SHARED
from jaxboundary.experiments.trials import Trial

Batches = Callable[[Sample, Any, int, Any], tuple[Batch, Batch | None]]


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


def make_jobs(trials: Sequence[Trial]) -> list[Job]:
    """A job for each trial. They share their points and their draws."""
    seeds = [trial.numbers("seed").astype(np.uint32).tobytes() for trial in trials]
    counts = Counter[bytes]()
    for own, trial in zip(seeds, trials, strict=True):
        counts[own] = max(counts[own], parameter_count(trial.architecture.sizes))
    normals = {
        own: host_draws(np.frombuffer(own, np.uint32), n).normal for own, n in counts.items()
    }
    batches = cache(_batches)
    return [_job(trial, batches, normals[own]) for own, trial in zip(seeds, trials, strict=True)]


def _job(trial: Trial, batches: Batches, normal: Any) -> Job:
    method = trial.method
    # In float32, rounding hides the shallow directions that Newton's method is there to follow.
    dtype = np.dtype(
        float if method.optimizer == "newton" else jax.dtypes.canonicalize_dtype(float)
    )
    data, test = batches(trial.sample, trial.settings.class_weight, trial.least_points, dtype)
    starts = nets = _starts(trial, dtype, normal)
    activation = None
    if is_small(nets, len(data.weight), method):
        nets = pad_units(nets)
        if nets.activation in SHARED and on_cpu():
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


def _starts(trial: Trial, dtype: Any, normal: Any) -> Network:
    if trial.start:
        starts: Network = jax.tree.map(
            lambda a: np.broadcast_to(np.asarray(a, dtype), (len(trial), *np.shape(a))), trial.start
        )
        return starts
    scales = trial.numbers("init_scale").astype(dtype)[:, None]
    return scatter_weights(normal, trial.architecture, scales)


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
