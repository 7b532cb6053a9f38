"""The failure gallery. A rule picks each failure from real runs, with the run that cures it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from jaxboundary.core.network import Network, forward
from jaxboundary.data.scaling import Scaling
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.sweeping import Sweep
from jaxboundary.experiments.trials import Trial
from jaxboundary.site.lessons import CRAWL, LEAP, STARTS, USUAL, count_solved
from jaxboundary.site.study import FRAMES, TOYS, order, toy

DECAY = 0.01
FEW_POINTS = 32
WOBBLE = 20
"""In how many of its frames the loss of an overshooting run rises, at the least."""


class Failure(NamedTuple):
    """A run that fails, its cure, and the count that picked it."""

    run: Model
    cure: Model
    tally: int = 0


def order_failures() -> dict[str, list[Trial]]:
    """The candidates that `choose_failures` picks from."""
    toys = [toy(name) for name in TOYS]
    noisy = [toy("blobs", FEW_POINTS, seed, noise=0.55) for seed in range(4)]
    wider_view = Scaling(center=np.zeros(2), spread=np.full(2, 1.6))
    noisy = [replace(sample, scaling=wider_view) for sample in noisy]
    return {
        "narrow": order([toy("spiral")], [2, 3, 4, 16], seeds=STARTS),
        "slow": order(toys, [16], rates=[CRAWL, USUAL]),
        "overshoot": order(toys, [4, 8], rates=[LEAP, USUAL], seeds=STARTS, steps=FRAMES),
        "dead": order(toys, [4, 8, 16], ["relu"], [LEAP, USUAL]),
        "start": order([toy("xor"), toy("circles")], [3, 4], seeds=STARTS),
        "overfit": order(noisy, [16]),
        "decayed": order(noisy, [16], decay=DECAY),
    }


def choose_failures(trained: Mapping[str, Sweep]) -> dict[str, Failure]:
    """The clearest case of each failure. `claims` checks that it is one."""
    return {
        "narrow": _narrow(trained["narrow"]),
        "slow": _worst_cured(trained["slow"], CRAWL, lambda model: 0, least=0),
        "overshoot": _worst_cured(trained["overshoot"], LEAP, rises, least=WOBBLE),
        "dead": _worst_cured(trained["dead"], LEAP, _killed_units, least=1),
        "start": _bad_start(trained["start"]),
        "overfit": max(
            map(Failure, trained["overfit"], trained["decayed"]),
            key=lambda f: (
                f.run.outcome == "solved",
                _test_accuracy(f.cure) - _test_accuracy(f.run),
            ),
        ),
    }


def rises(model: Model) -> int:
    """In how many frames the loss went up by more than rounding."""
    return int(np.sum(np.diff(model.run.loss) > 1e-4))


def dead_units(model: Model, frame: int) -> int:
    """How many hidden ReLUs output 0 for every training point."""
    hidden_layer = Network(model.run.at(frame).layers[:1])
    sums = forward(hidden_layer, model.sample.batches[0].x)[1][0]
    return int(np.sum(np.max(np.asarray(sums), axis=1) <= 0))


def overfit(model: Model) -> float:
    """How far the test loss ended above its best."""
    test_loss = np.asarray(model.run.test_loss)
    return float(test_loss[-1] - test_loss.min())


def _narrow(runs: Sweep) -> Failure:
    """The best start of the widest network that no start solves."""
    *narrow, wide = (runs.where(width=width) for width in runs.axes["width"])
    starts = min(reversed(narrow), key=count_solved)
    return Failure(min(starts, key=_loss), min(wide, key=_loss), count_solved(starts))


def _worst_cured(runs: Sweep, rate: float, count: Callable[[Model], int], least: int) -> Failure:
    """The highest loss at `rate`, of the runs that count `least` and that the usual rate solves."""
    pairs = zip(runs.where(learning_rate=rate), runs.where(learning_rate=USUAL), strict=True)
    found = [Failure(run, cure, count(run)) for run, cure in pairs if run.diverged_at is None]
    return max(
        found,
        key=lambda f: (f.cure.outcome == "solved" != f.run.outcome, f.tally >= least, _loss(f.run)),
    )


def _bad_start(runs: Sweep) -> Failure:
    """The worst start of the setting that is solved most often, but not always."""
    axes = runs.axes
    settings = [runs.where(dataset=d, width=w) for d in axes["dataset"] for w in axes["width"]]
    starts = max(settings, key=lambda starts: count_solved(starts) % len(starts))
    worst = min(starts, key=lambda model: float(model.run.accuracy[-1]))
    return Failure(worst, min(starts, key=_loss), count_solved(starts))


def _killed_units(model: Model) -> int:
    return dead_units(model, -1) - dead_units(model, 0)


def _test_accuracy(model: Model) -> float:
    return float(model.record()["test_accuracy"])


def _loss(model: Model) -> float:
    return float(model.run.loss[-1])
