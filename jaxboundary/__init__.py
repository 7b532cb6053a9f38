"""Watch a neural network learn: a pure JAX core, fast sweeps, plots and an explorable article."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"

# Names load on first use: the command line then starts before JAX does, and a program that draws
# nothing never loads matplotlib or jinja2.
_MODULES = {
    "core.checks": ["InputError"],
    "core.datasets": ["Dataset", "make_dataset"],
    "core.network": ["Layer", "Network"],
    "core.public": [
        "accuracy",
        "gradients",
        "init_network",
        "logits",
        "loss",
        "probability",
        "train",
        "train_step",
    ],
    "core.run": ["Run"],
    "data.points": ["Points"],
    "data.reading": ["read_points"],
    "experiments.estimator": ["Classifier"],
    "experiments.fitting": ["SeparableWarning", "fit"],
    "experiments.model": ["Model"],
    "experiments.results": ["Sweep"],
    "experiments.storage": ["load", "save"],
    "experiments.sweeping": ["sweep"],
    "plots.animation": ["animate"],
    "plots.boundary": ["plot_boundary"],
    "plots.curves": ["plot_loss"],
    "plots.landscape": ["plot_landscape"],
    "plots.maps": ["plot_map"],
    "plots.sheet": ["plot_sweep"],
    "site.explorer": ["explore"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}

if TYPE_CHECKING:
    from jaxboundary.core.checks import InputError as InputError
    from jaxboundary.core.datasets import Dataset as Dataset
    from jaxboundary.core.datasets import make_dataset as make_dataset
    from jaxboundary.core.network import Layer as Layer
    from jaxboundary.core.network import Network as Network
    from jaxboundary.core.public import accuracy as accuracy
    from jaxboundary.core.public import gradients as gradients
    from jaxboundary.core.public import init_network as init_network
    from jaxboundary.core.public import logits as logits
    from jaxboundary.core.public import loss as loss
    from jaxboundary.core.public import probability as probability
    from jaxboundary.core.public import train as train
    from jaxboundary.core.public import train_step as train_step
    from jaxboundary.core.run import Run as Run
    from jaxboundary.data.points import Points as Points
    from jaxboundary.data.reading import read_points as read_points
    from jaxboundary.experiments.estimator import Classifier as Classifier
    from jaxboundary.experiments.fitting import SeparableWarning as SeparableWarning
    from jaxboundary.experiments.fitting import fit as fit
    from jaxboundary.experiments.model import Model as Model
    from jaxboundary.experiments.results import Sweep as Sweep
    from jaxboundary.experiments.storage import load as load
    from jaxboundary.experiments.storage import save as save
    from jaxboundary.experiments.sweeping import sweep as sweep
    from jaxboundary.plots.animation import animate as animate
    from jaxboundary.plots.boundary import plot_boundary as plot_boundary
    from jaxboundary.plots.curves import plot_loss as plot_loss
    from jaxboundary.plots.landscape import plot_landscape as plot_landscape
    from jaxboundary.plots.maps import plot_map as plot_map
    from jaxboundary.plots.sheet import plot_sweep as plot_sweep
    from jaxboundary.site.explorer import explore as explore
else:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'jaxboundary' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"jaxboundary.{_HOMES[name]}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return sorted(_HOMES)
