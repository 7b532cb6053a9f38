"""One neuron, and a probe."""

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.plots.drawing import sigmoid
from jaxboundary.plots.palette import LIGHT
from jaxboundary.plots.subjects import network_scores
from jaxboundary.site.baking.paper import draw_network, entitle, label_chart, square_and_chart
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.baking.stills import scaled_points
from jaxboundary.site.figures.lone import SCORES, lone_run

HEADROOM = 1.5
"""Inches for the diagram."""


def still(placed: Placed) -> Axes:
    """The neuron as a diagram, over one point in the plane and its score on the sigmoid."""
    model, probe, words = lone_run(placed), placed.options["probe"], placed.words["neuron"]
    net = model.run.at(0)
    plane, chart = square_and_chart()
    draw_network(plane, net, scaled_points(model), words["probe"])
    z = network_scores(net, np.array([probe]))
    p = sigmoid(z)[0]
    chart.plot(SCORES, sigmoid(SCORES), color=LIGHT.ink)
    for ax, (across, up) in [(plane, probe), (chart, (z[0], p))]:
        ax.plot(across, up, "D", color=LIGHT.accent, markersize=8, zorder=6)

    def said(value: float) -> str:  # A number that stands alone is translated with the ticks.
        return placed.language.translate(_number(value))

    entitle(chart, words["worked"].format(z=said(z[0]), p=said(p)))
    label_chart(chart, words["parts"]["score"], words["probability"])

    sheet = _sheet_above(plane)
    [w], [b] = net.layers[0]
    for x, weight, up in zip(probe, w, (1.15, 0.55), strict=True):
        sheet.plot([0.5, 2.5], [up, 0.85], color=LIGHT.muted, linewidth=1)
        _write(sheet, 0.5, up, _number(x), "circle")
        _write(sheet, 1.5, 0.85 + 1.05 * (up - 0.85), f"× {said(weight)}")
    sheet.plot([2.5, 2.5, 4.6], [1.25, 0.85, 0.85], color=LIGHT.muted, linewidth=1)
    _write(sheet, 2.5, 1.35, f"{words['bias']} {said(b)}")
    for across, text, shape in [
        (2.5, _number(z[0]), "circle"),
        (3.55, " σ ", "round"),
        (4.6, _number(p), "circle"),
    ]:
        _write(sheet, across, 0.85, text, shape)
    for across, name in zip((0.5, 1.5, 2.5, 3.55, 4.6), words["parts"].values(), strict=True):
        _write(sheet, across, 0.1, name)
    return plane


def _number(value: float) -> str:
    return f"{round(float(value), 2):g}".replace("-", "−")


def _sheet_above(ax: Axes) -> Axes:
    """Room over the panels of `ax`'s figure, whose coordinates are inches."""
    figure = ax.get_figure(root=True)
    assert figure is not None
    width, height = figure.get_size_inches()
    share = height / (height + HEADROOM)
    figure.set_size_inches(width, height + HEADROOM)
    for panel in figure.axes:
        left, bottom, across, up = panel.get_position().bounds
        panel.set_position((left, share * bottom, across, share * up))
    sheet = figure.add_axes((0, share, 1, 1 - share), xlim=(0, width), ylim=(0, HEADROOM))
    sheet.set_axis_off()
    return sheet


def _write(sheet: Axes, across: float, up: float, text: str, shape: str | None = None) -> None:
    box = {"boxstyle": shape, "fc": LIGHT.paper, "ec": LIGHT.muted} if shape else None
    sheet.text(across, up, text, ha="center", va="center", bbox=box, parse_math=False)
