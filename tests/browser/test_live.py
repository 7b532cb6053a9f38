"""Training in the page, drawing points, and the files that the reader takes away."""

import re
import runpy

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from jaxboundary.site.reading.words import Language
from tests.browser.labs import Lab, assert_shows, trained


def test_a_run_trains_in_a_worker_and_pausing_loses_no_memory(visit):
    lab = Lab(visit("#lab?v=2&width=4&optimizer=adam&batch_size=50"))
    lab.play_until(10)
    lab.press("Step forward")
    lab.play_until(60)
    assert len(lab.page.workers) == 1
    step = int(lab.number("step"))
    assert_shows(lab, trained(step, learning_rate=0.03, optimizer="adam", batch_size=50).run)


def test_a_policy_against_workers_is_named_for_as_long_as_it_matters(visit, served):
    page = visit(url=served, expected="Content Security")
    policy = {"content-security-policy": "worker-src 'none'", "content-type": "text/html"}
    page.route(served, lambda route: route.fulfill(response=route.fetch(), headers=policy))
    page.reload()
    lab = Lab(page)
    lab.set("frame", 10)
    for width, stuck in [(5, True), (6, True), (8, False)]:
        lab.set("width", width)
        assert (Language("en").words["lab"]["no_worker"] in lab.texts()) == stuck


def test_the_slow_speed_takes_single_steps_and_the_fast_one_keeps_a_bounded_history(visit):
    lab = Lab(visit("#lab?v=2&width=5&n=64&step=1000"))
    frames = int(lab.control("frame").get_attribute("max"))
    lab.choose("speed", "slow")
    lab.play_until(1002)
    assert int(lab.control("frame").get_attribute("max")) - frames == lab.number("step") - 1000
    lab.follow("#lab?v=2&width=1&n=8&step=0")
    lab.choose("speed", "fast")
    lab.play_until(3_000_000)
    assert 100 < int(lab.control("frame").get_attribute("max")) <= 240


@pytest.mark.parametrize("hand", ["mouse", "touch"])
def test_points_of_several_classes_are_added_moved_and_erased(visit, hand):
    lab = Lab(visit(has_touch=hand == "touch"))
    tap = lab.page.touchscreen.tap if hand == "touch" else lab.page.mouse.click
    lab.press("Draw your own")
    expect(lab.shown("verdict")).to_contain_text("No points")
    expect(lab.shown("loss")).to_have_text("–")
    for place in [(-0.5, 0.5), (0, 0.9)]:
        tap(*lab.screen(place))
    expect(lab.shown("verdict")).to_contain_text("Only one class")
    lab.set("classes", 10)
    lab.choose("tool", "add-9")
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
    points = lab.points()
    np.testing.assert_allclose(points, [[-1, -1, 0], [0.5, -0.25, 9]], atol=0.015)
    lab.pick("xor")
    lab.pick("")
    np.testing.assert_array_equal(lab.points(), points)


def test_points_are_edited_by_keyboard(visit):
    lab = Lab(visit())
    lab.press("Draw your own")
    for tool, keys in [
        ("add-1", "Enter ArrowUp ArrowUp ArrowUp ArrowUp Enter"),
        ("move", "Enter ArrowLeft ArrowLeft Enter"),
        ("erase", "ArrowUp ArrowUp ArrowUp ArrowUp Enter"),
    ]:
        lab.choose("tool", tool)
        for key in keys.split():
            lab.canvas.press(key)
    assert lab.points().tolist() == [[-0.1, 0, 1]]


@pytest.mark.parametrize(
    "query",
    [
        "dataset=spiral&width=12&learning_rate=10",
        "dataset=spiral&width=8,8,8&activation=relu&noise=0.1",
        "dataset=blobs&classes=4&feature_map=x2,sin(x1)&optimizer=adam&batch_size=9&l1=0.001",
    ],
)
def test_the_script_first_gives_the_loss_on_screen_and_then_trains_on(visit, capsys, query):
    lab = Lab(visit(f"#lab?v=2&{query}&step=500"))
    runpy.run_path(str(lab.export("train_network.py")))
    (step, loss), (later, _) = re.findall(r"step (\d+).*loss (.+)", capsys.readouterr().out)
    assert (int(step), int(later)) == (500, 700)
    assert float(loss) == pytest.approx(lab.number("loss"), abs=6e-4)


def test_every_export_works_from_an_empty_plane(visit, capsys):
    lab = Lab(visit("#lab?v=2&dataset=blobs&classes=5"))
    lab.press("Draw your own")
    assert runpy.run_path(str(lab.export("train_network.py")))["net"].hidden == (16,)
    assert "no points" in capsys.readouterr().out
    assert lab.rows() == [["x₁", "x₂", "class"]]
    assert lab.network().classes == 5
    with Image.open(lab.export("boundary.png")) as picture:
        assert picture.width > 1200
        assert len(picture.getcolors(10**6)) > 200
