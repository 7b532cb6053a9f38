"""Every point's pull on a neuron."""

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from jaxboundary.data.points import Points
from jaxboundary.plots.drawing import CLASS_COLOURS, draw_points, sigmoid
from jaxboundary.plots.palette import LIGHT
from jaxboundary.plots.subjects import network_scores
from jaxboundary.site.baking.paper import draw_network, entitle, squares
from jaxboundary.site.baking.placed import Placed


def still(placed: Placed) -> Axes:
    """Each point's pull on w at the start, their mean, and where they lead."""
    model = placed.run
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
