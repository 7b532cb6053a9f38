"""An author's mistake becomes one message that names the file and the line."""

import inspect
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

import jinja2

from jaxboundary.core.checks import InputError

PACKAGE = Path(__file__).parents[1]
# A wheel carries the templates inside the package. A checkout keeps them beside it.
BUILT_IN = next(
    folder for root in (PACKAGE, PACKAGE.parent) if (folder := root / "site_templates").is_dir()
)


class Place(NamedTuple):
    """A file, and a line of it if that is known."""

    file: str | Path
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else str(self.file)


class MistakeError(InputError):
    """An error that already says where it is."""

    def __init__(self, place: Place, problem: object) -> None:
        super().__init__(f"{place}: {str(problem).rstrip('.')}" + "." * (str(problem)[-1:] != "?"))


@contextmanager
def mistakes_at(place: Place) -> Iterator[None]:
    """Report an `InputError` as a mistake at this place."""
    try:
        yield
    except MistakeError:
        raise
    except InputError as error:
        raise MistakeError(place, error) from None


@contextmanager
def template_mistakes(place: Place) -> Iterator[None]:
    """Report whatever a template raises at its own line, or failing that at `place`."""
    try:
        yield
    except MistakeError:
        raise
    except jinja2.TemplateSyntaxError as error:
        found = Place(error.filename, error.lineno) if error.filename else place
        problem = re.sub(r" at \d+$", "", str(error.message))  # That counts from no real file.
        problem = re.sub(r"^unexpected char '[“”‘’„]'", r"\g<0>. Use straight quotes", problem)
        raise MistakeError(found, problem) from None
    except Exception as error:  # A template's expressions can raise anything.
        frames = traceback.walk_tb(error.__traceback__)
        places = [
            Place(frame.f_code.co_filename, line)
            for frame, line in frames
            if "__jinja_exception__" in frame.f_globals
        ]
        problem = str(error)
        if isinstance(error, jinja2.TemplateNotFound):
            problem = f"uses the template {error.name}, which does not exist"
        elif isinstance(error, RecursionError):
            problem = "includes or calls itself without end"
        raise MistakeError(_likeliest(places[::-1]) or place, problem) from error


def calling_place() -> Place:
    """The line of the template that is being filled in now."""
    places = [
        Place(template.filename, template.get_corresponding_lineno(line))
        for frame, line in traceback.walk_stack(inspect.currentframe())
        if (template := frame.f_globals.get("__jinja_template__"))
    ]
    return _likeliest(places) or Place("a template")


def _likeliest(innermost_first: list[Place]) -> Place | None:
    """A line that the author wrote, if there is one, and otherwise not one of a shared macro."""
    real = [place for place in innermost_first if Path(place.file).is_file()]
    return min(
        real,
        key=lambda p: (Path(p.file).is_relative_to(BUILT_IN), Path(p.file).name == "parts.html"),
        default=None,
    )


def unknown(what: str, name: object, known: list[str]) -> str:
    """Says that there is no such thing, and suggests the nearest or lists them all."""
    nearest = get_close_matches(str(name), known, n=1)
    hint = f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from {', '.join(known)}."
    return f"there is no {what} {name!r}. {hint if known else ''}".strip()
