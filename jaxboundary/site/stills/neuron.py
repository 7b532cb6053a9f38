"""Stills of the lessons about one neuron. Each function returns an Axes of its figure."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from jaxboundary.core.grid import EXTENT
from jaxboundary.core.network import Network
from jaxboundary.data.points import Points
from jaxboundary.experiments.model import Model
from jaxboundary.plots.drawing import (
    CLASS_COLOURS,
    boundary_lines,
    draw_legend,
    draw_points,
    sigmoid,
)
from jaxboundary.plots.palette import LIGHT
from jaxboundary.plots.subjects import network_scores
from jaxboundary.site.lessons import CHALLENGE_START, EXAMPLE, PROBE, THREE_OF_FOUR
from jaxboundary.site.stills.paper import (
    charts,
    draw_network,
    entitle,
    label_chart,
    scores_of,
    square_and_chart,
    squares,
)

SCORES = np.linspace(-6, 6, 121)
WEIGHTS = np.asarray(EXAMPLE.layers[0].w[0], np.float64)


def probe(points: Points) -> Axes:
    """One point in the plane, and its score on the sigmoid."""
    plane, chart = square_and_chart()
    draw_network(plane, EXAMPLE, points, "a probe in the plane")
    z = network_scores(EXAMPLE, np.array([PROBE]))
    chart.plot(SCORES, sigmoid(SCORES), color=LIGHT.ink)
    for ax, (across, up) in [(plane, PROBE), (chart, (z[0], sigmoid(z)[0]))]:
        ax.plot(across, up, "D", color=LIGHT.accent, markersize=8, zorder=6)
    entitle(chart, f"its score is {z[0]:.2f}, so ŷ is {sigmoid(z)[0]:.2f}")
    label_chart(chart, "score z", "probability ŷ")
    return plane


def projection(points: Points) -> Axes:
    """The weight arrow, and each point's distance along it against its probability."""
    plane, chart = square_and_chart()
    draw_network(plane, EXAMPLE, points, "w is square to the line", arrow=True)
    length, bias = np.hypot(*WEIGHTS), float(EXAMPLE.layers[0].b[0])
    along = points.x @ WEIGHTS / length
    chart.plot(SCORES / 4, sigmoid(length * SCORES / 4 + bias), color=LIGHT.ink)
    chart.axvline(-bias / length, color=LIGHT.muted, linestyle=":")
    draw_points(chart, Points(np.column_stack([along, sigmoid(length * along + bias)]), points.y))
    label_chart(chart, "distance along w", "probability ŷ")
    return plane


def pull_by_loss() -> Axes:
    """How hard a class-1 point pulls, under cross-entropy and under squared error."""
    [ax] = charts(1)
    p = sigmoid(SCORES)
    lines = ax.plot(SCORES, 1 - p, color=LIGHT.ink)
    lines += ax.plot(SCORES, 2 * (1 - p) ** 2 * p, "--", color=LIGHT.muted)
    draw_legend(ax, list(lines), ["cross-entropy", "squared error"])
    label_chart(ax, "score z of a class-1 point", "size of its pull")
    return ax


def tug_of_war(model: Model) -> Axes:
    """Each point's pull on w at the start, their mean, and where they lead."""
    start, pulls, end = squares(3)
    points, net = model.points, model.run.at(0)
    draw_network(start, net, points, "step 0", arrow=True)
    draw_network(end, model.network, points, f"step {model.run.steps[-1]}", arrow=True)
    tips = (points.y - sigmoid(network_scores(net, points.x)))[:, None] * points.x
    colours = [CLASS_COLOURS[label] for label in points.y]
    pulls.add_collection(LineCollection([[(0, 0), tip] for tip in tips], colors=colours, lw=0.7))
    draw_points(pulls, Points(tips, points.y), size=20)
    arrow = {"arrowstyle": "-|>", "color": LIGHT.ink, "lw": 2.5, "shrinkA": 0, "shrinkB": 0}
    pulls.annotate("", tuple(tips.mean(axis=0)), (0, 0), arrowprops=arrow, zorder=6)
    pulls.set(xlim=(-0.2, 1), ylim=(-0.4, 0.8))
    entitle(pulls, "the pulls at step 0, and their mean")
    return start


def one_step(model: Model) -> Axes:
    """The four points' line before and after the table's step."""
    before, after = squares(2)
    draw_network(before, model.run.at(0), model.points, "before the step")
    draw_network(after, model.run.at(1), model.points, "after it (dashed: before)")
    dash_line(after, model.run.at(0))
    for ax in (before, after):
        for letter, (x1, x2) in zip("ABCD", model.points.x, strict=True):
            ax.text(x1, x2 + 0.13, letter, ha="center")
    return before


def dash_line(ax: Axes, neuron: Network) -> None:
    """Another neuron's boundary, dashed."""
    lines = boundary_lines(scores_of(neuron), EXTENT)
    ax.add_collection(LineCollection(lines, colors=LIGHT.muted, linewidths=1, linestyles="--"))


def challenge(corners: Points) -> Axes:
    """Two lines through XOR, and how many corners each gets."""
    panels = squares(2)
    for ax, net in zip(panels, (CHALLENGE_START, THREE_OF_FOUR), strict=True):
        right = np.sum((network_scores(net, corners.x) > 0) == corners.y)
        draw_network(ax, net, corners, f"{right} of 4 right")
    return panels[0]


def switches() -> Axes:
    """One score, read three ways."""
    panels = charts(3)
    shapes = [
        ("neuron", "probability", sigmoid(SCORES)),
        ("support-vector machine", "class", np.sign(SCORES)),
        ("thermostat's soft switch", "cooling power", sigmoid(3 * SCORES)),
    ]
    for ax, (title, output, curve) in zip(panels, shapes, strict=True):
        ax.plot(SCORES, curve, color=LIGHT.ink)
        entitle(ax, title)
        label_chart(ax, "score", output)
    return panels[0]
