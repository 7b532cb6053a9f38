"""The atlas: a sweep laid out along its axes, with a chunk for each row of cells."""

import math
import textwrap
from collections import defaultdict
from dataclasses import replace
from itertools import chain, product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from jaxboundary.core.checks import InputError, check_name
from jaxboundary.data.samples import Sample
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.settings import SETTINGS, Settings
from jaxboundary.experiments.storage import Json
from jaxboundary.plots.sheet import plot_sweep
from jaxboundary.site.baking.labels import checked_labels, coordinates, setting_label, value_label
from jaxboundary.site.baking.packing import pack_data, pack_ends, pack_run
from jaxboundary.site.baking.paper import WIDTH
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.knobs import LIVE_OPTIMIZERS
from jaxboundary.site.links import lab_link

MOST_CELLS = 400
"""On the wall at once."""
MOST_COLUMNS = 8
"""A longer row wraps."""
FRAME_STRIDE = 3
"""A cell keeps every third frame. That is odd, so overshoot still shows."""
PRINTED = (5, 10)
"""The most columns and rows of a still."""

Place = tuple[int, ...]


class Wall(NamedTuple):
    """The values along each axis, and each run by its place: along `axes`, and then `across`."""

    values: dict[str, list[Any]]
    axes: list[str]
    across: str
    down: str
    runs: dict[Place, Model]


def lay_out(placed: Placed) -> Wall:
    """Choose the columns and the first rows."""
    models, labels = _models(placed), placed.options["labels"]
    columns = {"name": checked_labels(labels, len(models))} if labels else coordinates(models)
    values = {name: list(dict.fromkeys(column)) for name, column in columns.items()}
    usual = "width" if "width" in values else list(values)[-1]
    across = check_name("across", placed.options["across"] or usual, values)
    axes = [name for name in values if name != across]
    down = placed.options["down"] or next(iter(axes), "")
    if down:
        check_name("down", down, axes)
    longest = max(axes, key=lambda name: len(values[name]), default=None)
    if (cells := len(values[across]) * len(values.get(longest or "", [0]))) > MOST_CELLS:
        raise InputError(
            f"an atlas shows up to {MOST_CELLS} runs at once, but this sweep would show {cells:,}. "
            "Choose fewer values, or draw it as a map."
        )
    runs = {
        tuple(values[name].index(columns[name][i]) for name in (*axes, across)): model
        for i, model in enumerate(models)
    }
    return Wall(values, axes, across, down, runs)


def facts(placed: Placed) -> Json:
    """The axes with their words, and the size of the first wall."""
    wall = lay_out(placed)
    first = _first_place(placed, wall)

    def axis(name: str) -> Json:
        values = wall.values[name]
        return {
            "name": name,
            "values": values,
            "labels": [setting_label(placed.language, name, value) for value in values],
            "menu": [value_label(placed.language, name, value) for value in values],
            "first": first[[*wall.axes, wall.across].index(name)],
        }

    count = len(wall.values[wall.across])
    lines = math.ceil(count / MOST_COLUMNS)
    return {
        "layout": {"across": axis(wall.across), "axes": [*map(axis, wall.axes)], "down": wall.down},
        "columns": math.ceil(count / lines),
        "rows": lines * len(wall.values.get(wall.down, [0])),
        "starts": any(len(tried) > 1 for tried in _starts(placed).values()),
    }


def data(placed: Placed) -> dict[str, Json]:
    """A row is named by its places along the axes, so no file is named after the user's text."""
    wall, large = lay_out(placed), placed.options["player"]
    starts = _starts(placed)
    shape = [len(wall.values[name]) for name in wall.axes]
    rows: dict[Place, list[Json | None]] = {
        place: [None] * len(wall.values[wall.across]) for place in product(*map(range, shape))
    }
    samples: dict[Sample, str] = {}
    for place, model in wall.runs.items():
        cell: Json = {
            "data": samples.setdefault(model.sample, f"data-{len(samples)}"),
            "run": pack_run(model, stride=1 if large else FRAME_STRIDE, test=large),
            **(_link(placed, model) if placed.options["linked"] and not large else {}),
        }
        if len(tried := starts[replace(model.settings, seed=0)]) > 1:
            solved = sum(start.outcome == "solved" for start in tried)
            cell["starts"] = {"solved": solved, "count": len(tried), "ends": pack_ends(tried)}
        rows[place[:-1]][place[-1]] = cell
    return {name: pack_data(sample, test=large) for sample, name in samples.items()} | {
        "-".join(map(str, ("row", *place))): {"cells": cells} for place, cells in rows.items()
    }


def still(placed: Placed) -> Axes:
    """The first wall at its last step, cut to as many cells as can be read."""
    wall = lay_out(placed)
    first = _first_place(placed, wall)
    names = [*wall.axes, wall.across]
    wanted = [
        _spread(len(wall.values[name]), PRINTED[name == wall.down])
        if name in (wall.across, wall.down)
        else [at]
        for name, at in zip(names, first, strict=True)
    ]
    places = [place for place in product(*wanted) if place in wall.runs]

    def label(place: Place, name: str) -> str:
        value = wall.values[name][place[names.index(name)]]
        return textwrap.fill(setting_label(placed.language, name, value), 13)

    rows: dict[str, list[Model]] = defaultdict(list)
    for place in places:
        rows[label(place, wall.down) if wall.down else " "].append(wall.runs[place])
    columns = list(dict.fromkeys(label(place, wall.across) for place in places))
    cell = min(0.81 * WIDTH / len(columns), 1.4)
    figure = Figure(figsize=(WIDTH, 0.4 + 1.25 * cell * len(rows)))
    ax = figure.add_axes((0.18, 0.01, 0.81, 1 - 0.4 / figure.get_figheight()))
    if wall.across in SETTINGS:
        plot_sweep(rows, wall.across, ax, metric="accuracy")
        ax.set_xticklabels(columns)
    else:
        plot_sweep([wall.runs[place] for place in places], ax=ax, metric="accuracy")
    for score in ax.texts[: len(places)]:  # Bare, as on the page, and large enough for a phone.
        score.set(text=score.get_text().removeprefix("train "), fontsize=8)
    return ax


def _spread(count: int, most: int) -> list[int]:
    return [round(i) for i in np.linspace(0, count - 1, min(count, most)).tolist()]


def _models(placed: Placed) -> list[Model]:
    return list(placed.sweeps[0]) if placed.sweeps else [placed.run]  # Which refuses.


def _starts(placed: Placed) -> dict[Settings, list[Model]]:
    """The runs from other seeds, by their settings at seed 0."""
    starts = defaultdict(list)
    for model in chain.from_iterable(placed.sweeps[1:]):
        starts[replace(model.settings, seed=0)].append(model)
    return starts


def _first_place(placed: Placed, wall: Wall) -> Place:
    """Where the menus begin: at the first run that has other starts, or else at the first run."""
    tried = _starts(placed)
    return max(wall.runs, key=lambda place: replace(wall.runs[place].settings, seed=0) in tried)


def _link(placed: Placed, model: Model) -> Json:
    """An address to which the page adds a step, or else one with the run's last weights."""
    try:
        if model.settings.optimizer in LIVE_OPTIMIZERS:
            return {"link": lab_link(model, files=placed.notes), "stepped": True}
        return {"link": lab_link(model, int(model.run.steps[-1]), files=placed.notes)}
    except InputError:  # The run is past the lab's limits.
        return {}
