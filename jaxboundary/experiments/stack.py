"""Finished runs that differ only in numbers, kept as arrays until a Model is asked for."""

from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakValueDictionary

import jax
import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.grid import Lattice, probability_grid
from jaxboundary.core.run import Run
from jaxboundary.data.samples import Sample
from jaxboundary.experiments.model import Model, record_of
from jaxboundary.experiments.outcomes import NEVER, OUTCOMES, Verdicts, as_row, as_verdict
from jaxboundary.experiments.settings import SETTINGS, Settings

_draw_grid = jax.jit(probability_grid, static_argnums=1)


@dataclass(frozen=True, eq=False)
class Stack:
    """Runs on one sample, with one schedule.

    Attributes:
        settings: What the runs share.
        varied: Each run's value of the settings that they do not share.
        runs: With a leading axis of runs, but for `steps` and `grid_steps`.
        last_grid: Where the runs keep no grids, the one that a Model draws of its last network.
    """

    sample: Sample
    settings: Settings
    varied: dict[str, NDArray[Any]]
    runs: Run
    verdicts: Verdicts
    last_grid: Lattice | None = None
    _made: WeakValueDictionary[int, Model] = field(default_factory=WeakValueDictionary, init=False)

    @classmethod
    def of(cls, model: Model) -> "Stack":
        """The stack of this one model."""
        runs = map_runs(lambda array: np.asarray(array)[None], model.run)
        stack = cls(model.sample, model.settings, {}, runs, as_row(model.verdict)[None])
        stack._made[0] = model
        return stack

    def __len__(self) -> int:
        return len(self.verdicts)

    def __reduce__(self) -> tuple[Any, ...]:
        return Stack, tuple(value for name, value in vars(self).items() if name != "_made")

    def take(self, lanes: NDArray[np.intp]) -> "Stack":
        """These runs alone."""
        varied = {name: values[lanes] for name, values in self.varied.items()}
        runs = map_runs(lambda array: array[lanes], self.runs)
        return replace(self, varied=varied, runs=runs, verdicts=self.verdicts[lanes])

    def model(self, lane: int) -> Model:
        """One run. For as long as anyone holds it, asking again gives the same object."""
        if (model := self._made.get(lane)) is None:
            run = map_runs(lambda array: array[lane], self.runs)
            if self.last_grid:
                with jax.enable_x64(run.loss.dtype == np.float64):
                    grid: Any = np.asarray(_draw_grid(run.network, self.last_grid))
                run = replace(run, grids=grid[None], grid_steps=run.steps[-1:])
            verdict = as_verdict(self.verdicts[lane])
            model = self._made[lane] = Model(run, self.sample, self._settings(lane), verdict)
        return model

    def record(self, lane: int) -> dict[str, Any]:
        """What `model(lane).record()` gives."""
        finals = {name: series[lane, -1] for name, series in self.runs.metrics.items()}
        return record_of(self._settings(lane), finals, as_verdict(self.verdicts[lane]))

    def results(self, name: str) -> NDArray[Any]:
        """A final result of each run. A number that does not apply is NaN."""
        outcomes, solved_at, diverged_at = self.verdicts.T
        if name == "outcome":
            return np.asarray(np.take(OUTCOMES, outcomes))
        if name in ("steps_to_solve", "diverged_at"):
            steps = diverged_at if name == "diverged_at" else solved_at
            return np.where(steps == NEVER, np.nan, steps)
        if name not in self.runs.metrics:
            return np.full(len(self), np.nan)
        finals = np.array(self.runs.metrics[name][:, -1], np.float64)
        finals[diverged_at != NEVER] = np.nan
        return finals

    def values(self, name: str) -> list[Any]:
        """A setting of each run."""
        if name in self.varied:
            return list(self.varied[name].tolist())
        return [getattr(self.settings, SETTINGS[name].name)] * len(self)

    def _settings(self, lane: int) -> Settings:
        own = {name: values[lane].item() for name, values in self.varied.items()}
        return replace(self.settings, **own)


def map_runs(function: Any, run: Run) -> Run:
    """`run`, with `function` applied to each array that a stack has one of for every run."""
    params, metrics, grids = jax.tree.map(function, (run.params, run.metrics, run.grids))
    return replace(run, params=params, metrics=metrics, grids=grids)
