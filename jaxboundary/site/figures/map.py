"""The map: a cell for each run of a sweep over two numbers. It reads arrays, not Models."""

import math
from collections.abc import Callable, Mapping
from itertools import groupby, product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from jaxboundary.core.checks import LARGEST, InputError, check_name
from jaxboundary.experiments.outcomes import OUTCOMES
from jaxboundary.experiments.results import Sweep
from jaxboundary.experiments.stack import Stack
from jaxboundary.experiments.storage import Json, check_named
from jaxboundary.plots.curves import guessing_loss
from jaxboundary.plots.palette import LIGHT
from jaxboundary.site.baking.labels import FOLLOWERS
from jaxboundary.site.baking.packing import every, flat_weights, pack_data, pack_floats
from jaxboundary.site.baking.paper import WIDTH, annotate, canvas, label_chart
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.links import lab_link

SIDES = ("across", "up")
MOST_WEIGHTS = 2_000_000
"""Of all the runs together, which is a download of about 6 MB."""
MOST_FRAMES = 34
MOST_NAMED = 8
"""Up to this many values along a side each get their own label."""
REACH = (300, 30)
"""The colours stop changing this many times below a guess's loss, and this many times above."""


class Side(NamedTuple):
    """A setting's values, rising, and each run's place among them."""

    name: str
    values: NDArray[Any]
    places: NDArray[np.intp]

    def nearest(self, value: float) -> int:
        """The place of the closest value."""
        return int(np.abs(self.values - value).argmin())


class Sheet(NamedTuple):
    """A sweep laid out. `cells` holds each run's row, by its place up and then across."""

    sweep: Sweep
    across: Side
    up: Side
    cells: NDArray[np.intp]


def lay_out(placed: Placed) -> Sheet:
    """Choose the two sides, and refuse a sweep that does not give each cell one run."""
    if len(placed.sweeps) != 1:
        raise InputError('the map figure needs one sweep, as in run="NAME".')
    sweep = placed.sweeps[0].trimmed()
    varying = _varying(sweep)
    if len(varying) != 2:
        found = ", ".join(varying) or "none"
        cure = f" Fix one, as in .where({varying[-1]}=…)." if len(varying) > 2 else ""
        raise InputError(f"a map needs two settings that vary, but this sweep has {found}.{cure}")
    chosen = [
        placed.options[key] and check_name(key, placed.options[key], varying) for key in SIDES
    ]
    if chosen[0] and chosen[0] == chosen[1]:
        raise InputError(f"across and up must differ, but both are {chosen[0]}.")
    spare = [name for name in varying if name not in chosen]
    across, up = (_side(sweep, name or spare.pop(0)) for name in chosen)
    cells = np.full((len(up.values), len(across.values)), -1)
    cells[up.places, across.places] = sweep.rows
    if cells.size != len(sweep) or cells.min() < 0:
        raise InputError(
            f"a map needs one run for each pair of {across.name} and {up.name}, which is "
            f"{cells.size:,}, but this sweep has {len(sweep):,}."
        )
    return Sheet(sweep, across, up, cells)


def facts(placed: Placed) -> Json:
    """The settings along its sides, and whether its runs kept their loss curves."""
    sheet = lay_out(placed)
    frames = min(len(stack.runs.steps) for stack in sheet.sweep.stacks)
    return {"across": sheet.across.name, "up": sheet.up.name, "curves": frames > 2}


def data(placed: Placed) -> dict[str, Json]:
    """One chunk: the colours, and each run's last weights and its loss curve."""
    sheet = lay_out(placed)
    stacks, shades = sheet.sweep.stacks, _shades(placed, sheet)
    count = sum(len(stack) * flat_weights(stack.runs.params).shape[-1] for stack in stacks)
    if count > MOST_WEIGHTS:
        raise InputError(
            f"a map holds up to {MOST_WEIGHTS:,} weights, but these runs have {count:,}. "
            "Choose fewer values, or a smaller network."
        )
    samples = {sample: i for i, sample in enumerate(dict.fromkeys(s.sample for s in stacks))}
    packed = [
        _pack_alike(placed, list(alike)) | {"data": samples[sample]}
        for (sample, *_), alike in groupby(
            stacks, lambda s: (s.sample, s.settings.hidden, s.runs.steps.tolist())
        )
    ]
    notes, middle = _notes(placed, sheet), [size // 2 for size in reversed(sheet.cells.shape)]
    at = placed.options["at"]
    chunk = {
        "sides": [
            {"name": side.name, "values": side.values.tolist(), "ticks": _ticks(side.values)}
            for side in (sheet.across, sheet.up)
        ],
        "cells": pack_floats(sheet.cells),
        "shades": pack_floats(shades, 2),
        "notes": notes,
        "first": _place(sheet, "at", at) if at else notes[0]["at"] if notes else middle,
        "data": [pack_data(s, placed.notes.get(s.points.name, "")) for s in samples],
        "outcomes": OUTCOMES,
        "stacks": packed,
    }
    return {"map": chunk}


def still(placed: Placed) -> Axes:
    """The map, with its notes and its key."""
    sheet, words = lay_out(placed), placed.words
    figure = canvas(4.9).figure
    ax = figure.add_axes((0.95 / WIDTH, 0.11, 3.9 / WIDTH, 0.78))
    colours = LinearSegmentedColormap.from_list("map", [LIGHT.test, LIGHT.paper, LIGHT.muted])
    look: dict[str, Any] = {"cmap": colours, "vmin": -1, "vmax": 1, "aspect": "auto"}
    ax.imshow(_shades(placed, sheet), origin="lower", interpolation="none", **look)
    label_chart(ax, *(words["axes"]["names"][side.name] for side in (sheet.across, sheet.up)))
    solved = np.concatenate([s.results("outcome") == "solved" for s in sheet.sweep.stacks])
    if solved.any():
        # An unsolved rim closes the line, and finer cells keep its corners square.
        fine = np.pad(np.kron(solved[sheet.cells], np.ones((4, 4))), 1)
        x, y = ((np.arange(count) - 0.5) / 4 - 0.5 for count in reversed(fine.shape))
        ax.autoscale(False)
        ax.contour(x, y, fine, [0.5], colors=LIGHT.ink, linewidths=0.5)
    for axis, side in ((ax.xaxis, sheet.across), (ax.yaxis, sheet.up)):
        ticks = _ticks(side.values)
        axis.set_ticks([at for at, _ in ticks], [f"{value:g}" for _, value in ticks])
    for note in _notes(placed, sheet):
        annotate(ax, note["text"], note["at"], note["at"])
    key = figure.add_axes((0.95 / WIDTH, 0.965, 3.9 / WIDTH, 0.02))
    key.imshow([np.linspace(-1, 1, 41)], extent=(-1, 1, 0, 1), interpolation="none", **look)
    said = words["map"]
    key.set_xticks(
        [-0.75, 0, 0.75], [said["low"][placed.options["value"]], said["guess"], said["high"]]
    )
    key.set_yticks([])
    key.tick_params(length=0)
    key.spines[:].set_color(LIGHT.rule)
    return ax


def _varying(sweep: Sweep) -> list[str]:
    """The settings that differ, but for any that only follows the others."""
    columns = {name: sweep.column(name).tolist() for name, v in sweep.axes.items() if len(v) > 1}
    for name in FOLLOWERS:
        rest = {other: column for other, column in columns.items() if other != name}
        if len(rest) > 1 and len(set(zip(*rest.values(), strict=True))) == len(sweep):
            columns = rest
    return list(columns)


def _side(sweep: Sweep, name: str) -> Side:
    column = sweep.column(name)
    if column.dtype == object:
        raise InputError(
            f"a map's sides must be numbers, but {name} has {sweep.axes[name][:4]}. "
            "The atlas figure takes any setting."
        )
    return Side(name, *np.unique(column, return_inverse=True))


def _ticks(values: NDArray[Any]) -> list[tuple[float, float]]:
    """Round values, each after its place among the cells."""
    if len(values) <= MOST_NAMED:
        return list(enumerate(values.tolist()))
    places, (low, high) = np.arange(len(values)), values[[0, -1]]
    if np.median(values) > low + (high - low) / 4:
        ticks = MaxNLocator(5, integer=values.dtype.kind == "i").tick_values(low, high)
        return [(np.interp(t, values, places), round(t, 12)) for t in ticks if low <= t <= high]
    # The values grow by a factor, perhaps after a first one of 0.
    logs = np.log10(values[values > 0])
    powers = range(int(np.floor(logs[0])), int(logs[-1]) + 1)
    multiples = (1,) if logs[-1] - logs[0] >= 2 else (1, 2, 5)
    rounds = [float(f"{multiple}e{power}") for power, multiple in product(powers, multiples)]
    return [(0.0, 0.0)] * int(low == 0) + [
        (np.interp(np.log10(t), logs, places[values > 0]), t)
        for t in rounds
        if logs[0] - 1e-6 <= np.log10(t) <= logs[-1] + 1e-6
    ]


def _shades(placed: Placed, sheet: Sheet) -> NDArray[Any]:
    """From −1 at the lowest loss, through 0 at a guess's, to 1 at the highest or for no loss."""
    value = check_name("value", placed.options["value"], ("loss", "test_loss"))
    ratios = []
    for stack in sheet.sweep.stacks:
        if value not in stack.runs.metrics:
            raise InputError(f"value is {value}, but these runs have no test points.")
        ratios.append(stack.results(value) / max(guessing_loss(stack.sample.points), 1e-9))
    ratio = np.nan_to_num(np.concatenate(ratios), nan=np.inf)[sheet.cells]
    logs = np.log(np.clip(ratio, 1 / REACH[0], REACH[1]))
    shades: NDArray[Any] = logs / np.where(logs < 0, max(-logs.min(), 0.1), np.log(REACH[1]))
    return shades


def _place(sheet: Sheet, what: str, at: object) -> list[int]:
    sides = sheet.across, sheet.up
    if not (
        isinstance(at, list | tuple)
        and len(at) == 2
        and all(isinstance(v, int | float) for v in at)
    ):
        raise InputError(f"{what} must be [{sides[0].name}, {sides[1].name}], but is {at!r}.")
    return [side.nearest(value) for side, value in zip(sides, at, strict=True)]


def _notes(placed: Placed, sheet: Sheet) -> list[Json]:
    notes = placed.options["notes"]
    if not isinstance(notes, list) or not all(
        isinstance(note, Mapping) and set(note) == {"text", "at"} for note in notes
    ):
        raise InputError(f'notes must be a list of {{"text": …, "at": [x, y]}}, but is {notes!r}.')
    return [{"text": str(n["text"]), "at": _place(sheet, "a note's at", n["at"])} for n in notes]


def _link(placed: Placed, stack: Stack) -> str | None:
    """The lab's address for one of these runs, in which the script sets the map's two settings."""
    try:
        return lab_link(stack.model(0), files=placed.notes)
    except InputError:  # The lab cannot hold this network or these points.
        return None


def _pack_alike(placed: Placed, stacks: list[Stack]) -> dict[str, Json]:
    """Runs that share their points, their shape and their steps."""
    runs, settings = stacks[0].runs, stacks[0].settings
    check_named(runs.params, "show")
    count = len(runs.steps)
    # The stride is odd, so that overshoot still shows.
    kept = every(math.ceil(count / MOST_FRAMES) | 1, count)
    curves = dict.fromkeys(["loss", placed.options["value"]])

    def packed(read: Callable[[Stack], Any], size: int) -> Json:
        joined = np.concatenate(list(map(read, stacks)))
        return pack_floats(np.where(np.isfinite(joined), joined, LARGEST).T, size)

    def end(name: str) -> Json:
        return packed(lambda stack: stack.results(name), 3)

    def curve(name: str) -> Json:
        return packed(lambda stack: stack.runs.metrics[name][:, kept], 2)

    return {
        "hidden": settings.hidden,
        "activation": settings.activation,
        "features": settings.feature_map,
        "link": _link(placed, stacks[0]),
        "steps": np.asarray(runs.steps)[kept].tolist(),
        "outcomes": np.concatenate([stack.verdicts[:, 0] for stack in stacks]).tolist(),
        "weights": packed(lambda stack: flat_weights(stack.runs.params)[:, -1], 3),
        "ends": {name: end(name) for name in [*curves, "accuracy"]},
        "curves": {name: curve(name) for name in curves},
    }
