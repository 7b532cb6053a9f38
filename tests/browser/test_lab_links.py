"""Links to the lab, its saved runs, the browser's history, and the figure that authors place."""

import json
import re

import jax
import numpy as np
import pytest
from playwright.sync_api import expect

import jaxboundary as jb
from jaxboundary.site.links import lab_link
from tests.browser.driving import Figure, baked
from tests.browser.labs import Lab, assert_shows, trained
from tests.browser.scripts import page_with

LIVE = "#lab?v=2&dataset=spiral&width=12&optimizer=adam&batch_size=64&step=300"


def altered(lab):
    """Make a run that no settings could give again."""
    lab.choose("tool", "add-1")
    lab.page.mouse.click(*lab.screen((1, 1)))
    lab.edit_bias(2)
    lab.set("learning_rate", 0.01)
    lab.play_until(330)


def test_a_link_opens_on_the_senders_picture_and_trains_on_alike(visit):
    sender = Lab(visit(LIVE))
    altered(sender)
    receiver = Lab(visit(url=sender.link()))
    assert receiver.texts() == sender.texts()
    np.testing.assert_allclose(receiver.points(), sender.points(), atol=1e-6)
    for lab in (sender, receiver):
        lab.press("Step forward")
    for ours, theirs in zip(*(lab.network().layers for lab in (sender, receiver)), strict=True):
        np.testing.assert_allclose(ours.w, theirs.w, atol=1e-5)


def test_a_link_to_a_live_run_has_its_ghost_and_its_earlier_frames(visit):
    sender = Lab(visit("#lab?v=2&width=3&learning_rate=0.3&step=300"))
    sender.set("width", 5)
    lab = Lab(visit(url=sender.link()))
    expect(lab.ghost).to_be_visible()
    # Each is drawn finely once it has rested.
    lab.page.wait_for_timeout(500)
    assert np.abs(np.asarray(lab.picture(), int) - np.asarray(sender.picture())).max() < 16
    for frame in (30, 5, 0):
        lab.set("frame", frame)
        step = int(lab.number("step"))
        assert step < 300
        assert_shows(lab, trained(step or 1, width=5).run, -1 if step else 0)
    lab.control("frame").press("End")
    lab.rest()
    assert lab.texts() == sender.texts()


def test_a_link_to_a_baked_frame_is_short_unless_the_run_was_changed(visit):
    lab = Lab(visit())
    lab.pick("xor")
    lab.set("learning_rate", 0.03)
    lab.set("frame", 55)
    link = lab.link()
    assert link.endswith("#lab?v=2&dataset=xor&width=8&activation=tanh&learning_rate=0.03&step=297")
    assert_shows(Lab(visit(url=link)), baked("xor", "tanh", 8, 0.03).run, 55)
    lab.set("learning_rate", 1)
    lab.press("Apply it only from step 297")
    lab.set("frame", 40)
    assert Lab(visit(url=lab.link())).texts() == lab.texts()


def test_a_run_too_long_for_a_link_survives_a_reload_and_goes_as_a_file(visit):
    lab = Lab(visit("#lab?v=2&width=40,40&optimizer=momentum&step=5"))
    lab.edit_bias(1)
    lab.play_until(10)
    before = lab.texts()
    lab.page.reload()
    lab = Lab(lab.page)
    assert lab.texts() == before
    assert len(lab.page.url) < 8000
    lab.control("share").click()
    lab.control("link").click()
    expect(lab.shown("linked")).to_contain_text("too many for a link")
    lab.page.keyboard.press("Escape")
    other = Lab(visit())
    other.open(json.dumps(lab.saved()))
    expect(other.shown("step")).to_have_text(before[0])
    assert other.texts() == before


def test_a_reload_keeps_a_run_that_is_playing(visit):
    lab = Lab(visit())
    lab.set("width", 5)
    lab.press("Play")
    lab.reach(20)
    lab.page.reload()
    lab = Lab(lab.page)
    assert_shows(lab, trained(int(lab.number("step")), width=5, learning_rate=1).run)
    assert lab.number("step") >= 20


def test_back_while_a_run_plays_never_overwrites_the_earlier_entry(visit):
    lab = Lab(visit("#lab?v=2&dataset=circles&width=3&step=10"))
    first = lab.texts()
    for wait in range(0, 420, 60):
        lab.follow("#lab?v=2&dataset=spiral&width=7")
        lab.control("play").click()
        lab.page.wait_for_timeout(wait)
        lab.page.go_back()
        expect(lab.control("width")).to_have_value("3")
        assert "dataset=circles" in lab.page.url
    lab.page.wait_for_timeout(500)
    assert "dataset=circles" in lab.page.url
    assert lab.texts() == first
    lab.page.go_forward()
    expect(lab.control("width")).to_have_value("7")
    assert lab.number("step") > 0


def test_the_atlas_opens_its_very_run_and_back_returns_to_it(visit):
    atlas = Figure(visit(), "atlas")
    cell = atlas.root.locator('a[href*="#lab?"]:visible').nth(12)
    cell.scroll_into_view_if_needed()
    accuracy = re.search(r"[\d.]+%", cell.inner_text())[0]
    cell.click()
    expect(atlas.page.locator("#figure-lab .plane")).to_be_in_viewport()
    expect(atlas.page.locator('#figure-lab [name="accuracy"]')).to_have_text(accuracy)
    atlas.page.go_back()
    expect(cell).to_be_in_viewport()


def test_a_homework_link_hides_controls_and_their_cures(visit):
    teacher = Lab(visit("#lab?v=2&dataset=spiral&init_scale=0&optimizer=adam&step=5"))
    teacher.control("share").click()
    teacher.root.get_by_text("For homework").click()
    teacher.control("hide-all").click()
    teacher.root.get_by_role("checkbox", name="Learning rate").check()
    teacher.root.get_by_role("checkbox", name="Noise").check()
    teacher.control("link").click()
    lab = Lab(visit(url=teacher.control("address").input_value()))
    knobs = lab.root.locator(".knobs :is(input, select):visible, .widths input:visible")
    assert knobs.evaluate_all("all => all.map(({name}) => name)") == ["noise", "learning_rate"]
    expect(lab.root.locator(".knobs")).to_contain_text(re.compile("spiral.*scale 0.*Adam", re.S))
    expect(lab.shown("verdict")).to_contain_text("start of zero")
    for hidden in ('[name="cure"]', '[name="tool"]', '[name="open"]', ".feature"):
        expect(lab.root.locator(f"{hidden}:visible")).to_have_count(0)
    lab.press("the output")
    expect(lab.root.get_by_label("bias")).not_to_be_editable()
    assert "controls=noise,learning_rate&" in lab.link()


def test_version_1_links_keep_their_meaning(visit):
    lab = Lab(visit("#lab?v=1&dataset=xor&activation=tanh&width=8&rate=0.03&step=300"))
    assert_shows(lab, baked("xor", "tanh", 8, 0.03).run, 55)
    lab.follow("#lab?rate=0.3")
    assert_shows(lab, baked("moons", "tanh", 8, 0.3).run)
    lab.follow("#lab?v=1&rate=0.3&live=1")
    assert_shows(lab, baked("moons", "tanh", 8, 0.3).run, 0)
    # These losses are what 0.1.0 shows, and so are part of the format.
    for query, loss in [
        ("width=5&rate=1", 0.577),
        ("noise=0.3&rate=0.5", 0.812),
        ("start=2", 0.629),
    ]:
        lab.follow(f"#lab?v=1&{query}&live=1")
        assert (lab.number("step"), lab.number("loss")) == (0, loss)
    lab.follow(
        "#lab?v=1&dataset=moons&activation=sigmoid&width=5&rate=0.7&layers=2&decay=0.01&start=4"
        "&live=1&n=2&points=i0dwhzt20hzf6i0rs1"
    )
    names = ("activation", "width", "learning_rate", "layers", "weight_decay")
    values = [lab.control(name).input_value() for name in names]
    assert values == ["sigmoid", "5", "0.7", "2", "0.01"]
    assert lab.points().tolist() == [[0.5, -0.25, 0], [-0.75, 1, 1]]
    assert (lab.number("step"), lab.number("loss")) == (0, 0.768)


def test_a_damaged_link_gives_the_defaults_and_says_so(visit):
    lab = Lab(visit(LIVE))
    whole = lab.link().partition("#lab?")[2]
    first = ["v=3", "dataset=nope", "width=65", "rate=0", "rate=NaN", "width=%", "wid", "n=3",
             "n=2&points=i0dwhzt20", "n=1&points=<script>1", "activation=constructor",
             "__proto__=1"]  # fmt: skip
    second = ["width=4,4,4,4,4", "classes=3", "optimizer=newton", "feature_map=x1,x1", "step=-1",
              "controls=all", "weights=AAAA", "about=e30&points=", "ghost=v%3D2",
              "n=2001", "rate=1"]  # fmt: skip
    for query in [*first, *(f"v=2&{query}" for query in second), whole[:-16]]:
        lab.follow("#lab?v=2&width=3")
        lab.follow(f"#lab?{query}")
        expect(lab.notice).to_contain_text("damaged")
        assert (lab.control("width").input_value(), lab.number("step")) == ("8", 0)


def test_weights_of_format_1_open_and_a_damaged_file_changes_nothing(visit):
    lab, model = Lab(visit()), trained(40, width=(3, 2), activation="relu")
    layers = [{"w": w.tolist(), "b": b.tolist()} for w, b in model.network.layers]
    file = {"format": 1, "step": 40, "features": ["x₁", "x₂"], "classes": ["0", "1"],
            "center": [0, 0], "spread": [1, 1], "activation": "relu", "layers": layers}  # fmt: skip
    lab.open(json.dumps(file))
    expect(lab.notice).to_contain_text("no points")
    assert_shows(lab, model.run)
    for damage in [{"format": 9}, {"layers": layers[1:]}, {"spread": [0, 1]}, {"step": "x"}]:
        lab.open(json.dumps(file | damage))
        expect(lab.notice).to_contain_text("nothing was changed")
        assert_shows(lab, model.run)
    lab.open(json.dumps(file | {"features": ["age", "mass"], "center": [50, 70]}))
    expect(lab.shown("across")).to_have_text("age")
    np.testing.assert_allclose(lab.network().layers[0].w, layers[0]["w"], atol=1e-6)


def test_pythons_links_open_on_the_very_run(visit):
    lab = Lab(visit())
    wild = jb.sweep(["spiral"], widths=[12], learning_rates=[10], frames=20, steps_per_frame=25)
    x, y = jb.make_dataset(jax.random.key(0), "blobs", 90, classes=3)
    x, y = np.asarray(x) * (10, 200) + 50, np.array(["a", "b", "c"])[np.asarray(y, int)]
    own = jb.fit(x[:60], y[:60], hidden=(4,), test=(x[60:], y[60:]), frames=5)
    for model in (wild.select(), own):
        lab.follow(lab_link(model, int(model.run.steps[-1])))
        assert_shows(lab, model.run)
        # The lab has no cosine_adam, so it could not find that run's earlier frames again.
        assert (lab.control("frame").get_attribute("max") == "0") == (model is own)
        lab.press("Restart")
        assert_shows(lab, model.run, 0)
    lab.follow(lab_link(None, 30, dataset="xor", width=[3, 2], feature_map=["x1*x2"]))
    assert_shows(lab, trained(30, "xor", (3, 2), 1, feature_map=("x1*x2",)).run)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"width": 65}, "width takes up to 4 of 1 to 64"),
        ({"optimizer": "newton"}, "gd, momentum, adam"),
        ({"dataset": "moon"}, "moons"),
        ({"controls": ["rate"]}, "a control"),
    ],
)
def test_python_refuses_a_link_that_the_lab_could_not_open(arguments, message):
    with pytest.raises(ValueError, match=message):
        lab_link(**arguments)


def test_an_author_places_labs_with_their_own_runs_and_controls(visit, build, tmp_path):
    (tmp_path / "sections").mkdir()
    (tmp_path / "sections" / "task.md").write_text(
        '+++\n[runs.mine]\ndataset = "circles"\nwidth = 3\nlearning_rate = 0.3\nseed = 5\n'
        "steps = 20\n+++\n## Task\n\n"
        '{{ figure("lab", run="mine", sweep=false, controls=["width"]) }}\n\n'
        '{{ figure("lab", run="mine", sweep=false) }}\n',
        encoding="utf-8",
    )
    out = tmp_path / "site"
    result = build("--out", out, "--templates", tmp_path, "--sections", "task")
    assert result.status == 0, result.err
    page = visit(url=(out / "index.html").as_uri())
    lab = Lab(page)
    expect(lab.control("learning_rate")).to_be_hidden()
    assert_shows(lab, trained(20, "circles", 3, seed=5).run, 0)
    lab.set("width", 4)
    other = Lab(page, "lab-2")
    other.set("frame", 20)
    assert_shows(other, trained(20, "circles", 3, seed=5).run)
    assert "#lab-2?" in other.link()


def test_a_missing_score_has_one_spelling_in_a_link(browser):
    spellings = page_with(browser, "lab/packing").evaluate(
        """() => [0x7fc00000, 0xffc00000, 0xffffffff].map(
            (bits) => packFloats(new Float32Array(Uint32Array.of(bits).buffer)))"""
    )
    assert spellings == ["AADAfw"] * 3
