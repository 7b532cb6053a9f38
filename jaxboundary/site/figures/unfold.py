"""The hidden layer as a change of space."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from jaxboundary.core.checks import InputError
from jaxboundary.core.grid import EXTENT
from jaxboundary.core.network import Network
from jaxboundary.data.points import Floats, Points
from jaxboundary.experiments.storage import Json
from jaxboundary.plots.palette import LIGHT
from jaxboundary.site.baking.paper import draw_network, squares
from jaxboundary.site.baking.placed import Placed, run_chunks
from jaxboundary.site.baking.stills import scaled_points

CLOUD_POINTS, CLOUD_RADIUS = 20, 0.22
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def data(placed: Placed) -> dict[str, Json]:
    """The run, and the clouds around its points."""
    clouds = _clouds(placed)
    rows = zip(clouds.x.round(3).tolist(), clouds.y.tolist(), strict=True)
    points = [{"x1": x1, "x2": x2, "y": y} for (x1, x2), y in rows]
    return {**run_chunks(placed), "clouds": {"points": points}}


def facts(placed: Placed) -> Json:
    """Whether the output's line parts the clouds, at the start and at the end."""
    clouds, run = _clouds(placed), placed.run.run

    def parts(net: Network) -> bool:
        w, b = map(np.asarray, net.layers[1])
        return bool(np.all((_carry(net, clouds.x) @ w[0] + b > 0) == clouds.y))

    return {"parted_at_first": parts(run.at(0)), "parted": parts(run.at(-1))}


def still(placed: Placed) -> Axes:
    """The clouds on a grid, and where the two hidden units put them both."""
    net, clouds, words = placed.run.network, _clouds(placed), placed.words["unfold"]
    before, after = squares(2)
    draw_network(before, net, clouds, words["still_inputs"])
    moved = Points(_carry(net, clouds.x), clouds.y)
    draw_network(after, Network(net.layers[1:]), moved, words["still_hidden"])
    rows = np.stack(np.meshgrid(*(np.linspace(*EXTENT[:2], count) for count in (21, 11))), axis=-1)
    grid = np.concatenate([rows, rows[..., ::-1]])
    for ax, lines in [(before, grid[:, [0, -1]]), (after, _carry(net, grid))]:
        ax.add_collection(LineCollection(list(lines), color=LIGHT.muted, linewidth=0.3))
    return before


def _clouds(placed: Placed) -> Points:
    """Around each point, an even scatter like a sunflower's seeds."""
    model = placed.run
    if (model.network.hidden, model.network.activation) != ((2,), "tanh"):
        raise InputError("the unfold figure needs a run with two tanh units.")
    seeds = np.arange(CLOUD_POINTS)
    around = CLOUD_RADIUS * np.sqrt(seeds / CLOUD_POINTS) * np.exp(1j * GOLDEN_ANGLE * seeds)
    x = scaled_points(model).x[:, None] + np.column_stack([around.real, around.imag])
    return Points(x.reshape(-1, 2), model.points.y.repeat(CLOUD_POINTS))


def _carry(net: Network, x: Floats) -> Floats:
    w, b = map(np.asarray, net.layers[0])
    h: Floats = np.tanh(x @ w.T + b)
    return h
