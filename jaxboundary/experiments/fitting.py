"""`fit`: one network on the user's points."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from jaxboundary.core.activations import Activation, nonlinearity
from jaxboundary.core.checks import InputError, check_amount, check_count
from jaxboundary.core.grid import EXTENT, Extent
from jaxboundary.core.network import Hidden, hidden_sizes
from jaxboundary.core.training import Optimizer, frame_gaps, make_plan
from jaxboundary.data.points import Points, PointsLike
from jaxboundary.data.samples import MOST_SEED, own_sample
from jaxboundary.experiments.model import Model, Settings
from jaxboundary.experiments.trials import Trial, train_trials


def fit(
    x: ArrayLike | PointsLike,
    y: ArrayLike | None = None,
    hidden: Hidden = (16,),
    activation: Activation = "tanh",
    learning_rate: float | None = None,
    seed: int = 0,
    test: PointsLike | None = None,
    *,
    frames: int = 200,
    steps_per_frame: int | Sequence[int] = 16,
    weight_decay: float = 0.0,
    optimizer: Optimizer | None = None,
    grid_size: int | None = 44,
    grid_every: int = 4,
    extent: Extent = EXTENT,
) -> Model:
    """Scale the features, and train on every row given.

    Call it with Points, or with features `x`, (n, features), and any two labels in `y`, (n,).
    `test` is Points or an (x, y) pair. The learning rate is 1 unless it or an optimiser is given.
    The options after `test` are `train`'s.
    """
    if isinstance(x, Points) and y is not None:
        raise InputError(f"y must be left out when x is Points, but is {y!r}.")
    sample = own_sample(x if y is None else (x, y), test)  # type: ignore[arg-type]
    settings = checked_settings(
        sample.points.name, activation, hidden, learning_rate, seed, weight_decay, optimizer
    )
    plan = make_plan(sample.points.x.shape[1], optimizer, grid_size, grid_every, extent)
    return train_trials([Trial(sample, settings, frame_gaps(frames, steps_per_frame))], plan)[0]


def checked_settings(
    dataset: str,
    activation: Activation,
    hidden: Hidden,
    learning_rate: float | None,
    seed: int,
    weight_decay: float = 0.0,
    optimizer: Optimizer | None = None,
) -> Settings:
    """One run's settings as plain Python values."""
    nonlinearity(activation)
    check_amount("weight_decay", weight_decay)
    if optimizer is None:
        learning_rate = 1.0 if learning_rate is None else learning_rate
        check_amount("learning_rate", learning_rate)
        learning_rate = float(learning_rate)
    elif learning_rate is not None:
        raise InputError(
            f"learning_rate must be left out with an optimizer, but is {learning_rate}."
        )
    seed = check_count("seed", seed, 0, MOST_SEED)
    return Settings(
        dataset, activation, hidden_sizes(hidden), learning_rate, seed, float(weight_decay)
    )
