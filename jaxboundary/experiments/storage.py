"""`save` and `load`: a model, a sweep or a run as one file. `docs/formats.md` describes it."""

import math
import os
from dataclasses import replace
from typing import Any

import jax
import numpy as np

from jaxboundary.core.checks import InputError, name_of
from jaxboundary.core.grid import Lattice, checked_lattice
from jaxboundary.core.network import Layer, Network
from jaxboundary.core.public import loss
from jaxboundary.core.run import Run
from jaxboundary.data.points import Points
from jaxboundary.data.samples import Sample
from jaxboundary.data.scaling import Scaling
from jaxboundary.experiments.archive import Json as Json
from jaxboundary.experiments.archive import reading_archive, write_archive
from jaxboundary.experiments.files import PathLike
from jaxboundary.experiments.migration import from_format_1
from jaxboundary.experiments.model import Model, model_of
from jaxboundary.experiments.results import Sweep
from jaxboundary.experiments.settings import SETTINGS, Named, Settings
from jaxboundary.experiments.stack import Stack

FORMAT = 2


def save(path: PathLike, trained: Model | Sweep | Run, x: Any = None, y: Any = None) -> None:
    """Write a model or a sweep, with its points, or a Run or a stack of them, to exactly this path.

    A Run that comes with its points `x` and `y` is saved as a Model.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"save takes the path first, but got a {type(path).__name__}.")
    if x is not None or y is not None:
        if not isinstance(trained, Run):
            raise InputError(f"x and y go with a Run, but got a {type(trained).__name__}.")
        trained = model_of(trained, x, y)
        _check_own_points(trained)
    if isinstance(trained, Run):
        header = {"kind": "run", "run": _describe_run(jax.device_get(trained))}
    elif isinstance(trained, Sweep):
        header = {"kind": "sweep", **_describe_sweep(trained.trimmed())}
    elif isinstance(trained, Model):
        header = {"kind": "model", **_describe_sweep(Sweep.of([trained]))}
    else:
        raise InputError(
            f"save takes a Model, a Sweep or a Run, but got a {type(trained).__name__}."
        )
    write_archive(path, {"format": FORMAT, **header})


def load(path: PathLike) -> Model | Sweep | Run:
    """Read what `save` wrote, in this release or an earlier one."""
    with reading_archive(path, FORMAT) as header:
        if header["format"] == 1:
            header = from_format_1(header)
        if header["kind"] == "run":
            return _run(header["run"])
        samples = [_sample(sample) for sample in header["samples"]]
        stacks = tuple(_stack(stack, samples) for stack in header["stacks"])
        result = Sweep(stacks, header["rows"], tuple(header["swept"]))
        if not 0 <= result.rows.min() <= result.rows.max() < sum(map(len, stacks)):
            raise ValueError("it lists runs that it does not hold")
        return result if header["kind"] == "sweep" else result[0]


def check_named(net: Network, action: str) -> None:
    """Refuse a network with a function of the caller's own, which cannot leave this process."""
    for part in ("activation", "feature_map"):
        if not isinstance(own := getattr(net, part), str | tuple | None):
            raise InputError(
                f"cannot {action} a network whose {part} is your own function ({name_of(own)}). "
                "Only the named ones can leave Python."
            )


def _check_own_points(model: Model) -> None:
    """With other points than the run's, a model would report scores that it does not have."""
    if model.diverged_at is None:
        reported = float(model.run.loss[-1])
        found = float(loss(model.network, model.sample.scaled(model.points)))
        if not math.isclose(found, reported, rel_tol=0.01, abs_tol=1e-4):
            raise InputError(
                f"x and y must be the points that the run trained on, but its last loss is "
                f"{reported:.4g} on those and {found:.4g} on these."
            )


def _describe_sweep(result: Sweep) -> Json:
    samples = {s: i for i, s in enumerate(dict.fromkeys(stack.sample for stack in result.stacks))}
    return {
        "samples": [_describe_sample(sample) for sample in samples],
        "stacks": [_describe_stack(stack, samples[stack.sample]) for stack in result.stacks],
        "rows": result.rows.astype(np.int32),
        "swept": result.swept,
    }


def _describe_sample(sample: Sample) -> Json:
    return {
        "points": vars(sample.points),
        "test": vars(sample.test) if sample.test else None,
        "scaling": sample.scaling._asdict(),
        "toy": sample.toy,
    }


def _sample(node: Json) -> Sample:
    test = Points(**node["test"]) if node["test"] else None
    scaling = Scaling(**node["scaling"])
    return Sample(
        Points(**node["points"]), test, scaling._replace(log=tuple(scaling.log)), node["toy"]
    )


def _describe_stack(stack: Stack, sample: int) -> Json:
    return {
        "sample": sample,
        "runs": _describe_run(stack.runs),
        "settings": stack.settings.record(),
        "own_optimizer": isinstance(stack.settings.optimizer, Named),
        "varied": stack.varied,
        "verdicts": stack.verdicts,
        "last_grid": stack.last_grid,
    }


def _stack(node: Json, samples: list[Sample]) -> Stack:
    settings = Settings(**{name: _tuples(value) for name, value in node["settings"].items()})
    if node["own_optimizer"]:
        settings = replace(settings, optimizer=Named(str(settings.optimizer)))
    grid: Lattice | None = checked_lattice(*node["last_grid"]) if node["last_grid"] else None
    runs, verdicts = _run(node["runs"]), node["verdicts"]
    if verdicts.shape != (len(runs.loss), 3):
        raise ValueError("its runs and their outcomes differ in number")
    return Stack(samples[node["sample"]], settings, node["varied"], runs, verdicts, grid)


def _describe_run(run: Run) -> Json:
    check_named(run.params, "save")
    # As pairs, since a metric's name is the caller's to choose.
    return vars(run) | {"params": vars(run.params), "metrics": list(run.metrics.items())}


def _run(node: Json) -> Run:
    fields = node["params"]
    named = {name: SETTINGS[name].check(fields[name]) for name in ("activation", "feature_map")}
    layers = tuple(Layer(w, b) for w, b in fields["layers"])
    params = Network(**fields | named | {"layers": layers})
    parts: Json = {
        "params": params,
        "metrics": dict(node["metrics"]),
        "extent": tuple(node["extent"]),
    }
    return Run(**node | parts)


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
