"""The lab's controls and the keys of its links: `SETTINGS`, within what a browser can train."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from jaxboundary.core.checks import InputError
from jaxboundary.core.optimizers import OPTIMIZERS
from jaxboundary.experiments.settings import SETTINGS, Setting
from jaxboundary.site.reading.config import MOST_RATE, MOST_WIDTH
from jaxboundary.site.reading.userdata import MOST_TRAINING

LIVE_OPTIMIZERS = ("gd", "momentum", "adam")
"""Those that the page can train with."""


class Knob(NamedTuple):
    """A setting as the page offers it.

    Attributes:
        group: Data, network or training.
        whole: Whether it takes only integers.
        longest: How many values it holds at most, if it is a list.
        stops: What its − and + buttons visit. Without any, they count by one.
    """

    default: Any
    least: float
    most: float
    choices: list[str] | None
    restarts: bool
    group: str
    whole: bool
    longest: int | None = None
    stops: tuple[float, ...] = ()

    def takes(self, value: Any) -> bool:
        """Whether a link may give it this value."""
        if self.longest:
            single = self._replace(longest=None)
            return len(value) <= self.longest and all(map(single.takes, value))
        return value in self.choices if self.choices else bool(self.least <= value <= self.most)


_PENALTIES = (0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1)
_RATES = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 1000)
_ON_THE_PAGE: dict[str, dict[str, Any]] = {
    "dataset": {"default": "moons"},
    "classes": {},
    "n": {"most": MOST_TRAINING, "stops": (8, 16, 32, 64, 128, 256, 512, 1000, MOST_TRAINING)},
    "noise": {"most": 1, "stops": (0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.75, 1)},
    "width": {
        "default": [SETTINGS["width"].default],
        "least": 1,
        "most": MOST_WIDTH,
        "longest": 4,
        "stops": (1, 2, 3, 4, 6, 8, 12, 16, 32, MOST_WIDTH),
    },
    "feature_map": {"default": ["x1", "x2"], "longest": len(SETTINGS["feature_map"].choices)},
    "init_scale": {"default": 1, "most": 1000, "stops": (0, 0.01, 0.1, 0.3, 1, 3, 10, 30)},
    "optimizer": {"default": "gd", "choices": list(LIVE_OPTIMIZERS)},
    "learning_rate": {"default": 1, "most": MOST_RATE, "stops": _RATES},
    "batch_size": {"stops": (1, 2, 4, 8, 16, 32, 64, 128, 256, 512)},
    "weight_decay": {"default": 0, "most": 1, "stops": _PENALTIES},
    "l1": {"most": 1, "stops": _PENALTIES},
}
"""Where the page differs from Python, in the order in which it lists them. The rest follow."""


def _knob(row: Setting) -> Knob:
    group = "data" if row.of_data else "network" if row.restarts else "training"
    choices, whole = list(row.choices) or None, isinstance(row.most, int)
    knob = Knob(row.default, row.least, row.most, choices, row.restarts, group, whole)
    return knob._replace(**_ON_THE_PAGE.get(row.name, {}))


KNOBS = {name: _knob(SETTINGS[name]) for name in [*_ON_THE_PAGE, *SETTINGS]}

CONTROLS = [*KNOBS, "draw", "table", "weights", "open"]
"""What a link or an author may show or hide: each setting, and the tools."""

LAB_RULES = {
    "knobs": {name: knob._asdict() for name, knob in KNOBS.items()},
    "controls": CONTROLS,
    "usualRates": {name: OPTIMIZERS[name].usual_rate for name in LIVE_OPTIMIZERS},
}


def check_for_lab(settings: Mapping[str, Any]) -> None:
    """Refuse a setting that the lab cannot take. Any dataset may be one of the site's files."""
    for name, value in settings.items():
        knob = KNOBS[name]
        if name != "dataset" and not knob.takes(value):
            rule = ", ".join(knob.choices or ()) or f"{knob.least:,g} to {knob.most:,g}"
            many = f"up to {knob.longest} of " if knob.longest else ""
            raise InputError(f"in the lab, {name} takes {many}{rule}, but is {value!r}.")
