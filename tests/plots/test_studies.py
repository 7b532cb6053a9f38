"""docs/studies.md runs, and what it claims holds whatever the seed."""

import contextlib
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

PAGE = Path(__file__).parents[2] / "docs" / "studies.md"


@pytest.fixture(scope="module", params=[0, 1])
def study(request, tmp_path_factory):
    code = "\n".join(re.findall("```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL))
    assert code.count("seed = 0") == 1
    names = {"folder": tmp_path_factory.mktemp("studies")}
    with contextlib.chdir(names["folder"]):
        exec(code.replace("seed = 0", f"seed = {request.param}"), names)
    return names


def test_the_line_keeps_turning_towards_the_widest_margin(study):
    run, half = study["run"], study["half"]
    turns = np.radians(np.arange(0, 90, 0.1))
    margins = (half @ [np.cos(turns), np.sin(turns)]).min(axis=0)
    assert np.degrees(turns[margins.argmax()]) == pytest.approx(45)
    off = np.asarray(run.metrics["degrees off"][1:])
    assert (run.steps[1], run.steps[-1]) == (10, 1_000_000)
    assert (run.accuracy[1:] == 1).all()
    assert (np.diff(off) < 0).all()
    assert off[0] > 30
    assert off[-1] < 3


def test_sharpness_rises_to_two_over_the_rate(study):
    for model in study["edge"]:
        share = model.run.metrics["sharpness"] * model.settings.learning_rate / 2
        assert share[0] < 0.9
        assert np.median(share[100:]) == pytest.approx(1, abs=0.1)


def test_only_the_deep_wide_network_solves_the_spirals(study):
    assert [model.outcome == "solved" for model in study["spirals"]] == [False, False, True]


def test_the_page_shows_the_files_that_its_code_writes(study):
    shown = re.findall(r"\]\((pictures/.*?)\)", PAGE.read_text("utf-8"))
    assert len(shown) == 3
    for name in shown:
        made = study["folder"] / Path(name).name
        with Image.open(PAGE.parent / name) as kept, Image.open(made) as fresh:
            assert kept.size == fresh.size
