"""Finds the templates, the user's before the built-in ones."""

from pathlib import Path
from typing import Any

import jinja2

from jaxboundary.core.checks import InputError
from jaxboundary.experiments.outcomes import percent
from jaxboundary.site.maths import Maths
from jaxboundary.site.words import read_words

PACKAGE = Path(__file__).parents[1]
# A wheel carries the templates inside the package. A checkout keeps them beside it.
BUILT_IN = next(
    folder for root in (PACKAGE, PACKAGE.parent) if (folder := root / "site_templates").is_dir()
)
PREFIX = "default"


class _Environment(jinja2.Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """A table's own key comes before a method, so `words.lab.copy` is the word."""
        if isinstance(obj, dict) and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)


def make_environment(folder: Path | None = None) -> jinja2.Environment:
    """A user's template replaces the one of its name, and can extend it as `default/NAME`."""
    if folder and not folder.is_dir():
        raise InputError(f"{folder}: the templates must be in a folder that exists.")
    built_in = jinja2.FileSystemLoader(BUILT_IN)
    own = [jinja2.FileSystemLoader(folder, encoding="utf-8-sig")] if folder else []
    environment = _Environment(
        loader=jinja2.ChoiceLoader([*own, built_in, jinja2.PrefixLoader({PREFIX: built_in})]),
        autoescape=jinja2.select_autoescape(["html", "svg"]),
        undefined=jinja2.StrictUndefined,
        extensions=[Maths],
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": percent, "number": _number}
    environment.globals["words"] = read_words(environment)
    return environment


def _number(value: float, decimals: int | None = None) -> str:
    """With grouped thousands and a true minus sign."""
    float(value)  # So that a misspelt variable is reported by its name.
    return format(value, "," if decimals is None else f"z,.{decimals}f").replace("-", "−")


def source(environment: jinja2.Environment, name: str) -> str:
    """A script or stylesheet as it is written."""
    assert environment.loader is not None
    return environment.loader.get_source(environment, name)[0]
