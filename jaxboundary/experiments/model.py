"""A trained network that answers in the user's own units and labels."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import jax
import numpy as np
from numpy.typing import ArrayLike, NDArray

from jaxboundary.core.arguments import checked_network
from jaxboundary.core.checks import InputError
from jaxboundary.core.metrics import METRICS
from jaxboundary.core.network import Network
from jaxboundary.core.run import Run
from jaxboundary.data.points import (
    Floats,
    Points,
    PointsLike,
    as_points,
    features_like,
    points_like,
)
from jaxboundary.data.samples import Sample
from jaxboundary.data.scaling import unscaled
from jaxboundary.experiments.engine.blocks import logits_in_blocks
from jaxboundary.experiments.outcomes import Outcome, Verdict, as_verdict, judge
from jaxboundary.experiments.settings import Settings, checked_settings


@dataclass(frozen=True, eq=False)
class Model:
    """What `fit` returns and a sweep holds. `run` is in scaled units, and `scale` leads there."""

    run: Run
    sample: Sample
    settings: Settings
    verdict: Verdict

    @property
    def points(self) -> Points:
        """The training points, in the user's units."""
        return self.sample.points

    @property
    def outcome(self) -> Outcome:
        """One of solved, unsolved, unstable and diverged."""
        return self.verdict.outcome

    @property
    def diverged_at(self) -> int | None:
        """The first recorded step with a non-finite number, if there is one."""
        return self.verdict.diverged_at

    @property
    def classes_(self) -> NDArray[Any]:
        """The labels, in the order of `predict_proba`'s columns: as chosen, or else sorted."""
        return self.points.classes

    @cached_property
    def network(self) -> Network:
        """The final network. A diverged run has none worth asking."""
        if self.diverged_at is not None:
            raise InputError(
                f"this model diverged by step {self.diverged_at:,}, so it predicts nothing. "
                "Lower the learning rate."
            )
        return self.run.network

    def scale(self, x: ArrayLike | Points) -> Floats:
        """Points in the user's units, (n, features), as the run's networks take them."""
        return self.sample.scaling.apply(features_like(x, self.points))

    def decision_function(self, x: ArrayLike | Points) -> Floats:
        """Each point's scores: (n,), positive on the second class's side, or (n, classes)."""
        return logits_in_blocks(self.network, self.scale(x))

    def predict_proba(self, x: ArrayLike | Points) -> Floats:
        """The probability of each class in `classes_`, (n, classes), in float64."""
        z = self._class_scores(x)
        odds = np.exp(z - z.max(axis=0))
        return np.ascontiguousarray((odds / odds.sum(axis=0)).T)

    def predict(self, x: ArrayLike | Points) -> NDArray[Any]:
        """The likeliest label for each point, (n,)."""
        labels: NDArray[Any] = self.classes_[likeliest(self._class_scores(x))]
        return labels

    def score(self, x: ArrayLike | PointsLike, y: ArrayLike | None = None) -> float:
        """The share of these points that `predict` gets right."""
        points = points_like(x if y is None else (x, y), self.points)  # type: ignore[arg-type]
        return float(np.mean(likeliest(self._class_scores(points)) == points.y))

    def _class_scores(self, x: ArrayLike | Points) -> Floats:
        """(classes, n). A lone score is the second class's lead over the first."""
        z = self.decision_function(x)
        return np.stack([np.zeros_like(z), z]) if z.ndim == 1 else np.ascontiguousarray(z.T)

    @cached_property
    def separable(self) -> bool:
        """Whether this is a lone neuron, with no penalty, that parts some class from all others.

        Larger weights then always fit better, so only their direction means anything.
        """
        chosen = self.settings
        if chosen.hidden or chosen.weight_decay or chosen.l1 or self.diverged_at is not None:
            return False
        own, guess = self.points.y, self._class_scores(self.points).argmax(axis=0)
        return bool(set(np.unique(own)) - {*own[own != guess], *guess[own != guess]})

    @property
    def coef_(self) -> Floats:
        """A lone neuron's weights in the user's units: (1, features), or a row for each class."""
        if self.settings.hidden or self.settings.feature_map:
            raise AttributeError(
                "only a lone neuron, hidden=(), with no feature_map has coef_ and intercept_."
            )
        return np.asarray(self.network.layers[0].w, np.float64) / self.sample.scaling.spread

    @property
    def intercept_(self) -> Floats:
        """A lone neuron's biases in the user's units, one for each row of `coef_`."""
        shift = self.coef_ @ self.sample.scaling.center
        return np.asarray(self.network.layers[0].b, np.float64) - shift

    def record(self) -> dict[str, Any]:
        """Settings and final results as plain values. What does not apply is None."""
        return record_of(
            self.settings, {n: s[-1] for n, s in self.run.metrics.items()}, self.verdict
        )

    def __repr__(self) -> str:
        row = self.record()
        shown = ("dataset", "width", "activation", "optimizer", "learning_rate", "seed")
        chosen = ", ".join(f"{name}={row[name]!r}" for name in shown)
        if self.diverged_at is not None:
            return f"Model({chosen}: diverged by step {self.diverged_at})"
        scores = f"loss {row['loss']:.4f}, accuracy {row['accuracy']:.1%}"
        return f"Model({chosen}: {self.outcome}, {'separable, ' * self.separable}{scores})"


def likeliest(z: Floats) -> NDArray[np.intp]:
    """Each point's class, from scores or probabilities, (classes, n)."""
    if (unknown := np.isnan(z).any(axis=0)).any():
        raise InputError(
            f"x[{unknown.argmax()}] has no class, as its score is not a number. It lies where the "
            "feature_map or activation is not defined, or too far out."
        )
    chosen: NDArray[np.intp] = z.argmax(axis=0)
    return chosen


def record_of(settings: Settings, finals: dict[str, Any], verdict: Verdict) -> dict[str, Any]:
    """A run's row of results, from its metrics' last values."""
    known = verdict.diverged_at is None
    return {
        **settings.record(),
        **dict.fromkeys(METRICS),
        **{name: value.tolist() if known else None for name, value in finals.items()},
        "steps_to_solve": verdict.solved_at,
        "diverged_at": verdict.diverged_at,
        "outcome": verdict.outcome,
    }


def check_suits(points: Points, net: Network, owner: str) -> None:
    """Require as many features and classes as the network of `owner` takes."""
    features, classes = len(points.feature_names), len(points.class_names)
    if (features, classes) != (net.inputs, net.classes):
        raise InputError(
            f"{owner} takes {net.inputs} features and {net.classes} classes, but the points have "
            f"{features} and {classes}."
        )


def model_of(run: Run, x: ArrayLike | PointsLike | None, y: ArrayLike | None = None) -> Model:
    """A Run from `train`, with the points that it trained on, as a Model.

    The run does not know how it was trained, so those settings are None.
    """
    if x is None:
        raise InputError("a Run holds no points, so pass the ones that it trained on as x and y.")
    run = jax.device_get(run)
    net = checked_network(run.network)
    given: Any = x if y is None else (x, y)
    if not isinstance(given, Points) and np.isin(given[1], np.arange(net.classes)).all():
        # The network's classes are those numbers, even if some have no point.
        labels = np.arange(net.classes)
        like = as_points((given[0], np.arange(len(given[1])) % 2))
        given = replace(like, y=given[1], class_names=tuple(map(str, labels)), labels=labels)
    points = as_points(given)
    check_suits(points, net, "the run")
    settings = checked_settings(
        dataset=points.name,
        activation=net.activation,
        width=net.hidden,
        feature_map=net.feature_map,
    )
    settings = replace(settings, n=len(points), classes=net.classes, data_seed=None, l1=None)
    stack = replace(jax.tree.map(lambda array: array[None], run), steps=run.steps)
    sample = Sample(points, None, unscaled(net.inputs, points.log))
    return Model(run, sample, settings, as_verdict(judge(stack)[0]))


def check_drawable(model: object) -> Model:
    """`model`, if it is a Model of two features."""
    if not isinstance(model, Model):
        raise InputError(f"model must come from fit or sweep, but is a {type(model).__name__}.")
    if (features := len(model.points.feature_names)) != 2:
        raise InputError(f"model must have two features to be drawn, but has {features}.")
    return model
