"""Each lesson's figure, operated as a reader would, against the JAX core."""

import subprocess
import sys

import jax
import numpy as np
import pytest
from playwright.sync_api import expect

import jaxboundary as jb
from jaxboundary.site import lessons
from tests.browser.driving import Figure, as_number, baked

CORNERS = jb.make_dataset(jax.random.key(0), "xor_corners")


@pytest.fixture
def page(visit):
    return visit(reduced_motion="reduce")


def follow(page, phrase):
    page.get_by_role("link", name=phrase, exact=True).click()


@pytest.mark.parametrize(
    "name", ["opening", "pulls", "table", "giveup", "units", "unfold", "lab", "atlas", "failures"]
)
def test_a_run_plays_pauses_steps_and_scrubs(page, name):
    figure = Figure(page, name)
    slider, canvas = figure.control("frame"), figure.root.locator("canvas:visible").last
    figure.set("frame", 2)
    before = figure.picture(canvas).tobytes()
    figure.press("Step forward")
    expect(slider).to_have_value("3")
    assert figure.picture(canvas).tobytes() != before
    figure.press("Step back")
    expect(slider).to_have_value("2")
    figure.press("Play")
    expect(slider).not_to_have_value("2")
    figure.press("Pause")
    paused = slider.input_value()
    page.wait_for_timeout(600)
    assert slider.input_value() == paused


def test_the_opening_plays_by_itself_unless_motion_is_reduced(visit, page):
    expect(Figure(visit(), "opening").root.get_by_role("button", name="Pause")).to_be_visible()
    figure = Figure(page, "opening")
    assert figure.number("step") == 3200
    figure.choose("dataset", 1)
    figure.set("frame", 10)
    assert figure.number("accuracy") == pytest.approx(
        100 * baked("moons", "tanh", 16, 1.0).run.accuracy[10], abs=0.06
    )


def test_the_probe_works_out_its_score(page):
    figure = Figure(page, "neuron")
    figure.drag(lessons.PROBE, (-0.5, 0.25))
    figure.root.get_by_role("button", name="The probe").press("ArrowUp")
    x = [[figure.number("x1"), figure.number("x2")]]
    np.testing.assert_allclose(x, [[-0.5, 0.3]], atol=0.015)
    assert figure.number("z") == pytest.approx(jb.logits(lessons.EXAMPLE, x).item(), abs=0.006)
    assert figure.number("p") == pytest.approx(jb.probability(lessons.EXAMPLE, x).item(), abs=0.006)
    follow(page, "the score is exactly 0")
    expect(figure.root.get_by_text("on the boundary")).to_be_visible()


def test_the_arrow_the_line_and_confidence_set_the_weights(page):
    figure = Figure(page, "weights")

    def weights():
        return [float(figure.control(name).input_value()) for name in ("w1", "w2", "b")]

    figure.drag((0.6, 0.4), (0, -0.8))
    np.testing.assert_allclose(weights(), [0, -4, -0.5], atol=0.05)
    figure.set("w1", 0)
    figure.drag((-0.9, -0.125), (-0.9, 0.5))
    assert figure.number("offset") == pytest.approx(-0.5, abs=0.02)
    before = weights()
    figure.set("confidence", 12)
    np.testing.assert_allclose(weights(), np.multiply(before, 12 / abs(before[1])), atol=0.05)
    assert figure.number("offset") == pytest.approx(-0.5, abs=0.02)
    figure.set("w2", 0)
    expect(figure.shown("offset")).to_have_text("–")


def test_the_two_losses_pull_as_autodiff_says(page):
    figure = Figure(page, "error")
    figure.set("score", -1.5)
    squared = jax.grad(lambda z: (jax.nn.sigmoid(z) - 1) ** 2)(-1.5)
    entropy = jb.gradients(lessons.neuron(0, 0, -1.5), ([[0, 0]], [1])).layers[0].b[0]
    np.testing.assert_allclose(
        [figure.number("squared"), figure.number("entropy")], [-squared, -entropy], atol=6e-4
    )


def test_the_mean_pull_is_the_next_step(page):
    figure = Figure(page, "pulls")
    data = jb.make_dataset(jax.random.key(0), "blobs", 32, noise=0.1)
    figure.set("frame", 5)
    net = jb.train(lessons.PULLS_START, data, 1.0, 5, 1).network
    for names, (w, b) in [
        ("w1 w2 b", net.layers[0]),
        ("dw1 dw2 db", jb.gradients(net, data).layers[0]),
    ]:
        sign = -1 if names.startswith("d") else 1
        np.testing.assert_allclose(
            [sign * figure.number(n) for n in names.split()], [*w[0], *b], atol=0.006
        )


def test_the_table_follows_a_real_step(page, visit):
    def cells(page):
        return [as_number(text) for text in page.locator("[data-cell]").all_text_contents()]

    figure, data = Figure(page, "table"), (lessons.TABLE_POINTS.x, lessons.TABLE_POINTS.y)
    assert cells(page) == cells(visit(java_script_enabled=False))
    figure.press("Step forward")
    net = jb.train_step(lessons.TABLE_START, data, 1.0)
    rows = [jb.gradients(net, data), net, jb.train_step(net, data, 1.0)]
    expected = [value for row in rows for value in (*row.layers[0].w[0], *row.layers[0].b)]
    np.testing.assert_allclose(cells(page)[-9:], expected, atol=0.006)
    np.testing.assert_allclose(cells(page)[:20:5], jb.logits(net, data[0]), atol=0.006)


def test_three_corners_can_be_found_by_hand_and_training_gives_them_up(page):
    figure = Figure(page, "challenge")
    expect(figure.shown("right")).to_have_text("2 of 4")
    figure.drag((0.5, 0), (-0.5, 0.5))
    for _ in range(12):
        figure.root.get_by_role("button", name="The line").press("ArrowUp")
    expect(figure.shown("right")).to_have_text("3 of 4")
    follow(page, "cut off one corner")
    assert figure.number("loss") == pytest.approx(
        float(jb.loss(lessons.THREE_OF_FOUR, CORNERS)), abs=6e-4
    )
    figure = Figure(page, "giveup")
    figure.set("frame", 100)
    expect(figure.shown("accuracy")).to_have_text("undecided")
    expect(figure.shown("loss")).to_have_text("0.693")
    left, top, right, bottom = figure.frame()
    pixels = np.asarray(figure.picture().crop((left, top, right, bottom)))
    assert not ((pixels[..., :3].max(axis=2) < 60) & (pixels[..., 3] > 200)).any(), (
        "a line is drawn"
    )


def test_units_add_up_and_need_a_nonlinearity(page):
    figure = Figure(page, "units")
    assert figure.number("accuracy") >= 98
    follow(page, "One unit")
    expect(figure.root.locator("input[type=checkbox]:checked")).to_have_count(1)
    assert 50 < figure.number("accuracy") < 85
    follow(page, "ReLU")
    assert figure.number("accuracy") >= 98
    figure.choose("activation", "linear")
    assert figure.number("loss") == pytest.approx(np.log(2), abs=0.01)


def test_xor_unfolds_until_one_line_splits_it(page):
    figure = Figure(page, "unfold")

    def crossings():
        """How often the colour changes on a walk round the plane's edge."""
        side = np.linspace(-1.2, 1.2, 60)
        ring = [(t, -1.2) for t in side] + [(1.2, t) for t in side]
        across, down = figure.pixels_of(ring + [(-a, -b) for a, b in ring]).astype(int).T
        pixels = np.asarray(figure.picture(), int)[down, across]
        warmth = pixels[:, 0] - pixels[:, 2]
        warm = warmth[np.abs(warmth) > 100] > 0
        return np.sum(warm != np.roll(warm, 1))

    figure.set("unfold", 0)
    assert crossings() == 4
    follow(page, "move the points")
    expect(figure.control("unfold")).to_have_value("1")
    assert crossings() == 2


def test_each_failure_opens_with_its_cure(page):
    figure = Figure(page, "failures")
    for name in ("narrow", "slow", "overshoot", "dead", "start"):
        figure.choose("failure", name)
        expect(figure.root.locator(f'.interactive [data-story="{name}"]')).to_be_visible()
        assert figure.number("accuracy") < 98
        figure.choose("version", "cure")
        assert figure.number("accuracy") >= 98
    follow(page, "Overfitting")
    expect(figure.control("test")).to_be_checked()
    overfitted = figure.number("test-loss")
    figure.choose("version", "cure")
    assert figure.number("test-loss") < overfitted


def test_the_switches_share_one_score(page):
    figure = Figure(page, "switches")
    figure.set("score", -1)
    assert [figure.number(name) for name in ("neuron", "machine", "thermostat")] == [0.27, -1, 4.7]


def test_the_copied_lines_reproduce_the_spiral(visit, served, tmp_path):
    page = visit(
        url=served, permissions=["clipboard-read", "clipboard-write"], reduced_motion="reduce"
    )
    page.get_by_role("button", name="Copy", exact=True).click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    script = page.evaluate("navigator.clipboard.readText()") + "print(run.accuracy[-1])"
    assert float(subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path)) >= 0.98
    assert (tmp_path / "spiral.png").stat().st_size > 10_000
