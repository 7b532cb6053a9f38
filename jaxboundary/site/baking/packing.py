"""Runs and datasets as compact JSON, which `scripts/chunks.js` and `model/runs.js` unpack."""

import base64
import json
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.metrics import METRICS
from jaxboundary.core.network import Network
from jaxboundary.data.points import Points
from jaxboundary.data.samples import Sample
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.storage import Json, check_named
from jaxboundary.site.reading.userdata import MOST_TRAINING


def as_json(value: Json) -> bytes:
    """Compact, and safe inside a script element whatever the user's names hold."""
    text = json.dumps(value, separators=(",", ":"), allow_nan=False)
    return text.replace("<", r"\u003c").encode()


def pack_floats(values: NDArray[Any], size: int = 4) -> Json:
    """The top `size` bytes of each float32, rounded. Three keep five digits, and two keep two."""
    bits = np.ascontiguousarray(values, np.float32).ravel().view(np.uint32)
    unit = 1 << 8 * (4 - size)
    if size < 4:  # The largest numbers must not round up to infinity.
        bits = np.minimum(bits & 0x7FFFFFFF, 0x7F800000 - unit) + (bits & 0x80000000) + unit // 2
    planes = bits.astype("<u4").view(np.uint8).reshape(-1, 4).T[4 - size :]
    # Neighbours are alike, so each byte's change from the one before it deflates well.
    changes = np.diff(planes.ravel(), prepend=np.uint8(0))
    deflate = zlib.compressobj(strategy=zlib.Z_RLE)
    packed = deflate.compress(changes.tobytes()) + deflate.flush()
    return {"packed": base64.b64encode(packed).decode(), "size": size}


def flat_weights(net: Network) -> NDArray[Any]:
    """A network, or a stack, in the page's layout: layer by layer, each unit's b and then its w."""
    units = [np.concatenate([b[..., None], w], axis=-1) for w, b in net.layers]
    return np.concatenate([layer.reshape(*layer.shape[:-2], -1) for layer in units], axis=-1)


def runs_on_page(net: Network) -> bool:
    """Whether the page's scripts have its activation and its features."""
    return isinstance(net.activation, str) and not callable(net.feature_map)


def every(stride: int, count: int) -> NDArray[np.intp]:
    """Every `stride`th of `count` frames, and the last."""
    return np.append(np.arange(0, count - 1, stride), count - 1)


def pack_run(
    model: Model, size: int = 3, frames: int | None = None, *, stride: int = 1, test: bool = True
) -> Json:
    """A run's settings, its verdict and its finite frames, or just the first `frames` of them.

    Of those it keeps every `stride`th, and the last. `size` is the bytes of a weight.
    """
    run, settings = model.run, model.settings
    check_named(run.params, "show")
    finite = max(1, int(np.sum(run.steps < (model.diverged_at or np.inf))))
    count = min(frames or finite, finite)
    kept = every(stride, count)
    names = [name for name in METRICS if name in run.metrics and (test or "test" not in name)]
    return {
        "hidden": settings.hidden,
        "activation": settings.activation,
        "features": settings.feature_map,
        # The dataset may be named for a file, and the page may be passed on.
        "settings": {
            k: v for k, v in settings.record().items() if k != "dataset" and v is not None
        },
        "outcome": model.outcome if count == finite else None,
        "divergedAt": model.diverged_at if count == finite else None,
        "gaps": np.diff(run.steps[kept], prepend=0).tolist(),
        "weights": pack_floats(flat_weights(run.params)[kept].T, size),
        "metrics": names,
        "scores": pack_floats(np.stack([run.metrics[name][kept] for name in names])),
    }


def pack_ends(models: Sequence[Model]) -> list[Json]:
    """The last weights of each run that has any."""
    return [pack_floats(flat_weights(m.network), 3) for m in models if m.diverged_at is None]


def pack_data(sample: Sample, note: str = "", *, test: bool = False, values: bool = False) -> Json:
    """Names, scaling and scaled points; on request the test points, and the values as typed.

    Of more points than a picture can hold, it keeps a sample that spares the rare classes.
    """

    def pack(whole: Points) -> Json:
        points = _thinned(whole)
        # Points without a test set are only drawn, never trained on, and need fewer digits.
        packed = {
            "x": pack_floats(sample.scaling.apply(points.x).T, 4 if test else 3),
            "y": points.y.tolist(),
        }
        return packed | ({"values": points.x.tolist()} if values else {})

    points = sample.points
    return {
        "name": points.name if sample.toy or note else "",
        "count": len(points) if len(points) > MOST_TRAINING else None,
        "note": note,
        "features": points.feature_names,
        "label": points.label_name,
        "classes": points.class_names,
        "shares": (points.counts / len(points)).tolist(),
        "log": sample.scaling.log,
        "scaled": bool(np.any(sample.scaling.center != 0) or np.any(sample.scaling.spread != 1)),
        "center": sample.scaling.center.tolist(),
        "spread": sample.scaling.spread.tolist(),
        "points": pack(points),
        "test": pack(sample.test) if test and sample.test else None,
    }


def _thinned(points: Points) -> Points:
    if len(points) <= MOST_TRAINING:
        return points
    # Rows are taken by how far through its class's shuffled rows each one is, so each class's
    # first row comes before any second one.
    order, through = np.random.default_rng(0).permutation(len(points)), np.empty(len(points))
    for label, count in enumerate(points.counts):
        through[order[points.y[order] == label]] = np.arange(count) / max(count, 1)
    return points.take(np.sort(np.argsort(through, kind="stable")[:MOST_TRAINING]))
