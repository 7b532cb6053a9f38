"""The docs' code runs, and their signatures and defaults are the real ones."""

import inspect
import re
from pathlib import Path

import pytest
from matplotlib import pyplot

import jaxboundary as jb
from jaxboundary.site.reading.config import Config, read_config

ROOT = Path(__file__).parents[1]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    found = re.findall(f"```{language}\n(.*?)```", read(page), re.DOTALL)
    assert found
    return found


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
    assert build("--templates", tmp_path, "--out", tmp_path / "site").status == 0
    assert "and not 1.51?" in (tmp_path / "site" / "index.html").read_text(encoding="utf-8")
