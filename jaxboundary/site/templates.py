"""Finds the templates, the user's before the built-in ones, and checks them before training."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import jinja2
from jinja2 import meta

from jaxboundary.core.checks import InputError, check_name
from jaxboundary.experiments.outcomes import percent
from jaxboundary.site.maths import Maths

PACKAGE = Path(__file__).parents[1]
# A wheel carries the templates inside the package. A checkout keeps them beside it.
BUILT_IN = next(
    folder for root in (PACKAGE, PACKAGE.parent) if (folder := root / "site_templates").is_dir()
)
PREFIX = "default"
VARIABLES = (
    "config",
    "facts",
    "own",
    "ui",
    "asset",
    "sections",
    "page",
    "rules",
    "version",
    "name",
)


def make_environment(folder: Path | None = None) -> jinja2.Environment:
    """A user's template replaces the one of its name, and can extend it as `default/NAME`."""
    if folder and not folder.is_dir():
        raise InputError(f"{folder}: the templates must be in a folder that exists.")
    built_in = jinja2.FileSystemLoader(BUILT_IN)
    own = [jinja2.FileSystemLoader(folder, encoding="utf-8-sig")] if folder else []
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*own, built_in, jinja2.PrefixLoader({PREFIX: built_in})]),
        autoescape=jinja2.select_autoescape(["html", "svg"]),
        undefined=jinja2.StrictUndefined,
        extensions=[Maths],
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": percent, "number": _number}
    return environment


def _number(value: float, decimals: int | None = None) -> str:
    """With grouped thousands and a true minus sign."""
    return format(value, "," if decimals is None else f"z,.{decimals}f").replace("-", "−")


def source(environment: jinja2.Environment, name: str) -> str:
    """A script or stylesheet as it is written."""
    assert environment.loader is not None
    return environment.loader.get_source(environment, name)[0]


def check_templates(
    environment: jinja2.Environment, folder: Path | None, sections: Iterable[str]
) -> None:
    """Refuse an unknown section, and a user's template that is misnamed or cannot compile."""
    names = environment.list_templates(["html"])
    known = [Path(name).stem for name in names if name.startswith("sections/")]
    for section in sections:
        check_name("each of sections", section, known)
    if folder is None:
        return
    usable = {*jinja2.FileSystemLoader(BUILT_IN).list_templates()}
    usable |= {f"sections/{section}.html" for section in sections}
    listed = jinja2.FileSystemLoader(folder).list_templates()
    own = [
        name
        for name in listed
        if name.endswith((".html", ".css", ".js")) and "/." not in f"/{name}"
    ]
    for name in own:
        with template_errors(name):
            text = source(environment, name)
            if name.endswith(".html"):
                environment.get_template(name)
                tree = environment.parse(text, name)
                for variable in sorted(meta.find_undeclared_variables(tree) - {"super"}):
                    check_name(f"a variable in {name}", variable, VARIABLES)
                for other in filter(None, meta.find_referenced_templates(tree)):
                    usable.add(environment.get_template(other).name or other)
    for name in own:
        if name not in usable:
            alike = [other for other in sorted(usable) if Path(other).suffix == Path(name).suffix]
            check_name(f"a template in {folder} that no section uses", name, alike)


@contextmanager
def template_errors(name: str) -> Iterator[None]:
    """Turn a mistake in a template into one message."""
    try:
        yield
    except jinja2.TemplateSyntaxError as error:
        raise InputError(
            f"{error.filename or name}, line {error.lineno}: {error.message}"
        ) from None
    except jinja2.TemplateNotFound as error:
        raise InputError(f"{name}: uses the template {error.name}, which does not exist.") from None
    except jinja2.TemplateError as error:
        raise InputError(f"{name}: {error}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{name}: must be saved as UTF-8.") from None
    except RecursionError:
        raise InputError(
            f'{name}: extends itself. The built-in one is "{PREFIX}/{name}".'
        ) from None
