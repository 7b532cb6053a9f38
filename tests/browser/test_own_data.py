"""The lab on a site of the user's own lopsided data, whose every name is hostile."""

import re
import runpy

import numpy as np
import pytest
from playwright.sync_api import expect

import jaxboundary as jb
from jaxboundary.site.reading.config import Source
from jaxboundary.site.reading.userdata import read_sources
from tests.browser.driving import Figure
from tests.browser.labs import Lab, assert_shows
from tests.tables import HOSTILE


@pytest.fixture
def lab(visit, own_site):
    lab = Lab(visit(url=(own_site / "index.html").as_uri(), reduced_motion="reduce"))
    lab.set("frame", 100)
    return lab


@pytest.fixture(scope="module")
def model(own_site):
    source = Source(own_site.parent / "private-patients.csv", (2, 3), 4)
    sample = read_sources([source], 0)[0].sample
    return jb.fit(
        sample.points, hidden=4, test=sample.test, learning_rate=1, frames=1, steps_per_frame=3200
    )


def test_the_colour_under_each_point_is_its_prediction(lab, model):
    places = lab.pixels_of(model.scale(model.points.x))
    pixels, z = np.asarray(lab.picture(), int), model.decision_function(model.points.x)
    clear = np.abs(z) > 8
    assert min(np.sum(z[clear] > 0), np.sum(z[clear] < 0)) >= 10
    for (across, down), score in zip(places[clear].astype(int), z[clear], strict=True):
        patch = pixels[down - 8 : down + 9, across - 8 : across + 9]
        wash = patch[(patch[..., 3] > 60) & (patch[..., 3] < 120)]  # Markers are opaque.
        marker = pixels[down, across]
        assert (
            np.sign(np.median(wash[:, 0] - wash[:, 2]))
            == np.sign(score)
            == np.sign(marker[0] - marker[2])
        )
        assert marker[3] > 150


def test_names_appear_as_typed_beside_the_right_numbers(visit, lab, model):
    page = lab.page
    assert page.title() == page.locator("h1").text_content() == HOSTILE["title"]
    assert_shows(lab, model.run)
    assert_shows(Lab(visit(url=lab.link())), model.run)
    expect(lab.shown("note")).to_contain_text("120 of the 150 rows; 30 are held out")
    assert lab.number("majority") == pytest.approx(100 * (1 - model.points.y.mean()), abs=0.06)
    page.mouse.move(*lab.screen((0, 0)))
    place = re.search(r"\((.+?), (.+?)\)", lab.shown("way").text_content()).groups()
    np.testing.assert_allclose(np.array(place, float), model.sample.scaling.center, rtol=0.01)
    for figure in (lab, Figure(page, "opening")):
        for part in ("across", "up", "negative", "positive"):
            expect(figure.shown(part)).to_have_text(HOSTILE[part])


def test_exports_keep_the_users_values_and_names_as_text(lab, model, capsys):
    header, *rows = lab.rows()
    points = model.points
    assert header == [HOSTILE["across"], "'=1+1", HOSTILE["label"]]
    assert [[float(a), float(b)] for a, b, _ in rows] == points.x.tolist()
    assert [label for *_, label in rows] == points.classes[points.y].tolist()
    script = runpy.run_path(str(lab.export("train_network.py")))
    assert script["FEATURES"] + script["CLASSES"] == [
        HOSTILE[name] for name in ("across", "up", "negative", "positive")
    ]
    first = capsys.readouterr().out.splitlines()[0]
    assert float(first.split()[-1]) == pytest.approx(lab.number("loss"), abs=1e-3)
