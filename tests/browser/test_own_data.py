"""A site on the user's own lopsided data, whose every name is hostile."""

import csv
import runpy

import numpy as np
import pytest
from jaxboundary.site.study import schedule
from playwright.sync_api import expect

import jaxboundary as jb
from jaxboundary.site.reading.config import Source
from jaxboundary.site.reading.userdata import read_sources
from tests.browser.driving import Figure
from tests.tables import HOSTILE


@pytest.fixture
def page(visit, own_site):
    return visit(url=(own_site / "index.html").as_uri(), reduced_motion="reduce")


@pytest.fixture(scope="module")
def sample(own_site):
    return read_sources([Source(own_site.parent / "private-patients.csv", (2, 3), 4)], 0)[0].sample


def fitted(sample, width):
    return jb.fit(
        sample.points,
        hidden=width,
        test=sample.test,
        frames=100,
        steps_per_frame=schedule(3200)[1:],
    )


@pytest.mark.parametrize(("name", "width"), [("opening", 16), ("lab", 4), ("atlas", 3)])
def test_the_colour_under_each_point_is_its_prediction(page, sample, name, width):
    figure, model = Figure(page, name), fitted(sample, width)
    if name == "atlas":
        picture = figure.picture(figure.root.locator(".cell canvas").first)
        places = (model.scale(sample.points.x) * (1, -1) + 1.25) / 2.5 * picture.size
    else:
        picture, places = figure.picture(), figure.pixels_of(model.scale(sample.points.x))
    pixels, z = np.asarray(picture, int), model.decision_function(sample.points.x)
    clear = np.abs(z) > 8
    assert min(np.sum(z[clear] > 0), np.sum(z[clear] < 0)) >= 10
    reach = 3 if name == "atlas" else 8
    for (across, down), score in zip(places[clear].astype(int), z[clear], strict=True):
        patch = pixels[down - reach : down + reach + 1, across - reach : across + reach + 1]
        wash = patch[(patch[..., 3] > 60) & (patch[..., 3] < 120)]  # Markers are opaque.
        marker = pixels[down, across]
        assert (
            np.sign(np.median(wash[:, 0] - wash[:, 2]))
            == np.sign(score)
            == np.sign(marker[0] - marker[2])
        )
        assert marker[3] > 150


def test_names_appear_as_typed_beside_the_right_numbers(page, sample):
    assert page.title() == page.locator("h1").text_content() == HOSTILE["title"]
    for name, width in [("opening", 16), ("lab", 4)]:
        figure = Figure(page, name)
        for part in ("across", "up", "negative", "positive"):
            expect(figure.shown(part)).to_have_text(HOSTILE[part])
        assert figure.number("majority") == pytest.approx(
            100 * (1 - sample.points.y.mean()), abs=0.06
        )
        assert figure.number("accuracy") == pytest.approx(
            100 * fitted(sample, width).run.accuracy[-1], abs=0.06
        )
    expect(figure.shown("note")).to_contain_text("120 of the 150 rows; 30 are held out")
    page.mouse.move(*figure.screen((0, 0)))
    place = [float(value) for value in figure.shown("place").text_content().split(",")]
    np.testing.assert_allclose(place, sample.scaling.center, rtol=0.01)


def test_exports_keep_the_users_values_and_names_as_text(page, sample, capsys):
    lab = Figure(page, "lab")
    header, *rows = csv.reader(lab.download("Points").read_text(encoding="utf-8-sig").splitlines())
    assert header == [HOSTILE["across"], "'=1+1", HOSTILE["label"]]
    assert [[float(a), float(b)] for a, b, _ in rows] == sample.points.x.tolist()
    assert [label for *_, label in rows] == sample.points.classes[sample.points.y].tolist()
    script = runpy.run_path(str(lab.download("Script")))
    assert script["FEATURES"] + script["CLASSES"] == [
        HOSTILE[n] for n in ("across", "up", "negative", "positive")
    ]
    assert float(capsys.readouterr().out.split()[-1]) == pytest.approx(lab.number("loss"), abs=1e-3)
