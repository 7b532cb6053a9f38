"""Hidden units adding up."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.core.checks import InputError
from jaxboundary.core.grid import EXTENT
from jaxboundary.core.network import Layer, Network
from jaxboundary.experiments.storage import Json
from jaxboundary.plots.boundary import draw_field
from jaxboundary.plots.palette import LIGHT
from jaxboundary.plots.subjects import network_scores
from jaxboundary.site.baking.paper import draw_network, entitle, scores_of, squares
from jaxboundary.site.baking.placed import Placed, run_chunks
from jaxboundary.site.baking.stills import scaled_points


def data(placed: Placed) -> dict[str, Json]:
    """The runs, if they are one network with different activations."""
    nets = [model.network for model in placed.runs]
    shape = ((placed.run.network.hidden or (0,))[:1], 2, None)
    alike = all((net.hidden, net.classes, net.feature_map) == shape for net in nets)
    if not alike or len({net.activation for net in nets}) < len(nets):
        raise InputError(
            "the units figure needs a run for each activation, all with the same one hidden layer, "
            "two classes and no feature_map."
        )
    return run_chunks(placed)


def still(placed: Placed) -> Axes:
    """The first network's units above, and each activation's boundary below."""
    models = {str(model.settings.activation): model for model in placed.runs}
    panels, first, words = squares(6), placed.run, placed.words
    hidden, output = first.network.layers
    for i, (ax, weight) in enumerate(zip(panels[:3], output.w[0], strict=False)):
        unit = Network((Layer(hidden.w[i : i + 1], hidden.b[i : i + 1]),))
        draw_field(ax, 2 * scores_of(unit), EXTENT)  # tanh(a) is 2σ(2a) − 1.
        entitle(ax, f"{'+' * int(weight > 0)}{placed.language.number(weight, 1)} × h{'₁₂₃'[i]}")
    for ax, (name, model) in zip(panels[3:], models.items(), strict=False):
        title = words["units"]["still_sum" if model is first else "still_with"]
        title = title.format(activation=words["activations"].get(name, name))
        draw_network(ax, model.network, scaled_points(model), title)
        _draw_curve(ax, model.network)
    return panels[0]


def _draw_curve(ax: Axes, net: Network) -> None:
    """The activation, in a box in the plane's corner."""
    # This network passes φ(x₁) on, and its shape is already compiled.
    layers = (Layer(np.eye(*w.shape, dtype=w.dtype), 0 * b) for w, b in net.layers)  # type: ignore[arg-type]
    a = np.linspace(-2, 2, 21)
    h = network_scores(replace(net, layers=tuple(layers)), np.column_stack([a, a])).clip(-2, 2)
    corner, side = EXTENT[0], 0.7
    x, y = (corner + side * (0.5 + values / 4.6) for values in (a, h))
    box = corner + side * np.array([[0, 1, 1, 0], [0, 0, 1, 1]])
    ax.fill(*box, facecolor=LIGHT.paper, edgecolor=LIGHT.muted, linewidth=0.6, zorder=6)
    ax.plot(x, np.full_like(x, corner + side / 2), color=LIGHT.rule, linewidth=0.6, zorder=7)
    ax.plot(x, y, color=LIGHT.ink, linewidth=1.2, zorder=7)
