"""`sweep`: every combination of datasets, activations, widths, learning rates and seeds."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

from jaxboundary.core.activations import Activation, activation_name
from jaxboundary.core.checks import InputError, check_count, check_name
from jaxboundary.core.grid import EXTENT, Extent
from jaxboundary.core.network import Hidden, hidden_sizes, parameter_count
from jaxboundary.core.training import Optimizer, Plan, frame_gaps, make_plan
from jaxboundary.data.points import PointsLike
from jaxboundary.data.samples import Sample, own_sample, toy_sample
from jaxboundary.experiments.fitting import checked_settings
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.progress import Counter
from jaxboundary.experiments.trials import Progress, Trial, train_trials

AXES = ("dataset", "activation", "width", "learning_rate", "seed")
MOST_RUNS = 1_000_000
MOST_BYTES = 16 * 10**9


@dataclass(frozen=True, eq=False)
class Sweep:
    """The models of a sweep. The last axis, seed, changes fastest."""

    models: tuple[Model, ...]

    def __len__(self) -> int:
        return len(self.models)

    def __iter__(self) -> Iterator[Model]:
        return iter(self.models)

    @property
    def axes(self) -> dict[str, list[Any]]:
        """The values along each axis."""
        return {a: list(dict.fromkeys(getattr(m.settings, a) for m in self)) for a in AXES}

    def where(self, **settings: Any) -> "Sweep":
        """The runs that have these values of dataset, activation, width, learning_rate or seed."""
        wanted = {check_name("a setting", axis, AXES): value for axis, value in settings.items()}
        found = [m for m in self if all(_matches(m, *choice) for choice in wanted.items())]
        if not found:
            held = "; ".join(f"{axis} in {self.axes[axis]}" for axis in wanted)
            raise InputError(f"no run has {wanted}. The sweep has {held}.")
        return Sweep(tuple(found))

    def select(self, **settings: Any) -> Model:
        """The one run that has these settings."""
        found = self.where(**settings)
        if len(found) > 1:
            left = "; ".join(f"{axis} from {v}" for axis, v in found.axes.items() if len(v) > 1)
            raise InputError(f"{len(found)} runs have {settings}, not one. Also choose {left}.")
        return found.models[0]

    def records(self) -> list[dict[str, Any]]:
        """One row a run, ready for `pandas.DataFrame`."""
        return [model.record() for model in self]

    def __repr__(self) -> str:
        shape = " × ".join(f"{len(v)} {axis}s" for axis, v in self.axes.items() if len(v) > 1)
        outcomes = [model.outcome for model in self]
        counts = ", ".join(f"{outcomes.count(name)} {name}" for name in sorted(set(outcomes)))
        return f"Sweep({len(self)} runs{' = ' + shape if shape else ''}: {counts})"


def sweep(
    datasets: Sequence[str | PointsLike] | Mapping[str, PointsLike],
    activations: Sequence[Activation] = ("tanh",),
    widths: Sequence[Hidden] = (16,),
    learning_rates: Sequence[float | None] = (None,),
    seeds: Sequence[int] = (0,),
    data_seed: int = 0,
    n: int = 256,
    frames: int = 200,
    steps_per_frame: int | Sequence[int] = 16,
    *,
    noise: float | None = None,
    weight_decay: float = 0.0,
    test: PointsLike | None = None,
    optimizer: Optimizer | None = None,
    grid_size: int | None = 44,
    grid_every: int = 4,
    extent: Extent = EXTENT,
    keep: Literal["all", "final"] = "all",
    progress: bool | Progress = False,
) -> Sweep:
    """Train every combination, with `train`'s options.

    Args:
        datasets: Toy datasets' names, which come with held-out points, or the user's Points or
            (x, y) pairs, which are scaled. A dict gives the user's sets names.
        activations: Names or elementwise JAX functions.
        widths: Each an int, or a tuple for several layers; 0 is the lone neuron.
        learning_rates: 1 alone by default. Leave it out with `optimizer`.
        seeds: For the starting weights.
        data_seed: For the toy datasets, as are `n` and `noise`.
        test: Held-out points, where one dataset is the user's own.
        keep: "final" keeps only the first and last snapshots, and the last grid.
        progress: True counts runs on standard error. A function is called with (done, total).
    """
    given = {"activations": activations, "widths": widths, "learning_rates": learning_rates}
    axes = [_listed(name, values) for name, values in {**given, "seeds": seeds}.items()]
    axes[1] = [hidden_sizes(width, "widths") for width in axes[1]]
    axes[2] = [1.0 if rate is None and not optimizer else rate for rate in axes[2]]
    for name, values in zip([*given, "seeds"], axes, strict=True):
        _check_distinct(name, values)
    samples = _samples(datasets, test, n, data_seed, noise)
    check_count("the number of runs", len(samples) * math.prod(map(len, axes)), most=MOST_RUNS)
    gaps = frame_gaps(frames, steps_per_frame)
    final_only = check_name("keep", keep, ("all", "final")) == "final"
    trials = [
        Trial(sample, checked_settings(name, *run, weight_decay, optimizer), gaps, final_only)
        for name, sample in samples.items()
        for run in product(axes[0], axes[1], axes[2], axes[3])
    ]
    inputs = {sample.points.x.shape[1] for sample in samples.values()}
    if len(inputs) > 1:
        raise InputError(f"datasets must have the same number of features, but have {inputs}.")
    plan = make_plan(inputs.pop(), optimizer, grid_size, grid_every, extent)
    _check_size(trials, plan)
    report = Counter("Training") if progress is True else progress or None
    return Sweep(tuple(train_trials(trials, plan, report)))


def _matches(model: Model, axis: str, value: Any) -> bool:
    settings = model.settings
    if axis == "width":
        return settings.hidden == hidden_sizes(value, "width")
    if axis == "activation":
        return value in (settings.activation, activation_name(settings.activation))
    if axis == "learning_rate" and settings.learning_rate and isinstance(value, float):
        return math.isclose(value, settings.learning_rate, rel_tol=2e-7)  # As float32 has it.
    return bool(getattr(settings, axis) == value)


def _listed(argument: str, values: Any) -> list[Any]:
    is_list = isinstance(values, Iterable) and not isinstance(values, str)
    if is_list and (listed := values.tolist() if hasattr(values, "tolist") else list(values)):
        return listed
    raise InputError(f"{argument} must be a list of at least one value, but is {values!r}.")


def _check_distinct(argument: str, values: list[Any]) -> None:
    if len(set(values)) < len(values):
        repeated = next(value for value in values if values.count(value) > 1)
        raise InputError(f"{argument} must not repeat a value, but has {repeated!r} twice.")


def _samples(
    datasets: Any, test: PointsLike | None, n: int, data_seed: int, noise: float | None
) -> dict[str, Sample]:
    names = _listed("datasets", datasets)
    given = list(datasets.values()) if isinstance(datasets, Mapping) else names
    own = sum(not isinstance(data, str) for data in given)
    if test is not None and own != 1:
        raise InputError(f"test goes with exactly one dataset of your own, but there are {own}.")
    samples = [
        toy_sample(data, n, data_seed, noise) if isinstance(data, str) else own_sample(data, test)
        for data in given
    ]
    if not isinstance(datasets, Mapping):
        names = [sample.points.name for sample in samples]
        _check_distinct("the names of datasets (a dict sets them)", names)
    return dict(zip(map(str, names), samples, strict=True))


def _check_size(trials: list[Trial], plan: Plan) -> None:
    frames, grids = (2, 1) if trials[0].final_only else (len(trials[0].gaps), 0)
    cells = 0
    if plan.lattice:
        cells = (grids or len(plan.lattice.frames(frames - 1))) * plan.lattice.size**2
    inputs = trials[0].sample.points.x.shape[1]
    numbers = sum(frames * parameter_count((inputs, *t.settings.hidden, 1)) + cells for t in trials)
    if 4 * numbers > MOST_BYTES:
        raise InputError(
            f"this sweep's snapshots would take {4e-9 * numbers:.0f} GB, over the limit of "
            f'{MOST_BYTES // 10**9} GB. Pass keep="final" or grid_size=None, or split the sweep.'
        )
