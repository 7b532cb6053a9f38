"""The lone neuron's figures and the optimisers', operated as a reader would, against JAX."""

import re
import tomllib
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from playwright.sync_api import expect

import jaxboundary as jb
from tests.browser.driving import Figure, as_number
from tests.site.authoring import write

SECTIONS = ("neuron", "weights", "gradient", "landscape", "xor", "optimizers")
KINDS = "neuron weights loss error pull pulls table landscape challenge giveup minibatch race"
CORNERS = jb.make_dataset(jax.random.key(0), "xor_corners")
NUMBER = r"−?\d+(?:\.\d+)?"


@pytest.fixture(scope="module")
def site(build, tmp_path_factory):
    """These sections, and then a second copy of each of their figures."""
    folder = tmp_path_factory.mktemp("neuron")
    again = "\n\n".join(f'{{{{ figure("{kind}") }}}}' for kind in KINDS.split())
    config = f'templates = "."\nsections = {[*SECTIONS, "again"]}'
    files = {"article.toml": config, "opening.md": "", "sections/again.md": f"## Again\n\n{again}"}
    write(folder, files)
    result = build("--config", folder / "article.toml", "--out", folder / "site")
    assert result.status == 0, result.err
    return folder / "site"


@pytest.fixture
def page(visit):
    return visit(reduced_motion="reduce")


def follow(page, phrase):
    page.get_by_role("link", name=phrase, exact=True).click()


def neuron(b, w1, w2):
    layer = jb.Layer(jnp.array([[w1, w2]], float), jnp.array([b], float))
    return jb.Network((layer,), "linear")


def in_table_order(net):
    [(w, b)] = net.layers
    return [*w[0].tolist(), *b.tolist()]


def declared(section, name):
    """The start and the points of a run that a section lists by hand."""
    path = Path(__file__).parents[2] / "site_templates" / "sections" / f"{section}.md"
    run = tomllib.loads(path.read_text(encoding="utf-8").split("+++")[1])["runs"][name]
    rows = np.array(run["points"], np.float32)
    return neuron(*run["start"]), (rows[:, :2], rows[:, 2])


def numbers(figure, name):
    return [as_number(text) for text in re.findall(NUMBER, figure.shown(name).text_content())]


def handle(figure, name):
    return figure.root.get_by_role("button", name=name)


def weights(figure):
    return [float(figure.control(name).input_value()) for name in ("b", "w1", "w2")]


def has_line(figure):
    """Whether the plane's top edge, which no words reach, is crossed by ink."""
    left, top, right, _ = figure.frame()
    strip = np.asarray(figure.picture().crop((left, top, right, top + 5)))
    return bool(((strip[..., :3].max(axis=2) < 90) & (strip[..., 3] > 200)).any())


def walk(rate, steps, start=(-2, 4)):
    """Plain descent in the valley, with the bias held at 0: the last weights and their loss."""
    data, w = declared("landscape", "ravine")[1], start
    for _ in range(steps):
        w = in_table_order(jb.train_step(neuron(0, *w), data, rate))[:2]
    return w, float(jb.loss(neuron(0, *w), data))


def test_a_clicker_moves_one_copy_and_leaves_the_other(page):
    def looks(root):
        return root.locator("canvas").evaluate_all("all => all.map((own) => own.toDataURL())")

    def readings(root):
        shown = root.locator("form :is([data-show], output, input)")
        return shown.evaluate_all("all => all.map((own) => own.value ?? own.textContent)")

    for kind in KINDS.split():
        first, second = Figure(page, kind), Figure(page, f"{kind}-2")
        before = readings(first.root)
        assert readings(second.root) == before, kind
        second.press("Present")
        pictures = looks(second.root)
        page.keyboard.press("PageUp" if kind in ("minibatch", "race") else "PageDown")
        second.settle()
        expect(second.root).to_have_class(re.compile("presenting"))
        assert looks(second.root) != pictures, kind
        assert readings(second.root) != before, kind
        assert readings(first.root) == before, kind
        second.press("Leave")


def test_the_probe_works_out_its_score(page):
    figure, net = Figure(page, "neuron"), neuron(-0.5, 3, 2)
    figure.drag((0.65, -0.3), (-0.5, 0.25))
    handle(figure, "The probe").press("ArrowUp")
    x = [[figure.number("x1"), figure.number("x2")]]
    np.testing.assert_allclose(x, [[-0.5, 0.3]], atol=0.015)
    assert [figure.number("in1"), figure.number("in2")] == x[0]
    assert figure.number("z") == pytest.approx(jb.logits(net, x).item(), abs=1e-6)
    assert figure.number("p") == pytest.approx(jb.probability(net, x).item(), abs=0.005)
    follow(page, "the score is exactly 0")
    assert (figure.number("z"), figure.number("p")) == (0, 0.5)


def test_the_arrow_the_line_and_the_slider_set_the_weights(page):
    figure = Figure(page, "weights")
    figure.drag((0.75, 0.5), (0, -0.75))
    np.testing.assert_allclose(weights(figure), [-0.5, 0, -3], atol=0.05)
    figure.set("w1", 0)
    figure.set("w2", -4)
    figure.drag((-0.9, -0.125), (-0.9, 0.5))
    assert numbers(figure, "offset") == [pytest.approx(-0.5, abs=0.02)]
    before = weights(figure)
    for length in (0.2, 0.35, 12):
        figure.set("confidence", length)
    np.testing.assert_allclose(weights(figure), np.multiply(before, 3), atol=1e-6)


def test_a_nudge_of_the_tip_is_a_small_change_that_can_be_undone(page):
    figure = Figure(page, "weights")
    for w in [(12, 8), (-900, 400)]:
        figure.set("w1", w[0])
        figure.set("w2", w[1])
        handle(figure, "The tip").press("ArrowDown")
        _, w1, w2 = weights(figure)
        assert w1 == w[0]
        assert 0 < w[1] - w2 < 0.06 * np.hypot(*w)
        handle(figure, "The tip").press("ArrowUp")
        np.testing.assert_allclose(weights(figure)[1:], w, atol=0.011)


def test_a_line_that_is_far_away_or_absent_is_described_in_words(page):
    figure = Figure(page, "weights")
    figure.set("w2", 0)
    for w1, saying in [(1e-15, "out of sight"), (0, "no line")]:
        figure.set("w1", w1)
        expect(figure.shown("offset")).to_contain_text(saying)


def test_the_loss_and_its_slope_are_those_of_the_core(page):
    net, point = neuron(-1.5, 0, 0), ([[0, 0]], [1])
    figure = Figure(page, "loss")
    figure.set("chance", 0.05)
    assert figure.number("loss") == pytest.approx(-np.log(0.05), abs=0.005)
    figure = Figure(page, "error")
    figure.set("score", -1.5)
    slope = in_table_order(jb.gradients(net, point))[2]
    assert figure.number("slope") == pytest.approx(slope, abs=5e-4)


@pytest.mark.parametrize("y", [0, 1])
def test_one_point_pulls_against_its_gradient(page, y):
    figure, (net, _) = Figure(page, "pull"), declared("gradient", "lone")
    figure.drag((-0.8, 0.6), (0.2, -0.9))
    figure.choose("label", y)
    x = [figure.number("x1"), figure.number("x2")]
    np.testing.assert_allclose(x, [0.2, -0.9], atol=0.015)
    slopes = in_table_order(jb.gradients(net, ([x], [y])))
    shown = [-figure.number("dw1"), -figure.number("dw2"), figure.number("error")]
    np.testing.assert_allclose(shown, slopes, atol=0.01)


def test_what_is_left_of_the_pulls_is_the_next_step(page):
    figure, (net, data) = Figure(page, "pulls"), declared("gradient", "pulls")
    figure.set("frame", 5)
    for _ in range(5):
        net = jb.train_step(net, data, 2.0)
    now, after = map(in_table_order, (net, jb.train_step(net, data, 2.0)))
    shown = [figure.number(name) for name in ("w1", "w2", "b", "dw1", "dw2", "db")]
    np.testing.assert_allclose(shown, [*now, *np.subtract(after, now)], atol=0.006)


def test_the_table_follows_a_real_step_and_prints_the_step_of_its_still(page):
    def cells():
        shown = figure.root.locator("[data-cell]:visible")
        return [as_number(text) for text in shown.all_text_contents()]

    def expected(net):
        rows = []
        for x, y in zip(*data, strict=True):
            rows += [*jb.logits(net, [x]), *jb.probability(net, [x]), jb.loss(net, ([x], [y]))]
            rows += in_table_order(jb.gradients(net, ([x], [y])))
        feet = [jb.gradients(net, data), net, jb.train_step(net, data, 1.0)]
        return [*rows, jb.loss(net, data), *np.ravel(list(map(in_table_order, feet)))]

    figure, (start, data) = Figure(page, "table"), declared("gradient", "table")
    figure.press("Step forward")
    np.testing.assert_allclose(cells(), expected(jb.train_step(start, data, 1.0)), atol=0.006)
    page.emulate_media(media="print")
    np.testing.assert_allclose(cells(), expected(start), atol=0.006)


def test_the_table_fits_at_every_width(page):
    figure = Figure(page, "table")
    for width in (320, 640, 700, 730, 760):
        page.set_viewport_size({"width": width, "height": 800})
        table, whole = (
            own.bounding_box() for own in (figure.root.locator("form table"), figure.root)
        )
        assert table["x"] + table["width"] <= whole["x"] + whole["width"] + 0.5, width


def test_a_corner_on_the_line_is_neither_right_nor_wrong(page):
    figure = Figure(page, "challenge")
    expect(figure.shown("right")).to_have_text("2 of 4")
    phrase = page.get_by_role("link", name="No line at all")
    for line in ([0, 2, 2], [1e-9, 2, 2], [-1e-9, -2, 2]):
        phrase.evaluate("(link, line) => link.dataset.case = JSON.stringify(line)", line)
        phrase.click()
        expect(figure.shown("right")).to_have_text("1 of 4")
        expect(figure.shown("reading")).to_contain_text("neither side")


def test_three_corners_can_be_found_and_the_lines_handle_hides_none(page):
    figure = Figure(page, "challenge")
    line = handle(figure, "The line")
    corners = np.array(figure.screen(np.asarray(CORNERS.x)))
    for key in ["ArrowRight"] * 17:
        line.press(key)
        box = line.bounding_box()
        middle = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        assert np.hypot(*(corners - middle).T).min() > 28
    for _ in range(17):
        page.keyboard.press("ArrowLeft")
    figure.drag((0.625, 0), (-0.4, 0.4))
    line.focus()
    for _ in range(12):
        page.keyboard.press("ArrowUp")
    expect(figure.shown("right")).to_have_text("3 of 4")
    expect(figure.shown("best")).to_have_text("3 of 4")


def test_training_gives_up_its_corners_before_its_weights_read_zero(page):
    figure, tallies = Figure(page, "giveup"), []
    assert figure.number("loss") == pytest.approx(
        float(jb.loss(neuron(-1.875, -2.5, 2.5), CORNERS)), abs=6e-4
    )
    for frame in (0, *range(30, 51, 4)):
        figure.set("frame", frame)
        tallies.append(figure.shown("right").text_content())
        assert has_line(figure) == (tallies[-1] != "undecided")
        assert figure.number("w1") or tallies[-1] == "undecided"
    assert (tallies[0], tallies[-1]) == ("3 of 4", "undecided")
    expect(figure.shown("loss")).to_have_text("0.693")


@pytest.mark.parametrize(("phrase", "rate"), [("crawls", 1.0), ("zigzags", 30.0)])
def test_the_landscape_walks_as_the_core_does(page, phrase, rate):
    figure = Figure(page, "landscape")
    follow(page, phrase)
    figure.set("frame", 7)
    w, loss = walk(rate, 7)
    np.testing.assert_allclose(numbers(figure, "line"), w, atol=0.051)
    assert numbers(figure, "now") == [pytest.approx(loss, abs=6e-4), 7]


def test_the_start_shows_its_line_while_held_and_descends_when_let_go(page):
    figure = Figure(page, "landscape")
    start = handle(figure, "The start")
    start.press("ArrowDown")
    assert numbers(figure, "line") == [-2, 3.5]
    start.press("Enter")
    assert numbers(figure, "now") == [pytest.approx(walk(15.0, 40, (-2, 3.5))[1], abs=6e-4), 40]

    start.hover()
    page.mouse.down()
    box = figure.root.locator('[data-part="map"] canvas').bounding_box()
    page.mouse.move(box["x"] + 2 * box["width"], box["y"] + 2 * box["height"], steps=3)
    assert numbers(figure, "line") == [25, -9]
    page.mouse.up()
    figure.set("rate", 1)
    np.testing.assert_allclose(numbers(figure, "line"), walk(10.0, 40, (25, -9))[0], atol=0.051)


def test_every_size_of_batch_does_the_same_work(page):
    figure = Figure(page, "minibatch")
    for size in (1, 4, 10, 40):
        figure.choose("size", size)
        assert int(figure.control("frame").input_value()) * size == 8 * 40


def test_the_race_ends_when_the_text_says_and_no_other_rate_is_quicker(page):
    def arrivals():
        lanes = figure.root.locator('[data-show="state"]').all_text_contents()
        return [int(re.search(r"\d+", lane)[0]) if "arrived" in lane else np.inf for lane in lanes]

    figure = Figure(page, "race")
    text = " ".join(page.locator("#optimizers").text_content().split())
    said = re.search(r"needs (\d+) steps, momentum (\d+) and Adam (\d+)\..*?wins, with (\d+)", text)
    *narrow, wide = map(int, said.groups())
    assert arrivals() == narrow
    for ravine in ("narrow", "wide"):
        figure.choose("ravine", ravine)
        figure.choose("pace", 1)
        best = arrivals()
        for pace in (0.5, 2):
            figure.choose("pace", pace)
            assert (np.array(arrivals()) >= best).all()
    assert best[0] == wide


def test_a_figure_of_one_neuron_refuses_a_network(author):
    run = '+++\n[runs.one]\ndataset = "moons"\nwidth = 3\nsteps = 100\n+++\n## Mine\n\n'
    result = author.attempt(run + '{{ figure("landscape", run="one") }}')
    assert "the landscape figure needs a lone neuron" in result.err
