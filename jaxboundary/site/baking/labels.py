"""What the page calls a run: the few settings that tell it from the others."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from jaxboundary.core.checks import InputError
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.settings import SETTINGS
from jaxboundary.site.reading.words import Language

NUMBER = "number"
"""The axis of runs that no setting tells apart."""
FOLLOWERS = ("n", "noise", "data_seed", "classes", "init_scale", "weight_decay", "learning_rate")
"""Settings whose defaults follow the dataset or the optimiser."""


def coordinates(models: Sequence[Model]) -> dict[str, list[Any]]:
    """Each run's value on each axis, leaving out any setting that only follows the others."""
    records = [model.settings.record() for model in models]
    columns = {name: [record[name] for record in records] for name in SETTINGS}

    def distinct(names: Sequence[str]) -> list[tuple[Any, ...]]:
        return [tuple(record[name] for name in names) for record in records]

    names = [name for name, column in columns.items() if len(set(column)) > 1]
    for name in FOLLOWERS:
        rest = [other for other in names if other != name]
        names = rest if len(set(distinct(rest))) == len(set(distinct(names))) else names
    counters: dict[tuple[Any, ...], Iterator[int]] = defaultdict(lambda: itertools.count(1))
    repeats = [next(counters[place]) for place in distinct(names)]
    found = {name: columns[name] for name in names}
    return found | ({NUMBER: repeats} if max(repeats) > 1 or not found else {})


def value_label(language: Language, name: str, value: Any) -> str:
    """A setting's value alone, as in a menu that already names the setting."""
    words = language.words
    own = words["axes"]
    if value is None:
        return str(own["unset"].get(name, own["unset"]["other"]))
    if name == "width" and not isinstance(value, tuple):
        return str(own["units"][min(value, 2)].format(count=value))
    if isinstance(value, tuple):
        parts = [value_label(language, "feature_map", part) for part in value]
        return (
            own["units"][2].format(count=" + ".join(parts)) if name == "width" else ", ".join(parts)
        )
    if isinstance(value, float):
        digits, e, power = f"{value:.4g}".partition("e")
        return language.translate(digits) + e + power
    tables = {"dataset": words["datasets"], "activation": words["activations"]}
    return str(tables.get(name, own["values"]).get(str(value), value))


def setting_label(language: Language, name: str, value: Any) -> str:
    """A setting's value that can stand by itself: "ReLU", "rate 0.3"."""
    text = value_label(language, name, value)
    return text if value is None else language.words["axes"]["alone"].get(name, "{}").format(text)


def run_labels(language: Language, models: Sequence[Model]) -> list[str]:
    """A name for each run, from the settings in which they differ."""
    axes = coordinates(models)
    return [
        ", ".join(setting_label(language, name, column[i]) for name, column in axes.items())
        for i in range(len(models))
    ]


def checked_labels(labels: object, count: int) -> list[str]:
    """An author's own names for `count` runs."""
    if (
        not isinstance(labels, list | tuple)
        or not len(labels) == len(set(map(str, labels))) == count
    ):
        raise InputError(f"labels must list {count} different names, one a run, but is {labels!r}.")
    return list(map(str, labels))
