"""Runs over the number of points and the weight decay, all tested on the same points."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import jax
import numpy as np
from matplotlib.axes import Axes

from jaxboundary.core.arguments import as_batch
from jaxboundary.core.batches import Batch
from jaxboundary.core.checks import InputError
from jaxboundary.core.features import features
from jaxboundary.core.metrics import measure, tally
from jaxboundary.core.network import Network, scores
from jaxboundary.core.speed.haste import jit_in_haste
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.storage import Json
from jaxboundary.site.baking.packing import pack_data, pack_run
from jaxboundary.site.baking.paper import draw_network, squares
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.baking.stills import scaled_points


def facts(placed: Placed) -> Json:
    """The sliders' stops, and the scores of the run that it opens on and of its three cures."""
    rows = _rows(placed)
    cases = {
        name: {
            "n": len(model.points),
            "decay": model.settings.weight_decay,
            "step": int(model.run.steps[frame]),
            **{metric: float(series[frame]) for metric, series in model.run.metrics.items()},
        }
        for name, (model, frame) in _cases(rows, placed.options["n"]).items()
    }
    return cases | {
        "counts": [len(row[0].points) for row in rows],
        "decays": [model.settings.weight_decay for model in rows[0]],
    }


def data(placed: Placed) -> dict[str, Json]:
    """A chunk for each number of points. Scores are baked, so weights keep what a pixel shows."""
    return {
        f"run-{i}": {
            "data": pack_data(row[0].sample, test=True),
            "runs": [pack_run(model, size=2) for model in row],
        }
        for i, row in enumerate(_rows(placed))
    }


def still(placed: Placed) -> Axes:
    """The overfitted run, and its three cures."""
    cases, said = _cases(_rows(placed), placed.options["n"]), placed.words["overfitting"]["stills"]
    panels, number = squares(4), placed.language.number
    for ax, name in zip(panels, ("plain", "early", "decayed", "more"), strict=True):
        model, frame = cases[name]
        title = said.get(name, said["plain"]).format(
            count=number(len(model.points)),
            step=number(int(model.run.steps[frame])),
            decay=number(model.settings.weight_decay or 0),
        )
        score = said["score"].format(loss=number(float(model.run.metrics["test_loss"][frame]), 2))
        draw_network(ax, model.run.at(frame), scaled_points(model), f"{title}\n{score}")
    return panels[0]


@jit_in_haste
@partial(jax.vmap, in_axes=(0, None))
def _tested(net: Network, test: Batch) -> dict[str, Any]:
    found = measure(tally(scores(net, features(net.feature_map, test.x)), test), test)
    return {f"test_{name}": found[name] for name in ("loss", "accuracy")}


@lru_cache(maxsize=1)
def _rows(placed: Placed) -> list[list[Model]]:
    """The runs by their number of points, and then by their decay.

    A toy set holds out only as many points as it trains on, and a few would make a poor test. So
    every run is scored on those of the largest set, which none has trained on.
    """
    models = sorted(placed.runs, key=lambda m: (len(m.points), m.settings.weight_decay or 0))
    counts, decays = {len(m.points) for m in models}, {m.settings.weight_decay for m in models}
    if min(len(counts), len(decays)) < 2 or len(models) != len(counts) * len(decays):
        raise InputError("the overfitting figure needs a sweep over n and weight_decay alone.")
    largest = models[-1].sample
    if largest.test is None:
        raise InputError("the overfitting figure needs runs that have test points.")
    test, retested = as_batch(largest.scaled(largest.test), len(largest.points.class_names)), []
    for model in models:
        tested = jax.device_get(_tested(model.run.params, test))
        run = replace(model.run, metrics={**model.run.metrics, **tested})
        retested.append(replace(model, run=run, sample=replace(model.sample, test=largest.test)))
    return [retested[i : i + len(decays)] for i in range(0, len(models), len(decays))]


def _cases(rows: list[list[Model]], count: int) -> dict[str, tuple[Model, int]]:
    """Each telling case, as a run and a frame."""
    row = min(rows, key=lambda own: abs(len(own[0].points) - count))

    def best(models: list[Model]) -> tuple[Model, int]:
        return min(models, key=lambda model: float(model.run.metrics["test_loss"][-1])), -1

    return {
        "plain": (row[0], -1),
        "early": (row[0], int(np.argmin(row[0].run.metrics["test_loss"]))),
        "decayed": best(row),
        "smothered": (row[-1], -1),
        "more": (rows[-1][0], -1),
        "both": best(rows[-1][1:]),
    }
