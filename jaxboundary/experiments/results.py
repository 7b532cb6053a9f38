"""`Sweep`: many finished runs, to pick from and to tabulate."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.checks import InputError, check_name
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.settings import SETTINGS, Named, plain, setting
from jaxboundary.experiments.stack import Stack

AXES = ("dataset", "activation", "width", "learning_rate", "seed")
"""The axes that every sweep has."""

FLOAT32 = 2e-7
"""Numbers this close, for their size, are one setting."""


@dataclass(frozen=True, eq=False)
class Sweep:
    """The runs of a sweep, in the order of its axes. The seed changes fastest.

    Attributes:
        rows: Each run's place among those of all the `stacks`, laid end to end.
        swept: The settings that were varied, other than `AXES`.
    """

    stacks: tuple[Stack, ...]
    rows: NDArray[np.intp]
    swept: tuple[str, ...] = ()

    @classmethod
    def of(cls, models: Iterable[Model]) -> "Sweep":
        """Any models, with an axis for each setting in which they differ."""
        return cls.joined([Stack.of(model) for model in models])

    @classmethod
    def joined(cls, stacks: Sequence[Stack]) -> "Sweep":
        """The runs of these stacks in turn, with an axis for each setting in which they differ."""
        swept = [
            name
            for name in SETTINGS
            if name not in AXES and len({v for stack in stacks for v in stack.values(name)}) > 1
        ]
        return cls(tuple(stacks), np.arange(sum(map(len, stacks))), tuple(swept))

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, index: int) -> Model: ...
    @overload
    def __getitem__(self, index: slice) -> "Sweep": ...
    def __getitem__(self, index: int | slice) -> "Model | Sweep":
        if isinstance(index, slice):
            if not len(rows := self.rows[index]):
                raise InputError(f"a sweep must hold a run, but {index} of {len(self)} is empty.")
            return replace(self, rows=rows)
        ((stack, lane),) = self._find(self.rows[[index]])
        return stack.model(lane)

    def __iter__(self) -> Iterator[Model]:
        return (stack.model(lane) for stack, lane in self._find(self.rows))

    @cached_property
    def models(self) -> tuple[Model, ...]:
        """Every run as a Model. A large sweep is quicker to read by `column` or `records`."""
        return tuple(self)

    @property
    def axes(self) -> dict[str, list[Any]]:
        """The values along each axis."""
        names = (*AXES[:-1], *self.swept, AXES[-1])
        return {name: list(dict.fromkeys(self._values(name))) for name in names}

    def column(self, name: str) -> NDArray[Any]:
        """One key of `records`, for every run. A result that does not apply is NaN."""
        if check_name("a column", name, self.stacks[0].record(0)) not in SETTINGS:
            return np.concatenate([stack.results(name) for stack in self.stacks])[self.rows]
        values = self._values(name)
        if {type(value) for value in values} <= {int, float}:
            return np.array(values)
        return np.fromiter(map(plain, values), object, len(values))

    def where(self, **settings: Any) -> "Sweep":
        """The runs that have these settings."""
        found = np.ones(len(self), bool)
        for name, value in settings.items():
            found &= np.concatenate([_matches(s, name, value) for s in self.stacks])[self.rows]
        if not found.any():
            held = "; ".join(f"{n} in {_few(dict.fromkeys(self._values(n)))}" for n in settings)
            raise InputError(f"no run has {settings}. Each run has one value, with {held}.")
        return replace(self, rows=self.rows[found])

    def select(self, **settings: Any) -> Model:
        """The one run that has these settings."""
        found = self.where(**settings)
        if len(found) > 1:
            left = "; ".join(f"{axis} from {_few(v)}" for axis, v in found.axes.items() if v[1:])
            raise InputError(f"{len(found)} runs have {settings}, not one. Also choose {left}.")
        return found[0]

    def records(self) -> list[dict[str, Any]]:
        """One row a run, ready for `pandas.DataFrame`."""
        return [stack.record(lane) for stack, lane in self._find(self.rows)]

    def trimmed(self) -> "Sweep":
        """The same runs, holding on to no others. `where` shares its whole sweep's arrays."""
        kept, rows = np.unique(self.rows, return_inverse=True)
        parts = np.split(kept, np.searchsorted(kept, self._starts[1:]))
        stacks = (
            stack if len(part) == len(stack) else stack.take(part - start)
            for stack, start, part in zip(self.stacks, self._starts, parts, strict=True)
            if len(part)
        )
        return Sweep(tuple(stacks), rows, self.swept)

    def __repr__(self) -> str:
        axes = (f"{len(v)} {axis.removesuffix('s')}s" for axis, v in self.axes.items() if v[1:])
        shape = " × ".join(axes)
        outcomes = zip(*np.unique(self.column("outcome"), return_counts=True), strict=True)
        counts = ", ".join(f"{count} {name}" for name, count in outcomes)
        return f"Sweep({len(self)} runs{' = ' + shape if shape else ''}: {counts})"

    @cached_property
    def _starts(self) -> NDArray[np.intp]:
        return np.cumsum([0, *map(len, self.stacks[:-1])])

    def _find(self, rows: NDArray[np.intp]) -> Iterator[tuple[Stack, int]]:
        places = np.searchsorted(self._starts, rows, side="right") - 1
        lanes = (rows - self._starts[places]).tolist()
        return zip((self.stacks[place] for place in places), lanes, strict=True)

    def _values(self, name: str) -> list[Any]:
        values = list(chain.from_iterable(stack.values(name) for stack in self.stacks))
        return [values[row] for row in self.rows.tolist()]


def _matches(stack: Stack, name: str, wanted: Any) -> NDArray[np.bool_]:
    row, own = setting(name), getattr(stack.settings, name)
    if isinstance(own, Named) and wanted is own.value:
        wanted = own
    elif wanted is not None and not isinstance(wanted, str):  # Text may name a function.
        wanted = row.check(wanted)
    if isinstance(wanted, int | float) and isinstance(own, int | float):
        slack = FLOAT32 * wanted if isinstance(wanted, float) else 0
        found = abs(stack.varied.get(name, own) - wanted) <= slack
    else:
        found = wanted in (own, plain(own))
    return np.broadcast_to(found, len(stack))


def _few(values: Iterable[Any]) -> str:
    listed = list(values)
    return str(listed) if len(listed) <= 12 else f"{len(listed):,} values, such as {listed[:3]}"
