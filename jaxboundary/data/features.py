"""From an array or a data frame to a table of float64, with its columns' names and time units."""

import unicodedata
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.checks import InputError

Floats = NDArray[np.float64]

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def folded(text: object) -> str:
    """What two spellings of one name share: no case, stray spaces or choice of accent encoding."""
    return unicodedata.normalize("NFC", " ".join(str(text).split()).casefold())


def numbered_names(count: int) -> tuple[str, ...]:
    """x₁, x₂ and so on: what columns without names are called."""
    return tuple(f"x{i + 1}".translate(SUBSCRIPTS) for i in range(count))


def column_order(names: Sequence[str], wanted: Sequence[str]) -> list[int]:
    """Where each wanted column is among `names`. Where either has no names, position decides."""
    for spell in (str, folded):
        given, own = list(map(spell, names)), list(map(spell, wanted))
        if len(set(given)) == len(given) and sorted(given) == sorted(own):
            return [given.index(name) for name in own]
    if given == own or (len(names) == len(wanted) and (_unnamed(names) or _unnamed(wanted))):
        return list(range(len(names)))
    raise InputError(
        f"x must have the columns {list(wanted)}, but has {list(names)}. "
        "Select or rename them, or pass an array to go by position."
    )


def _unnamed(names: Sequence[str]) -> bool:
    return tuple(names) in (numbered_names(len(names)), tuple(map(str, range(len(names)))))


def read_features(x: Any, columns: int | None = None) -> tuple[Floats, tuple[str, ...]]:
    """A float64 copy of `x`, and for each column the NumPy type of time that it counts, or ""."""
    try:
        is_frame = hasattr(x, "columns")
        x = x if is_frame else np.asarray(x)
        if len(x.shape) != 2 or x.shape[1] == 0 or columns not in (None, x.shape[1]):
            raise InputError(f"x must have shape (n, {columns or 'features'}), but has {x.shape}.")
        if not is_frame and x.dtype.kind in "biuf":
            table, units = x.astype(np.float64), ("",) * x.shape[1]
        else:
            parts, units = zip(*map(_numbers, _columns(x)), strict=True)
            table = np.stack(parts, axis=1)
    except InputError:
        raise
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"x must be a table of numbers, but: {error}.") from None
    if not (finite := np.isfinite(table)).all():
        row, column = np.argwhere(~finite)[0]
        raise InputError(
            f"x must be finite, but x[{row}, {column}] is {table[row, column]}. Drop or fill such "
            f"rows: there are {np.sum(~finite.all(axis=1)):,}."
        )
    return table, units


def time_factor(name: str, unit: str, wanted: str) -> float:
    """How many of the `wanted` unit make one `unit`. Bare numbers are in the wanted one already."""
    if unit in ("", wanted):
        return 1.0
    kinds = {"d": "timestamps", "t": "durations", "": "numbers"}
    if unit[:1] != wanted[:1]:
        raise InputError(
            f'feature "{name}" must hold {kinds[wanted[:1]]}, as in training, '
            f"but holds {kinds[unit[:1]]}."
        )
    given, own = (np.ones((), u.replace("datetime", "timedelta")) for u in (unit, wanted))
    return float(given / own)


def _columns(x: Any) -> list[NDArray[Any]]:
    if hasattr(x, "iloc"):  # Left zoned, pandas's timestamps would become objects, one by one.
        every = (column for _, column in x.items())
        return [np.asarray(c.dt.tz_convert(None) if hasattr(c.dtype, "tz") else c) for c in every]
    return [np.asarray(x[name]) for name in x.columns] if hasattr(x, "columns") else list(x.T)


def _numbers(column: NDArray[Any]) -> tuple[Floats, str]:
    if column.dtype == object and len(column):
        if isinstance(column[0], date | np.datetime64):
            column = np.array([_in_utc(moment) for moment in column], "datetime64")
        elif isinstance(column[0], timedelta | np.timedelta64):
            column = column.astype("timedelta64")
    if column.dtype.kind == "c":
        raise InputError("x must be a table of real numbers, but is complex.")
    if column.dtype.kind not in "mM":
        return column.astype(np.float64), ""
    if np.datetime_data(column.dtype)[0] in ("Y", "M"):  # These are not all of one length.
        column = column.astype(f"{column.dtype.kind}8[D]")
    return np.where(np.isnat(column), np.nan, column.astype(np.int64)), column.dtype.name


def _in_utc(moment: object) -> object:
    if isinstance(moment, datetime) and moment.tzinfo:
        return moment.astimezone(UTC).replace(tzinfo=None)
    return moment
