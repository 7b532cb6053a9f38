"""A progress bar for training: a line on standard error, or a widget in a notebook."""

import sys
import warnings
from dataclasses import dataclass, field
from typing import Any

LOG_INTERVAL = 10.0
"""Seconds between updates where nobody is watching, so that a log stays short."""


@dataclass
class Counter:
    """A `(done, total)` callback. Its bar opens at the first call, and closes at the total."""

    label: str
    _bar: Any = field(default=None, init=False, repr=False)

    def __call__(self, done: int, total: int) -> None:
        """Report that `done` of `total` runs have finished."""
        if self._bar is None:
            # Without ipywidgets, tqdm warns and then draws the text bar, which is all we need.
            with warnings.catch_warnings(action="ignore"):
                from tqdm.auto import tqdm

            watched = sys.stderr.isatty() or "ipykernel" in sys.modules
            self._bar = tqdm(
                desc=self.label,
                total=total,
                initial=done,
                unit=" runs",
                mininterval=0.1 if watched else LOG_INTERVAL,
            )
        self._bar.total = total
        self._bar.update(done - self._bar.n)
        if done >= total:
            self._bar.close()
            self._bar = None
