"""The rules that keep the page's sources apart, and free of dead parts."""

import re
from functools import reduce

from jaxboundary.site.mistakes import BUILT_IN
from jaxboundary.site.reading.templates import Environment
from jaxboundary.site.reading.words import Language
from jaxboundary.site.writing.bundling import Bundler

SOURCES = {
    path.relative_to(BUILT_IN).as_posix(): path.read_text(encoding="utf-8")
    for path in BUILT_IN.rglob("*")
    if path.suffix in (".js", ".html", ".md", ".j2")
}
SCRIPTS = [name for name in SOURCES if name.endswith(".js")]
MODULES = Bundler(Environment(), {}).gather(SCRIPTS)


def imported_by(name):
    return {*(found.module for found in MODULES[name].imports), *MODULES[name].later}


def test_no_figure_imports_another_and_the_model_stands_alone():
    pairs = [(name, other) for name in SCRIPTS for other in imported_by(name)]
    assert [pair for pair in pairs if pair[1].startswith("figures/")] == []
    assert [(a, b) for a, b in pairs if "/model/" in a and "/model/" not in b] == []


def test_every_script_is_loaded_by_something():
    imported = {other for name in SCRIPTS for other in imported_by(name)}
    templates = "".join(text for name, text in SOURCES.items() if name not in SCRIPTS)
    entries = {"scripts/article.js", *(name for name in SCRIPTS if f'"{name}"' in templates)}
    entries |= {name.replace(".html", ".js") for name in SOURCES if re.match("figures.*html", name)}
    assert sorted(set(SCRIPTS) - imported - entries) == []


def test_every_export_is_imported():
    used = {(i.module, name) for own in SCRIPTS for i in MODULES[own].imports for name in i.names}
    exports = {(own, name) for own in SCRIPTS for name in MODULES[own].exports}
    called_by_the_build = re.compile(r"figures/\w+\.js \w+Figure|\S+ (addWords|runScript)")
    assert [pair for pair in exports - used if not called_by_the_build.match(" ".join(pair))] == []


def test_every_word_that_a_script_asks_for_exists():
    words = Language("en").words
    asked = {path for name in SCRIPTS for path in re.findall(r'word\("([\w.]+)"', SOURCES[name])}
    assert asked
    missing = [p for p in asked if not reduce(lambda w, key: w.get(key, {}), p.split("."), words)]
    assert missing == []
