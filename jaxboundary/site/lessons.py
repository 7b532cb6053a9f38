"""The runs and hand-set examples that the lessons show. They do not depend on the config."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from jaxboundary.core.activations import ACTIVATIONS
from jaxboundary.core.network import Layer, Network
from jaxboundary.data.points import Points
from jaxboundary.data.samples import Sample
from jaxboundary.data.scaling import UNSCALED
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.sweeping import Sweep
from jaxboundary.experiments.trials import Trial
from jaxboundary.site.study import FRAMES, TOYS, SmallSample, order, toy

STARTS = range(8)
UNFOLD_STARTS = range(32)
CRAWL, USUAL, LEAP = 0.03, 1.0, 10.0
CONTRASTS = {"narrow": (4, USUAL), "crawl": (16, CRAWL), "leap": (16, LEAP)}
"""The width and rate of each spiral run that the lab's prose sets against the opening's."""
COMPARED = [name for name in ACTIVATIONS if name != "sigmoid"]


def neuron(w1: float, w2: float, b: float) -> Network:
    """A lone neuron with these weights."""
    layer: list[Any] = [np.array([[w1, w2]], np.float32), np.array([b], np.float32)]
    return Network((Layer(*layer),))


EXAMPLE = neuron(3, 2, -0.5)
PROBE = (0.65, -0.3)
PULLS_START = neuron(-2.5, 2, 1)
TABLE_START = neuron(1, -1, 0.5)
TABLE_POINTS = Points(
    np.array([(1, 0.5), (-0.5, 1), (0.5, -0.5), (-1, 0)]), np.array([1, 1, 0, 0]), name="four"
)
CHALLENGE_START = neuron(2.5, 0, 0)
THREE_OF_FOUR = neuron(-2.5, 2.5, -1.875)


@dataclass(frozen=True)
class Lessons:
    """One model for each figure that plays a run."""

    opening: dict[str, Model]
    pulls: Model
    table: Model
    giveup: Model
    units: dict[str, Model]
    unfold: Model
    unfold_starts: Sweep
    contrasts: dict[str, Model]


def order_lessons(own: Iterable[Sample]) -> dict[str, list[Trial]]:
    """The candidates that `choose_lessons` picks from."""
    four = SmallSample(TABLE_POINTS, TABLE_POINTS, UNSCALED)
    return {
        "own": order(own, [16]),
        "opening": order(map(toy, TOYS), [16], seeds=STARTS),
        "pulls": _step_by_step(toy("blobs", 32, noise=0.1), PULLS_START),
        "table": _step_by_step(four, TABLE_START),
        "giveup": _step_by_step(toy("xor_corners"), THREE_OF_FOUR),
        "units": order([toy("circles")], [4], COMPARED, seeds=STARTS),
        "unfold": order([toy("xor_corners")], [2], seeds=UNFOLD_STARTS, steps=300),
        "contrasts": [
            order([toy("spiral")], [width], rates=[rate])[0] for width, rate in CONTRASTS.values()
        ],
    }


def choose_lessons(trained: Mapping[str, Sweep]) -> Lessons:
    """Each lesson takes the first start that shows its point. `claims` checks that one did."""
    toys = {name: _first_solved(trained["opening"].where(dataset=name)) for name in TOYS[::-1]}
    units = trained["units"]
    seed = min(STARTS, key=lambda seed: -count_solved(units.where(seed=seed)))
    return Lessons(
        opening={model.settings.dataset: model for model in trained["own"]} | toys,
        pulls=trained["pulls"].select(),
        table=trained["table"].select(),
        giveup=trained["giveup"].select(),
        units={name: units.select(activation=name, seed=seed) for name in COMPARED},
        unfold=_first_solved(trained["unfold"]),
        unfold_starts=trained["unfold"],
        contrasts=dict(zip(CONTRASTS, trained["contrasts"], strict=True)),
    )


def count_solved(models: Iterable[Model]) -> int:
    """How many of these runs ended solved."""
    return sum(model.outcome == "solved" for model in models)


def _step_by_step(sample: Sample, start: Network) -> list[Trial]:
    return [replace(trial, start=start) for trial in order([sample], [0], steps=FRAMES)]


def _first_solved(models: Sweep) -> Model:
    return min(models, key=lambda model: model.outcome != "solved")
