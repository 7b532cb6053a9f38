"""The docs' code runs, and their signatures and defaults are the real ones."""

import inspect
import re
import shlex
from pathlib import Path

import pytest
from matplotlib import pyplot

import jaxboundary as jb
from jaxboundary.site.reading.config import Config, read_config
from jaxboundary.site.training.facts import RECORDED, RunFacts, SweepFacts, names_of
from jaxboundary.site.training.orders import KEYS
from tests.site.authoring import page as built
from tests.site.authoring import text_of, write

ROOT = Path(__file__).parents[1]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    found = re.findall(f"```{language}\n(.*?)```", read(page), re.DOTALL)
    assert found
    return found


def titled_blocks(page):
    """The files that a page tells its reader to save."""
    return dict(re.findall(r'```\w+ title="(.+?)"\n(.*?)```', read(page), re.DOTALL))


@pytest.mark.parametrize(
    ("page", "made"), [("README.md", "spiral.gif"), ("docs/tutorial.md", "run.html")]
)
def test_the_python_runs(page, made, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(page, "python")), {})
    pyplot.close("all")
    assert (tmp_path / made).stat().st_size > 10_000


def test_the_api_page_has_every_name_with_its_real_arguments():
    text = read("docs/api.md")
    assert [name for name in jb.__all__ if not re.search(rf"`{name}[`(]", text)] == []
    for name, listed in re.findall(r"^\| `(\w+)\((.*?)\)` \|", text, re.MULTILINE):
        real, listed = list(inspect.signature(getattr(jb, name)).parameters), listed.split(", ")
        assert listed == real or listed == [*real[: len(listed) - 1], "…"]


def test_the_config_example_shows_the_defaults_and_its_comments_are_valid(tmp_path):
    [example], path = blocks("docs/article.md", "toml"), tmp_path / "site.toml"
    path.write_text(example)
    assert read_config(path) == Config()
    path.write_text(re.sub(r"^# (\w+ = |\[\[)", r"\1", example, flags=re.MULTILINE))
    assert read_config(path).data[0].classes == ("Adelie", "Chinstrap")


def test_the_template_example_builds(build, tmp_path):
    (tmp_path / "sections").mkdir()
    (tmp_path / "sections" / "xor.html").write_text(blocks("docs/article.md", "jinja")[0])
    assert (
        build("--templates", tmp_path, "--out", tmp_path / "site", "--sections", "xor").status == 0
    )
    assert "and not 1.51?" in (tmp_path / "site" / "index.html").read_text(encoding="utf-8")


def test_the_authors_guide_leads_from_new_to_a_published_page(build, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    steps = re.findall(r'```(?:sh|\w+ title="(.+?)")\n(.*?)```', read("docs/article.md"), re.DOTALL)
    for name, text in steps:
        write(tmp_path, {name: text} if name else {})
        for line in [] if name else text.replace(" --serve", "").splitlines():
            result = build(*shlex.split(line.removeprefix("python -m jaxboundary.build")))
            assert result.status == 0, result.err
    assert "puts one fold" in built(tmp_path / "build" / "site")
    for folder in ("site", "handout"):
        text = text_of(built(tmp_path / folder))
        assert re.search(r"One neuron.*Three folds.*test loss from \d\.\d\d down to 0\.\d\d", text)


def test_the_reference_names_every_key_of_a_run_and_every_fact():
    text = read("docs/sections.md")
    facts = {*RECORDED, *names_of(RunFacts), *names_of(SweepFacts)}
    assert [name for name in sorted({*KEYS, *facts}) if not re.search(rf"`{name}[`(]", text)] == []
