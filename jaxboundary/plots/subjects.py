"""Asking anyone's classifier what it thinks, whichever library made it."""

import sys
from typing import Any, Literal, NamedTuple

import jax
import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.arguments import checked_network
from jaxboundary.core.checks import InputError
from jaxboundary.core.network import Network
from jaxboundary.core.public import logits
from jaxboundary.core.speed.haste import jit_in_haste
from jaxboundary.data.points import Floats
from jaxboundary.experiments.engine.blocks import logits_in_blocks
from jaxboundary.experiments.engine.padding import SIZES, pad_units

SURE = 1e-12
"""The least probability, which keeps logarithms finite."""
OUTLIER_LABELS = np.array([1, -1])

_logits = jit_in_haste(logits)


class Answer(NamedTuple):
    """A classifier's verdict on n points.

    Attributes:
        classes: Its k labels, or 0 to k − 1 where it knows none.
        chosen: For each point, the index in `classes` of what it predicts.
        scores: (n, k). Logits if it has probabilities, margins if it has those, or else 0.
    """

    classes: NDArray[Any]
    chosen: NDArray[np.intp]
    scores: Floats
    kind: Literal["probability", "margin", "label"]


def is_classifier(model: Any) -> bool:
    """Whether `ask` takes it. Pipelines, forests and layer stacks can also be iterated."""
    able = isinstance(model, Network) or callable(model) or role_of(model) is not None
    return able and not isinstance(model, type)


def role_of(model: Any) -> str | None:
    """What scikit-learn calls this kind of estimator. Anything else that predicts is ""."""
    if hasattr(model, "__sklearn_tags__") and not isinstance(model, type):
        return str(model.__sklearn_tags__().estimator_type or "")
    return "" if hasattr(model, "predict") else None


def is_unsupervised(model: Any) -> bool:
    """Whether it made its classes up, so that they have nothing to do with the points' labels."""
    return role_of(model) in ("clusterer", "density_estimator", "outlier_detector")


def gives_logits(model: Any, x: Floats) -> bool:
    """Whether it is a neural network whose one output is, at some of `x`, no probability."""
    keras = callable(model) and hasattr(model, "predict") and not hasattr(model, "classes_")
    if not (keras or _is_module(model, "torch.nn") or _is_module(model, "equinox")):
        return False
    output = _output(model, x)
    return output.dtype.kind == "f" and output.size == len(x) and not _within_unit(output)


def network_scores(net: Network, x: Floats) -> Floats:
    """`logits` on the host: (n,) for two classes, else (n, k)."""
    net = checked_network(net)
    if len(net.hidden) == 1:  # Narrow ones share a program.
        wide = pad_units(jax.tree.map(lambda a: np.asarray(a)[None], net), SIZES[-1])
        net = jax.tree.map(lambda a: a[0], wide)
    return logits_in_blocks(net, np.asarray(x), _logits)


def ask(model: Any, x: Floats, *, as_logits: bool = False, brief: bool = False) -> Answer:
    """The model's answer for the rows of `x`.

    `as_logits` is how to read a lone output. A `brief` answer does not ask twice for the scores.
    """
    if isinstance(model, Network):
        return _from_logits(network_scores(model, x))
    output = _output(model, x)
    if output.shape[:1] != (len(x),) or output.ndim > 2:
        raise InputError(f"model must answer for each of {len(x)} points, but gave {output.shape}.")
    output = output.reshape(len(x), -1)
    known = OUTLIER_LABELS if role_of(model) == "outlier_detector" else None
    known = getattr(model, "classes_", known)
    if output.dtype.kind == "f" and np.isnan(output).any():
        where = x[np.isnan(output).any(axis=1)][0].tolist()
        raise InputError(f"model must give numbers, but gave nan at {where}. Choose an extent.")
    if output.shape[1] > 1:
        if known is not None and len(known) != output.shape[1]:
            raise InputError(f"model must predict one label a point, but gave {output.shape}.")
        chances = _within_unit(output) and np.allclose(output.sum(axis=1), 1, atol=1e-2)
        answer = _from_logits(_log(output) if chances else output.astype(np.float64))
        return answer if known is None else answer._replace(classes=np.asarray(known))
    column = output[:, 0]
    if known is not None and np.isin(column, known).all():
        return _from_labels(None if brief else model, x, column, np.asarray(known))
    if as_logits:
        return _from_logits(column.astype(np.float64))
    if column.dtype.kind == "f" and _within_unit(column):
        return _from_logits(_log(column) - _log(1 - column))
    if column.dtype.kind == "f" and (column != column.round()).any():
        raise InputError(
            "model must give labels or probabilities from 0 to 1, but gave "
            f"{column[np.abs(column - 0.5).argmax()]:.4g}. If those are logits, pass logits=True."
        )
    return _from_labels(None if brief else model, x, column, np.unique(column))


def _from_logits(z: Floats) -> Answer:
    scores = np.column_stack([np.zeros(len(z)), z]) if z.ndim == 1 else z
    chosen = (z > 0).astype(np.intp) if z.ndim == 1 else z.argmax(axis=1)
    return Answer(np.arange(scores.shape[1]), chosen, scores, "probability")


def _from_labels(model: Any, x: Floats, labels: NDArray[Any], classes: NDArray[Any]) -> Answer:
    """What `predict` said, with whatever the model offers of how sure it is."""
    scores = np.zeros((len(x), 0))
    answer = Answer(classes, (labels[:, None] == classes).argmax(axis=1), scores, "label")
    if hasattr(model, "predict_proba"):
        chances = np.asarray(model.predict_proba(_table(model, x)), np.float64).reshape(len(x), -1)
        scores = _log(np.hstack([1 - chances, chances]) if chances.shape[1] == 1 else chances)
        if not hasattr(model, "classes_") and np.isin(labels, range(scores.shape[1])).all():
            answer = answer._replace(classes=np.arange(scores.shape[1]), chosen=labels.astype(int))
        answer = answer._replace(scores=scores, kind="probability")
    elif hasattr(model, "decision_function"):
        scores = np.asarray(model.decision_function(_table(model, x)), np.float64)
        if scores.size == len(x):
            sign = -1 if role_of(model) == "outlier_detector" else 1
            scores = _from_logits(sign * scores.ravel()).scores
        answer = answer._replace(scores=scores, kind="margin")
    pairwise = getattr(model, "decision_function_shape", "") == "ovo" and answer.kind == "margin"
    if answer.scores.shape[1] == len(answer.classes) and not (pairwise and len(classes) > 2):
        return answer
    return answer._replace(scores=np.zeros((len(x), len(answer.classes))), kind="label")


def _output(model: Any, x: Floats) -> NDArray[Any]:
    if hasattr(model, "predict"):
        quiet = {"verbose": 0, "batch_size": 4096} if _is_module(model, "keras", "Model") else {}
        return np.asarray(model.predict(_table(model, x), **quiet))
    if not callable(model):
        raise InputError(
            f"model must predict the class of a new point, but this {type(model).__name__} cannot."
        )
    if _is_module(model, "equinox"):
        return np.asarray(jax.vmap(sys.modules["equinox"].nn.inference_mode(model))(x))
    if _is_module(model, "torch.nn"):
        return _torch_output(model, x)
    return np.asarray(model(x))


def _torch_output(model: Any, x: Floats) -> NDArray[Any]:
    """In evaluation mode, so that dropout is off and batch statistics are left alone."""
    torch = sys.modules["torch"]
    like = next(model.parameters(), torch.zeros(()))
    modes = {module: module.training for module in model.modules()}
    try:
        with torch.no_grad():
            return np.asarray(model.eval()(torch.tensor(x).to(like)).cpu().double())
    finally:
        for module, mode in modes.items():
            module.training = mode


def _table(model: Any, x: Floats) -> Any:
    """`x` as a model that was fitted on a data frame wants it."""
    if (names := getattr(model, "feature_names_in_", None)) is None:
        return x
    import pandas

    return pandas.DataFrame(x, columns=list(names))


def _is_module(model: Any, library: str, base: str = "Module") -> bool:
    return isinstance(model, getattr(sys.modules.get(library), base, ()))


def _within_unit(values: NDArray[Any]) -> bool:
    return bool(values.min() >= 0 and values.max() <= 1)


def _log(chances: NDArray[Any]) -> Floats:
    return np.log(np.maximum(chances.astype(np.float64), SURE))
