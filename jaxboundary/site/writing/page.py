"""Fills the templates, and gathers every file of the site."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

from markupsafe import Markup, escape

from jaxboundary import __version__
from jaxboundary.core.datasets import DATASETS
from jaxboundary.experiments.results import Sweep
from jaxboundary.plots.palette import DARK, DARK_CLASSES, LIGHT, LIGHT_CLASSES, SHAPES
from jaxboundary.site.baking.placed import MOST_RUNS
from jaxboundary.site.cache import Cache, Files
from jaxboundary.site.mistakes import BUILT_IN, Place, template_mistakes
from jaxboundary.site.reading.config import Config
from jaxboundary.site.reading.outline import OPENING, Outline, template_of
from jaxboundary.site.reading.templates import Environment
from jaxboundary.site.reading.userdata import Own
from jaxboundary.site.reading.words import Language
from jaxboundary.site.rules import RULES
from jaxboundary.site.training.facts import SweepFacts, as_sweep
from jaxboundary.site.training.study import Study
from jaxboundary.site.writing.assets import FOLDER, Assets, data_url
from jaxboundary.site.writing.bundling import Bundler, bundle_styles, minify_styles
from jaxboundary.site.writing.fonts import font_faces
from jaxboundary.site.writing.placing import Copy, Figures
from jaxboundary.site.writing.prose import Prose, aim

INDEX = "index.html"
ENTRY = "scripts/article.js"
PALETTE = {
    "light": LIGHT,
    "dark": DARK,
    "light_classes": LIGHT_CLASSES,
    "dark_classes": DARK_CLASSES,
    "shapes": SHAPES,
}


class Page:
    """One build's templates, with everything that they can call."""

    def __init__(self, config: Config, own: Sequence[Own], assets: Assets, cache: Cache) -> None:
        self.config, self.assets, self.cache = config, assets, cache
        self.environment = environment = Environment(config.templates)
        self.language = Language(config.lang, config.templates)
        self.outline = Outline(environment.library, config.sections)
        samples = {data.name: data.sample for data in own}
        for source, data in zip(config.data, own, strict=True):
            if source.path.name not in DATASETS:
                samples.setdefault(source.path.name, data.sample)
        self.study = Study(environment, self.outline, samples, cache)
        notes = {data.name: data.summary(self.language) for data in own}
        self.figures = Figures(environment, self.study, assets, cache, self.language, notes)
        self.prose = Prose(self.study)
        self.words = self.language.words
        self.bundler = Bundler(environment, self.words)
        self.present: set[str] = set()
        """The kinds and ids of the figures that the sections place."""
        environment.filters |= {"percent": self.language.percent, "number": self.language.number}
        environment.globals |= {
            "config": config,
            "own": own,
            "rules": RULES,
            "version": __version__,
            "words": self.words,
            "facts": self.study.facts,
            "figure": self.figures.figure,
            "measure": self.figures.measure,
            "has": self.present.__contains__,
            "claim": self.prose.claim,
            "ref": self.prose.ref,
            "lab_link": self.prose.lab_link,
            "script": lambda entry: Markup(self.bundler.bundle(entry)),
            "ui": None,
        }
        with template_mistakes(Place("parts.html")):
            ui: Any = environment.get_template("parts.html").module
            environment.globals |= {"ui": ui, "case": ui.case}

    def write(self) -> Files:
        """Every file of the site, by its path."""
        written = [self._section(OPENING)]
        first = list(self.figures.copies[:1])
        written += map(self._section, self.config.sections)
        self.prose.check_claims()
        copies = self.figures.copies
        whole = aim(written, copies)
        kept = copies if self.assets.single_file else copies[:1]
        (opening, *bodies), aside = self.figures.set_bodies_aside(whole, but=kept)
        sections = [
            {"id": name, "title": _title(name, html), "html": html, "part": part}
            for name, html, part in zip(
                self.config.sections, bodies, self.outline.parts(), strict=True
            )
        ]
        icon = self.environment.get_template("icon.svg").render(colours=LIGHT)
        config, parts = self.config, [section["part"] for section in sections]
        standfirsts = [text for key, text in self.words["essay"].items() if "standfirst" in key]
        heading = [config.title, config.subtitle or "", config.author, *standfirsts]
        top = "".join([*map(escape, heading), opening])
        rest = "".join([str(self.words), *parts, *whole])
        page = self._shell(first) | {
            "opening": opening,
            "bodies": aside,
            "fonts": font_faces(top, rest, self.assets, self.cache),
            "icon": data_url("icon.svg", icon.encode()),
            "preview": None if self.assets.single_file else self._preview(),
        }
        html = self._render("page.html", page=page, sections=sections)
        if not (path := self.environment.library.path("page.html")).is_relative_to(BUILT_IN):
            html = self.assets.link_html(html, path)
        return self.assets.files | {INDEX: html.encode()}

    def write_alone(self, kind: str, title: str, options: dict[str, Any]) -> str:
        """A page that is one figure and nothing else."""
        self.figures.stills = False
        self.present.add(kind)
        figure = self.figures.place(kind, options, {"alone": True})
        page = self._shell(self.figures.copies) | {"title": title, "figure": figure}
        return self._render("standalone.html", page=page)

    def _section(self, name: str) -> tuple[Place, str]:
        path = self.environment.library.path(template_of(name))
        with self.study.within(name):
            html = re.sub(r"<p>\s*</p>\n?", "", self._render(template_of(name)))
        return Place(path), self.assets.link_html(html, path)

    def _shell(self, first: Sequence[Copy]) -> dict[str, Any]:
        """What `base.html` needs. The first figure's script and data are inline."""
        chunks, files = self.figures.chunks, self.assets.files
        inline = [name for copy in first for name in copy.chunks[:2]]
        inline = list(chunks) if self.assets.single_file else inline
        wrapper = self.environment.get_template("chunk.js.j2")
        for name in chunks.keys() - inline:
            files[f"{FOLDER}{name}.js"] = wrapper.render(json=chunks[name]).encode()
        kinds = list(dict.fromkeys(copy.kind for copy in self.figures.copies))
        scripts = {kind: own for kind in kinds if (own := self.bundler.figure_script(kind))}
        script = self.bundler.bundle(
            ENTRY,
            [scripts[copy.kind] for copy in first if copy.kind in scripts],
            scripts.values(),
            None if self.assets.single_file else self.assets.add_script,
        )
        with template_mistakes(Place("styles/index.css")):
            palette = self._render("styles/palette.css.j2", **PALETTE)
            styles = minify_styles(palette) + bundle_styles(
                self.environment, kinds, self.assets.link_css
            )
        return {
            "script": Markup(script),
            "styles": Markup(styles),
            "chunks": {name: Markup(chunks[name]) for name in inline},
            "folder": FOLDER,
            "lang": self.config.lang,
            "direction": self.language.locale.text_direction,
        }

    def _preview(self) -> str | None:
        """A picture of the first figure's run, on toy data if it has any."""
        runs = next((copy.sweeps[0] for copy in self.figures.copies if copy.sweeps), None)
        if runs is None:
            return None
        run = min(
            islice(runs, MOST_RUNS),
            key=lambda r: (r["outcome"] == "diverged", not r.model.sample.toy),
        )

        def draw() -> bytes:
            from jaxboundary.site.baking.stills import preview  # It loads matplotlib.

            return preview(run.model)

        picture = self.cache.remember(("preview", as_sweep(run).key), draw)
        return self.config.url + self.assets.add("preview.png", picture)

    def _render(self, name: str, **variables: Any) -> str:
        with template_mistakes(Place(self.environment.library.path(name))):
            return self.environment.get_template(name).render(variables)


def render_alone(kind: str, sweeps: Sequence[Sweep], title: str, **options: Any) -> str:
    """A page that holds one figure of these runs, and needs no other file."""
    page = Page(Config(sections=()), [], Assets(None, None, single_file=True), Cache())
    runs = [SweepFacts(sweep, str(i)) for i, sweep in enumerate(sweeps)]
    return page.write_alone(kind, title, {"runs": runs, **options})


def _title(name: str, html: str) -> str:
    heading = re.search("<h2[^>]*>(.*?)</h2>", html, re.DOTALL)
    return Markup(heading[1]).striptags() if heading else name
