"""Anything that `plot_boundary` can draw, as one function from points to scores."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from jaxboundary.core.checks import InputError
from jaxboundary.core.network import Network, logits
from jaxboundary.data.points import Floats, Points, as_features, as_points, points_like
from jaxboundary.experiments.model import Model, check_drawable


class Subject(NamedTuple):
    """Scores that are 0 on the boundary, the points to show, and whether it is one neuron."""

    score: Callable[[Floats], Floats]
    points: Points | None
    is_neuron: bool = False


def as_subject(model: Any, x: ArrayLike | Points | None, y: ArrayLike | None) -> Subject:
    """Tell a Model, a Network, a scikit-learn classifier and a plain function apart."""
    data: Any = x if y is None else (x, y)
    if isinstance(model, Model):
        own = check_drawable(model).points
        points = own if x is None else points_like(data, own)
        return Subject(model.decision_function, points, not model.settings.hidden)
    given = None
    if x is not None:
        # Points of one class say nothing of the other, but the model may.
        known = np.asarray(getattr(model, "classes_", (0, 1)))
        alike = y is not None and len(np.unique(y)) == 1 and len(known) == 2
        given = points_like(data, as_points((np.eye(2), known))) if alike else as_points(data)
    if given:
        as_features(given.x, columns=2)
    if isinstance(model, Network):
        return Subject(partial(network_scores, model), given, not model.hidden)
    if hasattr(model, "predict"):
        return _classifier(model, given)
    if callable(model):
        return Subject(lambda grid: _log_odds(model(grid), len(grid)), given)
    raise InputError(
        "model must be a fitted Model, a Network, a scikit-learn classifier or a function from "
        f"points to probabilities, but is a {type(model).__name__}."
    )


def network_scores(net: Network, x: Floats) -> Floats:
    """`logits` on the host."""
    return np.asarray(logits(net, x), dtype=np.float64)


def _classifier(model: Any, points: Points | None) -> Subject:
    classes = np.asarray(getattr(model, "classes_", ()))
    if len(classes) != 2:
        raise InputError(
            f"model must be fitted to two classes, but has classes_ {classes.tolist()}."
        )
    if points is None:
        raise InputError("x and y must be given with a scikit-learn classifier, to set the view.")
    names = tuple(getattr(model, "feature_names_in_", ()))
    if names and names == points.feature_names[::-1]:
        points = replace(points, x=points.x[:, ::-1], feature_names=names)

    def score(grid: Floats) -> Floats:
        table: Any = grid
        if names:
            import pandas  # It was fitted on a data frame, and warns when given anything else.

            table = pandas.DataFrame(grid, columns=list(names))
        if hasattr(model, "predict_proba"):
            return _log_odds(model.predict_proba(table), len(grid))
        if hasattr(model, "decision_function"):
            return np.ravel(model.decision_function(table))
        return _log_odds(model.predict(table) == classes[1], len(grid))

    # Points that name the same two classes in the other order would swap the colours.
    if classes.tolist() == points.classes[::-1].tolist():
        return Subject(lambda grid: -score(grid), points)
    return Subject(score, points)


def _log_odds(probabilities: ArrayLike, n: int) -> Floats:
    p = np.asarray(probabilities, dtype=np.float64)
    if p.shape not in ((n,), (n, 1), (n, 2)):
        raise InputError(f"model must give {n} probabilities for {n} points, but gave {p.shape}.")
    p = p.reshape(n, -1)[:, -1]
    if not (valid := (p >= 0) & (p <= 1)).all():
        raise InputError(f"model must give probabilities from 0 to 1, but gave {p[~valid][0]}.")
    p = p.clip(1e-6, 1 - 1e-6)
    return np.log(p / (1 - p))
