"""Fills the templates with what was baked."""

import base64
import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from jaxboundary import __version__
from jaxboundary.core.checks import InputError
from jaxboundary.plots.palette import LIGHT
from jaxboundary.site.baking import FACTS
from jaxboundary.site.bundling import bundle_scripts, bundle_styles
from jaxboundary.site.cache import Files, cached
from jaxboundary.site.config import Config
from jaxboundary.site.fonts import characters_of, font_faces
from jaxboundary.site.rules import RULES
from jaxboundary.site.template_checks import template_errors
from jaxboundary.site.userdata import Own

INDEX = "index.html"
MEDIA_TYPES = {".svg": "image/svg+xml", ".png": "image/png"}
FIRST_CHUNK = "opening-0"
"""Always inline, so that the figure under the title waits for nothing."""


def render_site(
    environment: jinja2.Environment,
    config: Config,
    own: Sequence[Own],
    baked: Files,
    cache: Path | None,
    *,
    single_file: bool,
) -> Files:
    """Every file of the site, by its path."""
    # A folder named for its contents lets a new site go up beside the old one, file by file.
    digest = hashlib.sha256(b"".join(name.encode() + baked[name] for name in sorted(baked)))
    folder = f"assets/{digest.hexdigest()[:12]}/"
    files: Files = {}

    def asset(name: str) -> str:
        if name not in baked:
            raise InputError(f"asset({name!r}) must name a still that this build draws.")
        if single_file:
            return _data_url(name, baked[name])
        files[folder + name] = baked[name]
        return folder + name

    chunks = {Path(name).stem: baked[name].decode() for name in baked if name.endswith(".json")}
    inline = chunks if single_file else {FIRST_CHUNK: chunks[FIRST_CHUNK]}
    wrapper = environment.get_template("chunk.js.j2")
    for name in chunks.keys() - inline.keys():
        files[f"{folder}{name}.js"] = wrapper.render(json=chunks[name]).encode()

    _prepare(environment, config=config, own=own, facts=json.loads(baked[FACTS]), asset=asset)
    opening = _render(environment, "opening.html")
    sections = [_section(environment, name) for name in config.sections]
    written = [config.title, config.author, str(environment.globals["words"]), opening]
    characters = characters_of("".join([*written, *(s["html"] for s in sections)]))
    fonts = cached(
        cache, characters, lambda: {"fonts": json.dumps(font_faces(*characters)).encode()}
    )
    page = _page(environment, "scripts/article.js", inline) | {
        "opening": opening,
        "fonts": json.loads(fonts["fonts"]),
        "icon": _data_url(
            "icon.svg", environment.get_template("icon.svg").render(colours=LIGHT).encode()
        ),
        "preview": None if single_file else config.url + asset("preview.png"),
        "folder": folder,
    }
    html = _render(environment, "page.html", page=page, sections=sections)
    return files | {INDEX: html.encode()}


def render_player(environment: jinja2.Environment, title: str, chunk: str) -> str:
    """A page that holds one run's player, and needs no other file."""
    _prepare(environment)
    page = _page(environment, "scripts/standalone.js", {"player": chunk})
    return str(_render(environment, "standalone.html", page=page | {"title": title}))


def _prepare(environment: jinja2.Environment, **variables: Any) -> None:
    environment.globals.update(variables, rules=RULES, version=__version__)
    with template_errors("parts.html"):
        environment.globals["ui"] = environment.get_template("parts.html").module


def _page(
    environment: jinja2.Environment, script: str, chunks: Mapping[str, str]
) -> dict[str, Any]:
    return {
        "script": Markup(bundle_scripts(environment, script)),
        "styles": Markup(bundle_styles(environment)),
        "chunks": {name: Markup(chunk) for name, chunk in chunks.items()},
    }


def _section(environment: jinja2.Environment, name: str) -> dict[str, str]:
    html = _render(environment, f"sections/{name}.html")
    heading = re.search("<h2[^>]*>(.*?)</h2>", html, re.DOTALL)
    return {"id": name, "title": Markup(heading[1]).striptags() if heading else name, "html": html}


def _render(environment: jinja2.Environment, name: str, **variables: Any) -> Markup:
    with template_errors(name):
        return Markup(environment.get_template(name).render(variables))


def _data_url(name: str, content: bytes) -> str:
    return f"data:{MEDIA_TYPES[Path(name).suffix]};base64,{base64.b64encode(content).decode()}"
