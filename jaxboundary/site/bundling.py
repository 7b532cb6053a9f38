"""Joins the scripts, and the stylesheets, into the text that a page carries inline."""

import posixpath
import re

import jinja2
from rjsmin import jsmin

from jaxboundary.core.activations import ACTIVATIONS
from jaxboundary.core.grid import EXTENT
from jaxboundary.core.network import first_layer_spread
from jaxboundary.experiments.outcomes import ROUNDING, SOLVED
from jaxboundary.plots.palette import DARK, LIGHT, UNDECIDED, WASH
from jaxboundary.site.config import MOST_RATE, MOST_WIDTH
from jaxboundary.site.packing import GRID_LEVELS
from jaxboundary.site.templates import source
from jaxboundary.site.userdata import MOST_TEST, MOST_TRAINING

IMPORT = re.compile(r'^import\s[^;]*?from "([^"]+)";$', re.MULTILINE)
RULES = {
    "edge": EXTENT[1],
    "solved": SOLVED,
    "rounding": ROUNDING,
    "undecided": UNDECIDED,
    "wash": WASH,
    "gridLevels": GRID_LEVELS,
    "spreads": {name: first_layer_spread(name) for name in ACTIVATIONS},
    "mostWidth": MOST_WIDTH,
    "mostLayers": 4,
    "mostRate": MOST_RATE,
    "mostDecay": 1,
    "mostNoise": 1,
    "mostPoints": MOST_TRAINING + MOST_TEST,
}
"""What the scripts take from Python. `scripts/rules.js` says what each is."""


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
    palette = environment.get_template("styles/palette.css.j2").render(light=LIGHT, dark=DARK)
    return "\n".join(
        [palette, *(source(environment, posixpath.normpath(f"styles/{name}")) for name in names)]
    )
