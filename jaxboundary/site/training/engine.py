"""Turns settings into trials, and trains those that the cache does not hold."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.checks import InputError
from jaxboundary.core.initialization import Architecture
from jaxboundary.core.network import Layer, Network
from jaxboundary.core.run import Run
from jaxboundary.core.schedule import Gaps
from jaxboundary.data.samples import Sample
from jaxboundary.experiments.defaults import with_defaults
from jaxboundary.experiments.engine.running import Training
from jaxboundary.experiments.progress import Counter
from jaxboundary.experiments.results import Sweep
from jaxboundary.experiments.settings import SETTINGS, Settings
from jaxboundary.experiments.stack import Stack, map_runs
from jaxboundary.experiments.toys import toy_sample
from jaxboundary.experiments.trials import Trial, split_axes
from jaxboundary.site.cache import Cache, digest, toolchain
from jaxboundary.site.training.schedule import FRAMES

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
    firsts, varied = split_axes({name: axes[name] for name in names}, MANY)
    shared = digest(
        toolchain("core", "data", "experiments", "site/training/engine.py"),
        [(name, axes[name]) for name in varied],
        gaps.tolist(),
        final_only,
        None if start is None else start.tolist(),
    )
    prints = {name: _fingerprint(own[name]) for name in axes["dataset"] if name in own}
    trials = []
    for given in firsts:
        chosen = Settings(**given)
        sample = own.get(chosen.dataset) or _toy_sample(
            chosen.dataset, chosen.n, chosen.data_seed or 0, chosen.noise, chosen.classes
        )
        settings = with_defaults(replace(chosen, dataset=sample.points.name), sample)
        trial = Trial(sample, settings, gaps, final_only, varied=varied)
        if sum(chosen.hidden) > MOST_UNITS:
            raise InputError(f"a page can show {MOST_UNITS:,} units, but width is {chosen.width}.")
        if start is not None:
            trial = replace(trial, start=_network(start, trial.architecture))
        trial.method, trial.kept_numbers()
        key = digest(shared, settings, prints.get(chosen.dataset))
        trials.append(Keyed(key, trial))
    return trials


class Trainer:
    """Gives trials' runs from the cache, and trains into it what it lacks."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._under_way: dict[str, tuple[Training, Trial, Trial]] = {}

    @contextmanager
    def ahead(self, trials: Iterable[Keyed]) -> Iterator[bool]:
        """Train these in order, while the block does other work. It is told if any need that."""
        missing = {
            key: trial
            for key, trial in trials
            if key not in self._under_way and self._cache.get(key) is None
        }
        usual = {key: _usual(trial) for key, trial in missing.items()}
        counter = Counter("Training") if missing else None
        with closing(Training(usual.values(), counter, in_order=True)) as training:
            self._under_way |= {key: (training, usual[key], missing[key]) for key in missing}
            yield bool(missing)
            self._wait(missing)

    def runs(self, trials: Sequence[Keyed]) -> Sweep:
        """The runs of these trials."""
        with self.ahead(trials):
            self._wait(key for key, _ in trials)
        found = ((trial, self._cache.get(key)) for key, trial in trials)
        return Sweep.joined([Stack(t.sample, *rest) for t, stacks in found for rest in stacks])

    def _wait(self, keys: Iterable[str]) -> None:
        for key in keys:
            if key in self._under_way:
                training, usual, own = self._under_way.pop(key)
                stacks = training.stacks(usual)
                kept = [(s.settings, s.varied, _own(s.runs, own), s.verdicts) for s in stacks]
                self._cache.put(key, kept)


def _usual(trial: Trial) -> Trial:
    """With the usual numbers of frames and points, and a test set. It is quicker than compiling."""
    if trial.varied or trial.settings.batch_size:
        return trial
    return replace(
        trial,
        sample=trial.sample
        if trial.sample.test
        else replace(trial.sample, test=trial.sample.points),
        gaps=np.pad(trial.gaps, (0, max(0, FRAMES + 1 - len(trial.gaps)))),
        least_points=SETTINGS["n"].default,
    )


def _own(runs: Run, trial: Trial) -> Run:
    """Without what `_usual` added."""
    kept = slice(len(trial.gaps))
    names = [name for name in runs.metrics if trial.sample.test or not name.startswith("test_")]
    runs = replace(
        runs, steps=runs.steps[kept], metrics={name: runs.metrics[name] for name in names}
    )
    return map_runs(lambda array: array[:, kept], runs)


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
