"""One copy of a figure, as its Python module sees it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from jaxboundary.core.checks import InputError, check_count
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.results import Sweep
from jaxboundary.experiments.storage import Json
from jaxboundary.site.baking.packing import pack_data, pack_run
from jaxboundary.site.reading.words import Language, Words


@dataclass(frozen=True, eq=False)
class Placed:
    """A sweep for each run that it was given. An option that holds runs is a Sweep too.

    `notes` says which rows are used, for each dataset that is the author's own.
    """

    kind: str
    sweeps: list[Sweep]
    options: Mapping[str, Any]
    notes: Mapping[str, str]
    language: Language

    @property
    def words(self) -> Words:
        """Those of the article's language."""
        return self.language.words

    @cached_property
    def runs(self) -> list[Model]:
        """Every run, in order."""
        return [model for sweep in self.sweeps for model in sweep]

    @property
    def run(self) -> Model:
        """The first run."""
        if not self.sweeps:
            raise InputError(f'the {self.kind} figure needs a run, as in run="NAME".')
        return next(iter(self.sweeps[0]))


MOST_RUNS = 64


def run_chunks(placed: Placed, size: int = 3) -> dict[str, Json]:
    """A chunk for each run, with its points: what a figure gets unless it says otherwise."""
    if (count := sum(map(len, placed.sweeps))) > MOST_RUNS:
        raise InputError(f"the {placed.kind} figure takes {MOST_RUNS} runs at most, not {count:,}.")
    test, frames = bool(placed.options.get("test")), placed.options.get("frames")
    return {
        f"run-{i}": {
            "data": pack_data(model.sample, placed.notes.get(model.points.name, ""), test=test),
            "runs": [pack_run(model, size, frames, test=test)],
        }
        for i, model in enumerate(placed.runs)
    }


def check_step(placed: Placed) -> None:
    """Refuse a `step` option that is neither a step nor "last"."""
    if placed.options["step"] != "last":
        check_count('step, unless "last",', placed.options["step"], least=0)
