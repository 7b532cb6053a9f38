"""Finds the mistakes in a user's templates that can be found before any training."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

import jinja2
from jinja2 import meta, nodes

from jaxboundary.core.checks import InputError, check_name
from jaxboundary.site.templates import BUILT_IN, PREFIX, source

VARIABLES = ("config", "facts", "own", "ui", "asset", "sections", "page", "rules", "words")
VARIABLES += ("version",)


def check_templates(
    environment: jinja2.Environment, folder: Path | None, sections: Sequence[str]
) -> None:
    """Refuse an unknown section, and a template that is broken or would have no effect."""
    names = environment.list_templates(["html"])
    known = [Path(name).stem for name in names if name.startswith("sections/")]
    for section in sections:
        check_name("each of sections", section, known)
    if folder is None:
        return
    built_in = jinja2.FileSystemLoader(BUILT_IN).list_templates()
    used = {*built_in, *(f"sections/{section}.html" for section in sections)}
    listed = jinja2.FileSystemLoader(folder).list_templates()
    own = [name for name in listed if name.endswith((".html", ".htm", ".css", ".js"))]
    own = [name for name in own if "/." not in f"/{name}"]
    for name in own:
        with template_errors(name):
            source(environment, name)
            if name.endswith(".html"):
                used |= _check_template(environment, name, name in built_in)
    for name in sorted(set(own) - used):
        hint = "".join(f" Did you mean {n!r}?" for n in get_close_matches(name, used, 1, 0.85))
        if not hint and name.startswith("sections/"):
            hint = f' To add a section, list "{Path(name).stem}" under sections in the config.'
        raise InputError(f"{folder / name}: no page uses this template.{hint}")


def _check_template(environment: jinja2.Environment, name: str, replaces: bool) -> set[str]:
    """Returns the other templates that it names."""
    environment.get_template(name)
    tree, *parents = _lineage(environment, name)
    original = list(_lineage(environment, f"{PREFIX}/{name}")) if replaces else []
    defined = {"super", *(n.name for t in (tree, *parents) for n in t.find_all(nodes.Macro))}
    defined |= {n.name for t in (tree, *parents) for n in t.find_all(nodes.Name) if n.ctx != "load"}
    defined |= {variable for t in original for variable in meta.find_undeclared_variables(t)}
    for variable in sorted(meta.find_undeclared_variables(tree) - defined):
        check_name(f"a variable in {name}", variable, VARIABLES)
    if parents:
        blocks = sorted({block.name for t in parents for block in t.find_all(nodes.Block)})
        for node in tree.body:
            if isinstance(node, nodes.Block):
                check_name(f"a block in {name}", node.name, blocks)
            elif isinstance(node, nodes.Output) and any(
                text.data.strip() for text in node.find_all(nodes.TemplateData)
            ):
                raise InputError(f"{name}, line {node.lineno}: must be inside a block to be shown.")
    others = set(filter(None, meta.find_referenced_templates(tree)))
    for other in others:
        environment.get_template(other)
    return others


def _lineage(environment: jinja2.Environment, name: str) -> Iterator[nodes.Template]:
    """A template, and each that it extends."""
    tree = environment.parse(source(environment, name), name)
    yield tree
    for parent in tree.find_all(nodes.Extends):
        if isinstance(parent.template, nodes.Const):
            if parent.template.value == name:
                raise InputError(f'{name}: extends itself. The built-in one is "{PREFIX}/{name}".')
            yield from _lineage(environment, parent.template.value)


@contextmanager
def template_errors(name: str) -> Iterator[None]:
    """Turn a mistake in a template into one message."""
    try:
        yield
    except InputError:
        raise
    except jinja2.TemplateSyntaxError as error:
        place = f"{error.filename or name}, line {error.lineno}"
        raise InputError(f"{place}: {error.message}") from None
    except jinja2.TemplateNotFound as error:
        raise InputError(f"{name}: uses the template {error.name}, which does not exist.") from None
    except UnicodeDecodeError:
        raise InputError(f"{name}: must be saved as UTF-8.") from None
    except Exception as error:  # A template's expressions can raise anything.
        raise InputError(f"{name}: {error}.") from None
