"""What a site is built from: the defaults, a TOML file's keys, and the limits on both."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from jaxboundary.core.activations import ACTIVATIONS
from jaxboundary.core.checks import InputError, check_amount, check_count, check_name
from jaxboundary.core.datasets import DATASETS
from jaxboundary.data import reading
from jaxboundary.site.mistakes import mistakes_at
from jaxboundary.site.reading.front import Front, read_text, read_toml
from jaxboundary.site.reading.outline import built_in_article
from jaxboundary.site.reading.words import Language

ARTICLE = built_in_article().table
SECTIONS = tuple(ARTICLE["sections"])
MOST_WIDTH = 64
MOST_RATE = 10_000
MOST_STEPS = 100_000
MOST_RUNS = 10_000
MOST_FILES = 12
Value = TypeVar("Value")


@dataclass(frozen=True)
class Source(reading.Source):
    """One of the user's files, with its name on the page."""

    name: str | None = None


@dataclass(frozen=True)
class Axes:
    """The sweep behind the lab and the atlas. The usual rate gets `seeds` starts, others one."""

    datasets: tuple[str, ...] = ("xor", "circles", "moons", "spiral")
    activations: tuple[str, ...] = ("tanh", "relu")
    widths: tuple[int, ...] = (0, 1, 2, 3, 4, 8, 16, 32)
    learning_rates: tuple[float, ...] = (0.03, 0.3, 1.0, 10.0)
    seeds: int = 8
    seed: int = 0
    steps: int = 3200

    @property
    def usual_rate(self) -> float:
        """The learning rate nearest to 1."""
        return min(self.learning_rates, key=lambda rate: max(rate, 1 / rate))

    def quick(self) -> "Axes":
        """A corner of this sweep."""
        widths = sorted(self.widths, key=lambda width: abs(width - 4))[:2]
        return replace(
            self,
            datasets=self.datasets[:2],
            activations=self.activations[:1],
            widths=tuple(sorted(widths)),
            learning_rates=(self.usual_rate,),
            seeds=min(self.seeds, 2),
        )


@dataclass(frozen=True)
class Config:
    """Everything that the user can choose. `url` is where the site will be published."""

    title: str = ARTICLE["title"]
    subtitle: str | None = None
    author: str = ""
    lang: str = "en"
    url: str = ""
    sections: tuple[str, ...] = SECTIONS
    templates: Path | None = None
    data: tuple[Source, ...] = ()
    axes: Axes = Axes()


def read_config(path: Path) -> Config:
    """The defaults, with a TOML file's keys laid over them. Its paths start from its folder."""
    if path.is_dir():
        raise InputError(f"{path}: --config must be a file, such as {path / 'article.toml'}.")
    front = read_toml(path, read_text(path))
    checks: dict[str, Callable[[str, Any], Any]] = _CHECKS | {
        "templates": partial(_path, folder=path.parent),
        "data": partial(_sources, front=front),
    }
    chosen: dict[str, Any] = {}
    for key, value in front.table.items():
        with mistakes_at(front.place(key)):
            chosen[key] = checks[check_name("a key", key, checks)](key, value)
    axes = {field.name: chosen.pop(field.name) for field in fields(Axes) if field.name in chosen}
    return Config(**chosen, axes=Axes(**axes))


def check_key(key: str, value: object) -> Any:
    """A flag's value, checked as the config's key of the same name is."""
    return _CHECKS[key](key, value)


def check_distinct(key: str, values: Sequence[object]) -> None:
    """Refuse a repeat. Training is in float32, so numbers must differ there."""
    seen = set()
    for value in values:
        trained = repr(np.float32(value) if isinstance(value, float) else value)
        if trained in seen:
            close = ", to 7 digits" * isinstance(value, float)
            raise InputError(f"{key} must not repeat a value{close}, but has {value!r} twice.")
        seen.add(trained)


def check_size(config: Config) -> None:
    """Refuse a sweep with no dataset, or one past the limits."""
    axes = config.axes
    check_count("the number of data files", len(config.data), 0, MOST_FILES)
    datasets = len(axes.datasets) + len(config.data)
    if not datasets:
        raise InputError("datasets must name a toy dataset when there is no data, but is empty.")
    starts = len(axes.learning_rates) + axes.seeds - 1
    runs = datasets * len(axes.activations) * len(axes.widths) * starts
    check_count("the number of runs in the sweep", runs, most=MOST_RUNS)


def _text(key: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{key} must be text in quotes, but is {value!r}.")
    if re.search("[\0\ud800-\udfff]", value):
        raise InputError(f"{key} must be valid UTF-8 text, but is {value!a}.")
    return value


def _path(key: str, value: object, folder: Path) -> Path:
    try:
        return folder / Path(_text(key, value)).expanduser()
    except RuntimeError:
        raise InputError(f"{key} begins with the home of no known user: {value!r}.") from None


def _lang(key: str, value: object) -> str:
    return Language(_text(key, value)).tag


def _url(key: str, value: object) -> str:
    if not (url := _text(key, value)).startswith(("https://", "http://")):
        raise InputError(f"{key} must start with https:// or http://, but is {value!r}.")
    return url.rstrip("/") + "/"


def _rate(key: str, value: Any) -> float:
    check_amount(key, value)
    if not 0 < value <= MOST_RATE:
        raise InputError(f"{key} must be above 0 and at most {MOST_RATE:,}, but is {value!r}.")
    return float(value)


def _list(
    key: str, values: object, each: Callable[[str, Any], Value], least: int = 1
) -> tuple[Value, ...]:
    if not isinstance(values, list) or len(values) < least:
        size = "with at least one value" if least else "in square brackets"
        raise InputError(f"{key} must be a list {size}, but is {values!r}.")
    checked = tuple(each(f"each of {key}", value) for value in values)
    check_distinct(key, checked)
    return checked


def _word_or_number(key: str, value: object) -> str | int | float:
    if not isinstance(value, str | int | float):
        raise InputError(f"{key} must be a name in quotes or a number, but is {value!r}.")
    return value


def _sources(key: str, tables: object, front: Front) -> tuple[Source, ...]:
    checks: dict[str, Callable[[str, Any], Any]] = {
        "path": partial(_path, folder=front.file.parent),
        "features": partial(_list, each=_word_or_number),
        "label": _word_or_number,
        "classes": partial(_list, each=_word_or_number),
        "positive": _word_or_number,
        "name": _text,
        "sheet": _word_or_number,
        "header": _word_or_number,
        "encoding": _text,
        "decimal": _text,
        "log": lambda key, v: _list(key, v if isinstance(v, list) else [v], _word_or_number),
    }
    sources: list[Source] = []
    for entry in tables if isinstance(tables, list) else [tables]:
        table = entry if isinstance(entry, dict) else {"path": entry}
        chosen = {}
        for name, value in table.items():
            with mistakes_at(front.place(*[key] * (len(sources) + 1), name)):
                if name in (*_CHECKS, "templates"):
                    raise InputError(f"{name} must stand above the first [[data]], not below it.")
                chosen[name] = checks[check_name(f"a key in {key}", name, checks)](name, value)
        if "path" not in chosen:
            raise InputError(f"each of {key} must have a path, but one has only {list(table)}.")
        sources.append(Source(**chosen))
    return tuple(sources)


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "title": _text,
    "subtitle": _text,
    "author": _text,
    "lang": _lang,
    "url": _url,
    "sections": partial(_list, each=_text, least=0),
    "datasets": partial(_list, each=partial(check_name, names=DATASETS), least=0),
    "activations": partial(_list, each=partial(check_name, names=ACTIVATIONS)),
    "widths": lambda key, values: tuple(
        sorted(_list(key, values, partial(check_count, least=0, most=MOST_WIDTH)))
    ),
    "learning_rates": lambda key, values: tuple(sorted(_list(key, values, _rate))),
    "seeds": partial(check_count, most=32),
    "seed": partial(check_count, least=0, most=2**31),
    "steps": partial(check_count, most=MOST_STEPS),
}
