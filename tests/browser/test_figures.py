"""The figures that any author can place, and `explore`, on data of three lopsided classes."""

import json
import re
from urllib.parse import parse_qsl

import jax
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from playwright.sync_api import expect
from sklearn.tree import DecisionTreeClassifier

import jaxboundary as jb
from jaxboundary.experiments.outcomes import percent
from jaxboundary.plots.palette import LIGHT_CLASSES
from jaxboundary.site.training.schedule import schedule
from tests.browser.driving import Figure

NAMES = ("Adelie penguin", "Chinstrap penguin", "Gentoo penguin")
SECTION = """+++
[runs.rates]
dataset = "blobs"
classes = 3
width = 4
learning_rate = [0.001, 1]
steps = 300
[runs.wall]
dataset = "blobs"
classes = 3
width = 4
learning_rate = [0.001, 0.01, 1]
init_scale = [0, 1]
weight_decay = [0, 0.1]
steps = 300
+++
## Mine

{{ figure("player", run=facts.rates.select(learning_rate=1)) }}

Look at {{ case("player", {"step": 3}, "the third step") }}.

{{ figure("compare", run="rates") }}
{{ figure("atlas", run="wall", across="learning_rate", down="init_scale") }}
{{ figure("lab") }}
"""


@pytest.fixture(scope="module")
def article(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")
    generator = np.random.default_rng(0)
    rows = [
        f"{generator.uniform(0.001, 0.003) + 0.003 * y},{generator.integers(1996, 2008)},{NAMES[y]}"
        for y in [0] * 200 + [1] * 80 + [2] * 20
    ]
    (folder / "birds.csv").write_text("\n".join(["dose,year,species", *rows]), encoding="utf-8")
    (folder / "own" / "sections").mkdir(parents=True)
    (folder / "own" / "sections" / "mine.md").write_text(SECTION, encoding="utf-8")
    result = build(
        "--out", folder / "site", "--quick", "--templates", folder / "own",
        "--sections", "mine", "atlas", "--data", folder / "birds.csv",
    )  # fmt: skip
    assert result.status == 0, result.err
    return folder / "site" / "index.html"


@pytest.fixture
def page(visit, article):
    return visit(url=article.as_uri(), size=(1280, 720), reduced_motion="reduce")


@pytest.fixture(scope="module")
def rates():
    """The section's runs, trained again."""
    gaps = schedule(300)[1:]
    return jb.sweep(["blobs"], ["tanh"], [4], [0.001, 1], classes=3, steps_per_frame=gaps)


@pytest.fixture
def explored(visit, tmp_path):
    def explore(model, kind, **points):
        url = jb.explore(model, **points).save(tmp_path / "page.html").as_uri()
        return Figure(visit(url=url, offline=True, reduced_motion="reduce"), kind)

    return explore


def assert_washed(figure, places, classes):
    """Round each place, the plane is washed in the colour of that class."""
    pixels = np.asarray(figure.picture(), float)
    colours = 255 * np.array([to_rgb(colour) for colour in LIGHT_CLASSES])
    assert len(set(classes)) == 3
    for (across, down), label in zip(figure.pixels_of(places).astype(int), classes, strict=True):
        patch = pixels[down - 9 : down + 10, across - 9 : across + 10].reshape(-1, 4)
        wash = np.median(patch[patch[:, 3] < 120, :3], axis=0)  # Markers are opaque.
        assert np.abs(colours - wash).sum(axis=1).argmin() == label


def sure_places(model):
    """Places on the plane where the model is sure, and its class at each."""
    places = np.random.default_rng(0).uniform(-1.1, 1.1, (80, 2))
    chances = np.asarray(jb.probability(model.network, places))
    sure = chances.max(axis=1) > 0.9
    return places[sure], chances.argmax(axis=1)[sure]


def test_the_opening_trains_the_authors_classes_with_the_default_of_fit(page, article):
    expect(Figure(page, "opening").root.locator(".key .marked")).to_have_text(NAMES)
    chunks = re.findall('data-chunk="[^"]*">(.*?)</script>', article.read_text(encoding="utf-8"))
    [run] = [run for chunk in chunks for run in json.loads(chunk).get("runs", [])]
    assert run["settings"]["optimizer"] == "cosine_adam"


def test_the_player_shows_three_classes_as_python_predicts_them(page, rates):
    player, model = Figure(page, "player"), rates.select(learning_rate=1)
    expect(player.shown("verdict")).to_have_text("Solved.")
    assert player.number("test-loss") == pytest.approx(model.run.test_loss[-1], abs=1e-3)
    assert_washed(player, *sure_places(model))


def test_a_phrase_sets_the_step(page):
    player = Figure(page, "player")
    page.get_by_role("link", name="the third step").click()
    expect(player.shown("step")).to_have_text("3")


def test_a_clicker_crosses_a_run_in_ten_steps_and_goes_on(page):
    player = Figure(page, "player")
    player.set("frame", 0)
    player.press("Present")
    for _ in range(10):
        page.keyboard.press("PageDown")
    expect(player.shown("step")).to_have_text("300")
    expect(page.locator(".presenting")).to_have_id("figure-player")
    page.keyboard.press("PageDown")
    expect(page.locator(".presenting")).to_have_id("figure-compare")


def test_compare_names_its_runs_and_scrubs_them_together(page, rates):
    compare = Figure(page, "compare")
    expect(compare.root.locator(".cell .line")).to_have_text(["rate 0.001", "rate 1"])
    for frame in (100, 2):
        compare.set("frame", frame)
        scores = [percent(model.run.accuracy[frame]) for model in rates]
        expect(compare.root.locator("[data-show=score]")).to_have_text(scores)


def test_the_atlas_lays_out_any_sweep_and_links_each_cell_to_the_lab(page, rates):
    atlas = Figure(page, "atlas")
    names, cells = atlas.root.locator(".name b:visible"), atlas.root.locator(".cell:visible")
    expect(names).to_have_text(["starting scale 0", "starting scale 1"])
    expect(cells.first.locator("b")).to_have_text("undecided")
    expect(cells.nth(3).locator("b")).to_have_text(percent(rates[0].run.accuracy[-1]))
    expect(cells.nth(5)).to_contain_text("Solved.")
    atlas.choose("down", "weight_decay")
    atlas.set("init_scale", 1)
    atlas.set("frame", 1)
    expect(names).to_have_text(["decay 0", "decay 0.1"])
    link = dict(parse_qsl(cells.nth(4).get_attribute("href").removeprefix("#lab?")))
    wanted = {"dataset": "blobs", "classes": "3", "learning_rate": "0.01", "weight_decay": "0.1"}
    assert link.items() >= (wanted | {"step": "3"}).items()
    score = cells.nth(4).locator("b").text_content()
    cells.nth(4).click()
    lab = Figure(page, "lab")
    expect(lab.shown("step")).to_have_text("3")
    expect(lab.shown("accuracy")).to_have_text(score)


def test_the_atlas_names_own_data_in_full_and_overlays_its_other_starts(page):
    atlas = Figure(page, "atlas-2")
    name = atlas.root.locator(".name").first
    expect(name.locator(".marked")).to_have_text(NAMES)
    assert name.evaluate("e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight")
    expect(atlas.shown("starts")).to_have_text(re.compile(r"\d/2"))
    canvas = atlas.root.locator(".cell canvas").last
    ink = """(canvas) => {
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        copy.drawImage(canvas, 0, 0);
        const {data} = copy.getImageData(0, 0, canvas.width, canvas.height);
        return data.filter((alpha, i) => i % 4 === 3 && alpha > 125).length;
    }"""
    before = canvas.evaluate(ink)
    atlas.control("starts").check()
    page.wait_for_function(
        f"(canvas) => ({ink})(canvas) > {before} + 60", arg=canvas.element_handle()
    )
    atlas.set("frame", 0)
    expect(atlas.control("starts")).not_to_be_checked()


def test_explore_of_a_sweep_plays_the_chosen_cell(explored, rates):
    atlas = explored(rates, "atlas")
    atlas.root.get_by_role("button", name=re.compile("rate 1")).click()
    expect(atlas.shown("chosen")).to_have_text("rate 1")
    assert atlas.number("loss") == pytest.approx(rates[1].run.loss[-1], rel=0.05)
    assert_washed(atlas, *sure_places(rates[1]))


def test_explore_takes_a_run_or_a_stack_with_its_points(explored, rates):
    points = {"x": rates[1].points.x, "y": rates[1].points.y}
    assert_washed(explored(rates[1].run, "player", **points), *sure_places(rates[1]))
    stack = jax.tree.map(lambda *leaves: np.stack(leaves), rates[0].run, rates[1].run)
    scores = explored(stack, "atlas", **points).root.locator("[data-show=score]")
    expect(scores).to_have_text([percent(model.run.accuracy[-1]) for model in rates])


def test_explore_plays_anyones_classifiers(explored, rates):
    x, y = rates[0].points.x, rates[0].points.y
    trees = [DecisionTreeClassifier(max_depth=depth, random_state=0).fit(x, y) for depth in (1, 4)]
    film = explored(trees, "checkpoints", x=x, y=y)
    for frame, tree in enumerate(trees):
        film.set("frame", frame)
        expect(film.shown("accuracy")).to_have_text(percent(tree.score(x, y)))
    middles = np.array([x[y == label].mean(axis=0) for label in range(3)])
    low, high = x.min(axis=0), x.max(axis=0)
    assert_washed(film, 1.08 * (2 * middles - low - high) / (high - low), range(3))


def test_a_rare_class_that_is_missed_is_not_solved_on_the_page(explored):
    x, y = np.random.default_rng(0).normal(size=(3000, 2)), np.arange(3000) < 45
    player = explored(jb.fit(x, y, hidden=()), "player")
    for frame in (20, player.control("frame").get_attribute("max")):
        player.set("frame", frame)
        expect(player.shown("accuracy")).to_have_text("98.5%")
        expect(player.shown("verdict")).to_contain_text("misses a rare class")
    expect(player.shown("note")).to_contain_text("2,000 of 3,000 points")
