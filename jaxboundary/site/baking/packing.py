"""Runs and datasets as compact JSON, which `scripts/runs.js` and `scripts/chunks.js` unpack."""

import base64
import json
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.network import Network
from jaxboundary.data.points import Points
from jaxboundary.data.samples import Sample
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.storage import Json, check_named

GRID_LEVELS = 16
"""On each side of the boundary."""
GRID_REACH = 6.0
"""The furthest that a grid's levels reach, where ŷ is 0.998."""


def as_json(value: Json) -> bytes:
    """Compact, and safe inside a script element whatever the user's names hold."""
    text = json.dumps(value, separators=(",", ":"), allow_nan=False)
    return text.replace("<", r"\u003c").encode()


def pack_floats(values: NDArray[Any], size: int = 4) -> Json:
    """The top `size` bytes of each float32. Three keep five digits, and save a third."""
    bits = np.ascontiguousarray(values, np.float32).ravel().view(np.uint32)
    if size == 3:
        bits = np.minimum(bits & 0x7FFFFFFF, 0x7F7FFF00) + (bits & 0x80000000) + 0x80
    planes = bits.astype("<u4").view(np.uint8).reshape(-1, 4).T[4 - size :]
    # Neighbours are alike, so each byte's change from the one before it deflates well.
    changes = np.diff(planes.ravel(), prepend=np.uint8(0))
    return {"packed": _deflate(changes, zlib.Z_RLE), "size": size}


def _deflate(values: NDArray[Any], strategy: int) -> str:
    deflate = zlib.compressobj(strategy=strategy)
    return base64.b64encode(deflate.compress(values.tobytes()) + deflate.flush()).decode()


def flat_weights(net: Network) -> NDArray[Any]:
    """A network, or a stack, in the page's layout: layer by layer, each unit's b and then its w."""
    units = [np.concatenate([b[..., None], w], axis=-1) for w, b in net.layers]
    return np.concatenate([layer.reshape(*layer.shape[:-2], -1) for layer in units], axis=-1)


def pack_run(model: Model, size: int = 3, frames: int | None = None) -> Json:
    """A run's settings and its finite frames, or just the first `frames` of them."""
    run, settings = model.run, model.settings
    check_named(run.params, "show")
    kept = slice(frames or _finite_frames(model))
    series = [run.loss, run.accuracy, run.accuracy, run.test_loss, run.test_accuracy]
    return {
        "hidden": settings.hidden,
        "activation": settings.activation,
        "settings": {"optimizer": "gd"} | model.record() | {"dataset": ""},
        "outcome": model.outcome,
        "divergedAt": model.diverged_at,
        "gaps": np.diff(run.steps[kept], prepend=0).tolist(),
        "weights": pack_floats(flat_weights(run.params)[kept].T, size),
        "scores": pack_floats(np.stack([s[kept] for s in series if s is not None])),
    }


def pack_grids(model: Model) -> Json:
    """A run's finite grids as signed levels of the score, with the accuracy at each."""
    run = model.run
    assert run.grids is not None
    assert run.grid_steps is not None
    steps = run.grid_steps[run.grid_steps < (model.diverged_at or np.inf)]
    p = np.nan_to_num(run.grids[: len(steps)], nan=0.5).clip(1e-4, 1 - 1e-4)
    z = np.log(p / (1 - p))
    # Levels span each grid's own scores, and crowd near 0, where they place the boundary.
    reach = np.abs(z).max(axis=(1, 2), keepdims=True).clip(1e-9, GRID_REACH)
    levels = np.ceil(GRID_LEVELS * np.sqrt(np.minimum(np.abs(z) / reach, 1))).clip(1)
    signed = np.where(z > 0, levels, -levels).astype(np.int8)
    return {
        "steps": steps.tolist(),
        "accuracy": run.accuracy[np.searchsorted(run.steps, steps)].astype(float).round(6).tolist(),
        "reach": reach.ravel().astype(float).round(4).tolist(),
        "levels": {"packed": _deflate(signed, zlib.Z_FILTERED)},
        "divergedAt": model.diverged_at,
    }


def pack_ends(models: Sequence[Model]) -> list[Json]:
    """The last weights of each run that has any."""
    return [pack_floats(flat_weights(m.network), 3) for m in models if m.diverged_at is None]


def pack_data(sample: Sample, note: str = "", *, test: bool = False, values: bool = False) -> Json:
    """Names, scaling and scaled points; on request the test points, and the values as typed."""

    def pack(points: Points) -> Json:
        # Points without a test set are only drawn, never trained on, and need fewer digits.
        packed = {
            "x": pack_floats(sample.scaling.apply(points.x).T, 4 if test else 3),
            "y": points.y.tolist(),
        }
        return packed | ({"values": points.x.tolist()} if values else {})

    points = sample.points
    return {
        "name": points.name,
        "note": note,
        "features": points.feature_names,
        "label": points.label_name,
        "classes": points.class_names,
        "shares": class_shares(points),
        "log": sample.scaling.log,
        "scaled": bool(np.any(sample.scaling.center != 0) or np.any(sample.scaling.spread != 1)),
        "center": sample.scaling.center.tolist(),
        "spread": sample.scaling.spread.tolist(),
        "points": pack(points),
        "test": pack(sample.test) if test and sample.test else None,
    }


def class_shares(points: Points) -> list[float]:
    """The share of the points that each class has."""
    counts = np.bincount(points.y, minlength=len(points.class_names))
    return [float(count / len(points)) for count in counts]


def _finite_frames(model: Model) -> int:
    return max(1, int(np.sum(model.run.steps < (model.diverged_at or np.inf))))
