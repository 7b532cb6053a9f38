"""python -m jaxboundary.build, as its users call it."""

import gzip
import os
import re
import signal
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

import jaxboundary as jb
from jaxboundary.site.reading.config import SECTIONS
from tests.site.authoring import RUN, contents, page, text_of, write
from tests.tables import hostile_table

COMMAND = [sys.executable, "-m", "jaxboundary.build"]


def assert_within_budgets(folder):
    assert len(gzip.compress((folder / "index.html").read_bytes())) <= 100_000
    assert sum(map(len, contents(folder).values())) <= 10_000_000


def test_the_default_site_is_whole(site):
    assert re.findall('<section id="(.+?)"', page(site)) == list(SECTIONS)
    stills = re.findall(r'<img class="still"[^>]* src="(.+?)" alt="(.*?)"', page(site), re.DOTALL)
    assert len(stills) == page(site).count("<figure") > len(SECTIONS)
    for source, alt in stills:
        assert ElementTree.parse(site / source).getroot().tag.endswith("svg")
        assert len(alt) > 50


def test_the_default_site_is_within_its_budgets(site):
    assert_within_budgets(site)


def test_a_hundred_thousand_rows_are_sampled(build, tmp_path):
    x = np.random.default_rng(0).normal(size=(100_000, 2))
    np.savetxt(tmp_path / "big.csv", np.column_stack([x, np.hypot(*x.T) > 1.5]), delimiter=",")
    flags = ("--data", tmp_path / "big.csv", "--sections")
    result = build("--out", tmp_path / "site", *flags)
    assert "a stratified sample of 2,000 of the 100,000 rows" in result.err
    assert "a stratified sample of 2,000" in page(tmp_path / "site")
    assert_within_budgets(tmp_path / "site")


@pytest.mark.parametrize("section", SECTIONS)
def test_each_built_in_section_stands_alone(build, site, tmp_path, section):
    result = build("--out", tmp_path, "--sections", section)
    assert result.status == 0, result.err
    has_lab = 'data-figure="lab"' in page(tmp_path)
    assert has_lab or not re.search(
        r"\bthe lab\b|train one yourself", text_of(page(tmp_path)), re.I
    )


def test_another_process_makes_the_same_bytes_and_says_what_to_open(author, tmp_path):
    author.publish(RUN + '{{ figure("player", run="one") }}', flags=["--no-cache"])
    done = subprocess.run(
        [*COMMAND, "--no-cache", "--config", author.folder / "article.toml", "--out", "Łódź"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert re.fullmatch(rb"Open .*d.*index.html\s+", done.stdout)
    assert contents(tmp_path / "Łódź") == contents(author.out)


def test_help_and_version():
    assert jb.__version__ in subprocess.check_output([*COMMAND, "--version"], text=True)
    assert "--single-file" in subprocess.check_output([*COMMAND, "--help"], text=True)


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
@pytest.mark.parametrize("moment", ["jaxlib", "Training"])
def test_ctrl_c_ends_a_build_and_publishes_nothing(tmp_path, moment):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "--no-cache"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        seen = b""
        while moment.encode() not in seen and process.poll() is None:
            seen += os.read(process.stderr.fileno(), 4096)
        process.send_signal(signal.SIGINT)
        rest = process.stderr.read().decode()
    assert process.returncode == 130
    assert rest.endswith("Stopped. Any earlier site still works.\n")
    assert "Traceback" not in rest
    assert list(tmp_path.iterdir()) == []


def test_a_config_sets_everything_and_flags_win(build, tmp_path):
    (tmp_path / "own.csv").write_text(hostile_table(30), encoding="utf-8")
    (tmp_path / "site.toml").write_text(
        'title = "From the file"\nauthor = "Year 9"\nurl = "https://example.org/nets"\n'
        'sections = ["lab", "atlas"]\ndatasets = []\nactivations = ["sigmoid"]\nwidths = [5]\n'
        'learning_rates = [0.5]\nseeds = 1\nseed = 3\nsteps = 41\nsubtitle = "Week 2"\n'
        '[[data]]\npath = "own.csv"\nfeatures = [2, 3]\nlabel = 4\nname = "ours"\n',
        encoding="utf-8-sig",
    )
    flags = ("--config", tmp_path / "site.toml", "--title", "From a flag", "--positive", "<=50K")
    result = build("--out", tmp_path / "site", *flags)
    assert result.status == 0, result.err
    assert 'the positive class is "<=50K"' in result.err
    assert "too few to hold any out" in result.err
    html = page(tmp_path / "site")
    assert re.findall('<section id="(.+?)"', html) == ["lab", "atlas"]
    for expected in ("<h1>From a flag<", "Year 9", "Week 2", '"https://example.org/nets/assets/'):
        assert expected in html
    assert not re.search("wider networks|to the right", text_of(html), re.IGNORECASE)


def test_new_takes_a_title_and_a_language(build, tmp_path):
    write(tmp_path, {"notes.txt": "mine"})
    assert build("--new", tmp_path, "--lang", "de", "--title", 'Ein "Netz" \\1').status == 0
    words = tmp_path / "words" / "de.toml"
    words.write_text(words.read_text("utf-8").replace('"Present"', '"Vorführen"'), "utf-8")
    result = build("--config", tmp_path / "article.toml", "--out", tmp_path / "build" / "site")
    assert result.status == 0, result.err
    text = text_of(page(tmp_path / "build" / "site"))
    assert 'Ein "Netz" \\1' in text
    assert "Vorführen" in text
    assert "Present" not in text
