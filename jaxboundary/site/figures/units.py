"""Hidden units adding up."""

from matplotlib.axes import Axes

from jaxboundary.core.grid import EXTENT
from jaxboundary.core.network import Layer, Network
from jaxboundary.plots.boundary import draw_field
from jaxboundary.site.baking.paper import draw_network, entitle, scores_of, squares
from jaxboundary.site.baking.placed import Placed


def still(placed: Placed) -> Axes:
    """The tanh network's units above, and each activation's boundary below."""
    models = {str(model.settings.activation): model for model in placed.runs}
    panels, tanh = squares(8, across=4), models["tanh"]
    hidden, output = tanh.network.layers
    for i, ax in enumerate(panels[:4]):
        unit = Network((Layer(hidden.w[i : i + 1], hidden.b[i : i + 1]),))
        draw_field(ax, 2 * scores_of(unit), EXTENT)  # tanh(a) is 2σ(2a) − 1.
        entitle(ax, f"{output.w[0, i]:+.1f} × tanh unit {i + 1}".replace("-", "−"))
    for ax, (name, model) in zip(panels[4:], models.items(), strict=False):
        title = "their sum" if model is tanh else f"with {name.replace('relu', 'ReLU')} units"
        draw_network(ax, model.network, model.points, title)
    panels[-1].set_visible(False)
    return panels[0]
