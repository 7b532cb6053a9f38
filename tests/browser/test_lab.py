"""The lab's baked runs, its diagram, its links, and the atlas that leads to it."""

import numpy as np
import pytest
from playwright.sync_api import expect

import jaxboundary as jb
from jaxboundary.core.network import forward
from tests.browser.driving import Figure, baked


def assert_shows(lab, model, frame):
    run = model.run
    assert lab.number("step") == run.steps[frame]
    shown = [lab.number("loss"), lab.number("test-loss"), lab.number("accuracy") / 100]
    np.testing.assert_allclose(
        shown, [run.loss[frame], run.test_loss[frame], run.accuracy[frame]], atol=7e-4
    )


def test_a_knob_keeps_the_step_and_leaves_a_ghost(visit):
    lab = Figure(visit(), "lab")
    lab.set("frame", 40)
    assert_shows(lab, baked("moons", "tanh", 8, 1.0), 40)
    expect(lab.root.get_by_text("previous run", exact=True)).to_be_hidden()
    lab.press("Lower the rate")
    assert_shows(lab, baked("moons", "tanh", 8, 0.3), 40)
    lab.press("Lower the width")
    lab.set("activation", "relu")
    lab.set("dataset", "circles")
    assert_shows(lab, baked("circles", "relu", 4, 0.3), 40)
    expect(lab.shown("mode")).to_have_text("Baked run")
    expect(lab.root.get_by_text("previous run", exact=True)).to_be_visible()
    plain = Figure(visit("#lab?dataset=circles&activation=relu&width=4&rate=0.3&step=126"), "lab")
    assert plain.number("step") == lab.number("step")
    plain.page.wait_for_timeout(500)
    assert plain.picture().tobytes() != lab.picture().tobytes()


def test_the_diagram_shows_every_weight_a_units_line_and_a_points_way(visit):
    lab = Figure(visit("#lab?dataset=moons&width=3&rate=0.3&step=10"), "lab")
    net = baked("moons", "tanh", 3, 0.3).run.at(10)

    def weights():
        return [float(field.input_value()) for field in lab.root.locator(".inspector input").all()]

    def purple():
        pixels = np.asarray(lab.picture(), int)
        rows, columns = np.nonzero(np.abs(pixels - (0x8A, 0x2B, 0xB8, 255)).max(axis=2) < 8)
        left, top, right, bottom = lab.frame()
        return (
            np.column_stack([(columns - left) / (right - left), (bottom - rows) / (bottom - top)])
            * 2.5
            - 1.25
        )

    np.testing.assert_allclose(weights(), [*net.layers[1].b, *net.layers[1].w[0]], atol=0.006)
    assert len(purple()) == 0
    lab.root.get_by_role("button", name="the output").press("ArrowUp")
    lab.page.keyboard.press("ArrowRight")
    lab.settle()
    w, b = net.layers[0].w[1], net.layers[0].b[1]
    np.testing.assert_allclose(weights(), [b, *w], atol=0.006)
    assert np.abs(purple() @ w + b).max() / np.hypot(*w) < 0.02
    lab.page.mouse.move(*lab.screen((0.5, -0.25)))
    z = forward(net, np.array([[0.5], [-0.25]]))[1][-1].item()
    assert lab.number("score") == pytest.approx(z, abs=0.05)


def test_test_points_can_be_shown(visit):
    lab = Figure(visit(), "lab")
    opaque = np.sum(np.asarray(lab.picture())[..., 3] == 255)
    lab.control("test").check()
    lab.settle()
    assert np.sum(np.asarray(lab.picture())[..., 3] == 255) > 1.2 * opaque


def test_a_link_restores_a_baked_run_at_its_step(visit):
    lab = Figure(visit(), "lab")
    lab.set("dataset", "xor")
    lab.set("rate", 0.03)
    lab.set("frame", 55)
    lab.press("Copy link")
    assert lab.page.url.endswith("#lab?v=1&dataset=xor&activation=tanh&width=8&rate=0.03&step=297")
    assert_shows(Figure(visit(url=lab.page.url), "lab"), baked("xor", "tanh", 8, 0.03), 55)


def test_a_version_1_link_still_opens_with_its_points_and_its_start(visit):
    link = (
        "#lab?v=1&dataset=moons&activation=sigmoid&width=5&rate=0.7&layers=2&decay=0.01&start=4"
        "&live=1&n=2&points=i0dwhzt20hzf6i0rs1"
    )
    lab = Figure(visit(link), "lab")
    values = [
        lab.control(name).input_value()
        for name in ("activation", "width", "rate", "layers", "decay")
    ]
    assert values == ["sigmoid", "5", "0.7", "2", "0.01"]
    points = jb.read_points(lab.download("Points"))
    assert (points.x.tolist(), points.y.tolist()) == ([[0.5, -0.25], [-0.75, 1]], [0, 1])
    # What start 4 gives is part of the format.
    assert (lab.number("step"), lab.number("loss")) == (0, 0.768)


@pytest.mark.parametrize(
    "query",
    ["v=2&width=4", "dataset=nope", "width=65", "width=4&rate=0", "rate=NaN", "width=%", "wid",
     "width=4&n=3", "n=2&points=i0dwhzt20", "n=1&points=<script>1",
     "activation=constructor", "__proto__=1"],
)  # fmt: skip
def test_a_damaged_link_gives_the_defaults_and_says_so(visit, query):
    lab = Figure(visit(f"#lab?{query}"), "lab")
    expect(lab.root.locator(".notice")).to_contain_text("damaged")
    assert (lab.control("width").input_value(), lab.number("step")) == ("8", 3200)


def test_the_atlas_scrubs_every_run_and_opens_one_in_the_lab(visit):
    atlas = Figure(visit(), "atlas")
    cells = atlas.root.locator(".cell:visible")
    expect(cells).to_have_count(32)
    expect(cells.first).to_contain_text("undecided")
    starts = jb.sweep(["circles"], widths=[2, 16], seeds=range(8))
    for width, index in [(2, 10), (16, 14)]:
        solved = sum(model.outcome == "solved" for model in starts.where(width=width))
        expect(cells.nth(index)).to_contain_text(f"solved in {solved} of 8")
    before = atlas.picture(cells.nth(12).locator("canvas")).tobytes()
    atlas.control("starts").check()
    atlas.page.wait_for_timeout(1000)
    assert atlas.picture(cells.nth(12).locator("canvas")).tobytes() != before
    atlas.choose("down", "activation")
    expect(cells).to_have_count(16)
    atlas.choose("down", "rate")
    atlas.set("dataset", "circles")
    atlas.set("frame", 10)
    cell, model = (
        atlas.root.get_by_role("link", name="rate 0.3, 4 units"),
        baked("circles", "tanh", 4, 0.3),
    )
    assert float(cell.locator("b").text_content()[:-1]) == pytest.approx(
        100 * model.run.accuracy[40], abs=0.06
    )
    cell.click()
    expect(atlas.page.locator("#figure-lab .plane")).to_be_in_viewport()
    assert_shows(Figure(atlas.page, "lab"), model, 40)


def test_back_returns_from_the_lab_to_the_atlas(visit):
    page = visit()
    Figure(page, "lab").press("Copy link")
    atlas = Figure(page, "atlas")
    atlas.root.locator(".cell").nth(9).click()
    expect(page.locator("#figure-lab .plane")).to_be_in_viewport()
    page.go_back()
    atlas.settle()
    expect(atlas.root.locator(".cell").nth(9)).to_be_in_viewport()


def test_a_detour_through_a_live_run_keeps_the_step(visit):
    lab = Figure(visit("#lab?step=297"), "lab")
    lab.set("activation", "sigmoid")
    lab.set("activation", "tanh")
    assert_shows(lab, baked("moons", "tanh", 8, 1.0), 55)


def test_a_chunk_that_fails_can_be_retried(visit, served):
    lab = Figure(visit(url=served, expected="Failed to load"), "lab")
    lab.page.route("**/runs-*", lambda route: route.abort())
    lab.set("activation", "relu")
    expect(lab.root.get_by_role("alert")).to_contain_text("did not load")
    lab.page.unroute("**/runs-*")
    lab.set("frame", 20)
    lab.press("Retry")
    expect(lab.root.get_by_role("alert")).to_be_hidden()
    assert_shows(lab, baked("moons", "relu", 8, 1.0), 20)


def test_a_slow_chunk_never_overwrites_a_newer_choice(visit, served):
    lab, held = Figure(visit(url=served), "lab"), []
    lab.set("frame", 20)
    lab.page.route("**/runs-3-*", lambda route: held.append(route))
    lab.control("dataset").select_option("spiral")
    lab.set("dataset", "xor")
    with lab.page.expect_response("**/runs-3-*"):
        held[0].continue_()
    lab.page.wait_for_timeout(500)
    assert_shows(lab, baked("xor", "tanh", 8, 1.0), 20)
