"""The figures of "Training", operated as a reader would, against JAX."""

import re
import subprocess
import sys
from urllib.parse import parse_qs

import jax
import numpy as np
import pytest
from playwright.sync_api import expect

import jaxboundary as jb
from jaxboundary.experiments.toys import toy_sample
from jaxboundary.plots.palette import LIGHT_CLASSES
from tests.browser.driving import PHONE, Figure, as_number, follow
from tests.site.authoring import text_of

SWEEP = '+++\n[runs.grid]\ndataset = "moons"\nsteps = 100\n{}\n+++\n## Mine\n\n{}\n'
RATES = "learning_rate = [0.1, 0.3, 1]\n"


@pytest.fixture
def page(visit):
    return visit(reduced_motion="reduce")


def numbers(locator):
    return [as_number(text) for text in re.findall(r"\d[\d,.]*\d|\d", locator.text_content())]


def in_the_lab(link, step):
    """The lab, once it shows this step of the run that a link names."""
    link.click()
    lab = Figure(link.page, "lab")
    expect(lab.shown("step")).to_have_text(re.compile(f"^{step:,}$".replace(",", ",?")))
    return lab


def trained(points, steps, rate, hidden, scale=1.0, **options):
    net = jb.init_network(jax.random.key(0), hidden, "tanh", init_scale=scale)
    data = jb.Dataset(points.x, points.y.astype(np.float32))
    return jax.device_get(jb.train(net, data, rate, frames=1, steps_per_frame=steps, **options))


def point_at(figure, across, up):
    """The pixel at these shares of the map's canvas."""
    box = figure.root.locator("[data-part=map] canvas").bounding_box()
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]


def test_the_map_shows_real_runs_under_the_pointer_and_keeps_a_clicked_one(page):
    figure, points = Figure(page, "map"), toy_sample("moons", 64).points
    assert numbers(figure.shown("settings")) == [1, 1]
    seen = set()
    for place in [(0.2, 0.3), (0.35, 0.7), (0.55, 0.6)]:
        page.mouse.move(*point_at(figure, *place))
        query = parse_qs(figure.root.get_by_role("link").get_attribute("href"))
        rate, scale = (float(query[name][0]) for name in ("learning_rate", "init_scale"))
        assert numbers(figure.shown("settings")) == pytest.approx([rate, scale], rel=5e-3)
        run = trained(points, 400, rate, 8, scale)
        loss, accuracy = numbers(figure.shown("scores"))
        assert loss == pytest.approx(run.loss[-1], abs=1e-3)
        assert accuracy == pytest.approx(100 * run.accuracy[-1], abs=0.06)
        figure.settle()
        seen.add(figure.picture(figure.root.locator("[data-part=picture] canvas")).tobytes())
    assert len(seen) == 3
    page.mouse.move(0, 0)
    assert numbers(figure.shown("settings")) == [1, 1]
    page.mouse.click(*point_at(figure, 0.2, 0.3))
    kept = numbers(figure.shown("settings"))
    page.mouse.move(0, 0)
    assert numbers(figure.shown("settings")) == kept != [1, 1]
    page.keyboard.press("ArrowRight")
    assert numbers(figure.shown("settings")) == pytest.approx(
        [kept[0] * 10 ** (1 / 14), kept[1]], rel=0.01
    )


def test_a_tap_chooses_a_run_that_shows_beside_the_map(visit):
    figure = Figure(visit(**PHONE), "map")
    figure.page.touchscreen.tap(*point_at(figure, 0.25, 0.6))
    expect(figure.shown("outcome")).to_have_text("Not solved.")
    expect(figure.root.locator("[data-part=picture]")).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("phrase", ["the crawl", "chaos"])
def test_the_lab_opens_on_the_very_run_that_the_map_shows(page, phrase):
    figure = Figure(page, "map")
    follow(figure, phrase)
    loss, accuracy = numbers(figure.shown("scores"))
    lab = in_the_lab(figure.root.get_by_role("link"), 400)
    assert lab.number("loss") == pytest.approx(loss, rel=1e-3, abs=2e-3)
    assert lab.number("accuracy") == accuracy
    # The map kept no test losses on the way, so the chart must not make up a curve of them.
    pixels = np.asarray(lab.picture(lab.root.locator(".chart canvas")), int)
    assert (pixels[..., 1] - pixels[..., 0] > 80).sum() < 20


def test_an_author_maps_any_two_numbers_twice_on_a_page(author, visit):
    runs = f"""{RATES}width = [0, 2, 4]
[runs.data]
dataset = "moons"
width = 4
n = [16, 32]
noise = [0.1, 0.2, 0.3]
steps = 100
keep = "final"
"""
    figures = """
{{ figure("map", run="grid", across="learning_rate", at=[0.3, 4]) }}

{{ figure("map", run="data", value="test_loss", notes=[{"text": "<i>", "at": [32, 0.1]}]) }}

{{ case("map-2", {"at": [16, 0.3]}, "noisy") }}
"""
    author.publish(SWEEP.format(runs, figures))
    page = visit(url=(author.out / "index.html").as_uri())
    first, second = Figure(page, "map"), Figure(page, "map-2")
    expect(first.shown("settings")).to_have_text("Learning rate 0.3 · Width 4")
    expect(second.shown("settings")).to_have_text("Points 32 · Noise 0.1")
    follow(second, "noisy")
    sample = toy_sample("moons", 16, noise=0.3)
    run = trained(sample.points, 100, 1.0, 4, test=sample.scaled(sample.test))
    assert numbers(second.shown("scores")) == pytest.approx(
        [run.test_loss[-1], run.loss[-1]], abs=1e-3
    )
    run = trained(toy_sample("moons").points, 100, 0.3, 4)
    assert numbers(first.shown("scores"))[0] == pytest.approx(run.loss[-1], abs=1e-3)
    expect(page.get_by_text("Open this run in the lab")).to_have_count(0)


@pytest.mark.parametrize(
    ("runs", "options", "message"),
    [
        ("", "", "needs two settings that vary, but this sweep has learning_rate."),
        ("l1 = [0, 0.1]\nseed = [0, 1]", "", "Fix one, as in .where(seed=…)"),
        ('activation = ["tanh", "relu"]', "", "must be numbers, but activation has"),
        ("l1 = [0, 0.1]", ', across="width"', "across"),
        ("l1 = [0, 0.1]", ', across="l1", up="l1"', "across and up must differ"),
        ("l1 = [0, 0.1]", ', value="accuracy"', "test_loss"),
        ("l1 = [0, 0.1]", ", at=1", "at must be [learning_rate, l1]"),
        ("l1 = [0, 0.1]", ', notes=["here"]', "notes must be a list of"),
    ],
)
def test_a_sweep_that_makes_no_map_is_refused(author, runs, options, message):
    placed = f'{{{{ figure("map", run="grid"{options}) }}}}'
    result = author.attempt(SWEEP.format(f"width = 4\n{RATES}{runs}", placed))
    assert result.status != 0
    assert "mine.md, line" in result.err
    assert message in result.err


def test_each_cure_for_overfitting_lowers_the_loss_on_the_same_test_points(page):
    figure = Figure(page, "overfitting")
    largest = toy_sample("moons", 256, noise=0.25)
    test = largest.scaled(largest.test)

    def assert_shows(n, decay):
        points = toy_sample("moons", n, noise=0.25).points
        assert not {tuple(x) for x in points.x} & {tuple(x) for x in largest.test.x}
        run = trained(points, int(figure.number("step")), 0.7, 16, weight_decay=decay)
        shown = [figure.number("loss"), figure.number("test-loss")]
        assert shown == pytest.approx([run.loss[-1], float(jb.loss(run.network, test))], abs=5e-3)
        return shown[1]

    overfitted = assert_shows(32, 0)
    figure.press("Stop early")
    assert assert_shows(32, 0) < overfitted / 2
    follow(figure, "more points")
    assert assert_shows(256, 0) < overfitted / 2
    figure.set("points", 1)
    figure.set("decay", 3)
    assert figure.number("decay") == 0.003
    assert assert_shows(32, 0.003) < overfitted / 2


def scores(figure, version):
    return numbers(figure.root.locator(f"[data-part={version}-run] [data-show=right]"))


def test_each_failure_stands_beside_its_cure(page):
    figure = Figure(page, "failures")
    heights = set()
    for name in ("narrow", "slow", "overshoot", "dead", "start"):
        figure.choose("failure", name)
        expect(figure.root.locator(f'[data-story="{name}"]:visible')).to_have_count(2)
        assert scores(figure, "failure")[0] < 98 <= scores(figure, "cure")[0]
        heights.add(figure.root.bounding_box()["height"])
    assert len(heights) == 1


def test_the_overfitted_curve_ends_above_its_cures(page):
    figure = Figure(page, "failures")
    follow(figure, "Overfitting")
    expect(figure.shown("series")).to_have_text("test loss")
    failure, cure = scores(figure, "failure"), scores(figure, "cure")
    assert failure[0] > cure[0]
    assert failure[1] < cure[1]
    pixels = np.asarray(figure.picture(figure.root.locator(".chart canvas")), int)[:, -20:]

    def depth(colour):
        wanted = [*bytes.fromhex(colour[1:]), 255]
        return np.nonzero(np.abs(pixels - wanted).max(axis=2) < 8)[0].mean()

    assert depth(LIGHT_CLASSES[3]) < depth(LIGHT_CLASSES[2]) - 50


@pytest.mark.parametrize(("name", "version"), [("overshoot", "failure"), ("overfit", "cure")])
def test_a_failure_or_its_cure_opens_in_the_lab(page, name, version):
    figure = Figure(page, "failures")
    figure.choose("failure", name)
    accuracy = scores(figure, version)[0]
    link = figure.root.locator(f"[data-part={version}-run] a")
    assert in_the_lab(link, int(figure.number("step"))).number("accuracy") == accuracy


def test_the_switches_share_one_score(page):
    figure = Figure(page, "switches")
    figure.set("score", -1)
    assert [figure.number(name) for name in ("neuron", "machine", "thermostat")] == [0.27, -1, 4.7]
    figure.set("score", 0)
    expect(figure.shown("machine")).to_have_text("a tie")


def test_an_exercise_opens_the_lab_with_only_its_knobs(page):
    lab = in_the_lab(page.get_by_role("link", name="the blank slate"), 0)
    assert lab.number("loss") == 0.693
    expect(lab.control("init_scale")).to_have_value("0")
    expect(lab.control("learning_rate")).to_be_visible()
    expect(lab.control("activation")).to_be_hidden()


def test_the_copied_lines_solve_the_spiral(visit, served, tmp_path):
    page = visit(
        url=served, permissions=["clipboard-read", "clipboard-write"], reduced_motion="reduce"
    )
    page.locator("#beyond").get_by_role("button", name="Copy", exact=True).click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    script = page.evaluate("navigator.clipboard.readText()")
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert as_number(printed.removeprefix("accuracy")) >= 98
    assert (tmp_path / "spiral.png").stat().st_size > 10_000


@pytest.mark.parametrize(
    ("config", "said", "unsaid"),
    [
        ("widths = [4]\nlearning_rates = [1]\nseeds = 1", "Here is one run", "sweep|unlucky"),
        ("widths = [4]\nlearning_rates = [0.3, 1]\nseeds = 2", "tries 2 learning rates.", "width"),
        ("widths = [2, 4]\nlearning_rates = [1]\nseeds = 1", "what width buys", "combination"),
    ],
)
def test_the_atlas_says_only_what_its_config_bears_out(author, config, said, unsaid):
    fixed = 'sections = ["atlas"]\ndatasets = ["blobs"]\nactivations = ["tanh"]\n'
    author.publish("", config=fixed + config)
    html = (author.out / "index.html").read_text(encoding="utf-8")
    section = re.search('<section id="atlas">(.*?)</section>', html, re.DOTALL)[1]
    prose = text_of(re.sub("<figure.*?</figure>", "", section, flags=re.DOTALL))
    assert said in prose
    assert not re.search(f"{unsaid}|spiral|lab", prose)
