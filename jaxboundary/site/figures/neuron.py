"""One neuron, and a probe."""

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.plots.drawing import (
    sigmoid,
)
from jaxboundary.plots.palette import LIGHT
from jaxboundary.plots.subjects import network_scores
from jaxboundary.site.baking.paper import (
    draw_network,
    entitle,
    label_chart,
    square_and_chart,
)
from jaxboundary.site.baking.placed import Placed

SCORES = np.linspace(-6, 6, 121)


def still(placed: Placed) -> Axes:
    """One point in the plane, and its score on the sigmoid."""
    net, points, probe = placed.run.network, placed.run.points, placed.options["probe"]
    plane, chart = square_and_chart()
    draw_network(plane, net, points, "a probe in the plane")
    z = network_scores(net, np.array([probe]))
    chart.plot(SCORES, sigmoid(SCORES), color=LIGHT.ink)
    for ax, (across, up) in [(plane, probe), (chart, (z[0], sigmoid(z)[0]))]:
        ax.plot(across, up, "D", color=LIGHT.accent, markersize=8, zorder=6)
    entitle(chart, f"its score is {z[0]:.2f}, so ŷ is {sigmoid(z)[0]:.2f}")
    label_chart(chart, "score z", "probability ŷ")
    return plane
