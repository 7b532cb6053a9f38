"""Every point's pull on a neuron."""

from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.data.points import Floats
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.storage import Json
from jaxboundary.plots.drawing import CLASS_COLOURS, sigmoid
from jaxboundary.plots.palette import LIGHT
from jaxboundary.site.baking.paper import annotate, draw_network, entitle, squares
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.baking.stills import scaled_points
from jaxboundary.site.figures.lone import draw_arrow, draw_weights, lone_run

BALANCED = 0.02
"""Under this share of a rope's reach, what is left over is called a balance."""


def facts(placed: Placed) -> Json:
    """The least angle between the classes' pulls, and the share left over at the start and end."""
    circles, triangles = (rope[:, -1] for rope in _ropes(lone_run(placed)))
    angles = np.angle((circles @ [1, 1j]) * np.conj(triangles @ [1, 1j]), deg=True)
    left_over = np.hypot(*(circles + triangles).T) / np.hypot(*triangles.T).clip(1e-9)
    return {"least_angle": float(np.abs(angles).min()), "left_over": left_over[[0, -1]].tolist()}


def still(placed: Placed) -> Axes:
    """The line and the ropes, at the start and at the end."""
    model, words, panels = lone_run(placed), placed.words, squares(4)
    ropes = _ropes(model)
    reach = 1.1 * max(np.abs(rope).max() for rope in ropes)
    for frame, plane, chart in zip((0, -1), panels[::2], panels[1::2], strict=True):
        step, loss = model.run.steps[frame], model.run.loss[frame]
        title = words["still"]["moment"].format(step=f"{step:,}", loss=f"{loss:.2f}")
        draw_network(plane, model.run.at(frame), scaled_points(model), title)
        draw_weights(plane, model.run.at(frame))
        for rope, colour in zip(ropes, CLASS_COLOURS, strict=False):
            for start, end in pairwise(rope[frame]):
                draw_arrow(chart, start, end, colour)
        left_over = ropes[0][frame, -1] + ropes[1][frame, -1]
        balanced = np.hypot(*left_over) < BALANCED * np.hypot(*ropes[1][frame, -1])
        if not balanced:
            draw_arrow(chart, 0 * left_over, left_over, LIGHT.ink, 2.5)
        label = words["pull"]["balanced" if balanced else "left_over"]
        annotate(chart, label, tuple(left_over), (0.6 * reach, -0.7 * reach))
        chart.set(xlim=(-reach, reach), ylim=(-reach, reach))
        entitle(chart, words["pull"]["ropes"])
    return panels[0]


def _ropes(model: Model) -> list[Floats]:
    """For each class, the running sum of its pulls on w from 0: (frames, points + 1, 2)."""
    points = scaled_points(model)
    w, b = map(np.asarray, model.run.params.layers[0])
    pulls = (points.y - sigmoid(w[:, 0] @ points.x.T + b))[..., None] * points.x
    return [np.pad(pulls[:, points.y == y].cumsum(1), [(0, 0), (1, 0), (0, 0)]) for y in (0, 1)]
