"""A trained network that answers in the user's own units and labels."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jaxboundary.core.activations import Activation, activation_name
from jaxboundary.core.checks import InputError
from jaxboundary.core.network import Network, logits
from jaxboundary.core.run import Run
from jaxboundary.data.points import Floats, Points, features_like
from jaxboundary.data.samples import Sample
from jaxboundary.experiments.outcomes import Outcome, Verdict


class Settings(NamedTuple):
    """What was chosen for one run. `learning_rate` is None where an optimiser took its place."""

    dataset: str
    activation: Activation
    hidden: tuple[int, ...]
    learning_rate: float | None
    seed: int
    weight_decay: float = 0.0

    @property
    def width(self) -> int | tuple[int, ...]:
        """`hidden` as people write it: 0 for the neuron, and an int for one layer."""
        return self.hidden if len(self.hidden) > 1 else sum(self.hidden)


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
        """The labels (negative, positive), in the order of `predict_proba`'s columns."""
        return self.points.classes

    @property
    def network(self) -> Network:
        """The final network. A diverged run has none worth asking."""
        if self.diverged_at is not None:
            raise InputError(
                f"this model diverged by step {self.diverged_at:,}, so it predicts nothing. "
                "Lower the learning rate."
            )
        return self.run.network

    def scale(self, x: ArrayLike) -> Floats:
        """Points in the user's units, (n, features), as the run's networks take them."""
        return self.sample.scaling.apply(features_like(x, self.points))

    def decision_function(self, x: ArrayLike) -> Floats:
        """Each point's score z, (n,). It is positive on the positive class's side."""
        return np.asarray(logits(self.network, self.scale(x)), dtype=np.float64)

    def predict_proba(self, x: ArrayLike) -> Floats:
        """The probability of each class in `classes_`, (n, 2)."""
        z = self.decision_function(x)
        return np.exp(-np.logaddexp(0, np.stack([z, -z], axis=1)))

    def predict(self, x: ArrayLike) -> NDArray[Any]:
        """The likelier label for each point, (n,)."""
        labels: NDArray[Any] = self.classes_[(self.decision_function(x) > 0).astype(int)]
        return labels

    @property
    def coef_(self) -> Floats:
        """A lone neuron's weights in the user's units, (1, features) as in scikit-learn."""
        if self.settings.hidden:
            raise AttributeError("only a lone neuron, hidden=(), has coef_ and intercept_.")
        return np.asarray(self.network.layers[0].w, np.float64) / self.sample.scaling.spread

    @property
    def intercept_(self) -> Floats:
        """A lone neuron's bias in the user's units, (1,)."""
        shift = self.coef_ @ self.sample.scaling.center
        return np.asarray(self.network.layers[0].b, np.float64) - shift

    def record(self) -> dict[str, Any]:
        """Settings and final results as plain values. What does not apply is None."""
        finals = {}
        for name in ("loss", "accuracy", "test_loss", "test_accuracy"):
            series = getattr(self.run, name)
            missing = series is None or self.diverged_at is not None
            finals[name] = None if missing else float(series[-1])
        settings = self.settings
        return {
            "dataset": settings.dataset,
            "activation": activation_name(settings.activation),
            "width": settings.width,
            "learning_rate": settings.learning_rate,
            "seed": settings.seed,
            "weight_decay": settings.weight_decay,
            **finals,
            "steps_to_solve": self.verdict.solved_at,
            "diverged_at": self.diverged_at,
            "outcome": self.outcome,
        }

    def __repr__(self) -> str:
        row = self.record()
        shown = ("dataset", "width", "activation", "learning_rate", "seed")
        chosen = ", ".join(f"{name}={row[name]!r}" for name in shown)
        if self.diverged_at is not None:
            return f"Model({chosen}: diverged by step {self.diverged_at})"
        scores = f"loss {row['loss']:.4f}, accuracy {row['accuracy']:.1%}"
        return f"Model({chosen}: {self.outcome}, {scores})"


def check_drawable(model: object) -> Model:
    """`model`, if it is a Model of two features."""
    if not isinstance(model, Model):
        raise InputError(f"model must come from fit or sweep, but is a {type(model).__name__}.")
    if (features := len(model.points.feature_names)) != 2:
        raise InputError(f"model must have two features to be drawn, but has {features}.")
    return model
