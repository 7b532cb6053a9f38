"""What the figures' drawing shares: ticks, boundaries and the order of points."""

import numpy as np
import pytest

from tests.browser.scripts import page_with


@pytest.fixture(scope="module")
def page(browser):
    names = ["scheduler", "draw/picture", "draw/ticks", "model/field", "model/networks"]
    return page_with(browser, *names)


def ticks(page, low, high, log=False):
    """Those of a plane whose points run from `low` to `high`."""
    low, high = np.log10([low, high]) if log else (low, high)
    data = {"center": [(low + high) / 2], "spread": [(high - low) / 2], "log": [log]}
    return page.evaluate("(data) => featureTicks(data, 0)", data)


@pytest.mark.parametrize(
    ("low", "high", "log", "texts"),
    [
        (0.0011, 0.0089, False, "0.002 0.004 0.006 0.008"),
        (1999, 2007, False, "1998 2000 2002 2004 2006 2008"),
        (-1, 1, False, "−1 0 1"),
        (15_000, 150_000, False, "0 50,000 100,000 150,000"),
        (1e9, 4e9, False, "1B 2B 3B 4B"),
        (0.02, 300, True, "0.01 0.1 1 10 100"),
        (20, 400, True, "30 100 300"),
    ],
)
def test_ticks_are_round_and_read_well(page, low, high, log, texts):
    assert " ".join(tick["text"] for tick in ticks(page, low, high, log)) == texts


@pytest.mark.parametrize("log", [False, True])
def test_any_range_gets_a_few_distinct_ticks_on_the_plane(page, log):
    generator = np.random.default_rng(0)
    for size, share in 10 ** generator.uniform((-12, -7), (18, 9), (80, 2)):
        found = ticks(page, size, size * (1 + share), log)
        assert 3 <= len({tick["text"] for tick in found}) == len(found) <= 8, (size, share)
        assert max(abs(tick["at"]) for tick in found) < 1.251


def test_a_rare_class_lies_on_top_of_a_common_one(page):
    colour = page.evaluate(
        """() => {
            const canvas = document.body.appendChild(document.createElement("canvas"));
            canvas.style = "width: 99px; height: 99px; --negative: blue; --positive: red";
            const picture = new Picture(canvas);
            picture.points = [1, 0, 0, 0, 0, 0].map((y) => ({x1: 0, x2: 0, y}));
            picture.surface.refresh();
            return [...canvas.getContext("2d").getImageData(49, 49, 1, 1).data];
        }"""
    )
    assert colour[0] > 200 > 50 > colour[2]


def test_each_border_between_three_classes_is_drawn_once(page):
    """Three arrows at 120° part the plane along three rays, whose length is known."""
    angles = np.radians([0, 120, 240])
    weights = np.column_stack([np.zeros(3), np.cos(angles), np.sin(angles)]).ravel().tolist()
    lines = page.evaluate(
        "(weights) => finish(sampleField({sizes: [2, 3], weights}, 100)).lines",
        weights,
    )
    length = sum(np.linalg.norm(np.diff(line, axis=0), axis=1).sum() for line in lines)
    assert length == pytest.approx(1.25 + 2 * 1.25 / np.sin(np.pi / 3), abs=0.08)


@pytest.mark.parametrize(("weight", "undecided"), [(0.0049, True), (0.05, False)])
def test_weights_that_print_as_zero_draw_no_line(page, weight, undecided):
    field = page.evaluate("(w) => finish(sampleField(loneNeuron([w, w, w]), 9))", weight)
    assert (field["undecided"], field["lines"] == []) == (undecided, undecided)
