"""What a network does at each of its training points."""

from dataclasses import replace

import numpy as np

from jaxboundary.core.network import Network
from jaxboundary.core.public import logits
from jaxboundary.data.points import Floats
from jaxboundary.experiments.model import Model


def point_losses(net: Network, model: Model) -> Floats:
    """The cross-entropy of each of the model's points."""
    z, y = _scores(net, model), model.points.y
    scores = z if z.shape[1] > 1 else np.column_stack([np.zeros(len(z)), z])
    losses: Floats = np.logaddexp.reduce(scores, axis=1) - scores[np.arange(len(y)), y]
    return losses


def dead_units(net: Network, model: Model) -> int:
    """How many units of the first hidden layer have no positive score at any point."""
    if len(net.layers) == 1:
        return 0
    return int(np.sum(_scores(replace(net, layers=net.layers[:1]), model).max(axis=0) <= 0))


def _scores(net: Network, model: Model) -> Floats:
    x = model.sample.scaling.apply(model.points.x)
    w, b = net.layers[0]
    if len(net.layers) == 1:
        return np.asarray(x @ w.T + b)
    return np.asarray(logits(net, x), np.float64).reshape(len(x), -1)
