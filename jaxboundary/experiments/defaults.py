"""What a run does where the caller has not said."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.arguments import checked_rate
from jaxboundary.core.datasets import usual_noise
from jaxboundary.core.optimizers import OPTIMIZERS
from jaxboundary.core.schedule import STEPS_PER_FRAME
from jaxboundary.data.points import Floats
from jaxboundary.data.samples import Sample
from jaxboundary.experiments.settings import Settings

LEAST_PRIOR, FULL_PRIOR = 0.08, 3.2
"""The default weight decay times the number of points: the least, and the most at a spread of 1."""
MOST_COMPARED = 384
MOST_FULL_BATCH = 1024
BATCHES = (256, 4096)


def with_defaults(settings: Settings, sample: Sample) -> Settings:
    """`settings` as the run on this sample will use them.

    A named rate means plain descent, and so does a toy dataset, which is made to suit rate 1.
    Real tables are not: there descent ends hopping, or stops short. They get Adam at a falling
    rate with a little decay, or for a lone neuron Newton's method, which finds the very optimum.
    """
    points = sample.points
    chosen = {"optimizer": "gd", "weight_decay": 0.0, "init_scale": 1.0}
    if sample.toy:
        chosen["noise"] = usual_noise(points.name, len(points.class_names))
    else:
        sizes = {"n": len(points), "classes": len(points.class_names)}
        settings = replace(settings, noise=None, data_seed=None, **sizes)  # type: ignore[arg-type]
    if settings.optimizer is None and settings.learning_rate is None and not sample.toy:
        if settings.hidden or settings.l1 or settings.batch_size:
            batch = _batch_size(len(points))
            chosen |= {"optimizer": "cosine_adam", "batch_size": batch}
            chosen["learning_rate"] = _rate(min(batch or 0, settings.batch_size or math.inf))
            chosen["weight_decay"] = _prior(sample) / len(points) if settings.hidden else 0.0
        else:  # From 0, weights that the points leave undecided stay there.
            chosen |= {"optimizer": "newton", "init_scale": 0.0}
    unset = {name: value for name, value in chosen.items() if getattr(settings, name) is None}
    settings = replace(settings, **unset)  # type: ignore[arg-type]
    return replace(settings, learning_rate=checked_rate(settings.optimizer, settings.learning_rate))


def changes_defaults(name: str, values: Sequence[Any]) -> bool:
    """Whether runs with these values of one setting may get different defaults."""
    return None in values or (name == "l1" and 0 in values)


def usual_steps_per_frame(settings: Settings) -> int:
    """One step of Newton's does the work of thousands."""
    return 1 if settings.optimizer == "newton" else STEPS_PER_FRAME


def _prior(sample: Sample) -> float:
    """A clean spiral needs large weights, while a noisy table is overfitted with them.

    So decay grows with the overlap of the classes, and with the features that noise can hide in.
    More classes, and features that are bunched up, need larger weights.
    """
    rows = np.random.default_rng(0).permutation(len(sample.points))[:MOST_COMPARED]
    x, y = sample.scaling.apply(sample.points.x[rows]), sample.points.y[rows]
    classes = len(sample.points.class_names)
    risk = min(1.0, max((x.shape[1] - 2) / 2, 1.5 * math.pow(_overlap(x, y), 1.5)))
    spread = float(np.minimum(x.std(axis=0), 1).mean())
    return max(LEAST_PRIOR, FULL_PRIOR * spread * risk * math.sqrt(2 / classes))


def _overlap(x: Floats, y: NDArray[np.int64]) -> float:
    """How often a point's nearest neighbour is of another class, as a share of chance."""
    distances = (x * x).sum(axis=1) - 2 * x @ x.T  # Squared, less a constant for each row.
    np.fill_diagonal(distances, np.inf)
    chance = 1 - np.sum((np.bincount(y) / len(y)) ** 2)
    return float(np.mean(y[distances.argmin(axis=1)] != y) / chance) if chance else 1.0


def _batch_size(n: int) -> int | None:
    """About a sixteenth of a large table, as a power of two so that tables share programs."""
    return int(np.clip(2 ** (n.bit_length() - 5), *BATCHES)) if n > MOST_FULL_BATCH else None


def _rate(batch: float) -> float:
    """The noise in a gradient falls with the root of its batch, which allows a longer step."""
    return OPTIMIZERS["cosine_adam"].usual_rate * math.sqrt(max(1, batch / BATCHES[0]))
