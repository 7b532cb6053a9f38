"""Turns settings into trials, and trains those that the cache does not hold."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.checks import InputError
from jaxboundary.core.grid import EXTENT, Lattice
from jaxboundary.core.network import Layer, Network
from jaxboundary.data.samples import Sample
from jaxboundary.experiments.engine.running import train_trials
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.progress import Counter
from jaxboundary.experiments.results import Sweep
from jaxboundary.experiments.settings import checked_settings
from jaxboundary.experiments.toys import toy_sample
from jaxboundary.experiments.trials import Trial
from jaxboundary.site.cache import Cache, digest, toolchain

SETTINGS = {
    "dataset": None,
    "activation": "tanh",
    "width": 16,
    "learning_rate": 1.0,
    "weight_decay": 0.0,
    "n": 256,
    "noise": None,
    "data_seed": 0,
    "seed": 0,
}


class Keyed(NamedTuple):
    """A trial, and its name in the cache."""

    key: str
    trial: Trial


def check_setting(key: str, value: Any) -> Any:
    """`value`, if the setting can take it."""
    return float(value) if key == "learning_rate" else value


_toy = cache(toy_sample)


def make_trials(
    axes: Mapping[str, Sequence[Any]],
    own: Mapping[str, Sample],
    gaps: NDArray[np.int32],
    final_only: bool,
    start: NDArray[np.float64] | None,
) -> list[Keyed]:
    """A trial for every combination."""
    code = toolchain("core", "data", "experiments", "site/training")
    prints = {name: fingerprint(own[name]) for name in axes["dataset"] if name in own}
    trials = []
    for values in product(*(axes.get(key, [usual]) for key, usual in SETTINGS.items())):
        name, activation, *_, n, noise, data_seed, _ = values
        sample = own.get(name) or _toy(name, n, data_seed, noise)
        settings = checked_settings(**dict(zip(SETTINGS, values, strict=True)))
        net = None if start is None else _network(start, (2, *settings.hidden, 1), activation)
        weights = None if start is None else start.tolist()
        key = digest(code, values, prints.get(name), gaps.tobytes(), final_only, weights)
        trials.append(
            Keyed(
                key,
                Trial(
                    sample,
                    settings,
                    gaps,
                    final_only,
                    net,
                    lattice=Lattice(44, EXTENT, 4),
                    least_points=256,
                ),
            )
        )
    return trials


def fingerprint(sample: Sample) -> str:
    """Changes whenever the points or their names do."""
    fields = [vars(points).values() for points in (sample.points, sample.test) if points]
    return digest([v.tolist() if isinstance(v, np.ndarray) else v for part in fields for v in part])


def train_missing(trials: Sequence[Keyed], cache: Cache) -> None:
    """Train, in one go, each trial that is not in the cache."""
    missing = {key: trial for key, trial in trials if cache.get(key) is None}
    if missing:
        models = [runs[0] for runs in train_trials(list(missing.values()), Counter("Training"))]
        for key, model in zip(missing, models, strict=True):
            cache.put(key, replace(model, sample=None))  # type: ignore[arg-type]


def trained(trials: Sequence[Keyed], cache: Cache) -> Sweep:
    """The runs of these trials."""
    train_missing(trials, cache)
    return sweep_of([replace(cache.get(key), sample=trial.sample) for key, trial in trials])


def sweep_of(models: Sequence[Model]) -> Sweep:
    """These runs as a sweep."""
    return Sweep.of(models)


def _network(weights: NDArray[np.float64], sizes: Sequence[int], activation: str) -> Network:
    """From weights in the page's order: layer by layer, each unit's b and then its w."""
    counts = [(inputs + 1) * units for inputs, units in pairwise(sizes)]
    if len(weights) != sum(counts):
        raise InputError(f"start must hold {sum(counts)} weights, but holds {len(weights)}.")
    pieces = np.split(weights.astype(np.float32), np.cumsum(counts)[:-1])
    rows: list[Any] = [p.reshape(units, -1) for p, units in zip(pieces, sizes[1:], strict=True)]
    return Network(tuple(Layer(layer[:, 1:], layer[:, 0]) for layer in rows), activation)
