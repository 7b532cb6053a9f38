"""Training in the page, editing points, and what the reader takes away."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import jaxboundary as jb
from tests.browser.driving import Figure, baked

EARLY = "#lab?dataset=moons&width=4&rate=0.3&step=10"


def train_until(lab, step):
    lab.page.wait_for_function(
        f"+document.querySelector('#figure-lab [name=step]').value >= {step}", timeout=120_000
    )
    lab.press("Pause")


def network(lab):
    saved = json.loads(lab.download("Weights").read_text(encoding="utf-8"))
    layers = tuple(
        jb.Layer(np.array(layer["w"]), np.array(layer["b"])) for layer in saved["layers"]
    )
    return jb.Network(layers, saved["activation"])


def drawn(lab):
    return np.loadtxt(
        lab.download("Points").read_text(encoding="utf-8").splitlines()[1:], delimiter=",", ndmin=2
    )


def test_live_training_carries_on_from_the_baked_frame_and_one_click_goes_back(visit):
    lab, model = Figure(visit(EARLY), "lab"), baked("moons", "tanh", 4, 0.3)
    lab.press("Train live")
    expect(lab.shown("mode")).to_have_text("Live run")
    train_until(lab, 60)
    lab.press("Step forward")
    steps = int(lab.number("step"))
    expected = jb.train(model.run.at(10), (model.points.x, model.points.y), 0.3, 1, [steps - 10])
    assert lab.number("loss") == pytest.approx(float(expected.loss[-1]), abs=1e-3)
    lab.set("frame", 5)
    assert lab.number("loss") == pytest.approx(model.run.loss[5], abs=1e-3)
    lab.press("Back to baked")
    expect(lab.shown("mode")).to_have_text("Baked run")
    assert lab.number("step") == 10


@pytest.mark.parametrize(
    ("knob", "value", "step", "hidden"),
    [("rate", 0.2, 10, (4,)), ("decay", 0.01, 10, (4,)), ("noise", 0.2, 10, (4,)),
     ("width", 64, 0, (64,)), ("layers", 4, 0, (4, 4, 4, 4)), ("activation", "sigmoid", 0, (4,))],
)  # fmt: skip
def test_anything_unbaked_goes_live(visit, knob, value, step, hidden):
    lab = Figure(visit(EARLY, reduced_motion="reduce"), "lab")
    lab.set(knob, value)
    expect(lab.shown("mode")).to_have_text("Live run")
    assert lab.number("step") == step
    net, points = network(lab), drawn(lab)
    assert net.hidden == hidden
    lab.press("Step forward")
    settings = {"rate": 0.3, "decay": 0.0, knob: value}
    stepped = jb.train_step(net, (points[:, :2], points[:, 2]), settings["rate"], settings["decay"])
    for ours, theirs in zip(network(lab).layers, stepped.layers, strict=True):
        np.testing.assert_allclose(ours.w, theirs.w, atol=1e-5)


def test_a_value_out_of_range_changes_nothing(visit):
    lab = Figure(visit(EARLY), "lab")
    for knob, value in [("width", 65), ("width", 2.5), ("rate", -1), ("rate", "")]:
        lab.set(knob, value)
        expect(lab.control(knob)).to_have_value({"width": "4", "rate": "0.3"}[knob])
        expect(lab.root.locator(".notice")).to_contain_text("Nothing was changed")
        expect(lab.shown("mode")).to_have_text("Baked run")


def test_a_weight_can_be_edited_and_a_start_replayed_or_drawn_anew(visit):
    lab = Figure(visit(EARLY), "lab")
    bias = lab.root.get_by_label("bias")
    bias.fill("7.5")
    bias.press("Enter")
    assert network(lab).layers[1].b.tolist() == [7.5]
    starts = []
    for button in ("Same start", "New start", "Same start"):
        lab.press(button)
        lab.set("frame", 0)
        starts.append(network(lab).layers[0].w)
    np.testing.assert_allclose(
        starts[0], baked("moons", "tanh", 4, 0.3).run.at(0).layers[0].w, atol=1e-3
    )
    assert (starts[0] != starts[1]).all()
    assert (starts[1] == starts[2]).all()


def test_history_is_bounded_and_a_run_says_how_it_is_going(visit):
    lab = Figure(visit(), "lab")
    lab.press("Train live")
    train_until(lab, 10_000)
    assert 100 < int(lab.control("frame").get_attribute("max")) <= 240
    expect(lab.shown("verdict")).to_have_text("Solved.")
    lab.set("rate", 5000)
    lab.press("Play")
    lab.set("dataset", "spiral")
    expect(lab.shown("verdict")).to_contain_text("Unstable")
    lab.set("activation", "linear")
    expect(lab.shown("verdict")).to_have_text(
        re.compile(r"Diverged by step [\d,]+\. Lower the learning rate")
    )
    expect(lab.root.get_by_role("button", name="Play")).to_be_visible()
    values = lab.root.locator("input").evaluate_all("fields => fields.map((field) => field.value)")
    assert not re.search("NaN|Infinity", lab.root.inner_text() + str(values))
    lab.set("rate", 0.1)
    train_until(lab, 50)
    assert lab.number("loss") < 1


@pytest.mark.parametrize("hand", ["mouse", "touch"])
def test_points_are_added_moved_and_erased_and_live_in_the_link(visit, hand):
    lab = Figure(visit(has_touch=hand == "touch"), "lab")
    tap = lab.page.touchscreen.tap if hand == "touch" else lab.page.mouse.click
    lab.press("Empty plane")
    expect(lab.shown("verdict")).to_contain_text("No points")
    expect(lab.shown("loss")).to_have_text("–")
    for place in [(-0.5, 0.5), (0, 0.9)]:
        tap(*lab.screen(place))
    expect(lab.shown("verdict")).to_contain_text("Only one class")
    lab.choose("tool", "add-1")
    tap(*lab.screen((0.5, -0.25)))
    expect(lab.shown("verdict")).to_have_text("Solved.")
    lab.choose("tool", "erase")
    tap(*lab.screen((0, 0.9)))
    lab.choose("tool", "move")
    if hand == "mouse":
        lab.drag((-0.5, 0.5), (-1, -1))
    else:
        touch = lab.page.context.new_cdp_session(lab.page)
        for kind, places in [
            ("Start", [(-0.5, 0.5)]),
            ("Move", [(-0.6, 0)]),
            ("Move", [(-1, -1)]),
            ("End", []),
        ]:
            points = [dict(zip("xy", lab.screen(place), strict=True)) for place in places]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    np.testing.assert_allclose(drawn(lab), [[-1, -1, 0], [0.5, -0.25, 1]], atol=0.015)
    lab.press("Copy link")
    points = drawn(lab)
    np.testing.assert_array_equal(drawn(Figure(visit(url=lab.page.url), "lab")), points)
    lab.set("dataset", "xor")
    lab.control("dataset").select_option(label="your points")
    lab.settle()
    np.testing.assert_array_equal(drawn(lab), points)


def test_points_are_edited_by_keyboard(visit):
    lab = Figure(visit(), "lab")
    lab.press("Empty plane")
    for tool, keys in [
        ("add-1", "Enter ArrowUp ArrowUp ArrowUp ArrowUp Enter"),
        ("move", "Enter ArrowLeft ArrowLeft Enter"),
        ("erase", "ArrowUp ArrowUp ArrowUp ArrowUp Enter"),
    ]:
        lab.choose("tool", tool)
        for key in keys.split():
            lab.canvas.press(key)
    assert drawn(lab).tolist() == [[-0.1, 0, 1]]


def test_undo_brings_a_drawing_back(visit):
    lab = Figure(visit(), "lab")
    lab.press("Empty plane")
    lab.drag((-1, 0), (1, 0))
    stroke = drawn(lab)
    assert len(stroke) == 7
    lab.drag((-1, 1), (1, 1))
    lab.press("Undo")
    lab.press("Back to baked")
    expect(lab.root.get_by_label("Look")).to_be_checked()
    lab.press("Empty plane")
    lab.press("Undo")
    assert len(drawn(lab)) == 256
    lab.press("Undo")
    np.testing.assert_array_equal(drawn(lab), stroke)


def test_the_exported_script_reaches_the_loss_on_screen(visit):
    lab = Figure(visit(EARLY + "&layers=2&decay=0.001&noise=0.1&activation=relu"), "lab")
    lab.press("Play")
    train_until(lab, 80)
    printed = subprocess.check_output([sys.executable, lab.download("Script")], text=True)
    step, loss = re.findall(r"step (\d+): loss (.+)", printed)[-1]
    assert int(step) == lab.number("step")
    assert float(loss) == pytest.approx(lab.number("loss"), abs=2e-3)
    with Image.open(lab.download("Picture")) as picture:
        assert picture.width > 1200
        assert len(picture.getcolors(10**6)) > 200
