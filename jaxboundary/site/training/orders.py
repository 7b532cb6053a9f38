"""What a section's `[runs.NAME]` table asks for, checked before anything is trained."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from jaxboundary.core.checks import InputError, check_count, check_name
from jaxboundary.core.datasets import DATASETS
from jaxboundary.data.points import Points
from jaxboundary.data.samples import Sample
from jaxboundary.data.scaling import UNSCALED
from jaxboundary.experiments.settings import SETTINGS
from jaxboundary.site.mistakes import MistakeError, mistakes_at, unknown
from jaxboundary.site.reading.config import MOST_RUNS, MOST_STEPS, Axes, check_distinct
from jaxboundary.site.reading.outline import Declaration
from jaxboundary.site.training.engine import Keyed, make_trials
from jaxboundary.site.training.schedule import FRAMES, schedule

PICKS = ("best", "worst", "first solved")
KEYS = (*SETTINGS, "steps", "frames", "keep", "start", "points", "file", "pick", "each")
MOST_FRAMES = 1000


@dataclass(frozen=True)
class Order:
    """Trials to train or a file to read, and how to choose among the runs."""

    trials: list[Keyed]
    axes: dict[str, list[Any]]
    swept: bool
    file: Path | None = None
    pick: str | None = None
    each: str | None = None

    @property
    def single(self) -> bool:
        """Whether its facts are those of one run."""
        return not self.each and (bool(self.pick) or not self.swept)


def read_order(
    declaration: Declaration,
    own: Mapping[str, Sample],
    evaluate: Callable[[Any], Any],
    find_file: Callable[[str], Path],
) -> Order:
    """`own` holds the author's datasets, and `evaluate` works out a value's expression."""
    table: dict[str, Any] = {}
    axes: dict[str, list[Any]] = {}
    swept = False
    for key, written in declaration.value.items():
        with mistakes_at(declaration.place(key)):
            if key not in KEYS:
                raise InputError(unknown("setting", key, list(KEYS)))
            value = evaluate(written)
            if key in SETTINGS:
                values = _values(key, value)
                swept |= values is not None
                axes[key] = [_checked(key, one, own) for one in values or [value]]
                check_distinct(key, axes[key])
            else:
                table[key] = find_file(str(value)) if key == "file" else _CHECKS[key](key, value)
    pick, each = table.get("pick"), table.get("each")
    if each and not pick:
        raise MistakeError(declaration.place("each"), "each needs a pick beside it")
    if "file" in table:
        for key in declaration.value.keys() - {"file", "pick", "each"}:
            problem = f"a run from a file is already trained, so it takes no {key}"
            raise MistakeError(declaration.place(key), problem)
        return Order([], {}, False, table["file"], pick, each)
    with mistakes_at(declaration.place()):
        if ("points" in table) == ("dataset" in axes):
            raise InputError("a run needs exactly one of dataset, points and file.")
        check_count("the number of runs", math.prod(map(len, axes.values())), most=MOST_RUNS)
        samples = dict(own)
        if "points" in table:
            samples[declaration.name] = _by_hand(table["points"], declaration.name)
            axes["dataset"] = [declaration.name]
            axes.setdefault("optimizer", ["gd"])
        gaps = schedule(table.get("steps", Axes().steps), table.get("frames", FRAMES))
        final_only = table.get("keep") == "final"
        trials = make_trials(axes, samples, gaps, final_only, table.get("start"))
    return Order(trials, axes, swept, None, pick, each)


def _values(key: str, value: Any) -> list[Any] | None:
    """The values that a setting sweeps, or None if it has just one."""
    if isinstance(value, dict):
        return _spread(key, value)
    if not isinstance(value, list | tuple | range):
        return None
    if not value:
        raise InputError(f"{key} must have at least one value.")
    one_map = key == "feature_map" and all(isinstance(name, str) for name in value)
    return None if one_map else list(value)


def _spread(key: str, table: dict[str, Any]) -> list[Any]:
    for name in table:
        check_name(f"a key of {key}", name, ("from", "to", "count", "log"))
    count = check_count(f"the count of {key}", table.get("count"), most=MOST_RUNS)
    first, last = table.get("from", 0), table.get("to")
    if not all(isinstance(end, int | float) for end in (first, last or 0)):
        raise InputError(f"{key} must run from one number to another, but is {table!r}.")
    if last is None:
        return [first + i for i in range(count)]
    if table.get("log") and min(first, last) <= 0:
        raise InputError(f"with log, {key} must run between numbers above 0.")
    space = np.geomspace if table.get("log") else np.linspace
    rounded = [float(f"{value:.6g}") for value in space(first, last, count)]
    return [int(value) if value.is_integer() else value for value in rounded]


def _checked(key: str, value: Any, own: Mapping[str, Sample]) -> Any:
    if key == "dataset":
        if value not in (*own, *DATASETS) and Path(str(value)).suffix:
            raise InputError(
                f"the config lists no file {value!r}. Add it there, as the path of a [[data]]."
            )
        return check_name(key, value, [*own, *DATASETS])
    return SETTINGS[key].check(value)


def _by_hand(rows: Any, name: str) -> Sample:
    """They are in the plane's own units, so they are not scaled."""
    y = rows[:, 2].astype(int)
    classes = np.arange(max(2, y.max() + 1))
    names = tuple(map(str, classes))
    points = Points(rows[:, :2], y, class_names=names, labels=classes, name=name)
    return Sample(points, None, UNSCALED)


def _numbers(key: str, value: Any, dimensions: int) -> Any:
    try:
        numbers = np.array(value, np.float64)
    except (ValueError, TypeError):
        numbers = np.array(np.nan)
    if numbers.ndim != dimensions or not numbers.size or not np.isfinite(numbers).all():
        shape = "a list of numbers" if dimensions == 1 else "a list of rows [x1, x2, class]"
        raise InputError(f"{key} must be {shape}, but is {value!r}.")
    return numbers


def _rows(key: str, value: Any) -> Any:
    rows = _numbers(key, value, 2)
    if rows.shape[1] != 3 or not np.isin(rows[:, 2], range(10)).all():
        raise InputError(f"each of {key} must be [x1, x2, class], with a class from 0 to 9.")
    return rows


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "steps": lambda key, value: check_count(key, value, 0, MOST_STEPS),
    "frames": lambda key, value: check_count(key, value, 1, MOST_FRAMES),
    "keep": lambda key, value: check_name(key, value, ("all", "final")),
    "pick": lambda key, value: check_name(key, value, PICKS),
    "each": lambda key, value: check_name(key, value, SETTINGS),
    "start": lambda key, value: _numbers(key, value, 1),
    "points": _rows,
}
