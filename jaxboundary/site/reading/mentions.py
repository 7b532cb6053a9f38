"""What a template names outright, found without running it."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from jinja2 import nodes
from markupsafe import Markup

from jaxboundary.site.reading.templates import Environment

LINK = re.compile(r'href="#figure-([\w-]+)"')


@dataclass
class Mentions:
    """Each comes with its line. Under an `if`, a name is not certain to be used."""

    facts: list[tuple[str, str | None, int, bool]] = field(default_factory=list)
    """A name, the fact that is read from it, the line, and whether that is certain."""
    figures: list[tuple[str, dict[str, Any], int, bool]] = field(default_factory=list)
    """A kind, its options with None for any that is worked out, the line, and if it is placed."""
    aims: list[tuple[str, int]] = field(default_factory=list)
    """A figure that a phrase or a link is aimed at. A link's line is 0, for unknown."""
    templates: list[tuple[str, int]] = field(default_factory=list)
    variables: dict[str, int] = field(default_factory=dict)
    defined: set[str] = field(default_factory=set)
    blocks: set[str] = field(default_factory=set)
    outer_blocks: dict[str, int] = field(default_factory=dict)
    parent: str | None = None
    loose: str = ""
    """The first word outside every block."""


@lru_cache(maxsize=1024)
def mentions_in(source: str, name: str | None = None, file: str | None = None) -> Mentions:
    """The mentions in this text. A rebuild parses only the texts that have changed."""
    tree, found = Environment().parse(source, name, file), Mentions()
    _visit(tree, found, certain=True)
    found.variables = {k: line for k, line in found.variables.items() if k not in found.defined}
    found.outer_blocks = {n.name: n.lineno for n in tree.body if isinstance(n, nodes.Block)}
    outputs = [node for node in tree.body if isinstance(node, nodes.Output)]
    text = "".join(data.data for node in outputs for data in node.find_all(nodes.TemplateData))
    found.loose = next(iter(Markup(text).striptags().split()), "")
    return found


def _visit(node: nodes.Node, found: Mentions, certain: bool) -> None:
    path = _path(node)
    if path[:1] == ["facts"] and len(path) > 1:
        found.facts.append((path[1], path[2] if len(path) > 2 else None, node.lineno, certain))
        return
    if isinstance(node, nodes.Call):
        _call(node, found, certain)
    elif isinstance(node, nodes.Name) and node.ctx == "load":
        found.variables.setdefault(node.name, node.lineno)
    elif isinstance(node, nodes.Name | nodes.Macro):
        found.defined.add(node.name)
    elif isinstance(node, nodes.TemplateData) and certain:
        found.aims += [(name, 0) for name in LINK.findall(node.data)]
    elif isinstance(node, nodes.Block):
        found.blocks.add(node.name)
    elif isinstance(node, nodes.Extends | nodes.Include | nodes.Import | nodes.FromImport):
        _other_template(node, found)
    branching = isinstance(node, nodes.If | nodes.CondExpr | nodes.Test | nodes.Macro)
    defaulted = isinstance(node, nodes.Filter) and node.name in ("default", "d")
    for child in node.iter_child_nodes():
        _visit(child, found, certain and not branching and not defaulted)


def _call(node: nodes.Call, found: Mentions, certain: bool) -> None:
    called, values = _path(node.node), list(map(_constant, node.args))
    if not values or not isinstance(values[0], str):
        return
    if called in (["figure"], ["measure"]):
        options = dict(zip(["run"], values[1:], strict=False))
        options |= {keyword.key: _constant(keyword.value) for keyword in node.kwargs}
        found.figures.append((values[0], options, node.lineno, called == ["figure"]))
    elif called in (["case"], ["ui", "case"], ["ref"]) and certain:
        found.aims.append((values[0], node.lineno))


def _other_template(
    node: nodes.Extends | nodes.Include | nodes.Import | nodes.FromImport, found: Mentions
) -> None:
    if isinstance(node, nodes.Import):
        found.defined.add(node.target)
    elif isinstance(node, nodes.FromImport):
        found.defined |= {name if isinstance(name, str) else name[1] for name in node.names}
    if isinstance(name := _constant(node.template), str) and not getattr(node, "ignore_missing", 0):
        found.templates.append((name, node.lineno))
        found.parent = name if isinstance(node, nodes.Extends) else found.parent


def _path(node: nodes.Node) -> list[str]:
    """The names in `a.b["c"]`, or none for any other expression."""
    if isinstance(node, nodes.Name):
        return [node.name]
    if isinstance(node, nodes.Getattr | nodes.Getitem):
        last = node.attr if isinstance(node, nodes.Getattr) else _constant(node.arg)
        if isinstance(last, str) and (start := _path(node.node)):
            return [*start, last]
    return []


def _constant(node: nodes.Node) -> Any:
    if isinstance(node, nodes.List | nodes.Tuple):
        return list(map(_constant, node.items))
    return node.value if isinstance(node, nodes.Const) else None
