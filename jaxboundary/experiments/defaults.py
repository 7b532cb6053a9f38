"""What a run does where the caller has not said."""

import math
from dataclasses import replace

import numpy as np

from jaxboundary.core.arguments import checked_rate
from jaxboundary.core.datasets import usual_noise
from jaxboundary.core.schedule import STEPS_PER_FRAME
from jaxboundary.data.samples import Sample
from jaxboundary.experiments.settings import Settings

LEAST_PRIOR, MOST_PRIOR = 0.08, 4.0
"""The range of the default weight decay, times the number of points."""
MOST_COMPARED = 384

MOST_FULL_BATCH = 1024
BATCH = 256


def with_defaults(settings: Settings, sample: Sample) -> Settings:
    """`settings` as the run on this sample will use them. Filling them twice changes nothing.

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
            chosen |= {"optimizer": "cosine_adam", "batch_size": _batch_size(len(points))}
            chosen["weight_decay"] = _prior(sample) / len(points) if settings.hidden else 0.0
        else:  # From 0, weights that the points leave undecided stay there.
            chosen |= {"optimizer": "newton", "init_scale": 0.0}
    unset = {name: value for name, value in chosen.items() if getattr(settings, name) is None}
    settings = replace(settings, **unset)  # type: ignore[arg-type]
    return replace(settings, learning_rate=checked_rate(settings.optimizer, settings.learning_rate))


def usual_steps_per_frame(settings: Settings) -> int:
    """One step of Newton's does the work of thousands."""
    return 1 if settings.optimizer == "newton" else STEPS_PER_FRAME


def _prior(sample: Sample) -> float:
    """A clean spiral needs large weights, while a noisy table is overfitted with them.

    So decay grows with the overlap of the classes, and with the features that noise can hide in.
    More classes need larger scores.
    """
    features, classes = len(sample.points.feature_names), len(sample.points.class_names)
    for_features = min(features - 2, MOST_PRIOR) * 2 / classes
    return max(LEAST_PRIOR, for_features, MOST_PRIOR * math.pow(min(_overlap(sample), 1), 1.5))


def _overlap(sample: Sample) -> float:
    """How often a point's nearest neighbour is of another class, as a share of chance."""
    rows = np.random.default_rng(0).permutation(len(sample.points))[:MOST_COMPARED]
    x, y = sample.scaling.apply(sample.points.x[rows]), sample.points.y[rows]
    distances = (x * x).sum(axis=1) - 2 * x @ x.T  # Squared, less a constant for each row.
    np.fill_diagonal(distances, np.inf)
    chance = 1 - np.sum((np.bincount(y) / len(y)) ** 2)
    return float(np.mean(y[distances.argmin(axis=1)] != y) / chance) if chance else 1.0


def _batch_size(n: int) -> int | None:
    return BATCH if n > MOST_FULL_BATCH else None
