"""`save` and `load`: a model or a sweep as one versioned .npz file, without pickle.

The entry `jaxboundary` is a JSON header. Arrays of one type share one flat entry, and the header
gives each as [entry, offset, shape], so ten thousand runs are still a handful of entries.
"""

import json
import math
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.activations import activation_name
from jaxboundary.core.checks import InputError
from jaxboundary.core.network import Layer, Network
from jaxboundary.core.run import Run
from jaxboundary.data.points import Points
from jaxboundary.data.samples import Sample
from jaxboundary.data.scaling import Scaling
from jaxboundary.experiments.files import PathLike, replacing
from jaxboundary.experiments.model import Model, Settings
from jaxboundary.experiments.outcomes import Verdict
from jaxboundary.experiments.sweeping import Sweep

FORMAT = 1
HEADER = "jaxboundary"
SERIES = ("steps", "loss", "accuracy", "test_loss", "test_accuracy", "grid_steps", "grids")
Json = dict[str, Any]


def save(path: PathLike, trained: Model | Sweep) -> None:
    """Write a model or a sweep, with its points, to exactly this path."""
    if not isinstance(trained, Model | Sweep):
        raise InputError(f"save takes a Model or a Sweep, but got a {type(trained).__name__}.")
    models = trained.models if isinstance(trained, Sweep) else (trained,)
    samples = {sample: i for i, sample in enumerate(dict.fromkeys(m.sample for m in models))}
    header = {
        "format": FORMAT,
        "kind": "sweep" if isinstance(trained, Sweep) else "model",
        "samples": [_describe_sample(sample) for sample in samples],
        "models": [_describe_model(model, samples[model.sample]) for model in models],
    }
    pools = _Pools()
    text = json.dumps(header, default=pools.add)
    entries: Json = {name: np.concatenate(parts, axis=None) for name, parts in pools.parts.items()}
    entries[HEADER] = np.frombuffer(text.encode(), np.uint8)
    with replacing(path) as file:
        np.savez(file, allow_pickle=False, **entries)


def load(path: PathLike) -> Model | Sweep:
    """Read what `save` wrote."""
    with Path(path).open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file) as archive:
                if HEADER not in archive:
                    raise InputError(f"{path}: is an archive that jaxboundary did not save.")
                text = archive[HEADER].tobytes()
                if (version := json.loads(text)["format"]) > FORMAT:
                    raise InputError(
                        f"{path}: has format {version}, but this jaxboundary reads up to "
                        f"{FORMAT}. Upgrade jaxboundary."
                    )
                entries = dict(archive)
            header = json.loads(text, object_hook=lambda node: _array(node, entries))
            samples = [_sample(sample) for sample in header["samples"]]
            models = tuple(_model(model, samples) for model in header["models"])
            return Sweep(models) if header["kind"] == "sweep" else models[0]
        except InputError:
            raise
        except (
            BadZipFile,
            zlib.error,
            EOFError,
            OSError,
            LookupError,
            TypeError,
            ValueError,
        ) as error:
            raise InputError(
                f"{path}: is truncated, damaged or not a jaxboundary file ({error})."
            ) from error


def named_activation(model: Model, action: str) -> str:
    """The model's activation, which must be a built-in one to leave this process."""
    activation = model.settings.activation
    if not isinstance(activation, str):
        raise InputError(
            f"cannot {action} a model whose activation is your own function "
            f"({activation_name(activation)}). Only the named ones can leave Python."
        )
    return activation


@dataclass
class _Pools:
    parts: dict[str, list[NDArray[Any]]] = field(default_factory=lambda: defaultdict(list))
    sizes: dict[str, int] = field(default_factory=lambda: defaultdict(int))

    def add(self, value: Any) -> Json:
        array = np.asarray(value)
        name = array.dtype.name
        place = [name, self.sizes[name], array.shape]
        self.parts[name].append(array)
        self.sizes[name] += array.size
        return {"array": place}


def _array(node: Json, entries: dict[str, NDArray[Any]]) -> Any:
    if "array" not in node:
        return node
    name, offset, shape = node["array"]
    return entries[name][offset : offset + math.prod(shape)].reshape(shape)


def _describe_sample(sample: Sample) -> Json:
    test = vars(sample.test) if sample.test else None
    return {"points": vars(sample.points), "test": test, "scaling": sample.scaling._asdict()}


def _sample(node: Json) -> Sample:
    def points(fields: Json) -> Points:
        names: Json = {name: tuple(fields[name]) for name in ("feature_names", "class_names")}
        return Points(**fields | names)

    test = points(node["test"]) if node["test"] else None
    return Sample(points(node["points"]), test, Scaling(**node["scaling"]))


def _describe_model(model: Model, sample: int) -> Json:
    return {
        "sample": sample,
        "settings": model.settings._asdict() | {"activation": named_activation(model, "save")},
        "verdict": model.verdict._asdict(),
        "layers": model.run.params.layers,
        "extent": model.run.extent,
        "series": {name: getattr(model.run, name) for name in SERIES},
    }


def _model(node: Json, samples: list[Sample]) -> Model:
    settings = Settings(**node["settings"] | {"hidden": tuple(node["settings"]["hidden"])})
    params = Network(tuple(Layer(w, b) for w, b in node["layers"]), settings.activation)
    run = Run(params=params, extent=tuple(node["extent"]), **node["series"])
    return Model(run, samples[node["sample"]], settings, Verdict(**node["verdict"]))
