"""Frames of a classifier that the page cannot run, as its scores on a lattice."""

from typing import Any

import numpy as np

from jaxboundary.core.checks import InputError
from jaxboundary.core.grid import EXTENT
from jaxboundary.data.samples import Sample
from jaxboundary.data.scaling import Scaling
from jaxboundary.experiments.storage import Json
from jaxboundary.plots.courses import Course
from jaxboundary.plots.scene import set_scene
from jaxboundary.site.baking.packing import pack_data, pack_floats

SIZE = 96
MOST_FRAMES = 101
"""Of a longer course, an even spread is kept."""
SURE = 30
"""No score is drawn differently from this, and flat stretches deflate well."""


def film(course: Course, x: Any, y: Any, *, logits: bool) -> Json:
    """What `figures/checkpoints.js` plays."""
    scene = set_scene(course, x, y, logits=logits)
    if scene.points is None:
        raise InputError("a classifier holds no points, so pass the ones it trained on as x and y.")
    log = scene.view.log
    ends = np.reshape(scene.view.extent, (2, 2))
    low, high = np.array([np.log10(e) if on else e for e, on in zip(ends, log, strict=True)]).T
    scaling = Scaling((low + high) / 2, (high - low) / (2 * EXTENT[1]), log)

    def shot(frame: int) -> Json:
        z = np.nan_to_num(scene.field(frame, *scene.view.nodes(SIZE)).z)
        z = z if z.ndim == 2 else np.moveaxis(z - z.max(axis=-1, keepdims=True), -1, 0)
        step, metrics = int(course.steps[frame]), scene.metrics(frame)
        return {
            "step": step,
            "name": course.captions[frame] if course.captions else str(step),
            "z": pack_floats(z.clip(-SURE, SURE), 2),
            **{n: metrics[n] for n in ("loss", "accuracy") if np.isfinite(metrics.get(n, np.nan))},
        }

    count = max(course.finite_frames, 1)
    kept = np.linspace(0, count - 1, min(count, MOST_FRAMES)).round().astype(int)
    frames = list(map(shot, kept.tolist()))
    return {
        "data": pack_data(Sample(scene.points, None, scaling)) | {"scaled": True},
        "size": SIZE,
        "stepped": course.unit == "step",
        "charted": len(frames) > 1 and all("loss" in frame for frame in frames),
        "frames": frames,
    }
