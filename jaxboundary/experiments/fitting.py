"""`fit`: one network on the user's points."""

import inspect
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import ArrayLike, NDArray

from jaxboundary.core.activations import Activation
from jaxboundary.core.arguments import Hidden, checked_metrics, checked_network
from jaxboundary.core.checks import InputError, check_name
from jaxboundary.core.grid import EXTENT, Extent, optional_lattice
from jaxboundary.core.network import Network
from jaxboundary.core.schedule import frame_gaps
from jaxboundary.core.training import Metric
from jaxboundary.data.points import Points, PointsLike, points_like
from jaxboundary.data.samples import Sample, own_sample
from jaxboundary.experiments.defaults import usual_steps_per_frame, with_defaults
from jaxboundary.experiments.engine.running import train_stacks
from jaxboundary.experiments.model import Model, check_suits
from jaxboundary.experiments.settings import SETTINGS, Settings, checked_settings, plain
from jaxboundary.experiments.toys import toy_sample
from jaxboundary.experiments.trials import Trial


class SeparableWarning(Warning):
    """Logistic regression has no best fit to these points."""


@dataclass(frozen=True)
class Options:
    """What `fit` and `sweep` take besides the settings, with `train`'s meanings."""

    frames: int | None
    steps_per_frame: int | Sequence[int] | None
    grid_size: int | None
    grid_every: int
    extent: Extent
    metrics: Mapping[str, Metric] | None
    scale: bool
    init: Model | Network | None
    final_only: bool = False

    def sample(self, data: PointsLike, test: PointsLike | None) -> Sample:
        """The user's points. A model that trains on keeps its units and its classes."""
        if not isinstance(self.init, Model):
            return own_sample(data, test, self.scale)
        like = self.init.points
        held_out = None if test is None else points_like(test, like)
        return Sample(points_like(data, like), held_out, self.init.sample.scaling)

    def toy(self, *recipe: Any) -> Sample:
        """A toy dataset, which a model that trains on sees in its own units too."""
        sample = toy_sample(*recipe)
        if not isinstance(self.init, Model):
            return sample
        return replace(sample, scaling=self.init.sample.scaling)

    def trial(
        self, sample: Sample, given: Mapping[str, Any], varied: dict[str, NDArray[Any]]
    ) -> Trial:
        """The runs with these settings, of which None is not chosen."""
        start = self.init.network if isinstance(self.init, Model) else self.init
        settings = checked_settings(**given)
        if start is not None:
            settings = _continued(checked_network(start, "init"), sample, given, settings)
        inputs = len(sample.points.feature_names)
        lattice, extent = optional_lattice(inputs, self.grid_size, self.extent, self.grid_every)
        results = (*SETTINGS, "steps_to_solve", "diverged_at", "outcome")
        metrics = checked_metrics(self.metrics, results)
        settings, steps = with_defaults(settings, sample), self.steps_per_frame
        gaps = frame_gaps(self.frames, usual_steps_per_frame(settings) if steps is None else steps)
        return Trial(
            sample, settings, gaps, self.final_only, start, varied, lattice, extent, metrics
        )


def fit(
    x: ArrayLike | PointsLike,
    y: ArrayLike | None = None,
    hidden: Hidden | None = None,
    activation: Activation | None = None,
    learning_rate: float | None = None,
    seed: int = 0,
    test: PointsLike | None = None,
    *,
    frames: int | None = None,
    steps_per_frame: int | Sequence[int] | None = None,
    scale: bool = True,
    init: Model | Network | None = None,
    metrics: Mapping[str, Metric] | None = None,
    grid_size: int | None = 44,
    grid_every: int = 4,
    extent: Extent = EXTENT,
    **settings: Any,
) -> Model:
    """Scale the features, and train on every row given. Other options are as for `train`.

    With no rate or optimiser named, the run settles: by Adam at a falling rate with a little
    weight decay, or for a lone neuron by Newton's method. A named rate alone is plain descent.

    Args:
        x: Points, or features, (n, features).
        y: With features, their labels, (n,), of two classes or more.
        hidden: The hidden layers' widths; one of 16 by default. 0 or () is logistic regression.
        activation: "tanh" by default.
        seed: For the starting weights, and the order of minibatches.
        test: Points or an (x, y) pair to hold out.
        scale: False trains on the features as they are.
        init: A Model to train on from, whose scaling and classes are kept, or a Network.
        metrics: Named functions of (net, data), which see the scaled points.
        settings: optimizer, batch_size, weight_decay, l1, init_scale, feature_map, and
            class_weight, which is "balanced" or a dict by label.
    """
    if isinstance(x, Points) and y is not None:
        raise InputError(f"y must be left out when x is Points, but is {y!r}.")
    taken = [name for name, row in SETTINGS.items() if name != "width" and not row.of_data]
    if unfit := [name for name in settings if name in SETTINGS and name not in taken]:
        raise InputError(f"fit takes no {unfit[0]}: that follows from hidden and the points.")
    check_options(fit, settings, taken)
    options = Options(frames, steps_per_frame, grid_size, grid_every, extent, metrics, scale, init)
    sample = options.sample(x if y is None else (x, y), test)  # type: ignore[arg-type]
    named = {"width": hidden, "activation": activation, "learning_rate": learning_rate}
    trial = options.trial(
        sample, settings | named | {"seed": seed, "dataset": sample.points.name}, {}
    )
    model = train_stacks([trial])[0][0].model(0)
    if model.settings.optimizer == "newton" and model.separable:
        warnings.warn(
            "a class is separable from the others, so larger weights always fit better. These "
            "stopped at a finite size that means nothing. Pass weight_decay for a true optimum.",
            SeparableWarning,
            stacklevel=2,
        )
    return model


def check_options(
    function: Callable[..., Any], given: Iterable[str], settings: Collection[str]
) -> None:
    """Refuse a keyword that is neither one of the function's own nor one of these settings."""
    *own, _ = inspect.signature(function).parameters
    for name in given:
        check_name(f"an option of {function.__name__}", name, dict.fromkeys([*own, *settings]))


def _continued(
    start: Network, sample: Sample, given: Mapping[str, Any], settings: Settings
) -> Settings:
    """The settings of a run that starts from this network, which must suit all that was given."""
    check_suits(sample.points, start, "init")
    own: dict[str, Any] = {
        "width": start.hidden,
        "activation": start.activation,
        "feature_map": start.feature_map,
    }
    own = {name: SETTINGS[name].check(value) for name, value in own.items()} | {"init_scale": 1.0}
    for name, value in own.items():
        if given.get(name) is not None and getattr(settings, name) != value:
            raise InputError(
                f"init has {name} {plain(value)!r}, so leave that out, but it is {given[name]!r}."
            )
    return replace(settings, **own)
