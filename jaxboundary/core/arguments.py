"""Checks of networks, points and options, which turn them into the forms that the maths takes."""

from collections.abc import Mapping, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.typing import ArrayLike
from numpy.typing import DTypeLike

from jaxboundary.core.activations import Activation, nonlinearity
from jaxboundary.core.batches import Batch
from jaxboundary.core.checks import (
    InputError,
    as_array,
    check_amount,
    check_count,
    check_name,
    is_known,
)
from jaxboundary.core.datasets import Dataset
from jaxboundary.core.features import FEATURES, FeatureMap
from jaxboundary.core.initialization import Architecture, parameter_count
from jaxboundary.core.limits import MOST_CLASSES, MOST_LAYERS, MOST_PARAMETERS, MOST_WIDTH
from jaxboundary.core.metrics import METRICS
from jaxboundary.core.network import Network
from jaxboundary.core.optimizers import OPTIMIZERS, Optimizer
from jaxboundary.core.step import Method
from jaxboundary.core.training import Metric

Hidden = int | Sequence[int]
"""The width of each hidden layer. An int is one layer; 0 or () is the lone neuron."""

ClassWeight = str | Mapping[Any, float] | tuple[tuple[Any, float], ...] | None
"""How much the points of each class count. "balanced" makes every class count the same."""


def hidden_sizes(hidden: Hidden, argument: str = "hidden") -> tuple[int, ...]:
    """Any way to write the hidden layers, as a tuple."""
    if isinstance(hidden, list | tuple):
        check_count(f"the number of layers in {argument}", len(hidden), 0, MOST_LAYERS)
        return tuple(check_count(f"each layer in {argument}", w, 1, MOST_WIDTH) for w in hidden)
    width = check_count(argument, hidden, 0, MOST_WIDTH)
    return (width,) if width else ()


def checked_feature_map(feature_map: object) -> FeatureMap:
    """None, a function, or a tuple of distinct names."""
    if feature_map is None or callable(feature_map):
        return feature_map
    if not isinstance(feature_map, list | tuple) or not feature_map:
        raise InputError(
            f'feature_map must list names, such as ("x1", "x2", "x1*x2"), or be a function of '
            f"one point, but is {feature_map!r}."
        )
    names = tuple(check_name("each of feature_map", name, FEATURES) for name in feature_map)
    if len(set(names)) < len(names):
        raise InputError(f"feature_map must not repeat a name, but is {names}.")
    return names


def checked_architecture(
    inputs: int, feature_map: FeatureMap, hidden: Hidden, activation: Activation, classes: int
) -> Architecture:
    """An Architecture within the limits."""
    nonlinearity(activation)
    feature_map, inputs = checked_feature_map(feature_map), check_count("inputs", inputs)
    if callable(feature_map):
        _shape_given_by(feature_map, (inputs,), "feature_map", "one point")
    if callable(activation):
        shape = _shape_given_by(activation, (3, 5), "activation", "an array")
        if shape != (3, 5):
            raise InputError(f"activation must be elementwise, but turns shape (3, 5) to {shape}.")
    if isinstance(feature_map, tuple) and inputs != 2:
        raise InputError(
            f"a feature_map of names needs points of two features, but these have {inputs}. "
            "Give a function of one point."
        )
    classes = check_count("the number of classes", classes, 2, MOST_CLASSES)
    architecture = Architecture(inputs, feature_map, hidden_sizes(hidden), activation, classes)
    count = parameter_count(architecture.sizes)
    check_count("the number of weights", count, most=MOST_PARAMETERS)
    return architecture


def _shape_given_by(function: Any, shape: tuple[int, ...], argument: str, takes: str) -> Any:
    try:
        return jax.eval_shape(lambda: jnp.asarray(function(jnp.zeros(shape)))).shape
    except TypeError as error:  # JAX's complaints about NumPy calls and `if` are of this kind.
        raise InputError(
            f"{argument} must be a function of {takes}, written with jax.numpy, but failed: "
            f"{str(error).splitlines()[0]}"
        ) from error


def checked_optimizer(optimizer: Any) -> Optimizer:
    """A known name, or an Optax optimiser."""
    if isinstance(optimizer, str):
        return check_name("optimizer", optimizer, OPTIMIZERS)
    if not (hasattr(optimizer, "init") and hasattr(optimizer, "update")):
        raise InputError(
            f'optimizer must be a name such as "adam", or one such as optax.adam(0.01), but is '
            f"{optimizer!r}."
        )
    return optimizer


def checked_rate(optimizer: Optimizer, learning_rate: Any) -> Any:
    """The rate given, or else the optimiser's usual one. An Optax optimiser has its own."""
    if isinstance(optimizer, str):
        return OPTIMIZERS[optimizer].usual_rate if learning_rate is None else learning_rate
    if learning_rate is not None:
        raise InputError(
            f"learning_rate must be left out with an Optax optimizer, but is {learning_rate}."
        )
    return None


def checked_method(optimizer: Optimizer, batch_size: int | None, n: int, hidden: Hidden) -> Method:
    """The Method for `n` points, where a batch of them all is no minibatch."""
    if batch_size is not None and check_count("batch_size", batch_size) >= n:
        batch_size = None
    if optimizer == "newton" and (hidden or batch_size):
        raise InputError('optimizer "newton" needs a lone neuron, hidden=(), and no batch_size.')
    return Method(optimizer, batch_size)


def checked_class_weight(class_weight: Any) -> ClassWeight:
    """None, "balanced", or pairs of a label and its weight."""
    if class_weight is None:
        return None
    pairs = list(class_weight.items()) if isinstance(class_weight, Mapping) else class_weight
    if not isinstance(pairs, list | tuple) or not all(isinstance(p, tuple) for p in pairs):
        return check_name("class_weight, unless a dict,", class_weight, ["balanced"])
    for _, weight in pairs:
        check_amount("each of class_weight", weight)
        if not is_known(weight):
            raise InputError("class_weight is compiled in, so jit, vmap and grad cannot trace it.")
    return tuple((np.asarray(label).item(), float(weight)) for label, weight in pairs)


def checked_metrics(metrics: object, taken: Sequence[str] = ()) -> tuple[tuple[str, Metric], ...]:
    """The caller's own metrics, in a form that can be compiled in."""
    metrics = {} if metrics is None else metrics
    if not isinstance(metrics, Mapping) or not all(map(callable, metrics.values())):
        raise InputError(f"metrics must map names to functions of (net, data), but is {metrics!r}.")
    for name in metrics:
        if not isinstance(name, str) or name in (*METRICS, *taken):
            raise InputError(f"a metric's name must be text that is not in use, but is {name!r}.")
    return tuple(metrics.items())


def checked_network(net: Network, argument: str = "net") -> Network:
    """`net`, if it is one network in which no shape can broadcast."""
    if not isinstance(net, Network):
        raise InputError(f"{argument} must be a Network, but is a {type(net).__name__}.")
    shapes = [(np.shape(w), np.shape(b)) for w, b in net.layers]
    if not shapes or any(len(w) != 2 or b != w[:1] for w, b in shapes):
        raise InputError(
            f"{argument} must be one network, with w of shape (out, in) and b of shape (out,), but "
            f"has {shapes}. From a stack of networks, pick one with run.at(frame), or use jax.vmap."
        )
    sizes = Architecture(net.inputs, net.feature_map, net.hidden, "", net.classes).sizes
    if [w for w, _ in shapes] != list(zip(sizes[1:], sizes[:-1], strict=True)):
        raise InputError(
            f"{argument}'s layers must take its {sizes[0]} features, each feed the next, and end "
            f"in one output for two classes or one for each of more, but have {shapes}."
        )
    return net


def checked_points(net: Network, x: ArrayLike, argument: str = "x") -> Array:
    """The rows of `x`, in the weights' type."""
    points = as_array(x, jnp.result_type(checked_network(net).layers[0].w, float))
    if points.ndim != 2 or points.shape[1] != net.inputs:
        raise InputError(f"{argument} must have shape (n, {net.inputs}), but has {points.shape}.")
    return points


def checked_data(net: Network, data: Dataset, argument: str = "data") -> Dataset:
    """`data` in the weights' type, once its shapes and any known labels are right."""
    if not (isinstance(data, tuple) and len(data) == 2):
        raise InputError(f"{argument} must be a Dataset(x, y), but is a {type(data).__name__}.")
    x = checked_points(net, data[0], f"{argument}.x")
    y = np.asarray(data[1]) if is_known(data[1]) else data[1]
    if len(x) == 0:
        raise InputError(f"{argument}.x must hold at least one point, but has none.")
    if y.shape != (len(x),):
        raise InputError(f"{argument}.y must have shape ({len(x)},), but has {y.shape}.")
    if isinstance(y, np.ndarray):
        wrong, last = y, net.classes - 1
        if y.dtype.kind in "biufV":  # Between two classes, a label may be a probability.
            wrong = y[~((y >= 0) & (y <= last) & ((last == 1) | (y == np.round(y.astype(float)))))]
        if len(wrong):
            raise InputError(
                f"{argument}.y must hold labels from 0 to {last}, but has {wrong[0]}. "
                f"The network was made for classes={net.classes}."
            )
    return Dataset(x, as_array(y, x.dtype))


def as_batch(data: Dataset, classes: int, class_weight: ClassWeight = None) -> Batch:
    """Checked data and weights as columns, in the array library that its labels are in."""
    x, y = data
    xp, dtype = y.__array_namespace__(), y.dtype
    index = np.arange(classes, dtype=dtype)[:, None]
    members = ((y > 0.5).astype(dtype) if classes == 2 else y) == index
    members = members.astype(dtype)
    weight = xp.ones_like(y)
    if class_weight is not None:
        shares = xp.stack([1 - y, y]) if classes == 2 else members  # A label may be a probability.
        weight = _class_weights(class_weight, xp.maximum(shares.sum(axis=1), 1e-9), dtype) @ shares
        weight = weight / weight.mean()
    count: Any = np.asarray(len(y), dtype)
    return Batch(x.T, y[None] if classes == 2 else members, weight, count, members)


def _class_weights(class_weight: Any, sizes: Any, dtype: DTypeLike) -> Any:
    if class_weight == "balanced":
        return 1 / sizes
    weights = np.ones(len(sizes), dtype)
    for label, weight in class_weight:
        weights[check_count("each class in class_weight", label, 0, len(sizes) - 1)] = weight
    if not weights.any():
        raise InputError("class_weight must give some class a weight above 0.")
    return weights
