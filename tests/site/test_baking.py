import re
from collections import Counter

import numpy as np
import pytest
from jaxboundary.site.study import schedule

import jaxboundary as jb
from jaxboundary.site import failures, lessons
from jaxboundary.site.reading.config import Source
from jaxboundary.site.reading.templates import BUILT_IN, make_environment
from jaxboundary.site.reading.userdata import read_sources
from jaxboundary.site.writing.bundling import bundle_scripts


@pytest.mark.parametrize("steps", [1, 41, 100, 101, 3200, 100_000])
def test_frames_are_dense_early_with_odd_gaps(steps):
    gaps = schedule(steps)[1:]
    assert gaps.sum() == steps
    assert (gaps[:-1] % 2 == 1).all()
    assert (np.diff(gaps) >= 0).all()
    assert gaps[0] == 1


@pytest.mark.parametrize(
    ("module", "name", "value", "claim"),
    [
        (lessons, "THREE_OF_FOUR", lessons.neuron(1, 0, 0), "a line gets three corners"),
        (failures, "CRAWL", 0.9, 'the "slow" run fails'),
    ],
)
def test_a_false_claim_is_never_published(build, tmp_path, monkeypatch, module, name, value, claim):
    monkeypatch.setattr(module, name, value)
    result = build("--out", tmp_path, "--quick", "--no-cache")
    assert result.status == 1
    assert claim in result.err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("rows", "positives", "training", "test"),
    [(30, 10, (30, 10), None), (100, 3, (100, 3), None), (200, 50, (160, 40), (40, 10)),
     (10_000, 1000, (2000, 200), (500, 50)), (50_000, 5, (2000, 1), (500, 1))],
)  # fmt: skip
def test_the_split_is_stratified_and_disjoint(tmp_path, rows, positives, training, test):
    index = np.arange(rows)
    np.savetxt(
        tmp_path / "a.csv",
        np.column_stack([index + 0.5, index % 7, index < positives]),
        delimiter=",",
    )
    [own] = read_sources([Source(tmp_path / "a.csv")], seed=0)
    parts = (own.sample.points, own.sample.test)
    assert [part and (len(part), part.y.sum()) for part in parts] == [training, test]
    firsts = np.concatenate([part.x[:, 0] for part in parts if part])
    assert len(set(firsts)) == len(firsts)


def test_bundled_modules_share_no_top_level_name_and_none_is_unused():
    sources = [path.read_text(encoding="utf-8") for path in BUILT_IN.rglob("*.js")]
    declared = r"^(?:export )?(?:async )?(?:const|let|class|function\*?) (\w+)"
    names = Counter(name for text in sources for name in re.findall(declared, text, re.MULTILINE))
    assert [name for name, count in names.items() if count > 1] == []
    bundles = "".join(
        bundle_scripts(make_environment(), f"scripts/{entry}.js")
        for entry in ("article", "standalone")
    )
    assert [name for name in names if name not in bundles] == []


def test_explore_refuses_what_the_page_cannot_run(model):
    with pytest.raises(jb.InputError, match="your own function"):
        jb.explore(jb.fit(model.points, hidden=2, activation=lambda a: a * a, frames=1))
