"""Turns settings into trials, and trains those that the cache does not hold."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.checks import InputError
from jaxboundary.core.initialization import Architecture
from jaxboundary.core.network import Layer, Network
from jaxboundary.core.schedule import Gaps
from jaxboundary.data.samples import Sample
from jaxboundary.experiments.engine.running import train_stacks
from jaxboundary.experiments.progress import Counter
from jaxboundary.experiments.results import Sweep
from jaxboundary.experiments.settings import SETTINGS, Settings
from jaxboundary.experiments.stack import Stack
from jaxboundary.experiments.toys import toy_sample
from jaxboundary.experiments.trials import Trial
from jaxboundary.site.cache import Cache, digest, toolchain

USUAL_POINTS = SETTINGS["n"].default
"""A few runs on fewer points are padded to this many, which is quicker than compiling for them."""
MANY = 256
"""So many runs that differ only in numbers are trained, and cached, as one trial."""
MOST_UNITS = 1024

_toy_sample = lru_cache(maxsize=256)(toy_sample)


class Keyed(NamedTuple):
    """A trial, and its name in the cache."""

    key: str
    trial: Trial


def make_trials(
    axes: Mapping[str, Sequence[Any]],
    own: Mapping[str, Sample],
    gaps: Gaps,
    final_only: bool,
    start: NDArray[np.float64] | None,
) -> list[Keyed]:
    """Every combination, in the order of the table of settings, but with the seed last."""
    names = sorted(axes, key=lambda name: (name == "seed", list(SETTINGS).index(name)))
    stacked = [name for name in names if SETTINGS[name].stacks and len(axes[name]) > 1]
    if math.prod(len(axes[name]) for name in stacked) < MANY:
        stacked = []
    columns = np.meshgrid(*(axes[name] for name in stacked), indexing="ij")
    varied = {name: column.ravel() for name, column in zip(stacked, columns, strict=True)}
    shared = digest(
        toolchain("core", "data", "experiments", "site/training/engine.py"),
        [axes[name] for name in stacked],
        gaps.tolist(),
        final_only,
        None if start is None else start.tolist(),
    )
    prints = {name: _fingerprint(own[name]) for name in axes["dataset"] if name in own}
    apart, trials = [name for name in names if name not in stacked], []
    for values in product(*(axes[name] for name in apart)):
        chosen = Settings(**dict(zip(apart, values, strict=True)))
        sample = own.get(chosen.dataset) or _toy_sample(
            chosen.dataset, chosen.n, chosen.data_seed or 0, chosen.noise, chosen.classes
        )
        trial = Trial(
            sample,
            replace(chosen, dataset=sample.points.name),
            gaps,
            final_only,
            varied=varied,
            least_points=0 if stacked or chosen.batch_size else USUAL_POINTS,
        )
        if sum(chosen.hidden) > MOST_UNITS:
            raise InputError(f"a page can show {MOST_UNITS:,} units, but width is {chosen.width}.")
        if start is not None:
            trial = replace(trial, start=_network(start, trial.architecture))
        trial.method, trial.kept_numbers()
        key = digest(shared, stacked, trial.settings, prints.get(chosen.dataset))
        trials.append(Keyed(key, trial))
    return trials


def train_missing(trials: Sequence[Keyed], cache: Cache) -> None:
    """Train, in one go, each trial that is not in the cache."""
    missing = {key: trial for key, trial in trials if cache.get(key) is None}
    if missing:
        results = train_stacks(list(missing.values()), Counter("Training"))
        for key, stacks in zip(missing, results, strict=True):
            cache.put(key, [(s.settings, s.varied, s.runs, s.verdicts) for s in stacks])


def trained(trials: Sequence[Keyed], cache: Cache) -> Sweep:
    """The runs of these trials."""
    train_missing(trials, cache)
    return Sweep.joined([Stack(t.sample, *rest) for key, t in trials for rest in cache.get(key)])


def _fingerprint(sample: Sample) -> str:
    """Changes whenever the points, their names or their scaling do."""
    parts = [part for part in (sample.points, sample.test) if part is not None]
    values = [*sample.scaling, *(value for part in parts for value in vars(part).values())]
    return digest([value.tolist() if isinstance(value, np.ndarray) else value for value in values])


def _network(weights: NDArray[np.float64], architecture: Architecture) -> Network:
    """From weights in the page's order: layer by layer, each unit's b and then its w."""
    sizes = architecture.sizes
    counts = [(inputs + 1) * units for inputs, units in pairwise(sizes)]
    if len(weights) != sum(counts):
        raise InputError(f"start must hold {sum(counts)} weights, but holds {len(weights)}.")
    pieces = np.split(weights.astype(np.float32), np.cumsum(counts)[:-1])
    rows: list[Any] = [p.reshape(units, -1) for p, units in zip(pieces, sizes[1:], strict=True)]
    layers = tuple(Layer(layer[:, 1:], layer[:, 0]) for layer in rows)
    return Network(layers, architecture.activation, architecture.feature_map)
