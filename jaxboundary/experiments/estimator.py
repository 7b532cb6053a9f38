"""`Classifier`: `fit` as a scikit-learn estimator."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jaxboundary.core.activations import Activation
from jaxboundary.core.arguments import Hidden
from jaxboundary.data.points import Floats
from jaxboundary.experiments.fitting import fit
from jaxboundary.experiments.model import Model, likeliest

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import assert_all_finite
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

    _BASES: tuple[type, ...] = (ClassifierMixin, BaseEstimator)
except ImportError:
    _BASES = ()  # The name must still load, for `help` and `from jaxboundary import *`.


class Classifier(*_BASES):  # type: ignore[misc]
    """A network for pipelines, cross-validation and grid searches. The arguments are `fit`'s.

    Attributes:
        model_: The fitted `Model`, with its whole run, for `animate`, `plot_loss` and `save`.
        classes_: The labels, always sorted, as scikit-learn's metrics assume.
    """

    def __init__(
        self,
        hidden: Hidden = (16,),
        activation: Activation = "tanh",
        learning_rate: float | None = None,
        seed: int = 0,
        *,
        optimizer: Any = None,
        batch_size: int | None = None,
        weight_decay: float | None = None,
        l1: float | None = None,
        init_scale: float | None = None,
        feature_map: Any = None,
        class_weight: str | Mapping[Any, float] | None = None,
        scale: bool = True,
        frames: int | None = None,
        steps_per_frame: int | Sequence[int] | None = None,
    ) -> None:
        if not _BASES:
            raise ImportError(
                "jb.Classifier needs scikit-learn 1.6 or later: pip install --upgrade "
                "scikit-learn. jb.fit trains the same network without it."
            )
        self.hidden = hidden
        self.activation = activation
        self.learning_rate = learning_rate
        self.seed = seed
        self.optimizer = optimizer
        self.batch_size = batch_size
        self.weight_decay = weight_decay
        self.l1 = l1
        self.init_scale = init_scale
        self.feature_map = feature_map
        self.class_weight = class_weight
        self.scale = scale
        self.frames = frames
        self.steps_per_frame = steps_per_frame

    # scikit-learn passes the features by the name X.
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:  # noqa: N803
        """Train on features, (n, features), and their labels, (n,)."""
        features = self._checked(X, reset=True)
        labels = column_or_1d(y, warn=True)
        assert_all_finite(labels, input_name="y")
        check_classification_targets(labels)
        self.model_: Model = fit(features, labels, **self.get_params(deep=False))
        self.classes_ = np.unique(labels)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:  # noqa: N803
        """The likeliest label for each point, (n,)."""
        chosen = likeliest(self.predict_proba(X).T)
        labels: NDArray[Any] = self.classes_[chosen]
        return labels

    def predict_proba(self, X: ArrayLike) -> Floats:  # noqa: N803
        """The probability of each class in `classes_`, (n, classes)."""
        check_is_fitted(self, "model_")
        return self.model_.predict_proba(self._checked(X))

    def decision_function(self, X: ArrayLike) -> Floats:  # noqa: N803
        """Each point's scores: (n,), positive on the second class's side, or (n, classes)."""
        check_is_fitted(self, "model_")
        return self.model_.decision_function(self._checked(X))

    @property
    def coef_(self) -> Floats:
        """A lone neuron's weights, as `Model` has them."""
        return self.model_.coef_

    @property
    def intercept_(self) -> Floats:
        """A lone neuron's biases."""
        return self.model_.intercept_

    def _checked(self, x: ArrayLike, reset: bool = False) -> Any:
        """A data frame stays one, so that the model has its names and converts its timestamps."""
        return validate_data(self, x, reset=reset, skip_check_array=hasattr(x, "columns"))
