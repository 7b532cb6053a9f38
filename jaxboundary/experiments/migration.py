"""Saved files of earlier formats, rewritten in memory as the current one."""

import numpy as np

from jaxboundary.experiments.archive import Json
from jaxboundary.experiments.outcomes import Verdict, as_row
from jaxboundary.experiments.settings import SETTINGS


def from_format_1(header: Json) -> Json:
    """Format 1 lists models one by one, each with two classes and four fixed series."""
    return {
        "kind": header["kind"],
        "samples": [sample | {"toy": False} for sample in header["samples"]],
        "stacks": [_stack_of_one(model, header["samples"]) for model in header["models"]],
        "rows": np.arange(len(header["models"])),
        "swept": [],
    }


def _stack_of_one(model: Json, samples: list[Json]) -> Json:
    series, settings = dict(model["series"]), dict(model["settings"])
    steps = {name: series.pop(name) for name in ("steps", "grid_steps")}
    series = {name: array[None] for name, array in series.items() if array is not None}
    own_optimizer = settings["learning_rate"] is None
    settings |= {
        "width": SETTINGS["width"].check(settings.pop("hidden")),
        "optimizer": "optax" if own_optimizer else "gd",
        "init_scale": 1.0,
        "n": len(samples[model["sample"]]["points"]["y"]),
        "data_seed": None,
    }
    params = {
        "layers": [(w[None], b[None]) for w, b in model["layers"]],
        "activation": settings["activation"],
        "feature_map": None,
    }
    grids = series.pop("grids", None)
    runs = {"params": params, "metrics": series, "grids": grids, "extent": model["extent"]}
    return {
        "sample": model["sample"],
        "runs": runs | steps,
        "settings": settings,
        "own_optimizer": own_optimizer,
        "varied": {},
        "verdicts": as_row(Verdict(**model["verdict"]))[None],
        "last_grid": None,
    }
