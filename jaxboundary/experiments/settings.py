"""The one table of a run's settings.

`fit`, `sweep`, records, saved files, a section's runs and the lab all follow from it. A new number
that the step uses needs a line here, a field of the same name in `core.step.Knobs`, and the twin.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

import jax
import numpy as np

from jaxboundary.core import datasets, limits
from jaxboundary.core.activations import ACTIVATIONS, Activation, nonlinearity
from jaxboundary.core.arguments import (
    checked_class_weight,
    checked_feature_map,
    checked_optimizer,
    hidden_sizes,
)
from jaxboundary.core.checks import LARGEST, check_amount, check_count, check_name, name_of
from jaxboundary.core.features import FEATURES, FeatureMap
from jaxboundary.core.network import Layer, Network
from jaxboundary.core.optimizers import OPTIMIZERS

MOST_SEED = 2**32 - 1


class Setting(NamedTuple):
    """One row of the table.

    Attributes:
        default: None where it is off, or where `defaults.py` chooses it to suit the data.
        tidy: Takes (setting, value), and gives the value in its one hashable form, or refuses it.
        least: With `most`, a number's range.
        choices: The names that it takes.
        compiled: Whether a new value needs a new program.
        restarts: Whether a run must start again when it changes.
        of_data: Whether it describes the points. Of these, toy datasets alone have the numbers.
    """

    name: str
    default: Any
    tidy: Callable[["Setting", Any], Any]
    least: float = 0
    most: float = LARGEST
    choices: Collection[str] = ()
    compiled: bool = False
    restarts: bool = False
    of_data: bool = False

    def check(self, value: Any) -> Any:
        """`value` as Settings holds it. None is the default."""
        if isinstance(value, np.generic | np.ndarray | jax.Array):
            value = value.tolist()
        return self.default if value is None else self.tidy(self, value)

    @property
    def is_number(self) -> bool:
        """Whether each value is one number."""
        return self.tidy in (_amount, _count)

    @property
    def stacks(self) -> bool:
        """Whether runs that differ in this alone can be trained from an array of its values."""
        return self.is_number and not (self.compiled or self.of_data)


@dataclass(frozen=True)
class Named:
    """The caller's own optimiser or function, or just its name where it was loaded from a file."""

    __name__: str
    value: Any = None

    def __repr__(self) -> str:
        return repr(self.__name__)

    def __reduce__(self) -> tuple[Any, ...]:
        """An Optax optimiser cannot be pickled, and a finished run needs only its name."""
        return type(self), (self.__name__, self.value if callable(self) else None)


class NamedFunction(Named):
    """An activation or a feature map, under a name that tells it from a sweep's others."""

    def __call__(self, x: jax.Array) -> Any:
        """What the function gives."""
        return self.value(x)


def _amount(setting: Setting, value: Any) -> float:
    check_amount(setting.name, value)
    return float(value)


def _count(setting: Setting, value: Any) -> int:
    return check_count(setting.name, value, int(setting.least), int(setting.most))


def _activation(_: Setting, value: Any) -> Any:
    nonlinearity(value)
    return value


def _width(setting: Setting, value: Any) -> int | tuple[int, ...]:
    hidden = hidden_sizes(value, "hidden (the width)")
    return hidden if len(hidden) > 1 else sum(hidden)


def _optimizer(_: Setting, value: Any) -> Any:
    """An Optax optimiser has no name, so it is given one after the parts of its state."""
    if isinstance(value, Named) or isinstance(checked_optimizer(value), str):
        return value
    layer = Layer(np.zeros((1, 1), np.float32), np.zeros(1, np.float32))  # type: ignore[arg-type]
    try:
        state = repr(jax.eval_shape(value.init, Network((layer,))))
    except (ValueError, TypeError, LookupError):  # Its mask suits only the caller's network.
        state = "OwnState("
    parts = re.findall(r"\b(?:ScaleBy)?(?!Empty|Masked)(\w+?)State\(", state)
    name = "+".join(dict.fromkeys(part.lower().replace("trace", "momentum") for part in parts))
    return Named(f"optax {name or 'sgd'}", value)


def _row(default: Any, tidy: Callable[[Setting, Any], Any], **rest: Any) -> Any:
    return field(default=default, metadata={"tidy": tidy, **rest})


_SHAPE = {"compiled": True, "restarts": True}
_DATA = {"of_data": True, "restarts": True}


@dataclass(frozen=True)
class Settings:
    """What was chosen for one run. A Model's has every default filled in."""

    dataset: str = _row("data", lambda _, name: str(name), choices=datasets.DATASETS, **_DATA)
    activation: Activation = _row("tanh", _activation, choices=ACTIVATIONS, **_SHAPE)
    width: int | tuple[int, ...] = _row(16, _width, most=limits.MOST_WIDTH, **_SHAPE)
    learning_rate: float | None = _row(None, _amount)
    seed: int = _row(0, _count, most=MOST_SEED, restarts=True)
    weight_decay: float | None = _row(None, _amount)
    optimizer: str | Named | None = _row(None, _optimizer, choices=OPTIMIZERS, compiled=True)
    batch_size: int | None = _row(None, _count, least=1, most=2**31 - 1, compiled=True)
    l1: float | None = _row(0.0, _amount)
    init_scale: float | None = _row(None, _amount, restarts=True)
    feature_map: FeatureMap = _row(
        None, lambda _, value: checked_feature_map(value), choices=FEATURES, **_SHAPE
    )
    class_weight: Any = _row(
        None, lambda _, value: checked_class_weight(value), choices=("balanced",)
    )
    n: int = _row(256, _count, least=2, most=datasets.MOST_POINTS, compiled=True, **_DATA)
    noise: float | None = _row(None, _amount, **_DATA)
    data_seed: int | None = _row(0, _count, most=MOST_SEED, **_DATA)
    classes: int = _row(2, _count, least=2, most=datasets.MOST_CLASSES, compiled=True, **_DATA)

    @property
    def hidden(self) -> tuple[int, ...]:
        """The width of each hidden layer."""
        return hidden_sizes(self.width)

    def record(self) -> dict[str, Any]:
        """Plain values, with names in place of the caller's own optimiser or functions."""
        return {name: plain(value) for name, value in vars(self).items()}


SETTINGS = {f.name: Setting(f.name, f.default, **f.metadata) for f in fields(Settings)}


def setting(name: str) -> Setting:
    """The row of this name, or an error that suggests the nearest."""
    return SETTINGS[check_name("a setting", name, SETTINGS)]


def checked_settings(**values: Any) -> Settings:
    """Settings from values in any of the forms that users write them."""
    return Settings(**{name: setting(name).check(value) for name, value in values.items()})


def plain(value: Any) -> Any:
    """A setting's value as a record shows it."""
    return name_of(value) if callable(value) or isinstance(value, Named) else value
