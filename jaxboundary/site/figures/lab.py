"""The lab: the run that it opens with, and the baked runs that spare it training."""

import json
from collections import defaultdict

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.core.checks import InputError
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.storage import Json
from jaxboundary.site.baking.packing import pack_data, pack_run
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.baking.stills import end_and_loss
from jaxboundary.site.links import lab_link, lab_settings, opens_by_name, starts_from_seed

FIRST_WIDTH = 8


def data(placed: Placed) -> dict[str, Json]:
    """The catalogue, a chunk for each of the site's files, and one for each row of widths."""
    rows = _rows(placed)
    schedules = list(dict.fromkeys(_steps(row[0]) for row in rows))
    first, controls = _first(placed), placed.options["controls"]
    catalogue = {
        "start": lab_link(first, 0, None if controls is False else controls, files=placed.notes),
        "first": lab_settings(first),
        "schedules": schedules,
        "rows": [
            {
                "chunk": f"runs-{i}",
                "settings": lab_settings(row[0]),
                "widths": [model.settings.hidden for model in row],
                "schedule": schedules.index(_steps(row[0])),
            }
            for i, row in enumerate(rows)
        ],
    }
    files = {
        f"data-{i}": pack_data(model.sample, placed.notes[name], test=True, values=True)
        for i, (name, model) in enumerate(_files(placed).items())
    }
    runs = {f"runs-{i}": {"runs": list(map(pack_run, row))} for i, row in enumerate(rows)}
    return {"catalogue": catalogue} | files | runs


def facts(placed: Placed) -> Json:
    """The names of the site's files that it offers."""
    return {"files": list(_files(placed))}


def still(placed: Placed) -> Axes:
    """The end of the run that it opens with."""
    return end_and_loss(_first(placed))


def _models(placed: Placed) -> list[Model]:
    return [*placed.runs, *(sweep.models if (sweep := placed.options["sweep"]) else ())]


def _files(placed: Placed) -> dict[str, Model]:
    named = {model.settings.dataset: model for model in _models(placed)}
    return {name: named[name] for name in placed.notes if name in named}


def _first(placed: Placed) -> Model:
    """The run that it was given, or else a modest one from the sweep: on a file, or on moons."""
    if placed.runs:
        return placed.run
    if not (models := _models(placed)):
        raise InputError('the lab figure needs a run or a sweep, as in run="NAME".')
    wanted = next(iter(_files(placed)), "moons")

    def oddness(model: Model) -> tuple[bool, int, float]:
        settings = model.settings
        rate = settings.learning_rate or 1
        width = sum(settings.hidden)
        return settings.dataset != wanted, abs(width - FIRST_WIDTH), max(rate, 1 / rate)

    return min(models, key=oddness)


def _steps(model: Model) -> tuple[int, ...]:
    return tuple(np.asarray(model.run.steps).tolist())


def _rows(placed: Placed) -> list[list[Model]]:
    """The runs that the lab would train alike, grouped by all but their widths.

    Baked frames hold no optimiser's memory, so only plain descent can go on from one.
    """
    rows: dict[tuple[str, tuple[int, ...]], list[Model]] = defaultdict(list)
    for model in _models(placed):
        plain = model.settings.optimizer == "gd" and len(model.run.steps) > 2
        if plain and opens_by_name(model, placed.notes) and starts_from_seed(model):
            rows[
                json.dumps(lab_settings(model) | {"width": None}, sort_keys=True), _steps(model)
            ].append(model)
    return list(rows.values())
