"""`plot_map`: one result of many runs, over two of their settings."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import Colormap, ListedColormap, LogNorm, Normalize
from matplotlib.patches import Patch
from numpy.typing import ArrayLike, NDArray

from jaxboundary.core.checks import InputError, check_name
from jaxboundary.core.run import Run
from jaxboundary.data.points import Floats
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.results import Sweep
from jaxboundary.experiments.settings import SETTINGS
from jaxboundary.plots.courses import unstacked
from jaxboundary.plots.drawing import axes_or_new, draw_colorbar, draw_legend, name_axes, side_of
from jaxboundary.plots.naming import SEEDS, shortened, spell, spell_value
from jaxboundary.plots.palette import LIGHT, LIGHT_CLASSES
from jaxboundary.plots.ticks import as_percent

OUTCOME_COLOURS = {
    "solved": LIGHT.negative,
    "unsolved": LIGHT.rule,
    "unstable": LIGHT.positive,
    "diverged": LIGHT_CLASSES[6],
}
MOST_NAMED = 8
"""Up to this many values along a side each get their own label."""
WIDE = 100
"""Results whose largest is this many times their smallest get a logarithmic colour scale."""

Side = str | Mapping[str, ArrayLike]


class Ruler(NamedTuple):
    """One side of the map: a setting's distinct values, and each run's place among them."""

    name: str
    values: list[Any]
    places: NDArray[np.intp]


def plot_map(
    result: Any,
    x: Side | None = None,
    y: Side | None = None,
    value: str | Callable[[Any], float] = "loss",
    ax: Axes | None = None,
    *,
    cmap: str | Colormap = "viridis",
    log: bool | None = None,
) -> Axes:
    """Colour a cell for each pair of two settings' values, in `ax` or a new Axes, and return it.

    Seeds that share a cell give their mean, or their commonest outcome.

    Args:
        result: A Sweep, a list of Models, or a stack of Runs from two `vmap`s.
        x: The setting that runs across, as `y` runs up. By default, the two that vary. For a
            stack, each is `{name: values}`, and `x` is its outer axis.
        value: A metric's name, "steps_to_solve", "diverged_at" or "outcome"; or a function from
            a Model, or a stack's Run, to a number.
        log: Whether colours follow the value's logarithm. By default, if it spans two decades.
    """
    read = _read_stack if isinstance(result, Run) else _read_sweep
    across, up, results, diverged = read(result, x, y, value)
    shape, cell = (
        (len(up.values), len(across.values)),
        up.places * len(across.values) + across.places,
    )
    label = spell(value if isinstance(value, str) else getattr(value, "__name__", "value"))

    def total(weights: NDArray[Any]) -> Floats:
        return np.bincount(cell, weights, shape[0] * shape[1]).reshape(shape).astype(np.float64)

    ax = axes_or_new(ax, (5.4, 4.4))
    sides = [(ax.xaxis, across), (ax.yaxis, up)]
    edges = [_edges(*side) for side in sides]
    runs = total(np.ones(len(cell)))
    if value == "outcome":
        commonest = np.argmax([total(results == name) for name in OUTCOME_COLOURS], axis=0)
        kinds = {n: (c, commonest == i) for i, (n, c) in enumerate(OUTCOME_COLOURS.items())}
    else:
        # One seed with no result leaves the cell with no mean: the others' would flatter it.
        means = total(results) / np.where(runs > 0, runs, np.nan)
        blank = ~np.isfinite(means)
        lost = blank & (total(diverged) > 0)
        some = "a seed " * int(runs.max() > 1)
        never = {"steps_to_solve": "never solved", "diverged_at": "never diverged"}
        kinds = {
            f"{some}diverged": (OUTCOME_COLOURS["diverged"], lost),
            some + never.get(str(value), "has no value"): (LIGHT.rule, blank & ~lost),
        }
        if not blank.all():
            mesh = _paint(ax, edges, means, blank, cmap=cmap, norm=_norm(means[~blank], log))
            mean = f", mean of {runs.max():.0f} seeds" if some else ""
            bar = draw_colorbar(ax, mesh, label.strip("<>").replace("lambda", "value") + mean)
            if str(value).endswith("accuracy"):
                bar.ax.yaxis.set_major_formatter(as_percent)
    keys = []
    for name, (colour, where) in kinds.items():
        if (where := where & (runs > 0)).any():
            _paint(ax, edges, runs, ~where, cmap=ListedColormap([colour]))
            keys.append((Patch(color=colour), name))
    name_axes(ax, spell(across.name), spell(up.name))
    for axis, ruler in sides:
        if len(ruler.values) <= MOST_NAMED or not _spacing(ruler.values):
            _name_cells(ax, axis, ruler)
    if keys:
        draw_legend(ax, *zip(*keys, strict=True))
    return ax


def _read_sweep(result: Any, x: Any, y: Any, value: Any) -> tuple[Ruler, Ruler, Any, Any]:
    if not isinstance(result, Sweep):
        models = list(result) if isinstance(result, list | tuple) else []
        if not models or not all(isinstance(model, Model) for model in models):
            raise InputError(
                "result must be a Sweep, a list of Models or a stack of Runs, but is a "
                f"{type(result).__name__}."
            )
        result = Sweep.of(models)
    varying = [name for name, values in result.axes.items() if len(values) > 1]
    spare = sorted((name for name in varying if name not in (x, y)), key=SEEDS.__contains__)
    x, y = (spare.pop(0) if side is None and spare else side for side in (x, y))
    if x is None or y is None or x == y:
        raise InputError(f"x and y must be two settings, but are {x} and {y}, and {varying} vary.")
    across, up = (
        _ruler(check_name(side, name, SETTINGS), result.column(name).tolist())
        for side, name in (("x", x), ("y", y))
    )
    cells = list(zip(across.places.tolist(), up.places.tolist(), strict=True))
    for name in (name for name in spare if name not in SEEDS):
        if len(set(zip(cells, result.column(name).tolist(), strict=True))) > len(set(cells)):
            raise InputError(
                f"each cell must hold one {name}, but there are {result.axes[name][:8]}. "
                f"Choose one with .where({name}=…)."
            )
    if callable(value):
        results = np.array(
            [np.nan if m.diverged_at is not None else value(m) for m in result], float
        )
    else:
        found = result[0].record()
        names = [
            n for n in found if n not in SETTINGS and (n[:5] != "test_" or result[0].sample.test)
        ]
        results = result.column(check_name("value", value, names))
    return across, up, _checked(results), result.column("outcome") == "diverged"


def _read_stack(stack: Run, x: Any, y: Any, value: Any) -> tuple[Ruler, Ruler, Any, Any]:
    shape = stack.loss.shape[:-1]
    sides = [next(iter(s.items())) for s in (x, y) if isinstance(s, Mapping) and len(s) == 1]
    if len(sides) != 2 or tuple(np.size(values) for _, values in sides) != shape[:2]:
        raise InputError(
            f"x and y must each be {{name: values}} for the first two axes of this stack, {shape}."
        )
    across, up = (
        _ruler(name, np.asarray(values)[index.ravel()].tolist())
        for (name, values), index in zip(sides, np.indices(shape), strict=False)
    )
    diverged = ~np.isfinite(stack.loss).all(axis=-1).ravel()
    if callable(value):
        results = np.array([value(run) for run in unstacked(stack, shape)], float)
    else:
        series = np.asarray(stack.metrics[check_name("value", value, stack.metrics)], np.float64)
        results = series.reshape(len(diverged), *series.shape[len(shape) :])[:, -1]
    return across, up, np.where(diverged, np.nan, _checked(results)), diverged


def _checked(results: NDArray[Any]) -> NDArray[Any]:
    if results.ndim != 1:
        raise InputError(f"value must be one number a run, but has shape {results.shape[1:]}.")
    return results


def _ruler(name: str, column: list[Any]) -> Ruler:
    values = list(dict.fromkeys(column))
    values = sorted(values) if all(isinstance(each, int | float) for each in values) else values
    index = {each: i for i, each in enumerate(values)}
    return Ruler(name, values, np.array([index[each] for each in column]))


def _spacing(values: list[Any]) -> str | None:
    """The scale on which these are about evenly spaced, if they are numbers and there is one."""
    if len(values) < 3 or not all(isinstance(each, int | float) for each in values):
        return None
    gaps = {"linear": np.diff(values)} | ({"log": np.diff(np.log(values))} if values[0] > 0 else {})
    unevenness = {scale: steps.max() / steps.min() for scale, steps in gaps.items()}
    best = min(unevenness, key=unevenness.__getitem__)
    return best if unevenness[best] < (1.2 if len(values) <= MOST_NAMED else 8) else None


def _edges(axis: Axis, ruler: Ruler) -> Floats:
    """Set the axis's scale, and return the cells' edges, which lie midway between the values."""
    scale = _spacing(ruler.values)
    if scale is None:
        return np.arange(-0.5, len(ruler.values), dtype=np.float64)
    axis.axes.set(**{f"{axis.axis_name}scale": scale})  # type: ignore[attr-defined]
    at = axis.get_transform().transform(np.array(ruler.values, np.float64))
    wider = np.concatenate([[2 * at[0] - at[1]], at, [2 * at[-1] - at[-2]]])
    return np.asarray(axis.get_transform().inverted().transform((wider[1:] + wider[:-1]) / 2))


def _name_cells(ax: Axes, axis: Axis, ruler: Ruler) -> None:
    """A tick at each value, or at every few where there are many."""
    at = ruler.values if _spacing(ruler.values) else range(len(ruler.values))
    stride = -(-len(at) // int(5 * side_of(ax) + 1))
    shown = shortened(ruler.values)[::stride]
    labels = [spell_value(ruler.name, each).replace(" ", "\n") for each in shown]
    axis.set_ticks(at[::stride], labels, parse_math=False)
    axis.set_ticks([], minor=True)
    if axis is ax.xaxis and len(labels) * max(
        map(len, "\n".join(labels).split("\n"))
    ) > 12.5 * side_of(ax):
        axis.set_tick_params(labelrotation=90)


def _norm(values: Floats, log: bool | None) -> Normalize:
    """A loss can round to 0, which then takes the colour of the least above it."""
    positive = values[values > 0]
    suits = values.min() >= 0 and len(positive) > 0
    if log and not suits:
        raise InputError(f"log needs values above 0, but the least is {values.min():.3g}.")
    if log or (log is None and suits and positive.max() > WIDE * positive.min()):
        return LogNorm(positive.min(), positive.max(), clip=True)
    return Normalize(values.min(), values.max())


def _paint(ax: Axes, edges: list[Floats], values: Floats, hidden: NDArray[Any], **look: Any) -> Any:
    return ax.pcolormesh(*edges, np.ma.array(values, mask=hidden), rasterized=True, **look)
