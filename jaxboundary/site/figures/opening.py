"""The figure under the title."""

from matplotlib.axes import Axes

from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.baking.stills import end_and_loss, moments


def still(placed: Placed) -> Axes:
    """Four moments of a toy run, or the end of one on the author's data."""
    own = placed.run.points.name in placed.notes
    return end_and_loss(placed.run) if own else moments(placed, (0, 55, 78, -1))
