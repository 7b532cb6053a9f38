"""`sweep`: a run for every combination of some settings."""

import math
from collections import Counter as Tally
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from typing import Any, Literal

import numpy as np

from jaxboundary.core.activations import Activation
from jaxboundary.core.arguments import Hidden
from jaxboundary.core.checks import InputError, check_count, check_name, name_of
from jaxboundary.core.grid import EXTENT, Extent
from jaxboundary.core.network import Network
from jaxboundary.core.speed.draws import host_draws
from jaxboundary.core.training import Metric
from jaxboundary.data.points import PointsLike
from jaxboundary.data.samples import Sample
from jaxboundary.experiments.engine.running import Progress, train_stacks
from jaxboundary.experiments.fitting import Options, check_options
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.progress import Counter
from jaxboundary.experiments.results import AXES, Sweep
from jaxboundary.experiments.settings import SETTINGS, Named, NamedFunction, setting
from jaxboundary.experiments.trials import Trial, split_axes

MOST_RUNS = 2**20


def sweep(
    datasets: Sequence[str | PointsLike | Sample] | Mapping[str, str | PointsLike | Sample],
    activations: Sequence[Activation] | None = None,
    widths: Sequence[Hidden] | None = None,
    learning_rates: Sequence[float | None] | None = None,
    seeds: Sequence[int] | None = None,
    data_seed: int | None = None,
    n: int | None = None,
    frames: int | None = None,
    steps_per_frame: int | Sequence[int] | None = None,
    *,
    vary: Mapping[str, Iterable[Any]] | None = None,
    test: PointsLike | None = None,
    scale: bool = True,
    init: Model | Network | None = None,
    metrics: Mapping[str, Metric] | None = None,
    grid_size: int | None = 44,
    grid_every: int = 4,
    extent: Extent = EXTENT,
    keep: Literal["all", "final"] = "all",
    progress: bool | Progress = False,
    **settings: Any,
) -> Sweep:
    """Train every combination, over all of JAX's devices. Other options are as for `fit`.

    With no rate or optimiser named, toy datasets get plain descent at rate 1, and the user's
    points get what `fit` would give them.

    Args:
        datasets: Toy datasets' names, which come with held-out points, or the user's Points or
            (x, y) pairs, which are scaled. A dict gives the user's sets names.
        activations: Names or elementwise JAX functions; "tanh" by default.
        widths: Each an int, or a tuple for several layers; 0 is the lone neuron. 16 by default.
        seeds: For the starting weights, and the order of minibatches.
        data_seed: For the toy datasets, as are `n` (256 by default), `noise` and `classes`.
        vary: More axes, as {setting: values}. A dict names your own optimisers or functions.
        test: Held-out points, where one dataset is the user's own.
        keep: "final" keeps only the first and last snapshots, and the last grid.
        progress: True shows a bar. A function is called with (done, total).
        settings: Any others that all the runs share, such as `optimizer` or `noise`.
    """
    check_options(sweep, settings, SETTINGS)
    if getattr(datasets, "ndim", 1) > 1:
        raise InputError("datasets must be a list, such as [(x, y)], but is one table.")
    final_only = check_name("keep", keep, ("all", "final")) == "final"
    options = Options(
        frames, steps_per_frame, grid_size, grid_every, extent, metrics, scale, init, final_only
    )
    lists = {"activation": activations, "width": widths, "learning_rate": learning_rates}
    axes = _axes(lists | {"seed": seeds}, vary or {}, settings | {"data_seed": data_seed, "n": n})
    sources = _sources(datasets, test, options)
    swept = tuple(name for name in axes if name in (vary or ()) and name not in AXES)
    unfit = [name for name in swept if SETTINGS[name].of_data]
    if unfit and not all(isinstance(source, str) for source in sources.values()):
        raise InputError(f"only toy datasets can vary {unfit[0]}, but these include your own.")
    axes = {"dataset": list(sources)} | axes
    shape = [len(values) for values in axes.values()]
    check_count("the number of runs", math.prod(shape), most=MOST_RUNS)

    firsts, varied = split_axes(axes)
    toy, draw = cache(options.toy), cache(host_draws)

    def trial(given: dict[str, Any]) -> Trial:
        if isinstance(sample := sources[given["dataset"]], str):
            shaping = ("n", "data_seed", "noise", "classes")
            sample = toy(sample, *(SETTINGS[name].check(given.get(name)) for name in shaping), draw)
        return options.trial(sample, given, varied)

    report = Counter("Training") if progress is True else progress or None
    stacks = train_stacks(map(trial, firsts), report)
    order = np.argsort([name in varied for name in axes], kind="stable")
    rows = np.argsort(np.arange(math.prod(shape)).reshape(shape).transpose(order), axis=None)
    return Sweep(tuple(chain.from_iterable(stacks)), rows, swept)


def _axes(
    lists: Mapping[str, Any], vary: Mapping[str, Any], shared: Mapping[str, Any]
) -> dict[str, list[Any]]:
    """The checked values of each setting that was given, in the order of a sweep's axes."""
    if not isinstance(vary, Mapping):
        raise InputError(f"vary must be a dict of settings and their values, but is {vary!r}.")
    axes: dict[str, list[Any]] = {}
    for name, argument, values in (
        *((name, f"{name}s", values) for name, values in lists.items() if values is not None),
        *((name, f'vary["{name}"]', values) for name, values in vary.items()),
        *((name, name, [value]) for name, value in shared.items() if value is not None),
    ):
        if setting(name).name in (*axes, "dataset"):
            raise InputError(f"{name} must be given once, but {argument} gives it again.")
        if argument == name and SETTINGS[name].is_number and np.ndim(values[0]):
            raise InputError(f'{name} must be one number. To sweep it, pass vary={{"{name}": …}}.')
        axes[name] = _values(name, argument, values)
    order = dict.fromkeys([*AXES[:-1], *(name for name in axes if name not in AXES), AXES[-1]])
    return {name: axes[name] for name in order if name in axes}


def _values(name: str, argument: str, given: Any) -> list[Any]:
    row = SETTINGS[name]
    listed = _listed(argument, given.values() if isinstance(given, Mapping) else given)
    values = [None if value is None else row.check(value) for value in listed]
    _check_distinct(argument, [np.float32(v) if isinstance(v, float) else v for v in values])
    # The caller's own optimisers and functions go by name in records, so each needs its own.
    seen = Tally(value for value in values if isinstance(value, str))
    for i, value in enumerate(values):
        if isinstance(value, Named) or callable(value):
            label = str(list(given)[i]) if isinstance(given, Mapping) else name_of(value)
            seen[label] += 1
            label += f" ({seen[label]})" * (seen[label] > 1)
            if isinstance(value, Named):
                values[i] = replace(value, __name__=label)
            elif label != name_of(value):
                values[i] = NamedFunction(label, value)
    return values


def _listed(argument: str, values: Any) -> list[Any]:
    if (
        isinstance(values, Iterable)
        and not isinstance(values, str)
        and getattr(values, "shape", 1) != ()
    ):
        plain = values.tolist() if hasattr(values, "tolist") else values
        if len(listed := list(islice(plain, MOST_RUNS + 1))) > MOST_RUNS:
            raise InputError(f"{argument} must not take the number of runs over {MOST_RUNS:,}.")
        if listed:
            return listed
    raise InputError(f"{argument} must be a list of at least one value, but is {values!r}.")


def _check_distinct(argument: str, values: list[Any]) -> None:
    if len(set(values)) < len(values):
        ((repeated, _),) = Tally(values).most_common(1)
        raise InputError(f"{argument} must not repeat a value, but has {repeated} twice.")


def _sources(datasets: Any, test: PointsLike | None, options: Options) -> dict[str, str | Sample]:
    """By the name of each dataset, the toy that makes it, or the user's sample."""
    names = _listed("datasets", datasets)
    given = list(datasets.values()) if isinstance(datasets, Mapping) else names
    own = sum(not isinstance(data, str) for data in given)
    if test is not None and own != 1:
        raise InputError(f"test goes with exactly one dataset of your own, but there are {own}.")
    sources = [d if isinstance(d, str | Sample) else options.sample(d, test) for d in given]
    if not isinstance(datasets, Mapping):
        names = [source if isinstance(source, str) else source.points.name for source in sources]
        _check_distinct("the names of datasets (a dict sets them)", names)
    return dict(zip(map(str, names), sources, strict=True))
