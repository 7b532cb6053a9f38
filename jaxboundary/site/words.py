"""Every word of the interface, from `words/LANG.toml` laid over the English."""

import tomllib
from typing import Any

import jinja2

from jaxboundary.core.checks import InputError


def read_words(environment: jinja2.Environment, lang: str = "en") -> dict[str, Any]:
    """Nested tables of text."""
    assert environment.loader is not None
    words: dict[str, Any] = {}
    for name in environment.list_templates(filter_func=lambda name: name.startswith("words/en.")):
        try:
            words |= tomllib.loads(environment.loader.get_source(environment, name)[0])
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{name}: {error}") from None
    return words
