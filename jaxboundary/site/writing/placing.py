"""`figure(...)`: one copy of a figure, with its own runs, options, chunks and still."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape, unescape
from pathlib import Path
from typing import Any

import jinja2
from jinja2.runtime import Context
from markupsafe import Markup

from jaxboundary.core.checks import InputError, check_count
from jaxboundary.site.baking.bakery import Baked
from jaxboundary.site.baking.packing import as_json
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.cache import Cache, digest
from jaxboundary.site.mistakes import unknown
from jaxboundary.site.reading.markdown import inline_html
from jaxboundary.site.reading.maths import Maths
from jaxboundary.site.reading.outline import COMMON_OPTIONS, Outline
from jaxboundary.site.reading.templates import Environment
from jaxboundary.site.reading.words import Language
from jaxboundary.site.training.facts import RunFacts, SweepFacts
from jaxboundary.site.training.study import Study
from jaxboundary.site.writing.assets import Assets, short_hash

TEXTS = ("caption", "try", "alt")
UNSENT = (*TEXTS, "id", "still", "run", "runs")
"""The options that reach neither a figure's Python nor its script."""
KIT = "KIT-TO-COME"
"""Stands for the name of the chunk that holds a figure's options, facts and data's names."""
BODY = re.compile(r"<!--body ([\w-]+)-->(.*?)<!--/body-->", re.DOTALL)


def check_figure(outline: Outline, kind: object, options: list[str]) -> dict[str, Any]:
    """The defaults of a kind of figure, if there is one and it takes these options."""
    if not isinstance(kind, str) or kind not in outline.kinds:
        raise InputError(unknown("figure", kind, outline.kinds))
    defaults = outline.defaults(kind)
    for option in options:
        if option not in (known := list(dict.fromkeys([*defaults, *COMMON_OPTIONS]))):
            raise InputError(f"for the {kind} figure, {unknown('option', option, known)}")
    if {"run", "runs"} & set(options):
        return {key: value for key, value in defaults.items() if key not in ("run", "runs")}
    return defaults


def named_runs(options: Mapping[str, Any]) -> list[Any]:
    """What `run` and `runs` hold, as one list."""
    given = [options[key] for key in ("run", "runs") if options.get(key) not in (None, "", False)]
    return [one for some in given for one in (some if isinstance(some, list | tuple) else [some])]


@dataclass(frozen=True)
class Copy:
    """A figure on the page. `chunks` names its kit, and then its data."""

    kind: str
    id: str
    sweeps: list[SweepFacts]
    chunks: list[str]


@dataclass
class Figures:
    """The figures of one page, in the order in which they were placed."""

    environment: Environment
    study: Study
    assets: Assets
    cache: Cache
    language: Language
    notes: Mapping[str, str]
    stills: bool = True
    copies: list[Copy] = field(default_factory=list)
    chunks: dict[str, str] = field(default_factory=dict)

    @jinja2.pass_context
    def figure(self, context: Context, kind: str, run: Any = None, **given: Any) -> Markup:
        """A figure's HTML. Like an include, its template sees the section's variables."""
        return self.place(kind, given if run is None else given | {"run": run}, context.get_all())

    def measure(self, kind: str, **given: Any) -> Any:
        """The facts that a figure would show, for the prose beside it."""
        return self._bake(kind, given)[0].facts()

    def place(self, kind: str, given: dict[str, Any], variables: Mapping[str, Any]) -> Markup:
        """Bake a figure, and fill in its template."""
        baked, sweeps, options = self._bake(kind, given)
        chunks = {name: self._add_chunk(chunk) for name, chunk in baked.chunks().items()}
        copy = Copy(kind, self._choose_id(kind, options.get("id")), sweeps, list(chunks.values()))
        self.copies.append(copy)
        own = {
            "name": kind,
            "id": copy.id,
            "run": next(iter(sweeps[0])) if sweeps else None,
            "runs": sweeps[0] if len(sweeps) == 1 else [run for s in sweeps for run in s],
            "options": options,
            "shown": (facts := baked.facts()),
            "texts": {key: self._text(key, options[key]) for key in TEXTS if key in options},
            "kit": KIT,
            "still": lambda: options.get("still") or self._still(baked),
        }
        template = self.environment.get_template(f"figures/{kind}.html")
        html = template.render({**variables, **own})
        if KIT in html:
            plain = {k: v for k, v in options.items() if k not in UNSENT and not _holds_runs(v)}
            kit = self._add_chunk(as_json({"chunks": chunks, "options": plain, "facts": facts}))
            copy.chunks.insert(0, kit)
            html = html.replace(KIT, kit)
        return Markup(self.assets.link_html(html, Path(template.filename or "")))

    def set_bodies_aside(self, parts: list[Markup], but: list[Copy]) -> tuple[list[Markup], str]:
        """The HTML without the controls of the other figures, and the chunk that holds those."""
        bodies: dict[str, str] = {}
        kept, gap = {copy.id for copy in but}, self.environment.get_template("body.html")

        def take(found: re.Match[str]) -> str:
            if found[1] in kept:
                return found[2]
            bodies[found[1]] = found[2]
            return gap.render(id=found[1])

        parts = [Markup(BODY.sub(take, part)) for part in parts]
        return parts, self._add_chunk(as_json(bodies)) if bodies else ""

    def _add_chunk(self, chunk: bytes) -> str:
        self.chunks[name := short_hash(chunk)] = chunk.decode()
        return name

    def _bake(self, kind: str, given: dict[str, Any]) -> tuple[Baked, list[SweepFacts], Any]:
        defaults = check_figure(self.study.outline, kind, list(given))
        options = {k: self.study.evaluate(v) for k, v in defaults.items() if k not in given} | given
        if options.get("frames") is not None:
            check_count("frames", options["frames"])
        sweeps = list(map(self.study.runs, named_runs(options)))
        keys, values = {}, {}
        for name, value in options.items():
            if isinstance(value, jinja2.Undefined):
                str(value)  # Which raises, and names what is undefined.
            if name in UNSENT:
                continue
            # Where the default is some runs, an author may name others.
            default_runs = "facts." in str(defaults.get(name)) and isinstance(value, str) and value
            if _holds_runs(value) or default_runs:
                options[name] = runs = self.study.runs(value)
                keys[name], values[name] = runs.key, runs.sweep
            else:
                keys[name] = values[name] = value
        placed = Placed(kind, [s.sweep for s in sweeps], values, self.notes, self.language)
        wording = self.notes, self.language.tag, self.language.words
        key = digest(kind, [s.key for s in sweeps], sorted(keys.items()), wording)
        return Baked(placed, key, self.cache), sweeps, options

    def _still(self, baked: Baked) -> str | None:
        """Plots label their axes in English, so those words are swapped, but never the data's."""
        if not self.stills or not (svg := baked.still().decode()):
            return None
        points = [stack.sample.points for sweep in baked.placed.sweeps for stack in sweep.stacks]
        names = {name for p in points for name in (*p.feature_names, *p.class_names)}

        def translated(found: re.Match[str]) -> str:
            text = unescape(found[0])
            return found[0] if text in names else escape(self.language.translate(text), quote=False)

        svg = re.sub("(?<=>)[^<>]+(?=</text>)", translated, svg)
        return self.assets.add(f"{baked.placed.kind}.svg", svg.encode())

    def _choose_id(self, kind: str, wanted: object) -> str:
        taken = {copy.id for copy in self.copies}
        if wanted is None:
            numbered = [kind, *(f"{kind}-{n}" for n in range(2, len(taken) + 2))]
            return next(name for name in numbered if name not in taken)
        if not isinstance(wanted, str) or not re.fullmatch(r"[\w-]+", wanted):
            raise InputError(f"id must be letters, digits and hyphens, but is {wanted!r}.")
        if wanted in taken:
            raise InputError(f"another figure already has the id {wanted!r}.")
        return wanted

    def _text(self, key: str, text: object) -> str:
        if isinstance(text, Markup) or key == "alt":
            return text if isinstance(text, str) else str(text)
        return caption_html(self.environment, str(text))


def caption_html(environment: Environment, text: str) -> Markup:
    """Markdown and maths. Whatever else the text holds stays text."""
    html = inline_html(text)
    # Only the formulas go through Jinja, so braces in a name from the data are never run.
    formula = re.compile(r"\\\(.+?\\\)|\\\[.+?\\\]", re.DOTALL)
    maths = Maths(environment)

    def typeset(found: re.Match[str]) -> str:
        try:
            return environment.from_string(maths.preprocess(found[0], "caption.html")).render()
        except jinja2.TemplateSyntaxError as error:
            raise InputError(str(error.message)) from None

    return Markup(formula.sub(typeset, html))


def _holds_runs(value: object) -> bool:
    return isinstance(value, RunFacts | SweepFacts)
