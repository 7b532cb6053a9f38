"""A neuron that gives up on XOR."""

from matplotlib.axes import Axes

from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.baking.stills import moments


def still(placed: Placed) -> Axes:
    """Four moments of the run."""
    return moments(placed, (0, 10, 20, -1))
