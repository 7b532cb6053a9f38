"""Joins modules into plain scripts, since a page opened from a file cannot import them."""

import json
import posixpath
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from rcssmin import cssmin
from rjsmin import jsmin

from jaxboundary.site.mistakes import MistakeError, Place, unknown
from jaxboundary.site.reading.templates import Environment
from jaxboundary.site.reading.words import Words

IMPORT = re.compile(r"""^import\s*\{([^}]*)\}\s*from\s*["'](\.[^"']+)["'];?""", re.MULTILINE)
EXPORT = re.compile(r"^export\s+(?=(?:async\s+)?(?:function\s*\*?|class|const)\s*([\w$]+))", re.M)
LATER = re.compile(r"""await import\((?:["'](\.[^"']+)["']\)|(?=`))""")
REFUSED = re.compile(r"^\s*(?:import\s*[\w{*\"']|export\b\s*[\w{*])|await import\(", re.MULTILINE)
WORDS = "scripts/words.js"
WORD = re.compile(r"""["'`](\w+)\.[\w$"]""")
NESTED_TEMPLATE = re.compile(r"\$\{[^}`]*`")
RULE = (
    'a script may use import { a, b as c } from "./file.js", and export before function, class or '
    "const at the start of a line. The build cannot join any other import or export"
)


class Import(NamedTuple):
    """Some names from another module."""

    module: str
    names: list[str]
    place: Place


class Module(NamedTuple):
    """A script as the body of a function, and the modules that it loads now or later."""

    code: str
    imports: list[Import]
    later: list[str]
    exports: list[str]
    tables: list[str]
    """What may be the names of tables of words, which then travel with it."""


class Bundler:
    """Reads the scripts of one build."""

    def __init__(self, environment: Environment, words: Words) -> None:
        self.environment, self.library, self.words = environment, environment.library, words
        self._read: dict[str, Module] = {}

    def gather(self, entries: Iterable[str]) -> dict[str, Module]:
        """These modules, and all that they import."""
        found: dict[str, Module] = {}

        def add(name: str, trail: tuple[str, ...]) -> None:
            if name in found:
                return
            module = self._module(name)
            for other, names, place in module.imports:
                if other in (*trail, name):
                    raise MistakeError(place, f"{other} and this script import each other")
                if not self.library.paths(other):
                    raise MistakeError(place, f"there is no script {other}")
                add(other, (*trail, name))
                for missing in sorted(set(names) - set(exports := found[other].exports)):
                    raise MistakeError(place, f"in {other}, {unknown('export', missing, exports)}")
            tables = [table for table in module.tables if table in self.words]
            if tables:
                add(WORDS, (*trail, name))
            for table in tables:
                words = json.dumps(
                    {table: self.words[table]}, ensure_ascii=False, separators=(",", ":")
                )
                found[f"words/{table}"] = Module(
                    f'$need("{WORDS}").addWords({words});', [], [], [], []
                )
            needs = "".join(f'$need("words/{table}");' for table in tables)
            found[name] = module._replace(code=needs + module.code)

        for entry in entries:
            add(entry, ())
        return found

    def figure_script(self, kind: str) -> str | None:
        """The checked name of a figure's script, if it has one."""
        name = f"figures/{kind}.js"
        if not self.library.paths(name):
            return None
        if sum(export.endswith("Figure") for export in self.gather([name])[name].exports) != 1:
            problem = "must export one function whose name ends in Figure, such as myFigure(figure)"
            raise MistakeError(Place(self.library.path(name)), problem)
        return name

    def bundle(
        self,
        entry: str,
        first: Iterable[str] = (),
        later: Iterable[str] = (),
        publish: Callable[[str], str] | None = None,
    ) -> str:
        """One script that runs `entry` and holds `first`. With `publish`, it loads the rest."""
        held = self.gather([entry, *first])
        waiting = [*later, *(name for module in held.values() for name in module.later)]
        files = {}
        for name in waiting:
            if name not in held and name not in files:
                modules = {k: v for k, v in self.gather([name]).items() if k not in held}
                waiting += [name for module in modules.values() for name in module.later]
                if publish:
                    wrapper = self.environment.get_template("chunk.js.j2")
                    files[name] = publish(wrapper.render(json=_as_object(modules)))
                else:
                    held |= modules
        runtime = self.environment.get_template("modules.js.j2")
        script = jsmin(runtime.render(entry=entry, files=files)).replace(
            "MODULES", _as_object(held)
        )
        return re.sub("<(?=/script|!--)", r"\\x3c", script, flags=re.IGNORECASE)

    def _module(self, name: str) -> Module:
        if name not in self._read:
            self._read[name] = _as_module(name, self.library.path(name), self.library.text(name))
        return self._read[name]


def _as_object(modules: dict[str, Module]) -> str:
    functions = [
        f'{json.dumps(name)}:($need,$later)=>{{"use strict";{module.code}\n'
        f"return{{{','.join(module.exports)}}}}}"
        for name, module in modules.items()
    ]
    return "{" + ",".join(functions) + "}"


@lru_cache(maxsize=512)
def _as_module(name: str, path: Path, text: str) -> Module:
    imports: list[Import] = []
    later: list[str] = []

    def place(found: re.Match[str]) -> Place:
        return Place(
            path,
            found.string.count("\n", 0, found.start() + len(found[0].partition("port")[0])) + 1,
        )

    def resolve(relative: str) -> str:
        other = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))
        return other.lstrip("./")

    def need(found: re.Match[str]) -> str:
        pairs = [
            re.split(r"\s+as\s+", item.strip()) for item in found[1].split(",") if item.strip()
        ]
        imports.append(Import(resolve(found[2]), [pair[0] for pair in pairs], place(found)))
        names, lines = ",".join(map(":".join, pairs)), "\n" * found[0].count("\n")
        return f'const{{{names}}}=$need("{resolve(found[2])}");{lines}'

    def defer(found: re.Match[str]) -> str:
        later.extend([resolve(found[1])] if found[1] else [])
        return f'await $later("{name}",' + (f'"{found[1]}")' if found[1] else "")

    body = EXPORT.sub("", LATER.sub(defer, IMPORT.sub(need, text)))
    if found := REFUSED.search(body):
        raise MistakeError(place(found), RULE)
    exports = EXPORT.findall(text)
    # The minifier would take the inside of a nested template literal for code.
    body = body if NESTED_TEMPLATE.search(body) else jsmin(body)
    tables = sorted(set(WORD.findall(jsmin(body))))
    return Module(body, imports, later, exports, tables)


def minify_styles(css: str) -> str:
    """The minifier does not know that @container holds rules, so it is disguised as @media."""
    return str(cssmin(css.replace("@container", "@media CONTAINER"))).replace(
        "@media CONTAINER", "@container"
    )


def bundle_styles(
    environment: Environment, kinds: Iterable[str], link: Callable[[str, Path], str]
) -> str:
    """Each stylesheet that `styles/index.css` imports, where * stands for each figure in use."""
    library, sheets = environment.library, []
    for written in re.findall(r'@import "(.+)";', library.text("styles/index.css")):
        name = posixpath.normpath(f"styles/{written}")
        each = [name.replace("*", kind) for kind in kinds] if "*" in name else []
        for sheet in filter(library.paths, each) if "*" in name else [name]:
            sheets.append(link(minify_styles(library.text(sheet)), library.path(sheet)))
    return "".join(sheets).replace("</", r"<\/")
