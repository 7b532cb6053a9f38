"""A count of finished runs on standard error."""

import sys
from dataclasses import dataclass


@dataclass
class Counter:
    """Rewrites one line on a terminal. In a log or notebook it adds a line for each quarter."""

    label: str
    quarters: int = 0

    def __call__(self, done: int, total: int) -> None:
        """Report that `done` of `total` runs have finished."""
        line = f"{self.label}: {done:,} of {total:,} runs"
        if sys.stderr.isatty():
            print(f"\r{line}", end="\n" if done == total else "", file=sys.stderr, flush=True)
        elif 4 * done // total > self.quarters:
            self.quarters = 4 * done // total
            print(line, file=sys.stderr, flush=True)
