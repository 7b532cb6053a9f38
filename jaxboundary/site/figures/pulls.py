"""Every point's pull on a neuron."""

from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.data.points import Floats
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.storage import Json
from jaxboundary.plots.drawing import CLASS_COLOURS, sigmoid
from jaxboundary.plots.palette import LIGHT
from jaxboundary.site.baking.paper import annotate, entitle, squares
from jaxboundary.site.baking.placed import Placed, run_chunks
from jaxboundary.site.baking.stills import draw_moment, scaled_points
from jaxboundary.site.figures.lone import draw_arrow, draw_weights, lone_run

BALANCED = 0.02
"""Under this share of a rope's reach, what is left over is called a balance."""


def data(placed: Placed) -> dict[str, Json]:
    """The run, and at each of its frames the ropes and whether they balance."""
    ropes = _ropes(lone_run(placed))
    frames = [
        {"ropes": [rope[i].round(4).tolist() for rope in ropes], "balanced": bool(share < BALANCED)}
        for i, share in enumerate(_left_over(ropes))
    ]
    return run_chunks(placed) | {"ropes": {"frames": frames}}


def facts(placed: Placed) -> Json:
    """The least angle between the classes' pulls, and the share left over at the start and end."""
    ropes = _ropes(lone_run(placed))
    circles, triangles = (rope[:, -1] @ [0, 1, 1j] for rope in ropes)
    least = np.abs(np.angle(circles * np.conj(triangles), deg=True)).min()
    return {"least_angle": float(least), "left_over": _left_over(ropes)[[0, -1]].tolist()}


def still(placed: Placed) -> Axes:
    """The line and the ropes, at the start and at the end."""
    model, words, panels = lone_run(placed), placed.words, squares(4)
    shares, ropes = _left_over(_ropes(model)), [rope[..., 1:] for rope in _ropes(model)]
    reach = 1.1 * max(np.abs(rope).max() for rope in ropes)
    for frame, plane, chart in zip((0, -1), panels[::2], panels[1::2], strict=True):
        draw_moment(plane, placed, frame)
        draw_weights(plane, model.run.at(frame))
        for rope, colour in zip(ropes, CLASS_COLOURS, strict=False):
            for start, end in pairwise(rope[frame]):
                draw_arrow(chart, start, end, colour)
        left_over = ropes[0][frame, -1] + ropes[1][frame, -1]
        balanced = shares[frame] < BALANCED
        if not balanced:
            draw_arrow(chart, 0 * left_over, left_over, LIGHT.ink, 2.5)
        label = words["pull"]["balanced" if balanced else "left_over"]
        annotate(chart, label, tuple(left_over), (0.6 * reach, -0.7 * reach))
        chart.set(xlim=(-reach, reach), ylim=(-reach, reach))
        entitle(chart, words["pull"]["ropes"])
    return panels[0]


def _ropes(model: Model) -> list[Floats]:
    """For each class, the running sum of its pulls on b, w₁ and w₂: (frames, points + 1, 3)."""
    points = scaled_points(model)
    w, b = map(np.asarray, model.run.params.layers[0])
    inputs = np.column_stack([np.ones(len(points)), points.x])
    pulls = (points.y - sigmoid(w[:, 0] @ points.x.T + b))[..., None] * inputs
    return [np.pad(pulls[:, points.y == y].cumsum(1), [(0, 0), (1, 0), (0, 0)]) for y in (0, 1)]


def _left_over(ropes: list[Floats]) -> Floats:
    """At each frame, what is left of the pulls on w, as a share of the triangles' reach."""
    circles, triangles = (rope[:, -1] @ [0, 1, 1j] for rope in ropes)
    shares: Floats = abs(circles + triangles) / abs(triangles).clip(1e-9)
    return shares
