"""Reads the sections without running them: which runs they want, and the mistakes in them."""

from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from jaxboundary.site.mistakes import (
    BUILT_IN,
    MistakeError,
    Place,
    mistakes_at,
    template_mistakes,
    unknown,
)
from jaxboundary.site.reading.front import place_of
from jaxboundary.site.reading.mentions import Mentions, mentions_in
from jaxboundary.site.reading.outline import Declaration, template_of
from jaxboundary.site.reading.templates import PLACING, PREFIX
from jaxboundary.site.training.facts import RECORDED, RunFacts, SweepFacts, names_of, no_sweep_fact
from jaxboundary.site.training.study import EXPRESSION
from jaxboundary.site.writing.page import ENTRY, Page
from jaxboundary.site.writing.placing import caption_html, check_figure, named_runs
from jaxboundary.site.writing.prose import no_figure

GIVEN = ("page", "sections", "super", "caller", "self", "loop", "varargs", "kwargs")
SUBFOLDERS = ("sections", "figures", "styles", "scripts", "words")
SUFFIXES = (".html", ".htm", ".md", ".css", ".js")


class Survey:
    """Follows each section through what it extends, includes, places and quotes."""

    def __init__(self, page: Page) -> None:
        self.page, self.library, self.outline = page, page.environment.library, page.outline
        self.wanted: dict[Declaration, None] = {}
        self.used: set[str] = set()
        self._seen: set[tuple[str, str]] = set()
        self._aimed: list[tuple[str, Place]] = []

    def run(self) -> None:
        """Raise the first mistake, or else leave in `wanted` the runs to train."""
        for section in self.outline.chosen:
            for declaration in self.outline.declared[section].values():
                if declaration.front is self.outline.fronts[section][0]:
                    self._want(declaration)
            self._template(template_of(section), section)
        self._template("page.html", "")
        self.used |= self.page.bundler.gather([ENTRY]).keys()
        placed = sorted(self.page.present)
        for target, place in self._aimed:
            if target not in placed and target.rstrip("0123456789").removesuffix("-") not in placed:
                raise MistakeError(place, no_figure(target, placed))

    def check_unused(self) -> None:
        """Refuse a file of the author's that looks like a template but would have no effect."""
        if not (folder := self.library.folder):
            return
        subfolders = [
            path for path in folder.iterdir() if get_close_matches(path.name, SUBFOLDERS, 1, 0.85)
        ]
        paths = [path for sub in subfolders for path in sub.rglob("*")] + list(folder.glob("*.css"))
        built_in = {_as_name(path, BUILT_IN) for path in BUILT_IN.rglob("*")}
        used = self.used | built_in
        for path in sorted(paths):
            name = _as_name(path, folder)
            if path.suffix not in SUFFIXES or "/." in f"/{name}" or path in self.page.assets.read:
                continue
            # A new kind of figure may wait for its first use.
            kind = name.startswith("figures/") and path.stem in self.outline.kinds
            near = [
                other
                for other in get_close_matches(name, used, 1, 0.85)
                if get_close_matches(path.stem, [Path(other).stem], 1, 0.75)
            ]
            if name in used or (kind and not near):
                continue
            meant = [n.replace(".html", ".md") if path.suffix == ".md" else n for n in near]
            hint = "".join(f" Did you mean {n!r}?" for n in meant)
            if not hint and name.startswith("sections/"):
                hint = f' To add a section, list "{path.stem}" under sections in the config.'
            raise MistakeError(Place(path), f"no page uses this template.{hint}")

    def _template(self, name: str, section: str) -> None:
        if (name, section) in self._seen:
            return
        self._seen.add((name, section))
        self.used.add(name)
        environment, path = self.page.environment, self.library.path(name)
        source, found = self._read(name)
        if not path.is_relative_to(BUILT_IN):
            self._check_own(name, path, found)
            self.page.assets.check_links(source, path)
        for other, line in found.templates:
            other = environment.join_path(other, name)
            if other.startswith(PLACING):
                self._figure(other.removeprefix(PLACING), {}, section, Place(path, line))
            elif not self.library.paths(other):
                raise MistakeError(Place(path, line), f"there is no template {other}")
            elif other.endswith(".html"):
                self._template(other, section)
        self._follow(found, section, path)

    def _read(self, name: str) -> tuple[str, Mentions]:
        environment = self.page.environment
        with template_mistakes(Place(self.library.path(name))):
            source, file, _ = self.library.get_source(environment, name)
            if not self.library.path(name).is_relative_to(BUILT_IN):
                environment.get_template(name)  # Compiling finds mistakes that parsing does not.
            return source, mentions_in(source, name, file)

    def _follow(self, found: Mentions, section: str, file: Path, line: int = 0) -> None:
        for name, fact, own_line, certain in found.facts:
            place = Place(file, line or own_line)
            if declaration := self.outline.find(name, section):
                self._want(declaration)
                self._check_fact(declaration, fact if certain else None, place)
            elif certain:
                raise MistakeError(place, self.outline.no_such(name, section))
        for kind, options, own_line, placed in found.figures:
            self._figure(kind, options, section, Place(file, line or own_line), placed)
        for target, own_line in found.aims:
            place = Place(file, own_line) if own_line else place_of(file, f"#figure-{target}")
            self._aimed.append((target, place))

    def _figure(
        self, kind: str, given: dict[str, Any], section: str, place: Place, placed: bool = True
    ) -> None:
        with mistakes_at(place):
            options = check_figure(self.outline, kind, list(given)) | given
            for key in ("caption", "try"):
                caption_html(self.page.environment, str(given.get(key) or ""))
        for value in options.values():
            if isinstance(value, str) and (found := EXPRESSION.fullmatch(value)):
                self._expression(found[1], section, place)
        for name in named_runs(options):
            if isinstance(name, str) and not EXPRESSION.fullmatch(name):
                if not (declaration := self.outline.find(name, section)):
                    raise MistakeError(place, self.outline.no_such(name, section))
                self._want(declaration)
        if placed:
            self.page.present |= {kind, options.get("id") or kind}
            self.used.add(f"figures/{kind}.css")
            if script := self.page.bundler.figure_script(kind):
                self.used |= self.page.bundler.gather([script]).keys()
            self._template(f"figures/{kind}.html", section)

    def _want(self, declaration: Declaration) -> None:
        if declaration in self.wanted:
            return
        self.wanted[declaration] = None
        if declaration.group == "runs":
            with self.page.study.within(declaration.section):
                self.page.study.order(declaration)
            return
        for keys, expression in _leaves(declaration.value):
            self._expression(expression, declaration.section, declaration.place(*keys))

    def _expression(self, expression: str, section: str, place: Place) -> None:
        with template_mistakes(place):
            found = mentions_in(f"{{{{ {expression} }}}}")
        for variable in found.variables.keys() - self.page.environment.globals.keys():
            raise MistakeError(
                place, f"{variable!r} is undefined. Runs and facts begin with facts."
            )
        self._follow(found, section, Path(place.file), place.line or 1)

    def _check_fact(self, declaration: Declaration, fact: str | None, place: Place) -> None:
        if fact is None or declaration.group != "runs":
            return
        order = self.page.study.order(declaration)
        if order.file:
            return
        if order.single:
            if fact not in (known := [*RECORDED, *names_of(RunFacts)]):
                raise MistakeError(place, unknown("fact", fact, known))
        else:
            values = [*order.axes["dataset"], *order.axes.get("activation", ["tanh"])]
            if fact not in (known := [*names_of(SweepFacts), *values]):
                raise MistakeError(place, no_sweep_fact(fact, known))

    def _check_own(self, name: str, path: Path, found: Mentions) -> None:
        parents = list(self._lineage(name, (name,)))
        if name.startswith("sections/") or name == "opening.html":
            known = [*self.page.environment.globals, *GIVEN]
            defined = {variable for parent in parents for variable in parent.defined}
            for variable in sorted(found.variables.keys() - defined - set(known)):
                hint = f"Did you mean facts.{variable}?" * bool(self.outline.find(variable, ""))
                problem = hint and f"there is no variable {variable!r}. {hint}"
                place = Place(path, found.variables[variable])
                raise MistakeError(place, problem or unknown("variable", variable, known))
        if parents:
            blocks = sorted({block for parent in parents for block in parent.blocks})
            for block, line in found.outer_blocks.items():
                if block not in blocks:
                    raise MistakeError(Place(path, line), unknown("block", block, blocks))
            if found.loose:
                raise MistakeError(
                    place_of(path, found.loose), "text must be inside a block to be shown"
                )

    def _lineage(self, name: str, trail: tuple[str, ...]) -> Iterator[Mentions]:
        if parent := self._read(name)[1].parent:
            parent = self.page.environment.join_path(parent, name)
            if parent in trail:
                problem = f'extends itself. The built-in one is "{PREFIX}{parent}"'
                raise MistakeError(Place(self.library.path(name)), problem)
            if self.library.paths(parent):
                yield self._read(parent)[1]
                yield from self._lineage(parent, (*trail, parent))


def _as_name(path: Path, folder: Path) -> str:
    name = path.relative_to(folder)
    return (name.with_suffix(".html") if name.suffix == ".md" else name).as_posix()


def _leaves(value: Any, *keys: str) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(value, dict):
        for key in value:
            yield from _leaves(value[key], *keys, key)
    elif isinstance(value, str):
        yield keys, value
