"""Watch a neural network learn: a pure JAX core, fast sweeps, plots and an explorable article."""

from importlib import import_module
from typing import TYPE_CHECKING

from jaxboundary.core.checks import InputError
from jaxboundary.core.datasets import Dataset, make_dataset
from jaxboundary.core.gradient import accuracy, gradients, loss, train_step
from jaxboundary.core.network import Layer, Network, init_network, logits, probability
from jaxboundary.core.run import Run
from jaxboundary.core.training import train
from jaxboundary.data.points import Points
from jaxboundary.data.reading import read_points
from jaxboundary.experiments.fitting import fit
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.storage import load, save
from jaxboundary.experiments.sweeping import Sweep, sweep

__version__ = "0.1.0"
__all__ = [
    "Dataset",
    "InputError",
    "Layer",
    "Model",
    "Network",
    "Points",
    "Run",
    "Sweep",
    "accuracy",
    "animate",
    "explore",
    "fit",
    "gradients",
    "init_network",
    "load",
    "logits",
    "loss",
    "make_dataset",
    "plot_boundary",
    "plot_loss",
    "plot_sweep",
    "probability",
    "read_points",
    "save",
    "sweep",
    "train",
    "train_step",
]

# These load on first use, so that importing the package loads neither matplotlib nor jinja2.
_LAZY = {
    "animate": "plots.animation",
    "explore": "site.explorer",
    "plot_boundary": "plots.boundary",
    "plot_loss": "plots.curves",
    "plot_sweep": "plots.sheet",
}

if TYPE_CHECKING:
    from jaxboundary.plots.animation import animate
    from jaxboundary.plots.boundary import plot_boundary
    from jaxboundary.plots.curves import plot_loss
    from jaxboundary.plots.sheet import plot_sweep
    from jaxboundary.site.explorer import explore
else:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'jaxboundary' has no attribute {name!r}")
        return getattr(import_module(f"jaxboundary.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return __all__
