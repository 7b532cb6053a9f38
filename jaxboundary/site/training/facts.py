"""A run, or a sweep, as the prose quotes it: `facts.three.accuracy`, `facts.sweep.solved`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

import jax
import jinja2
import numpy as np

from jaxboundary.core.checks import InputError
from jaxboundary.core.loss import point_loss
from jaxboundary.core.metrics import METRICS
from jaxboundary.core.network import Network
from jaxboundary.core.speed.haste import jit_in_haste
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.results import Sweep
from jaxboundary.experiments.settings import SETTINGS
from jaxboundary.plots.subjects import network_scores
from jaxboundary.site.baking.packing import flat_weights
from jaxboundary.site.cache import digest
from jaxboundary.site.mistakes import unknown

RECORDED = (*SETTINGS, *METRICS, "steps_to_solve", "diverged_at", "outcome")
RISE = 1e-4
"""A smaller rise in the loss is rounding."""

_point_loss = jit_in_haste(point_loss)


@dataclass(frozen=True, eq=False)
class RunFacts:
    """One run at one frame, by default its last. `all` is the sweep that it came from."""

    model: Model = field(repr=False)
    all: "SweepFacts" = field(repr=False)
    frame: int = -1

    def __getitem__(self, name: str) -> Any:
        if name in self._record:
            return self._record[name]
        if name in names_of(RunFacts):  # Jinja's filters look for an item before an attribute.
            return getattr(self, name)
        return jinja2.StrictUndefined(unknown("fact", name, [*self._record, *names_of(RunFacts)]))

    def __str__(self) -> str:
        raise InputError("this is a whole run. Quote one of its facts, such as accuracy.")

    @cached_property
    def _record(self) -> dict[str, Any]:
        record = self.model.record()
        if self.frame != -1:
            record |= {name: s[self.frame].tolist() for name, s in self.model.run.metrics.items()}
        return record

    @property
    def _network(self) -> Network:
        return self.model.run.at(self.frame)

    @property
    def solved(self) -> bool:
        """Whether it ends solved."""
        return self.model.outcome == "solved"

    @property
    def points(self) -> int:
        """How many it trains on."""
        return len(self.model.points)

    @property
    def majority(self) -> float:
        """The accuracy of always guessing the commonest class."""
        return float(np.bincount(self.model.points.y).max() / self.points)

    @property
    def steps(self) -> int:
        """How many it has taken."""
        return int(self.model.run.steps[self.frame])

    @property
    def parameters(self) -> int:
        """How many weights and biases it has."""
        return sum(leaf.size for leaf in jax.tree.leaves(self._network))

    @property
    def weights(self) -> list[float]:
        """Layer by layer, each unit's bias and then its weights."""
        weights: list[float] = flat_weights(self._network).tolist()
        return weights

    @property
    def losses(self) -> list[float]:
        """The loss at each frame."""
        losses: list[float] = np.asarray(self.model.run.loss).tolist()
        return losses

    @property
    def first_loss(self) -> float:
        """The loss at the start."""
        return self.losses[0]

    @property
    def rises(self) -> int:
        """In how many frames the loss went up."""
        return int(np.sum(np.diff(self.losses) > RISE))

    @property
    def best_test_step(self) -> int | None:
        """The step with the lowest test loss, where early stopping would stop."""
        run = self.model.run
        return None if run.test_loss is None else int(run.steps[np.nanargmin(run.test_loss)])

    @property
    def best_test_loss(self) -> float | None:
        """The test loss there."""
        return None if self.best_test_step is None else self.at(self.best_test_step)["test_loss"]

    @property
    def worst(self) -> float:
        """The highest loss of any one training point."""
        z = self._scores(self._network)
        points = self.model.points
        y = np.eye(len(points.class_names))[-len(z) :, points.y]
        return float(np.max(np.asarray(_point_loss(z, y))))

    @property
    def dead_units(self) -> int:
        """How many units of the first hidden layer have a negative score at every point."""
        net = self._network
        first = self._scores(replace(net, layers=net.layers[:1]))
        return int(np.sum(first.max(axis=1) <= 0)) if net.hidden else 0

    def _scores(self, net: Network) -> Any:
        x = self.model.scale(self.model.points.x)
        return network_scores(net, x).reshape(len(x), -1).T

    def at(self, step: int) -> "RunFacts":
        """The same run at the last frame that is no later than `step`."""
        frame = int(np.searchsorted(self.model.run.steps, step, side="right")) - 1
        return replace(self, frame=max(frame, 0))

    def but(self, **settings: Any) -> "RunFacts":
        """The run of the same sweep that differs from this one in these settings alone."""
        found = self.all.where(**settings)
        # Some settings, such as the usual noise, follow from others.
        for axis in found.axes:
            if len(found.axes.get(axis, ())) > 1:
                found = found.where(**{axis: getattr(self.model.settings, axis)})
        return found.select()


@dataclass(frozen=True, eq=False)
class SweepFacts:
    """Some runs. `key` changes whenever they do, and `whole` is the sweep that they are part of."""

    sweep: Sweep = field(repr=False)
    key: str = field(repr=False)
    whole: "SweepFacts | None" = field(default=None, repr=False)

    def __getitem__(self, name: str | int) -> Any:
        if isinstance(name, int):
            return self._describe(self.sweep[name])
        for axis in ("dataset", "activation"):
            if name in self.axes[axis]:
                found = self.where(**{axis: name})
                return found.select() if len(found) == 1 else found
        if name in names_of(SweepFacts):
            return getattr(self, name)
        known = [*names_of(SweepFacts), *self.axes["dataset"], *self.axes["activation"]]
        return jinja2.StrictUndefined(no_sweep_fact(name, known))

    def __iter__(self) -> Iterator[RunFacts]:
        return map(self._describe, self.sweep)

    def __len__(self) -> int:
        return len(self.sweep)

    def __str__(self) -> str:
        raise InputError("this is a whole sweep. Quote one of its facts, such as solved.")

    @property
    def runs(self) -> int:
        """How many there are."""
        return len(self)

    @property
    def solved(self) -> int:
        """How many end solved."""
        return int(np.sum(self.sweep.column("outcome") == "solved"))

    @cached_property
    def axes(self) -> dict[str, list[Any]]:
        """The values of each setting."""
        return self.sweep.axes

    @property
    def best(self) -> RunFacts:
        """The run that ends at the lowest loss."""
        return self._describe(self.sweep[int(self._final_losses().argmin())])

    @property
    def worst(self) -> RunFacts:
        """The run that ends at the highest loss, or diverges."""
        return self._describe(self.sweep[int(self._final_losses().argmax())])

    @property
    def first_solved(self) -> RunFacts:
        """The first run that ends solved, or the best if none does."""
        return next((run for run in self if run.solved), None) or self.best

    @property
    def middling(self) -> RunFacts:
        """Of the runs that end solved, the one that took the median number of steps."""
        solved = sorted((run for run in self if run.solved), key=lambda run: run["steps_to_solve"])
        return solved[len(solved) // 2] if solved else self.best

    def where(self, **settings: Any) -> "SweepFacts":
        """The runs that have these settings."""
        return self._part(self.sweep.where(**settings), settings)

    def select(self, **settings: Any) -> RunFacts:
        """The one run that has these settings."""
        return self._describe(self.where(**settings).sweep.select())

    def by(self, *settings: str) -> list["SweepFacts"]:
        """A sweep for each combination of values of these settings."""
        groups = dict.fromkeys(tuple(run[name] for name in settings) for run in self)
        return [self.where(**dict(zip(settings, values, strict=True))) for values in groups]

    def most(self, expression: str) -> RunFacts:
        """The first run for which an expression of `run` is highest. Diverged runs are left out."""
        return max(self._finite(), key=_compiled(expression))

    def least(self, expression: str) -> RunFacts:
        """The first run for which it is lowest."""
        return min(self._finite(), key=_compiled(expression))

    def pick(self, rule: str, each: str | None = None) -> "RunFacts | SweepFacts":
        """The run that a rule names, or a sweep of one for each value of a setting."""
        picked: list[RunFacts] = [
            getattr(group, rule.replace(" ", "_")) for group in (self.by(each) if each else [self])
        ]
        models = [run.model for run in picked]
        return self._part(Sweep.of(models), (rule, each)) if each else picked[0]

    def _final_losses(self) -> Any:
        return np.nan_to_num(self.sweep.column("loss"), nan=np.inf)

    def _finite(self) -> list[RunFacts]:
        return [run for run in self if run.model.diverged_at is None] or list(self)

    def _describe(self, model: Model) -> RunFacts:
        return RunFacts(model, self.whole or self)

    def _part(self, sweep: Sweep, how: object) -> "SweepFacts":
        return SweepFacts(sweep, digest(self.key, how), self.whole or self)


def as_sweep(runs: RunFacts | SweepFacts) -> SweepFacts:
    """One run as a sweep of one."""
    if isinstance(runs, SweepFacts):
        return runs
    key = digest(runs.all.key, runs.model.record())
    return SweepFacts(Sweep.of([runs.model]), key, runs.all)


def names_of(kind: type) -> list[str]:
    """The facts that are worked out, and not read from the record."""
    names = [
        name for name in vars(kind) if not name.startswith("_") and name not in ("frame", "whole")
    ]
    return names + ["all"] * (kind is RunFacts)


def no_sweep_fact(name: str, known: list[str]) -> str:
    """The message for a fact that a sweep lacks."""
    if name in (*RECORDED, *names_of(RunFacts)):
        return f'{name} is a fact of one run, but this is a sweep. Add pick = "best", or use .best.'
    return unknown("fact", name, known)


@cache
def _compiled(expression: str) -> Callable[[RunFacts], Any]:
    environment = jinja2.Environment(undefined=jinja2.StrictUndefined)
    evaluate = environment.compile_expression(expression, undefined_to_none=False)
    return lambda run: evaluate(run=run)
