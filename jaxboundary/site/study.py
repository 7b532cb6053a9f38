"""Orders the runs that the page needs, and trains them all in one go.

Every run has the same number of frames, and every lesson the same number of points, so the
lessons reuse the programs that the sweep compiles.
"""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.gradient import Batch
from jaxboundary.core.grid import EXTENT
from jaxboundary.core.network import hidden_sizes
from jaxboundary.core.training import make_plan
from jaxboundary.data.points import Points
from jaxboundary.data.samples import Sample, toy_sample
from jaxboundary.experiments.model import Settings
from jaxboundary.experiments.sweeping import Sweep
from jaxboundary.experiments.trials import Progress, Trial, train_trials
from jaxboundary.site.config import Axes

FRAMES = 100
POINTS = 256
STEPS = Axes().steps
TOYS = Axes().datasets


@dataclass(frozen=True, eq=False)
class SmallSample(Sample):
    """Trains on its points repeated up to `POINTS`, which leaves every mean as it was."""

    def batch(self, points: Points) -> Batch:
        """The points, each the same number of times."""
        return super().batch(points.take(np.tile(np.arange(len(points)), POINTS // len(points))))


@cache
def toy(name: str, n: int = POINTS, seed: int = 0, noise: float | None = None) -> Sample:
    """A toy dataset with `n` training points, a power of two, and a full test set."""
    sample = toy_sample(name, POINTS, seed, noise)
    points = sample.points.take(np.arange(min(n, len(sample.points))))
    return SmallSample(points, sample.test, sample.scaling)


@cache
def schedule(steps: int) -> NDArray[np.int32]:
    """The steps before each frame: single ones early, when much happens, and long gaps late.

    Gaps are odd, because overshoot has period 2 and an even gap would hide it.
    """
    frames = min(FRAMES, steps)
    growth = np.linspace(1, 1.12, 2000)[:, None] ** np.arange(frames)
    candidates = 2 * (growth // 2).astype(np.int64) + 1
    gaps = candidates[candidates.sum(axis=1) <= steps][-1]
    # What is left over goes to the later half, two steps at a time.
    pairs, odd_one = divmod(steps - gaps.sum(), 2)
    later = frames - frames // 2
    gaps[-later:] += 2 * ((pairs + np.arange(later)) // later)
    gaps[-1] += odd_one
    return np.append(0, gaps).astype(np.int32)


def order(
    samples: Iterable[Sample],
    widths: Iterable[int],
    activations: Iterable[str] = ("tanh",),
    rates: Iterable[float] = (1.0,),
    seeds: Iterable[int] = (0,),
    *,
    steps: int = STEPS,
    decay: float = 0.0,
) -> list[Trial]:
    """A trial for every combination."""
    return [
        Trial(
            sample,
            Settings(sample.points.name, activation, hidden_sizes(width), rate, seed, decay),
            schedule(steps),
        )
        for sample, activation, width, rate, seed in product(
            samples, activations, widths, rates, seeds
        )
    ]


def order_sweep(samples: list[Sample], axes: Axes) -> dict[str, list[Trial]]:
    """The runs of the lab and the atlas, and the ends of the other starts."""
    shapes = (samples, axes.widths, axes.activations)
    seeds = range(axes.seed, axes.seed + axes.seeds)
    starts = order(*shapes, [axes.usual_rate], seeds, steps=axes.steps)
    return {
        "sweep": order(*shapes, axes.learning_rates, [axes.seed], steps=axes.steps),
        "starts": [replace(trial, final_only=True) for trial in starts],
    }


def train_orders(orders: Mapping[str, list[Trial]], progress: Progress | None) -> dict[str, Sweep]:
    """Each order's models. A run that several orders want is trained once."""
    distinct: dict[Hashable, Trial] = {}
    for trials in orders.values():
        for trial in trials:
            if distinct.setdefault(_identity(trial), trial).final_only:
                distinct[_identity(trial)] = trial
    plan = make_plan(inputs=2, optimizer=None, grid_size=44, grid_every=4, extent=EXTENT)
    trained = train_trials(list(distinct.values()), plan, progress)
    models = dict(zip(distinct, trained, strict=True))
    return {
        name: Sweep(tuple(models[_identity(trial)] for trial in trials))
        for name, trials in orders.items()
    }


def _identity(trial: Trial) -> Hashable:
    return trial.sample, trial.settings, trial.gaps.tobytes()
