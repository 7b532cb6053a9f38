"""The `facts` that templates see: each run or derived fact is worked out when first wanted."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any

import jinja2

from jaxboundary.core.checks import InputError
from jaxboundary.data.samples import Sample
from jaxboundary.site.cache import Cache, digest
from jaxboundary.site.mistakes import MistakeError, mistakes_at
from jaxboundary.site.reading.files import find_file
from jaxboundary.site.reading.outline import OPENING, Declaration, Outline
from jaxboundary.site.training.engine import Trainer
from jaxboundary.site.training.facts import RunFacts, SweepFacts, as_sweep
from jaxboundary.site.training.orders import Order, read_order
from jaxboundary.site.training.saved import read_saved

EXPRESSION = re.compile(r"\s*\{\{(.*)\}\}\s*", re.DOTALL)


class Facts:
    """Every name that one section can quote."""

    def __init__(self, study: "Study") -> None:
        self._study = study

    def __getitem__(self, name: str) -> Any:
        study = self._study
        if declaration := study.outline.find(name, study.section):
            return study.value(declaration)
        return jinja2.StrictUndefined(study.outline.no_such(name, study.section))


class Study:
    """The runs of one build. `section` is the one whose names are being looked up."""

    def __init__(
        self,
        environment: jinja2.Environment,
        outline: Outline,
        own: Mapping[str, Sample],
        cache: Cache,
    ) -> None:
        self.environment, self.outline, self.own, self.cache = environment, outline, own, cache
        self.facts = Facts(self)
        self.section = OPENING
        self._orders: dict[Declaration, Order] = {}
        self._values: dict[Declaration, Any] = {}
        self._trainer = Trainer(cache)
        self._open: list[Declaration] = []

    @contextmanager
    def within(self, section: str) -> Iterator[None]:
        """Look names up as this section does."""
        outer, self.section = self.section, section
        try:
            yield
        finally:
            self.section = outer

    def order(self, declaration: Declaration) -> Order:
        """What a run's table asks for. A saved file is read now, so that it fails early."""
        if declaration not in self._orders:
            find = partial(find_file, self.outline.library.folder, declaration.front.file.parent)
            order = read_order(declaration, self.own, self.evaluate, find)
            self._orders[declaration] = order
            if order.file:
                self.value(declaration)
        return self._orders[declaration]

    def training(self, declarations: Iterable[Declaration]) -> AbstractContextManager[bool]:
        """Train these runs together, while the block does other work."""
        orders = [self.order(d) for d in declarations if d.group == "runs"]
        return self._trainer.ahead(trial for order in orders for trial in order.trials)

    def evaluate(self, value: Any) -> Any:
        """A front matter's value, worked out if it is an expression in double braces."""
        found = EXPRESSION.fullmatch(value) if isinstance(value, str) else None
        return self._work_out(found[1]) if found else value

    def value(self, declaration: Declaration) -> Any:
        """The facts of a run or a sweep, or the value of a derived fact."""
        if declaration not in self._values:
            if declaration in self._open:
                raise MistakeError(declaration.place(), f"{declaration.name} depends on itself")
            self._open.append(declaration)
            with self.within(declaration.section):
                self._values[declaration] = (
                    self._run(declaration)
                    if declaration.group == "runs"
                    else self._derive(declaration, declaration.value)
                )
            self._open.pop()
        return self._values[declaration]

    def runs(self, given: Any) -> SweepFacts:
        """The runs that a figure was given, by name or as facts."""
        found = self.facts[given] if isinstance(given, str) else given
        if not isinstance(found, RunFacts | SweepFacts):
            raise InputError(f"a figure shows a run or a sweep, but {given!r} is {found}.")
        return as_sweep(found)

    def _run(self, declaration: Declaration) -> RunFacts | SweepFacts:
        order = self.order(declaration)
        with mistakes_at(declaration.place("file")):
            if order.file:
                found = read_saved(order.file, declaration.name)
            else:
                key = digest([key for key, _ in order.trials])
                found = SweepFacts(self._trainer.runs(order.trials), key)
                found = found if order.swept else found.select()
            return as_sweep(found).pick(order.pick, order.each) if order.pick else found

    def _derive(self, declaration: Declaration, value: Any, *keys: str) -> Any:
        if isinstance(value, dict):
            return {key: self._derive(declaration, value[key], *keys, key) for key in value}
        with mistakes_at(declaration.place(*keys)):
            return self._work_out(value) if isinstance(value, str) else value

    def _work_out(self, expression: str) -> Any:
        try:
            value = self.environment.compile_expression(expression, undefined_to_none=False)()
            return str(value) if isinstance(value, jinja2.Undefined) else value  # Which raises.
        except InputError:
            raise
        except Exception as error:  # An expression can raise anything.
            raise InputError(str(error)) from error
