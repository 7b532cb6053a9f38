"""The lab's knobs, its diagram, its advice and Undo."""

import re

import jax
import numpy as np
import pytest
from playwright.sync_api import expect

import jaxboundary as jb
from jaxboundary.experiments.settings import SETTINGS
from tests.browser.driving import PHONE, baked
from tests.browser.labs import Lab, assert_shows, trained

EARLY = "#lab?v=2&width=4&learning_rate=0.3&step=68"


def test_it_opens_at_step_0_and_fits_a_small_laptop_with_any_group_unfolded(visit):
    lab = Lab(visit(size=(1280, 720)))
    assert_shows(lab, baked("moons", "tanh", 8, 1.0).run, 0)
    expect(lab.shown("verdict")).to_contain_text("Press Play")
    for summary in lab.root.locator(".knobs summary").all():
        summary.click()
        box = lab.root.locator(".lab").bounding_box()
        assert box["height"] < 700
        assert 0 <= box["x"] < box["x"] + box["width"] <= 1280
    for name in SETTINGS.keys() - {"feature_map"}:
        assert lab.control(name).count() > 0, name


def test_any_knob_shows_the_new_run_at_the_same_step_with_a_ghost(visit):
    lab, settings = Lab(visit(EARLY)), {}
    expect(lab.ghost).to_be_hidden()
    for name, value in [
        ("activation", "sigmoid"), ("width", 5), ("learning_rate", 0.2), ("seed", 7),
        ("noise", 0.1), ("weight_decay", 0.01), ("l1", 0.001), ("init_scale", 0.5),
        ("data_seed", 2), ("n", 100), ("batch_size", 30),
    ]:  # fmt: skip
        lab.set(name, value)
        assert lab.number("step") == 68
        expect(lab.ghost).to_be_visible()
        settings[name] = value
    assert_shows(lab, trained(68, **settings).run)

    lab.pick("blobs")
    lab.set("classes", 3)
    lab.set("optimizer", "adam")
    lab.set("layers", 2)
    lab.press("Units in layer 2: less")
    lab.press("x₁x₂")
    lab.press("x₂")
    settings |= {"classes": 3, "optimizer": "adam", "learning_rate": 0.03, "width": (5, 4)}
    assert_shows(lab, trained(68, "blobs", feature_map=("x1", "x1*x2"), **settings).run)


def test_a_baked_run_is_shown_as_it_was_baked_even_after_a_detour(visit):
    lab = Lab(visit("#lab?v=2&dataset=spiral&learning_rate=10&step=3200"))
    before = lab.texts()
    lab.set("width", 5)
    lab.set("width", 16)
    assert lab.texts() == before
    assert "weights=" not in lab.link()


def test_the_rate_changes_in_mid_run_or_from_the_start(visit):
    lab, first = Lab(visit(EARLY)), trained(68)
    lab.set("learning_rate", 0.1)
    assert_shows(lab, trained(68, learning_rate=0.1).run)
    lab.press("Apply it only from step 68")
    assert_shows(lab, first.run)
    lab.play_until(100)
    data, steps = (first.points.x, first.points.y), int(lab.number("step")) - 68
    after = jb.train(first.network, data, 0.1, 1, steps, grid_size=None)
    assert lab.number("loss") == pytest.approx(float(after.loss[-1]), abs=1e-3)

    lab.press("Play")
    lab.set("learning_rate", 0.2)
    expect(lab.notice).to_contain_text("took effect at step")
    expect(lab.ghost).to_be_visible()
    lab.press("Pause")
    step = lab.number("step")
    lab.pick("xor")
    assert lab.number("step") == step
    expect(lab.notice).to_be_empty()


def test_a_long_catch_up_can_be_stopped(visit):
    lab = Lab(visit("#lab?v=2&step=3200"))
    lab.control("layers").fill("4")
    lab.control("width").fill("64")
    lab.control("width").blur()
    expect(lab.shown("verdict")).to_contain_text("Catching up to step 3,200")
    expect(lab.shown("step")).not_to_have_text("3200")
    lab.press("Stop here")
    step = lab.number("step")
    lab.page.wait_for_timeout(400)
    assert lab.number("step") == step < 3200


def test_a_value_out_of_range_changes_nothing(visit):
    lab = Lab(visit(EARLY))
    before = lab.texts()
    for knob, value in [("width", 65), ("width", 2.5), ("learning_rate", -1), ("n", "")]:
        kept = lab.control(knob).input_value()
        lab.set(knob, value)
        expect(lab.control(knob)).to_have_value(kept)
        expect(lab.notice).to_contain_text("Nothing was changed")
    lab.press("x₁")
    lab.press("x₂")
    expect(lab.notice).to_contain_text("at least one input")
    lab.press("Undo")
    assert lab.texts() == before
    expect(lab.control("undo")).to_be_disabled()


def test_undo_reverses_each_kind_of_action_whole(visit):
    lab = Lab(visit(EARLY + "&optimizer=momentum"))

    def draw():
        lab.choose("tool", "add-1")
        lab.drag((-1, 1), (1, 1))

    actions = [
        draw,
        lambda: lab.edit_bias(20),
        lambda: lab.set("activation", "relu"),
        lambda: lab.press("Restart"),
        lambda: lab.press("Draw your own"),
        lambda: lab.pick("spiral"),
    ]
    states = [(lab.texts(), lab.saved())]
    for act in actions:
        act()
        states.append((lab.texts(), lab.saved()))
        assert states[-1] != states[-2]
    for i, state in enumerate(reversed(states[:-1])):
        if i % 2:
            lab.press("Undo")
        else:
            lab.control("learning_rate").press("Control+z")
            lab.settle()
        assert (lab.texts(), lab.saved()) == state
    lab.canvas.press("Control+Shift+z")
    lab.settle()
    assert (lab.texts(), lab.saved()) == states[1]


@pytest.mark.parametrize(
    ("activation", "rate", "cause"),
    [("tanh", 1000, "saturated"), ("relu", 100, "ReLUs are dead|Diverged")],
)
def test_harm_from_a_large_rate_is_named_and_cured_after_the_rate_is_lowered(
    visit, activation, rate, cause
):
    link = f"#lab?v=2&dataset=spiral&activation={activation}&step=20"
    lab = Lab(visit(link, reduced_motion="reduce"))
    lab.set("learning_rate", rate)
    lab.press("Apply it only from step 20")
    lab.play_until(40)
    lab.set("learning_rate", 1)
    lab.press("Step forward")
    expect(lab.shown("verdict")).to_contain_text(re.compile(cause))
    expect(lab.shown("verdict")).to_contain_text("Large steps")
    lab.press("Retrain at rate 1")
    assert_shows(lab, trained(int(lab.number("step")), "spiral", 16, 1, activation=activation).run)


@pytest.mark.parametrize(
    ("query", "cause", "cure"),
    [
        ("activation=linear&learning_rate=100", "Diverged by step", "Retrain at rate 1"),
        ("dataset=spiral&activation=relu&learning_rate=10", "ReLUs are dead", "Retrain at rate 1"),
        ("init_scale=0", "start of zero", "Start at scale 1"),
    ],
)
def test_a_failure_has_a_cause_and_a_cure(visit, query, cause, cure):
    lab = Lab(visit(f"#lab?v=2&{query}&step=300", reduced_motion="reduce"))
    expect(lab.shown("verdict")).to_contain_text(cause)
    values = lab.root.locator("input").evaluate_all("fields => fields.map((field) => field.value)")
    assert not re.search("NaN|Infinity", lab.root.inner_text() + str(values))
    lab.press(cure)
    assert lab.number("step") == 300
    assert lab.number("loss") < 0.68


def test_an_overfitted_run_says_so_and_leads_to_its_best_step(visit):
    lab = Lab(visit("#lab?v=2&dataset=blobs&n=32&noise=0.55&step=3000"))
    assert lab.number("accuracy") == 100
    expect(lab.shown("verdict")).to_contain_text("Overfitting")
    run = jb.sweep(
        ["blobs"], widths=[16], n=32, noise=0.55, frames=100, steps_per_frame=1, grid_size=None
    ).select().run  # fmt: skip
    best = int(np.argmin(run.test_loss))
    lab.press(f"Go back to step {best}")
    assert_shows(lab, run, best)


def test_the_noisiest_point_is_on_the_plane_and_can_be_erased(visit):
    lab = Lab(visit("#lab?v=2&n=16&noise=1"))
    points = lab.points()
    assert np.abs(points[:, :2]).max() > 2
    lab.choose("tool", "erase")
    tested = trained(1, n=16, noise=1.0).sample.test.x
    shrink = 1.25 / (1.04 * max(np.abs(points[:, :2]).max(), np.abs(tested).max()))
    furthest = np.abs(points[:, :2]).max(axis=1).argmax()
    lab.page.mouse.click(*lab.screen(shrink * points[furthest, :2]))
    np.testing.assert_array_equal(lab.points(), np.delete(points, furthest, axis=0))


def test_notices_cover_no_control_and_no_weight_is_cut_off(visit):
    lab = Lab(visit(EARLY, size=(1280, 720)))
    for weight in (-99.99, -1234.567, -98765.4, -123456789, -1e30):
        lab.edit_bias(weight)
        field = lab.root.get_by_label("bias")
        assert float(field.input_value()) == pytest.approx(weight, rel=0.25)
        assert field.evaluate("field => field.scrollWidth <= field.clientWidth")
    lab.set("learning_rate", 0.1)
    expect(lab.notice).not_to_be_empty()
    assert lab.notice.evaluate(
        """(notice) => {
            const a = notice.getBoundingClientRect();
            return [...notice.closest("figure").querySelectorAll("button, input, select")]
                .map((control) => control.getBoundingClientRect())
                .every((b) => b.left >= a.right || b.right <= a.left
                    || b.top >= a.bottom || b.bottom <= a.top);
        }"""
    )


def test_the_diagram_shows_every_weight_a_units_line_and_a_points_way(visit):
    lab, model = Lab(visit("#lab?v=2&width=3&learning_rate=0.3&step=10")), trained(10, width=3)
    net = model.network

    def weights():
        return [float(field.input_value()) for field in lab.root.locator(".inspector input").all()]

    def purple():
        pixels = np.asarray(lab.picture(), int)
        rows, columns = np.nonzero(np.abs(pixels - (0x8A, 0x2B, 0xB8, 255)).max(axis=2) < 8)
        left, top, right, bottom = lab.frame()
        shares = [(columns - left) / (right - left), (bottom - rows) / (bottom - top)]
        return 2.5 * np.column_stack(shares) - 1.25

    assert len(purple()) == 0
    lab.root.get_by_role("button", name="the output").press("Enter")
    np.testing.assert_allclose(weights(), [*net.layers[1].b, *net.layers[1].w[0]], atol=0.006)
    lab.page.keyboard.press("ArrowLeft")
    lab.page.keyboard.press("ArrowDown")
    lab.settle()
    w, b = net.layers[0].w[1], net.layers[0].b[1]
    np.testing.assert_allclose(weights(), [b, *w], atol=0.006)
    assert np.abs(purple() @ w + b).max() / np.hypot(*w) < 0.02
    lab.page.mouse.move(*lab.screen((0.5, -0.25)))
    chance, name = re.findall(r"([\d.]+)% class (\d)", lab.shown("way").text_content())[0]
    expected = model.predict_proba([[0.5, -0.25]])[0]
    assert int(name) == expected.argmax()
    assert float(chance) == pytest.approx(100 * expected.max(), abs=1)


def test_a_finger_can_choose_any_unit_of_a_wide_layer(visit):
    lab = Lab(visit("#lab?v=2&width=64,64", **PHONE))
    lab.root.get_by_role("button", name="the output").tap()
    menu = lab.root.get_by_role("combobox", name="Weights into")
    assert menu.bounding_box()["height"] >= 38
    menu.select_option(label="unit 1.41")
    expect(lab.root.locator(".unit:not(.feature)[aria-pressed=true]")).to_have_attribute(
        "aria-label", "unit 1.41"
    )
    bias = float(jb.init_network(jax.random.key(0), (64, 64)).layers[0].b[40])
    assert float(lab.root.get_by_label("bias").input_value()) == pytest.approx(bias, abs=0.006)


def test_a_chunk_that_fails_can_be_retried_and_a_slow_one_overwrites_nothing(visit, served):
    lab, held = Lab(visit("#lab?v=2&width=8&step=10", url=served, expected="load")), []
    lab.page.route("**/assets/*", lambda route: route.abort())
    lab.control("activation").select_option("relu")
    expect(lab.root.get_by_role("alert")).to_contain_text("did not load")
    lab.page.unroute("**/assets/*")
    lab.press("Retry")
    expect(lab.root.get_by_role("alert")).to_be_hidden()
    assert_shows(lab, baked("moons", "relu", 8, 1.0).run, 10)

    lab.page.route("**/assets/*", lambda route: held.append(route))
    with lab.page.expect_request("**/assets/*"):
        lab.root.locator('[name="dataset"][value="spiral"]').check()
    lab.pick("moons")
    for route in held:
        route.continue_()
    lab.page.wait_for_timeout(400)
    assert_shows(lab, baked("moons", "relu", 8, 1.0).run, 10)
