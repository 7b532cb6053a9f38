"""A mistake is one message that names its file and line, and comes before any training."""

import re

import pytest

from tests.site.authoring import RUN, contents, write

MINE = "sections/mine.md"
EXTENDS = '{% extends "default/sections/xor.html" %}'
FIGURE = {MINE: '{{ figure("dial") }}', "figures/dial.html": '{% extends "figure.html" %}'}


def run(*lines):
    return {MINE: "\n".join(["+++", "[runs.one]", 'dataset = "moons"', *lines, "+++"])}


def prose(text):
    return {MINE: RUN + "## Title\n\n- a list\n- of two\n\n" + text}  # The text is on line 12.


def script(text):
    return FIGURE | {"figures/dial.js": text}


def assert_one_message(result, message):
    assert result.status == 1
    assert re.fullmatch(f"error: .*{message}.*\n", result.err.replace("\\", "/")), result.err


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (run("widht = 3"), "mine.md, line 4: .*Did you mean 'width'"),
        (run("seed = 1", 'activation = "rlu"'), "mine.md, line 5: .*'relu'"),
        (run("width = -1"), "line 4: .*-1"),
        (run("width = three"), "line 4: .*quotes"),
        (run("activation = “relu”"), "line 4: .*straight quotes"),
        (run("noise = .3"), "line 4: .*like 0.3"),
        (run("noise = 0,3"), "line 4: .*like 0.3"),
        (run("width: 3"), "line 4: .*name = "),
        (run("seed = 1", "seed = 2"), "line 5: this is set twice"),
        ({MINE: "---\ntitle: Mine\n---\nText"}, "line 1: .*not ---"),
        (prose("{{ figure(“player”) }}"), "line 12: unexpected char '“'. Use straight quotes"),
        (run("seed = []"), "line 4: .*at least one"),
        (run("learning_rate = [0.1, 0.1000000001]"), "line 4: .*must not repeat"),
        (run("seed = { count = 10000 }", "width = [1, 2]"), "line 2: .*10,000"),
        (run("steps = 1000000"), "line 4: .*100,000"),
        (run('pick = "bets"'), "line 4: .*'best'"),
        (run("start = [1, 2]"), "line 2: start must hold 65 weights"),
        (run('file = "gone.npz"'), 'line 4: there is no file "gone.npz"'),
        (run("[facts]", 'a = "facts.onw.loss"'), "line 5: .*Did you mean 'one'"),
        (run("[facts]", 'a = "1 +"'), "line 5: "),
        ({MINE: '+++\n[runs.a]\n\ndataset = "moon"\n+++'}, "line 4: .*'moons'"),
        ({MINE: "+++\n[runs.a]\nwidth = 1\n+++"}, "line 2: .*dataset, points and file"),
        ({MINE: "+++\n[run.a]\nwidth = 1\n+++"}, "line 2: .*'runs'"),
        ({MINE: "+++\n[runs.a]\n## Title"}, "line 1: .*second \\+\\+\\+"),
        ({MINE: "é".encode("cp1252")}, "mine.md: must be saved as UTF-8"),
        (prose("{{ facts.onw.loss }}"), "mine.md, line 12: .*Did you mean 'one'"),
        (prose("So\n{{ facts.one.acuracy }}"), "line 13: .*Did you mean 'accuracy'"),
        (prose("{{ facts.sweep.accuracy }}"), "line 12: .*this is a sweep"),
        (prose("{{ one.loss }}"), "line 12: .*Did you mean facts.one"),
        (prose("{{ fact.one }}"), "line 12: .*Did you mean 'facts'"),
        (prose("{{ 1 | precent }}"), "line 12: .*precent"),
        (prose("{% if %}"), "line 12: "),
        (prose('{{ figure("playr", run="one") }}'), "line 12: .*Did you mean 'player'"),
        (prose('{{ figure("player", run="two") }}'), "line 12: there is no run or fact 'two'"),
        (prose('{{ figure("player", run="one", captoin="") }}'), "line 12: .*'caption'"),
        (prose('{{ figure("player", run="one", caption="$\\sigam$") }}'), "line 12: in maths"),
        (prose('{{ case("lab", 1, "x") }}'), "line 12: on this page, there is no figure 'lab'"),
        (prose("[See](#figure-lab)"), "line 12: on this page, there is no figure 'lab'"),
        (prose("Text\n![A](gone.png)"), 'line 13: there is no file "gone.png"'),
        (prose("![A](../../outside.png)") | {"../outside.png": ""}, "line 12: .*is outside"),
        (prose("$$\na\n$$\n\n$\\sigam$"), "line 16: in maths, [A-Z].*sigam"),
        (prose("\\({{ facts.one.loss }}\\)"), "line 12: .*beside the formula"),
        (prose('{% include "gone.html" %}'), "line 12: .*gone.html"),
        (prose("") | {"sections/mine.html": ""}, "same name"),
        (prose("") | {"sections/other.md": ""}, 'list "other" under sections'),
        (prose("") | {"sections/nueron.html": ""}, "Did you mean 'sections/neuron.html'"),
        (prose("") | {"style/custom.css": ""}, "Did you mean 'styles/custom.css'"),
        (prose("") | {"words/en.toml": '[essay]\nfigur = ""'}, "en.toml, line 2: .*'figure'"),
        (prose("") | {"words/en.toml": '[rows]\nall = "{row}"'}, "en.toml, line 2: .*'rows'"),
        ({MINE: EXTENDS + "\n{% block bdy %}{% endblock %}"}, "line 2: .*'body'"),
        ({MINE: EXTENDS + "\n\nLost"}, "line 3: .*inside a block"),
        ({MINE: '{% extends "sections/mine.md" %}'}, "extends itself"),
        (script("\nimport d from './d.js';"), "dial.js, line 2: .*cannot join"),
        (script("export default function () {}"), "dial.js, line 1: .*cannot join"),
        (script("export let dialFigure = 1;"), "dial.js, line 1: .*cannot join"),
        (script('import { a } from "./gone.js";'), "dial.js, line 1: there is no script"),
        (script('import { fil } from "../scripts/dom.js";'), "dial.js, line 1: .*'fill'"),
        (script('import { a } from "./dial.js";'), "import each other"),
        (script("export function dial() {}"), "dial.js: .*ends in Figure"),
    ],
)
def test_in_a_section_or_a_figure(author, files, message):
    assert_one_message(author.attempt(None, files, flags=["--no-cache"]), message)
    assert not author.out.exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{ facts.one.at(3).los }}", "line 12: .*Did you mean 'loss'"),
        ("{{ facts.one.diverged_at | number }}", "line 12: .*has no value"),
        ("{{ facts.one }}", "line 12: this is a whole run"),
        ('{{ figure("player") }}', "line 12: .*takes one run"),
        ('{{ figure("player", run="one", id="a b") }}', "line 12: id must be"),
    ],
)
def test_that_only_the_runs_can_show(author, text, message):
    result = author.attempt(None, prose(text))
    assert_one_message(result._replace(err=result.err[result.err.find("error: ") :]), message)


CONFIG = ("--config", "site.toml")


@pytest.mark.parametrize(
    ("files", "flags", "message"),
    [
        ({"site.toml": '\ntitel = "x"'}, CONFIG, "line 2: .*Did you mean 'title'"),
        ({"site.toml": 'datasets = ["moon"]'}, CONFIG, "Did you mean 'moons'"),
        ({"site.toml": 'sections = ["labs"]'}, CONFIG, "Did you mean 'lab'"),
        ({"site.toml": 'sections = ["../x"]'}, CONFIG, "no section '../x'"),
        ({"site.toml": "widths = [65]"}, CONFIG, "from 0 to 64, but is 65"),
        ({"site.toml": "learning_rates = [0]"}, CONFIG, "above 0"),
        ({"site.toml": "learning_rates = [1, 1.00000001]"}, CONFIG, "must not repeat"),
        ({"site.toml": "steps = 1000000"}, CONFIG, "100,000"),
        ({"site.toml": f"widths = {list(range(60))}\nseeds = 32"}, CONFIG, "10,000"),
        ({"site.toml": "datasets = []"}, CONFIG, "no data"),
        ({"site.toml": "title = oops"}, CONFIG, "line 1"),
        ({"site.toml": r'data = "C:\Users\a.csv"'}, CONFIG, "line 1: .*write / in place"),
        ({"site.toml": 'sections = ["mine"]'}, CONFIG, "For your own, set templates"),
        ({"mine/article.toml": ""}, ("--config", "mine"), "such as mine/article.toml"),
        ({"site.toml": 'lang = "german"'}, CONFIG, "language tag"),
        (
            {"site.toml": '[[data]]\npath = "a.csv"\ntitle = "x"'},
            CONFIG,
            "line 3: title must stand",
        ),
        ({"site.toml": 'data = "~nobody-here/x.csv"'}, CONFIG, "no known user"),
        ({"site.toml": 'data = "a\\u0000.csv"'}, CONFIG, "valid UTF-8"),
        ({}, ("--title", "caf\udce9"), "title must be valid UTF-8"),
        ({}, CONFIG, "site.toml: No such file"),
        ({}, ("--data", "a.csv"), "a.csv: cannot be read"),
        ({}, ("--label", "x"), "add --data"),
        ({}, ("--templates", "t"), "folder that exists"),
        ({}, ("--new", "mine", "--data", "a.csv"), "leave out --data"),
        ({"mine/opening.md": "Mine"}, ("--new", "mine"), "opening.md: already exists"),
        ({"build/site/index.html": "mine"}, (), "index.html: is in the way"),
        ({"build": "a file"}, (), "must be a folder"),
    ],
)
def test_in_the_config_or_the_flags(build, tmp_path, monkeypatch, files, flags, message):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, files)
    before = contents(tmp_path)
    assert_one_message(build(*flags), message)
    assert contents(tmp_path) == before
