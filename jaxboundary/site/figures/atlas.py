"""The wall of runs: a sweep, and perhaps a second that holds the ends of other starts."""

from collections import defaultdict
from dataclasses import replace

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from jaxboundary.experiments.model import Model
from jaxboundary.experiments.storage import Json
from jaxboundary.plots.sheet import plot_sweep
from jaxboundary.site.baking.catalogue import catalogue_of, data_chunks, rows_of
from jaxboundary.site.baking.packing import pack_ends, pack_grids
from jaxboundary.site.baking.paper import WIDTH
from jaxboundary.site.baking.placed import Placed


def data(placed: Placed) -> dict[str, Json]:
    """A chunk for each dataset, and one of grids for each row of widths."""
    others = defaultdict(list)
    for model in (model for sweep in placed.sweeps[1:] for model in sweep):
        others[replace(model.settings, seed=0)].append(model)

    def cell(model: Model) -> Json:
        tried = others[replace(model.settings, seed=0)]
        solved = sum(start.outcome == "solved" for start in tried)
        starts = {"starts": len(tried), "solved": solved, "ends": pack_ends(tried)}
        return pack_grids(model) | (starts if len(tried) > 1 else {})

    sweep = placed.sweeps[0]
    rows = {f"grids-{at}": {"cells": list(map(cell, row))} for at, row in rows_of(sweep).items()}
    return data_chunks(sweep, placed.notes) | rows


def facts(placed: Placed) -> Json:
    """What was baked."""
    return {"catalogue": catalogue_of(placed.sweeps[0], placed.notes)}


def still(placed: Placed) -> Axes:
    """The contact sheet, cut to the first widths if there are too many to print."""
    first = catalogue_of(placed.sweeps[0], placed.notes)["first"]
    sweep = placed.sweeps[0].where(activation=first["activation"], learning_rate=first["rate"])
    axes = sweep.axes
    widths, rows = axes["width"][:16], len(axes["dataset"])
    figure = Figure(figsize=(WIDTH, 0.4 + 1.14 * rows * min(6.8 / len(widths), 1.6)))
    ax = figure.add_axes((0.14, 0.01, 0.85, 1 - 0.4 / figure.get_figheight()))
    return plot_sweep([model for model in sweep if model.settings.width in widths], ax=ax)
