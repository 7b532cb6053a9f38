"""python -m jaxboundary.build, as its users call it."""

import gzip
import html
import re
import shutil
import signal
import subprocess
import sys
import urllib.error
import urllib.request
from xml.etree import ElementTree

import numpy as np
import pytest

import jaxboundary as jb
from jaxboundary.site import building
from jaxboundary.site.reading.config import SECTIONS
from jaxboundary.site.reading.templates import BUILT_IN
from tests.tables import HOSTILE, hostile_table

COMMAND = [sys.executable, "-m", "jaxboundary.build"]


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def page(folder):
    return (folder / "index.html").read_text(encoding="utf-8")


def assert_within_budgets(folder):
    assert len(gzip.compress((folder / "index.html").read_bytes())) <= 100_000
    assert sum(map(len, contents(folder).values())) <= 8_000_000


def test_the_default_site_is_whole_and_within_its_budgets(site):
    assert re.findall('<section id="(.+?)"', page(site)) == list(SECTIONS)
    stills = re.findall(r'<img class="still"[^>]* src="(.+?)" alt="(.*?)"', page(site), re.DOTALL)
    assert len(stills) == page(site).count("<figure") == 14
    for source, alt in stills:
        assert ElementTree.parse(site / source).getroot().tag.endswith("svg")
        assert len(alt) > 60
    assert_within_budgets(site)


def test_a_hundred_thousand_rows_are_sampled_within_the_budgets(build, tmp_path):
    x = np.random.default_rng(0).normal(size=(100_000, 2))
    np.savetxt(tmp_path / "big.csv", np.column_stack([x, np.hypot(*x.T) > 1.5]), delimiter=",")
    result = build("--out", tmp_path / "site", "--data", tmp_path / "big.csv")
    assert "a stratified sample of 2,000 of the 100,000 rows" in result.err
    assert "a stratified sample of 2,000" in page(tmp_path / "site")
    assert_within_budgets(tmp_path / "site")


def test_another_process_makes_the_same_bytes_and_says_what_to_open(site, tmp_path):
    done = subprocess.run(
        [*COMMAND, "--no-cache"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert done.stdout.replace("\\", "/") == "Open build/site/index.html\n"
    assert re.search(r"Training: (\d+) of \1 runs", done.stderr)
    assert contents(tmp_path / "build" / "site") == contents(site)


def test_help_and_version(build):
    assert jb.__version__ in subprocess.check_output([*COMMAND, "--version"], text=True)
    assert "--single-file" in subprocess.check_output([*COMMAND, "--help"], text=True)


def test_serve_offers_the_site_alone_on_loopback(tmp_path):
    (tmp_path / "grades.csv").write_text("private")
    command = [*COMMAND, "--out", ".", "--serve", "--quick", "--no-cache"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            assert fetch(address).read() == (tmp_path / "index.html").read_bytes()
            with pytest.raises(urllib.error.HTTPError, match="404"):
                fetch(address + "grades.csv")
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0


def test_the_site_holds_nothing_else_from_the_file(own_site):
    everything = b"".join(contents(own_site).values())
    for private in (b"Secret", b"surname", b"private-patients", str(own_site.parent).encode()):
        assert private not in everything


def test_names_stay_text_in_the_stills(own_site):
    [still] = own_site.glob("assets/*/opening.svg")
    texts = {element.text for element in ElementTree.parse(still).iter()}
    assert {HOSTILE[name] for name in ("across", "up", "negative", "positive")} <= texts


def test_a_config_sets_everything_and_flags_win(build, tmp_path):
    (tmp_path / "own.csv").write_text(hostile_table(30), encoding="utf-8")
    (tmp_path / "site.toml").write_text(
        'title = "From the file"\nauthor = "Year 9"\nurl = "https://example.org/nets"\n'
        'sections = ["lab", "xor"]\ndatasets = []\nactivations = ["sigmoid"]\nwidths = [5]\n'
        "learning_rates = [0.5]\nseeds = 1\nseed = 3\nsteps = 41\n"
        '[[data]]\npath = "own.csv"\nfeatures = [2, 3]\nlabel = 4\nname = "ours"\n',
        encoding="utf-8-sig",
    )
    flags = ("--config", tmp_path / "site.toml", "--title", "From a flag", "--positive", "<=50K")
    result = build("--out", tmp_path / "site", *flags)
    assert 'the positive class is "<=50K"' in result.err
    assert "too few to hold any out" in result.err
    text = page(tmp_path / "site")
    assert re.findall('<section id="(.+?)"', text) == ["lab", "xor"]
    for expected in (
        "<h1>From a flag<",
        "Year 9",
        '"https://example.org/nets/assets/',
        '"widths": [5]',
    ):
        assert expected in text
    assert "Its loss is 0.693" in text
    assert 'href="#lab?' not in text


def test_choices_follow_their_own_data_flag(build, tmp_path):
    (tmp_path / "a.csv").write_text("u,v,w\n7,2,cat\n2,1,dog\n3,5,cat\n4,4,dog\n")
    (tmp_path / "site.toml").write_text("sections = []")
    data = ("--data", tmp_path / "a.csv")
    result = build(
        "--out",
        tmp_path / "site",
        "--config",
        tmp_path / "site.toml",
        *data,
        "--positive",
        "cat",
        *data,
        *data,
    )
    assert re.findall('positive class is "(.+?)"', result.err) == ["cat", "dog", "dog"]
    for name in ("dog vs cat", "cat vs dog", "cat vs dog (2)"):
        assert f"<span>{name}</span>" in page(tmp_path / "site")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_templates_override_and_extend_without_training(build, site, tmp_path, monkeypatch):
    monkeypatch.setattr(building, "bake", None)
    files = {
        "mine/sections/xor.html": '{% extends "default/sections/xor.html" %}'
        r"{% block body %}{{ super() }}<p>Homework: \(\beta^2\).</p>{% endblock %}",
        "mine/sections/quiz.html": "<h2>Quiz</h2><p>{{ facts.unfold.starts }} starts</p>",
        "mine/styles/custom.css": "h1 { color: teal }",
        "site.toml": 'sections = ["xor", "quiz", "lab"]',
    }
    write(tmp_path, files)
    assert (
        build(
            "--out",
            tmp_path / "site",
            "--templates",
            tmp_path / "mine",
            "--config",
            tmp_path / "site.toml",
        ).status
        == 0
    )
    for expected in (
        "stairway lamp",
        "<mi>β</mi>",
        '<a href="#quiz">Quiz<',
        "32 starts",
        "color: teal",
    ):
        assert expected in html.unescape(page(tmp_path / "site"))


def test_a_copy_of_the_built_in_templates_changes_nothing(build, site, tmp_path):
    shutil.copytree(BUILT_IN, tmp_path / "mine")
    assert build("--out", tmp_path / "site", "--templates", tmp_path / "mine").status == 0
    assert page(tmp_path / "site") == page(site)


def test_a_misspelt_fact_is_one_message(build, site, tmp_path):
    write(tmp_path, {"t/sections/xor.html": "{{ facts.by_hand.los | number(2) }}"})
    result = build("--out", tmp_path / "site", "--templates", tmp_path / "t")
    assert result.status == 1
    assert re.search("error: sections/xor.html: .*'los'", result.err)


EXTENDS = '{% extends "default/sections/xor.html" %}'
CONFIG, TEMPLATES = ("--config", "site.toml"), ("--templates", "t")


@pytest.mark.parametrize(
    ("files", "flags", "message"),
    [
        ({"site.toml": 'titel = "x"'}, CONFIG, "Did you mean 'title'"),
        ({"site.toml": 'datasets = ["moon"]'}, CONFIG, "Did you mean 'moons'"),
        ({"site.toml": 'sections = ["labs"]'}, CONFIG, "Did you mean 'lab'"),
        ({"site.toml": "widths = [65]"}, CONFIG, "from 0 to 64, but is 65"),
        ({"site.toml": "learning_rates = [0]"}, CONFIG, "above 0"),
        ({"site.toml": "steps = 1000000"}, CONFIG, "100,000"),
        ({"site.toml": f"widths = {list(range(60))}\nseeds = 32"}, CONFIG, "10,000"),
        ({"site.toml": "datasets = []"}, CONFIG, "no data"),
        ({"site.toml": "title = oops"}, CONFIG, "line 1"),
        ({"site.toml": '[[data]]\npath = "a.csv"\ntitle = "x"'}, CONFIG, "title must stand above"),
        ({}, CONFIG, "site.toml: No such file"),
        ({}, ("--data", "a.csv"), "a.csv: cannot be read"),
        ({"a.csv": "1,5,a\n2,5,b\n"}, ("--data", "a.csv"), "a.csv: .*must vary"),
        ({}, ("--label", "x"), "add --data"),
        ({}, TEMPLATES, "folder that exists"),
        ({"t/sections/nueron.html": ""}, TEMPLATES, "Did you mean 'sections/neuron.html'"),
        ({"t/sections/xor.html": "\n{% if %}"}, TEMPLATES, "xor.html, line 2"),
        ({"t/sections/xor.html": "\\(a\n\\)\n\\(\\sigam\\)"}, TEMPLATES, "line 3: in maths.*sigam"),
        ({"t/sections/xor.html": "{{ fact.starts }}"}, TEMPLATES, "Did you mean 'facts'"),
        ({"t/sections/xor.html": '{% include "gone.html" %}'}, TEMPLATES, "gone.html"),
        ({"t/sections/mine.html": ""}, TEMPLATES, 'list "mine" under sections'),
        ({"t/sections/xor.htm": ""}, TEMPLATES, "Did you mean 'sections/xor.html'"),
        ({"t/sections/xor.html": EXTENDS + "{% block bdy %}{% endblock %}"}, TEMPLATES, "'body'"),
        ({"t/sections/xor.html": EXTENDS + "<p>Lost</p>"}, TEMPLATES, "inside a block"),
        ({"t/sections/xor.html": EXTENDS.replace("default/", "")}, TEMPLATES, "extends itself"),
        ({"t/sections/xor.html": "\\({{ facts.starts }}\\)"}, TEMPLATES, "beside the formula"),
        ({"build/site/index.html": "mine"}, (), "index.html: is in the way"),
        ({"build": "a file"}, (), "must be a folder"),
    ],
)
def test_a_fixable_error_is_one_message_before_training(
    build, tmp_path, monkeypatch, files, flags, message
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(building, "cached", None)
    write(tmp_path, files)
    before = contents(tmp_path)
    result = build(*flags)
    assert result.status == 1
    assert re.fullmatch(f"error: .*{message}.*\n", result.err), result.err
    assert contents(tmp_path) == before
