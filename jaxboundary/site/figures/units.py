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
    panels, tanh, words = squares(8, across=4), models["tanh"], placed.words
    hidden, output = tanh.network.layers
    for i, (ax, weight) in enumerate(zip(panels[:4], output.w[0], strict=False)):
        unit = Network((Layer(hidden.w[i : i + 1], hidden.b[i : i + 1]),))
        draw_field(ax, 2 * scores_of(unit), EXTENT)  # tanh(a) is 2σ(2a) − 1.
        entitle(ax, f"{weight:+.1f} × h{'₁₂₃₄'[i]}".replace("-", "−"))
    for ax, (name, model) in zip(panels[4:], models.items(), strict=False):
        title = words["units"]["still_sum" if model is tanh else "still_with"]
        title = title.format(activation=words["activations"].get(name, name))
        draw_network(ax, model.network, model.points, title)
    panels[-1].set_visible(False)
    return panels[0]
