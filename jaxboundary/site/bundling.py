"""Joins the scripts, and the stylesheets, into the text that a page carries inline."""

import posixpath
import re

import jinja2
from rjsmin import jsmin

from jaxboundary.plots.palette import DARK, DARK_CLASSES, LIGHT, LIGHT_CLASSES, SHAPES
from jaxboundary.site.templates import source

IMPORT = re.compile(r'^import\s[^;]*?from "([^"]+)";$', re.MULTILINE)


def bundle_scripts(environment: jinja2.Environment, entry: str) -> str:
    """`entry` and all that it imports, since a page opened from a file cannot import modules.

    They share one scope, so no two may declare the same top-level name.
    """
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in modules:
            text = source(environment, name)
            for path in IMPORT.findall(text):
                add(posixpath.normpath(posixpath.join(posixpath.dirname(name), path)))
            modules[name] = re.sub("^export ", "", IMPORT.sub("", text), flags=re.MULTILINE)

    add(entry)
    return str(jsmin("\n".join(modules.values())))


def bundle_styles(environment: jinja2.Environment) -> str:
    """The palette, then each stylesheet that `styles/index.css` imports."""
    names = re.findall(r'@import "(.+)";', source(environment, "styles/index.css"))
    palette = environment.get_template("styles/palette.css.j2").render(
        light=LIGHT,
        dark=DARK,
        light_classes=LIGHT_CLASSES,
        dark_classes=DARK_CLASSES,
        shapes=SHAPES,
    )
    return "\n".join(
        [palette, *(source(environment, posixpath.normpath(f"styles/{name}")) for name in names)]
    )
