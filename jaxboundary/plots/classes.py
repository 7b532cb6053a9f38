"""Matching a classifier's classes to the points', so that each has one colour in a picture."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.checks import InputError
from jaxboundary.data.points import Points
from jaxboundary.plots.subjects import OUTLIER_LABELS, is_unsupervised, role_of

Places = dict[Any, int]
"""For each label that a model gives, the number of its class in the picture."""


def match_classes(
    model: Any, known: NDArray[Any], said: NDArray[Any], points: Points, *, ordered: bool
) -> tuple[Points, Places]:
    """The points with any classes that only the model has, and where each of the model's goes.

    Args:
        known: The model's labels.
        said: Its label for each point.
        ordered: Whether the user chose the order of the points' classes, which then stays.
    """
    theirs, own = known.tolist(), points.classes.tolist()
    subset = set(own) <= set(theirs)
    if is_unsupervised(model) and not (subset and role_of(model) == "outlier_detector"):
        return _by_overlap(model, known, said, points)
    if is_unsupervised(model) or (subset and len(own) < len(theirs) and not ordered):
        return own_classes(model, known, points.classes[points.y], points)
    if subset:
        spare = [label for label in theirs if label not in own]
        return _extended(points, list(map(str, spare))), _numbered(own + spare)
    # By value, by name, by the number in `points.y`, and at last by position.
    for spelling in (own, list(points.class_names), list(range(len(own))), theirs):
        if set(theirs) <= set(spelling) and len(spelling) == len(own):
            return points, _numbered(spelling)
    raise InputError(f"y must hold the model's classes, {theirs}, but holds {own}.")


def own_classes(
    model: Any, known: NDArray[Any], labels: NDArray[Any], points: Points
) -> tuple[Points, Places]:
    """The points under these labels, with the model's classes in the model's order."""
    places = _numbered(known.tolist())
    names = _names(model, known) + [""] * (len(known) == 1)
    y = np.array([places[label] for label in labels.tolist()])
    return replace(points, y=y, class_names=tuple(names), labels=known), places


def _numbered(labels: list[Any]) -> Places:
    return {label: i for i, label in enumerate(labels)}


def _names(model: Any, known: NDArray[Any]) -> list[str]:
    if role_of(model) == "outlier_detector":
        return ["inlier" if label == OUTLIER_LABELS[0] else "outlier" for label in known]
    prefix = "cluster " if is_unsupervised(model) else ""
    return [f"{prefix}{label}" for label in known.tolist()]


def _by_overlap(
    model: Any, known: NDArray[Any], said: NDArray[Any], points: Points
) -> tuple[Points, Places]:
    """Each cluster takes the class that it shares most points with, the largest overlap first."""
    count = len(points.class_names)
    shared = np.array([np.bincount(points.y[said == label], minlength=count) for label in known])
    places: Places = {}
    for _ in range(min(shared.shape)):
        cluster, label = np.unravel_index(shared.argmax(), shared.shape)
        places[known[cluster].item()] = int(label)
        shared[cluster], shared[:, label] = -1, -1
    spare = np.array([label for label in known.tolist() if label not in places])
    places |= {label: count + i for i, label in enumerate(spare.tolist())}
    return _extended(points, _names(model, spare)), places


def _extended(points: Points, names: list[str]) -> Points:
    return replace(points, class_names=(*points.class_names, *names))
