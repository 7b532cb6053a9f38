"""Addresses that open the lab ready set. docs/lab.md describes their keys."""

import base64
import json
from collections.abc import Collection, Sequence
from typing import Any
from urllib.parse import quote, urlencode

import numpy as np
from numpy.typing import ArrayLike

from jaxboundary.core.checks import InputError, check_count, check_name
from jaxboundary.core.datasets import DATASETS, usual_noise
from jaxboundary.core.initialization import Architecture, scatter_weights
from jaxboundary.core.speed.draws import host_draws
from jaxboundary.data.samples import Sample
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.settings import checked_settings, plain
from jaxboundary.site.baking.packing import flat_weights
from jaxboundary.site.knobs import CONTROLS, KNOBS, LIVE_OPTIMIZERS, check_for_lab
from jaxboundary.site.reading.config import Axes
from jaxboundary.site.reading.userdata import MOST_TEST, MOST_TRAINING

VERSION = 2
STAND_INS = {"cosine_adam": "adam"}
"""What the lab trains on with, after an optimiser that it lacks. After any other, descent."""
PAST_FRAMES = 16
WOBBLE = 1e-4
"""A run whose loss ever rises by more than this may be amplifying its rounding errors."""
POINT = np.dtype([("x", "<f4", 2), ("y", "u1")])


def lab_link(
    model: Model | None = None,
    step: int = 0,
    controls: Sequence[str] | None = None,
    *,
    files: Collection[str] = (),
    baked: bool = False,
    **settings: Any,
) -> str:
    """The address of the lab on a run, or with some settings, or on a run with some changed.

    Args:
        model: Gives its settings, and whatever points and weights those do not remake.
        step: The step to open at.
        controls: The only ones to show.
        files: The names of the site's own datasets.
        baked: Whether the lab holds this run, and so needs none of its weights.
        **settings: Any of `SETTINGS`.
    """
    check_count("step", step, least=0)
    given = checked_settings(**settings).record()
    chosen = {name: given[name] for name in settings}
    if "dataset" in chosen:
        check_name("dataset", chosen["dataset"], [*files, *DATASETS])
    long: dict[str, str] = {}
    if model is not None:
        if "dataset" not in chosen and not opens_by_name(model, files):
            long |= _points(model.sample)
        if not chosen:
            step, weights = _weights(model, step, baked)
            long |= weights
            if model.settings.optimizer not in LIVE_OPTIMIZERS:
                long["changed"] = str(step)  # So the lab never retrains it with a stand-in.
        own = lab_settings(model)
        if "optimizer" in chosen:
            own.pop("learning_rate", None)
        chosen = {k: v for k, v in own.items() if k != "dataset" or "points" not in long} | chosen
    keys = _as_lists(chosen)
    check_for_lab(keys)
    if controls is not None:
        named = [controls] if isinstance(controls, str) else controls
        keys["controls"] = [check_name("a control", name, CONTROLS) for name in named]
    texts = {name: _text(name, value) for name, value in keys.items()}
    query = {"v": VERSION, **texts, **({"step": step} if step else {}), **long}
    return "#lab?" + urlencode(query, safe=",", quote_via=quote)


def opens_by_name(model: Model, files: Collection[str]) -> bool:
    """Whether the lab can remake this run's points from its settings alone."""
    return model.sample.toy or model.settings.dataset in files


def in_sweep(model: Model, axes: Axes, files: Collection[str]) -> bool:
    """Whether the config's sweep, which the lab holds, has this very run."""
    allowed: dict[str, Collection[Any]] = {
        "dataset": [*files, *axes.datasets],
        "activation": axes.activations,
        "width": [[width] if width else [] for width in axes.widths],
        "learning_rate": axes.learning_rates,
        "seed": [axes.seed],
    }
    settings = {name: KNOBS[name].default for name in allowed} | lab_settings(model)
    alike = all(value in allowed.get(name, ()) for name, value in settings.items())
    plain_run = model.settings.optimizer == "gd" and starts_from_seed(model)
    return alike and plain_run and int(model.run.steps[-1]) == axes.steps


def lab_settings(model: Model) -> dict[str, Any]:
    """The run's settings that are not the lab's defaults, with an optimiser that the lab has."""
    record = _as_lists(model.settings.record())
    if not model.sample.toy:
        record = {name: value for name, value in record.items() if name not in ("n", "classes")}
    elif record["noise"] == usual_noise(record["dataset"], record["classes"]):
        del record["noise"]
    if (optimizer := record["optimizer"]) not in LIVE_OPTIMIZERS:
        record["optimizer"] = STAND_INS.get(optimizer, "gd")
        if optimizer not in STAND_INS:
            record.pop("learning_rate", None)
    always = ("dataset", "learning_rate")
    return {k: v for k, v in record.items() if k in always or v != KNOBS[k].default}


def starts_from_seed(model: Model) -> bool:
    """Whether its weights at step 0 are those that its settings give."""
    settings, start = model.settings, flat_weights(model.run.params)[0]
    classes = len(model.points.class_names)
    shape = Architecture(2, settings.feature_map, settings.hidden, settings.activation, classes)
    normal = host_draws([settings.seed], len(start)).normal[0]
    scale = 1.0 if settings.init_scale is None else settings.init_scale
    return np.allclose(start, flat_weights(scatter_weights(normal, shape, scale)), atol=1e-5)


def _as_lists(record: dict[str, Any]) -> dict[str, Any]:
    """Settings as the page holds them: without those that are unset, and with lists as lists."""
    kept = {name: plain(value) for name, value in record.items() if value is not None}
    for name in kept.keys() & {"width", "feature_map"}:
        values = kept[name] if isinstance(kept[name], list | tuple) else [kept[name]]
        kept[name] = [value for value in values if value != 0]
    return kept


def _text(name: str, value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(str, value or [0] * (name == "width")))
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _weights(model: Model, step: int, baked: bool) -> tuple[int, dict[str, str]]:
    """The step to open at, and the weights that the lab could not find again by training."""
    run = model.run
    weights, steps, loss = flat_weights(run.params), np.asarray(run.steps), np.asarray(run.loss)
    keys = {} if starts_from_seed(model) else {"start": _floats(weights[0])}
    finite = steps < (model.diverged_at or np.inf)
    frame = int(np.sum(finite & (steps <= step))) - 1
    live = model.settings.optimizer in LIVE_OPTIMIZERS
    smooth = frame > 1 and np.all(np.diff(loss[: frame + 1]) < WOBBLE)
    if frame < 1 or baked or (live and (smooth or step > steps[-1])):
        return step, keys
    test_loss = np.full(len(loss), np.nan) if run.test_loss is None else np.asarray(run.test_loss)
    spread = np.linspace(0, frame - 1, PAST_FRAMES).round().astype(int)
    past = np.unique([*spread, np.argmin(test_loss[:frame])])
    keys["weights"] = _floats(weights[frame])
    keys["past"] = _floats(np.stack([steps, loss, test_loss], axis=1)[past])
    return int(steps[frame]), keys


def _points(sample: Sample) -> dict[str, str]:
    points, scaling = sample.points, sample.scaling
    parts = [points, *([sample.test] if sample.test else [])]
    if points.x.shape[1] != 2 or max(map(len, parts)) > MOST_TRAINING + MOST_TEST:
        raise InputError(
            f"the lab takes up to {MOST_TRAINING + MOST_TEST:,} points of two features, but this "
            f"run has {max(map(len, parts)):,} of {points.x.shape[1]}."
        )
    rows = np.zeros(sum(map(len, parts)), POINT)
    rows["x"] = np.concatenate([scaling.apply(part.x) for part in parts])
    rows["y"] = np.concatenate([part.y for part in parts])
    about = {
        "features": points.feature_names,
        "label": points.label_name,
        "classes": points.class_names,
        "center": scaling.center.tolist(),
        "spread": scaling.spread.tolist(),
        "log": scaling.log,
        "counts": [len(points), len(rows) - len(points)],
    }
    return {"about": _base64(json.dumps(about).encode()), "points": _base64(rows.tobytes())}


def _floats(values: ArrayLike) -> str:
    return _base64(np.asarray(values, "<f4").tobytes())


def _base64(content: bytes) -> str:
    return base64.urlsafe_b64encode(content).decode().rstrip("=")
