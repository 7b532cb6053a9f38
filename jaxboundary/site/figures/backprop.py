"""One point through a 2-2-1 network, and its error back again."""

import jax
import numpy as np
from matplotlib.axes import Axes

from jaxboundary.core.datasets import Dataset
from jaxboundary.core.network import Layer, Network
from jaxboundary.core.public import gradients
from jaxboundary.core.speed.haste import jit_in_haste
from jaxboundary.data.features import SUBSCRIPTS
from jaxboundary.data.points import Floats
from jaxboundary.experiments.storage import Json
from jaxboundary.plots.palette import LIGHT, LIGHT_CLASSES
from jaxboundary.site.baking.packing import flat_weights
from jaxboundary.site.baking.paper import canvas, charts, entitle, label_chart
from jaxboundary.site.baking.placed import Placed

PARAMETERS = ("b1", "W11", "W12", "b2", "W21", "W22", "b", "w1", "w2")
"""In the page's order."""
BACKWARD = LIGHT_CLASSES[3]
PLACES = {
    "x1": (0.3, 2.3), "x2": (0.3, 0.9), "a1": (2.2, 2.3), "a2": (2.2, 0.9),
    "h1": (3.05, 2.3), "h2": (3.05, 0.9), "z": (4.15, 1.6), "p": (4.9, 1.6), "l": (4.9, 0.7),
    "W11": (1.0, 2.3), "W12": (1.55, 1.9), "b1": (2.2, 3.05),
    "W21": (1.55, 1.35), "W22": (1.0, 0.9), "b2": (2.2, 0.27),
    "w1": (3.75, 2.15), "w2": (3.75, 1.0), "b": (4.5, 2.65),
}  # fmt: skip
WIRES = "x1-a1 x2-a1 x1-a2 x2-a2 b1-a1 b2-a2 a1-h1 a2-h2 h1-z h2-z b-z z-p p-l"

_gradients = jit_in_haste(gradients)


def facts(placed: Placed) -> Json:
    """Every number for either label, and what a small and a big nudge add to the loss."""
    before, nudged, leapt = _loss_when_nudged(placed, "W11", np.array([0, 0.01, 1]))
    worked = {f"label_{y}": _work(placed, y) for y in (0, 1)}
    return {**worked, "rise": float(nudged - before), "leap": float(leapt - before)}


def still(placed: Placed) -> Axes:
    """The network with all its numbers, or two of its slopes under test."""
    return (_draw_nudges if placed.options["nudge"] else _draw_graph)(placed, _work(placed, 1))


def _forward(weights: Floats, placed: Placed) -> tuple[Floats, Floats, float]:
    """a, h and z, by hand and in float64: a check on the library's slopes, fine enough to nudge."""
    *hidden, output = weights.reshape(3, 3)
    a = np.array(hidden) @ [1, *placed.options["point"]]
    h = np.tanh(a)
    return a, h, float(output @ [1, *h])


def _loss_when_nudged(placed: Placed, name: str, nudges: Floats) -> Floats:
    moves = np.outer(nudges, np.array(PARAMETERS) == name)
    z = [_forward(placed.options["weights"] + move, placed)[2] for move in moves]
    losses: Floats = np.logaddexp(0, np.negative(z))
    return losses


def _work(placed: Placed, y: int) -> dict[str, float]:
    """Under the names that the figure's script gives them."""
    weights, x = np.array(placed.options["weights"], np.float64), placed.options["point"]
    rows = weights.reshape(3, 3).astype(np.float32)
    net = Network(tuple(Layer(part[:, 1:], part[:, 0]) for part in (rows[:2], rows[2:])))  # type: ignore[arg-type]
    point = Dataset(np.float32([x]), np.float32([y]))  # type: ignore[arg-type]
    slopes = flat_weights(jax.device_get(_gradients(net, point)))
    a, h, z = _forward(weights, placed)
    own = dict(zip(PARAMETERS, weights, strict=True))
    own |= {f"g{name}": slope for name, slope in zip(PARAMETERS, slopes, strict=True)}
    d = own["gb"]
    own |= {"z": z, "p": d + y, "l": np.logaddexp(0, z) - y * z, "d": d}
    for j, unit in enumerate("12"):
        values = x[j], a[j], h[j], 1 - h[j] ** 2, d * own[f"w{unit}"], own[f"gb{unit}"]
        own |= {name + unit: value for name, value in zip("xahsed", values, strict=True)}
    return {name: float(value) for name, value in own.items()}


def _draw_graph(placed: Placed, numbers: dict[str, float]) -> Axes:
    ax, words, number = canvas(3.3), placed.words["backprop"], placed.language.number

    def write(text: str, x: float, y: float, colour: str, box: str = "square,pad=0.05") -> None:
        edge = LIGHT.muted if box.startswith("circle") else "none"
        ground = {"boxstyle": box, "facecolor": LIGHT.paper, "edgecolor": edge, "linewidth": 0.7}
        text = text.replace("-", "−")
        ax.text(x, y, text, size=9, color=colour, ha="center", va="center", bbox=ground)

    for wire in WIRES.split():
        ends = np.array([PLACES[end] for end in wire.split("-")])
        ax.plot(*ends.T, color=LIGHT.rule, linewidth=1.2)
    errors = {"a1": "d1", "a2": "d2", "h1": "e1", "h2": "e2", "z": "d"}
    for name, (x, y) in PLACES.items():
        title = {"p": "ŷ", "l": words["loss"]}.get(name, name.translate(SUBSCRIPTS))
        if name in PARAMETERS:
            write(f"{title} {number(numbers[name])}", x, y, LIGHT.ink)
            write(f"{numbers[f'g{name}']:.2f}", x, y - 0.16, BACKWARD)
        else:
            write(f"{title}\n{numbers[name]:.2f}", x, y, LIGHT.ink, "circle,pad=0.15")
        if name in errors:
            write(f"{numbers[errors[name]]:.2f}", x, y - 0.34, BACKWARD)
    for unit in "12":
        y = PLACES[f"a{unit}"][1]
        write("tanh", 2.625, y + 0.12, LIGHT.muted)
        write(f"×{number(numbers[f's{unit}'], 2)}", 2.625, y - 0.16, BACKWARD)
    write(f"{words['forwards']} →", 4.3, 3.15, LIGHT.ink)
    write(f"← {words['backwards']}", 4.3, 0.15, BACKWARD)
    return ax


def _draw_nudges(placed: Placed, numbers: dict[str, float]) -> Axes:
    panels, words, nudges = charts(2), placed.words["backprop"], np.linspace(-1, 1, 41)
    for ax, name in zip(panels, ("W11", "w1"), strict=True):
        slope = numbers[f"g{name}"]
        ax.plot(nudges, _loss_when_nudged(placed, name, nudges), color=LIGHT.ink)
        ax.plot(nudges, numbers["l"] + slope * nudges, "--", color=BACKWARD)
        ax.plot(0, numbers["l"], "o", color=LIGHT.ink, markersize=4)
        across = words["chart_across"].format(name=name.translate(SUBSCRIPTS))
        label_chart(ax, across, words["loss"])
        entitle(ax, words["still_slope"].format(slope=placed.language.number(slope, 2)))
    return panels[0]
