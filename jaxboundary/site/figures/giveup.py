"""A neuron that gives up on the corners of XOR."""

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.experiments.storage import Json
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.baking.stills import moments, scaled_points
from jaxboundary.site.figures.lone import lone_run, slopes_of


def facts(placed: Placed) -> Json:
    """The last step on show, and the size of each point's error at the start."""
    model = lone_run(placed)
    return {
        "step": int(model.run.steps[: placed.options["frames"]][-1]),
        "errors": np.abs(slopes_of(model.run.at(0), scaled_points(model))[:, -1]).tolist(),
    }


def still(placed: Placed) -> Axes:
    """Four moments of the run."""
    return moments(placed, (0, 10, 20, placed.options["frames"] - 1))
