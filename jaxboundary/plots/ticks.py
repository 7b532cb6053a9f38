"""Ticks in the data's own units, as many as there is room for."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axis import Axis, XAxis
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, num2date
from matplotlib.ticker import (
    Formatter,
    FuncFormatter,
    Locator,
    LogLocator,
    MaxNLocator,
    NullFormatter,
)

from jaxboundary.data.points import Floats

LETTER = 0.6
"""The width of a typical letter or digit, in font sizes."""


def plain(value: float, _: object = None) -> str:
    """A number as people write it: 0.003, 20,000 or 1e9."""
    mantissa, _, power = f"{value:,.7g}".replace("-", "−").partition("e")
    return f"{mantissa}e{power[0].strip('+')}{power[1:].lstrip('0')}" if power else mantissa


def as_percent(share: float, _: object = None) -> str:
    """A share as a tick's label."""
    return f"{plain(100 * share)}%"


def space_ticks(axis: Axis) -> None:
    """Keep a linear or logarithmic axis's labels apart, however small its panel becomes."""
    if axis.get_scale() in ("log", "symlog"):
        axis.set_major_formatter(FuncFormatter(plain))
        axis.set_minor_formatter(NullFormatter())
    if axis.get_scale() in ("linear", "log", "symlog"):
        axis.set_major_locator(_Roomy())


def time_ticks(axis: Axis, unit: str) -> None:
    """Dates on an axis that counts this NumPy type of time from 1970."""
    start, one = np.array([0, 1]).astype(unit)
    day = float(np.timedelta64(1, "D") / (one - start))
    axis.set_major_locator(_Dates(day))
    axis.set_major_formatter(_DateLabels(day))


class _Roomy(Locator):
    """The fullest set of round numbers whose labels do not touch."""

    def __call__(self) -> Sequence[float]:
        axis: Any = self.axis
        low, high = sorted(axis.get_view_interval())
        scale, size = axis.get_transform(), axis.majorTicks[0].label1.get_size()
        across = isinstance(axis, XAxis)
        length = axis.axes.bbox.size[0 if across else 1] * 72 / axis.axes.figure.dpi
        per_unit = length / np.ptp(scale.transform([low, high]))
        best: Any = []
        for ticks in _round_numbers(low, high, axis):
            shown = ticks[(low <= ticks) & (ticks <= high)]
            if len(shown) >= 2:
                best = shown
                letters = np.minimum([len(plain(tick)) for tick in shown], 9)
                need = size * (LETTER * (letters[1:] + letters[:-1]) / 2 + 0.7 if across else 2)
                if len(shown) <= 7 and (per_unit * np.diff(scale.transform(shown)) >= need).all():
                    break
        return list(best)

    def nonsingular(self, v0: float, v1: float) -> tuple[float, float]:
        """Limits that the axis's scale can show."""
        axis: Any = self.axis
        if axis.get_scale() != "log":
            return super().nonsingular(v0, v1)
        stock = LogLocator()
        stock.set_axis(axis)
        return stock.nonsingular(v0, v1)


def _round_numbers(low: float, high: float, axis: Any) -> Iterator[Floats]:
    """Sets of ticks, from dense to sparse."""
    if axis.get_scale() == "symlog":
        powers = np.arange(np.log10(axis.get_transform().linthresh), np.log10(high) + 1e-9)
        for stride in range(1, len(powers) + 1):
            yield np.append(0, 10 ** powers[::stride])
            yield np.append(0, 10 ** powers[1::stride])
    elif axis.get_scale() == "log" and high > 6 * low > 0:
        powers = np.arange(np.floor(np.log10(low)), np.log10(high) + 1e-9)
        for digits in ((1, 2, 5), (1, 3)):
            yield np.outer(10**powers, digits).ravel()
        for stride in range(1, len(powers)):
            yield 10 ** powers[powers % stride == 0]
    else:
        for bins in (6, 5, 4, 3, 2):
            yield np.asarray(MaxNLocator(bins, steps=[1, 2, 4, 5, 10]).tick_values(low, high))


class _Dates(Locator):
    def __init__(self, day: float) -> None:
        self.day = day

    def __call__(self) -> Sequence[float]:
        axis: Any = self.axis
        dates: Any = AutoDateLocator(minticks=2, maxticks=5)  # type: ignore[no-untyped-call]
        ends = num2date(np.sort(axis.get_view_interval()) / self.day)  # type: ignore[no-untyped-call]
        return list(dates.tick_values(*ends) * self.day)


class _DateLabels(Formatter):
    def __init__(self, day: float) -> None:
        self.day = day
        self.dates: Any = ConciseDateFormatter(AutoDateLocator())  # type: ignore[no-untyped-call]

    def __call__(self, x: float, pos: int | None = None) -> str:
        return str(self.dates.format_data_short(x / self.day))

    def format_ticks(self, values: list[float]) -> list[str]:
        """All at once, so that each says only what the last did not."""
        return list(self.dates.format_ticks(np.divide(values, self.day)))

    def get_offset(self) -> str:
        """The part of the date that the labels share."""
        return str(self.dates.get_offset())
