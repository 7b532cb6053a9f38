"""The figures of "A network", operated as a reader would, against JAX."""

import itertools
import math
import re

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from playwright.sync_api import expect

import jaxboundary as jb
from tests.browser.driving import PHONE, Figure, as_number, follow
from tests.site.authoring import RUN

PARAMETERS = ["W11", "W12", "b1", "W21", "W22", "b2", "w1", "w2", "b"]
HALF_A_DIGIT = 0.00501
CHECKED = "input[type=checkbox]:checked"


@pytest.fixture
def page(visit):
    return visit(reduced_motion="reduce")


def numbers(figure):
    shown = figure.root.locator(".passes b[data-show]").evaluate_all(
        "all => all.map((b) => [b.dataset.show, b.textContent])"
    )
    return {name: as_number(text) for name, text in shown}


def forwards(own, x, y, phi):
    """The loss and every value. `own` holds the parameters, and anything to add to a value."""
    seen = {}

    def note(name, value):
        seen[name] = value + own.get(name, 0)
        return seen[name]

    z = own["b"]
    for j in "12":
        a = note(f"a{j}", own[f"W{j}1"] * x[0] + own[f"W{j}2"] * x[1] + own[f"b{j}"])
        z += own[f"w{j}"] * note(f"h{j}", phi(a))
    p = note("p", jax.nn.sigmoid(note("z", z)))
    return note("l", -jnp.log(p if y else 1 - p)), seen


def test_every_number_of_backpropagation_is_what_autodiff_gives(page):
    figure = Figure(page, "passes")
    errors = {"z": "d", "h1": "e1", "h2": "e2", "a1": "d1", "a2": "d2"}
    for y, (name, phi) in itertools.product([1, 0], [("tanh", jnp.tanh), ("relu", jax.nn.relu)]):
        figure.choose("label", y)
        figure.choose("activation", name)
        shown = numbers(figure)
        x = shown.pop("x1"), shown.pop("x2")
        own = {key: shown.pop(key) for key in PARAMETERS} | dict.fromkeys(errors, 0.0)
        slopes, values = jax.grad(forwards, has_aux=True)(own, x, y, phi)
        values |= {errors.get(key, f"g{key}"): slope for key, slope in slopes.items()}
        values |= {f"s{j}": jax.grad(phi)(values[f"a{j}"]) for j in "12"}
        assert shown == pytest.approx({k: float(v) for k, v in values.items()}, abs=HALF_A_DIGIT)


def sums_on_show(figure):
    """Each visible equation, as the values of those of its sides that a calculator can take."""
    texts = figure.root.locator(".equation:visible").evaluate_all(
        r"""all => all.map((equation) => {
            const copy = equation.cloneNode(true);
            for (const power of copy.querySelectorAll("msup")) power.lastChild.prepend("**");
            return copy.textContent;
        })"""
    )
    keys = {
        "tanh": math.tanh,
        "ReLU": lambda a: max(a, 0),
        "σ": lambda z: 1 / (1 + math.exp(-z)),
        "ln": math.log,
    }
    for text in texts:
        typed = re.sub(r"[\s\u2061]", "", text).replace("−", "-").replace("×", "*")
        sides = re.split("[=≈]", re.sub(r"ln([\d.]+)", r"ln(\1)", typed))
        plain = [s for s in sides if re.fullmatch(rf"([-+*/().\d]|{'|'.join(keys)})+", s)]
        if len(plain) > 1:
            yield [eval(side, keys) for side in plain]


def test_the_worked_example_adds_up_on_a_calculator(page):
    figure = Figure(page, "passes")
    follow(figure, "each unit’s score")
    sums = []
    for _ in range(7):
        sums += sums_on_show(figure)
        figure.press("Next")
    for name in PARAMETERS:
        figure.choose("parameter", name)
        sums += sums_on_show(figure)
    assert len(sums) == 18
    for *_, working, result in sums:
        assert working == pytest.approx(result, abs=HALF_A_DIGIT)


def test_each_stage_reveals_its_own_numbers_and_the_figure_keeps_its_height(page):
    figure = Figure(page, "passes")
    figure.press("Start again")
    seen, heights = {"x1", "x2", *PARAMETERS}, set()
    stages = [
        "a1 a2",
        "h1 h2",
        "z",
        "p l",
        "d",
        "e1 e2",
        "s1 s2 d1 d2",
        " g".join(["", *PARAMETERS]),
    ]
    for stage, new in enumerate(stages):
        if stage:
            figure.press("Next")
        seen |= set(new.split())
        visible = figure.root.locator(".passes b:visible")
        assert set(visible.evaluate_all("all => all.map((b) => b.dataset.show)")) == seen
        heights.add(figure.root.bounding_box()["height"])
    assert len(heights) == 1


@pytest.mark.parametrize("screen", [{"size": (1280, 720)}, {"size": (680, 900)}, PHONE])
def test_no_number_on_the_network_covers_another(visit, screen):
    page = visit(**screen)
    Figure(page, "passes").press("Next")
    for name in ("passes", "nudge"):
        marks = Figure(page, name).root.locator(".passes :is(.node > b, .value, .slope, .times)")
        boxes = marks.evaluate_all(
            "all => all.map((e) => ({...e.getBoundingClientRect().toJSON(), text: e.textContent}))"
        )
        for a, b in itertools.combinations(boxes, 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
            assert min(across, down) < 1, (name, a["text"], b["text"])


def test_a_nudge_changes_the_loss_by_the_slope(page):
    start = numbers(Figure(page, "passes"))
    figure = Figure(page, "nudge")
    for name, by in itertools.product(PARAMETERS, [0.01, -1]):
        figure.choose("parameter", name)
        figure.set("nudge", by)
        own = {key: start[key] + by * (key == name) for key in PARAMETERS}
        loss, _ = forwards(own, (start["x1"], start["x2"]), 1, jnp.tanh)
        assert figure.number("after") == pytest.approx(float(loss), abs=6e-5)
        assert figure.number("slope") == start[f"g{name}"]
        predicted, measured = sums_on_show(figure)
        assert [predicted[0], measured[0]] == pytest.approx([predicted[1], measured[1]], abs=1e-9)
        if by == 0.01:
            assert measured[1] == pytest.approx(predicted[1], abs=1.1e-4)


def test_the_keyboard_moves_between_the_weights_of_one_copy(page):
    other, figure = Figure(page, "passes"), Figure(page, "nudge")
    figure.root.locator("[name=parameter]:checked").focus()
    page.keyboard.press("ArrowDown")
    expect(figure.shown("nudging")).to_contain_text("W₁₂")
    expect(other.root.locator("[name=parameter]:checked")).to_have_value("W11")


def verdicts(figure):
    return figure.root.locator("[data-show=verdict]").all_text_contents()


def test_the_right_feature_solves_each_dataset_but_the_spiral(page):
    figure = Figure(page, "features")
    for phrase, solved in [
        ("the plain features", [False, False, False]),
        ("The product", [True, False, False]),
        ("The two squares", [False, True, False]),
        ("With all seven", [True, True, False]),
    ]:
        follow(figure, phrase)
        assert ["solved" in verdict for verdict in verdicts(figure)] == solved
    baked = verdicts(figure)[2].split()[0]
    expect(page.locator("#features")).to_contain_text(f"gets only {baked} of")
    for box in figure.control("feature").all():
        box.uncheck()
    figure.settle()
    assert verdicts(figure) == ["undecided"] * 3


def test_features_train_as_they_do_in_jax(page):
    figure = Figure(page, "features")
    follow(figure, "The two squares")
    model = jb.sweep(
        ["circles"], ["tanh"], [0], [1.0], frames=100, steps_per_frame=4,
        feature_map=("x1^2", "x2^2"), init_scale=0.0,
    ).select()  # fmt: skip
    w, b = model.network.layers[0]
    shown = figure.root.locator("[data-show=score]").nth(1).text_content()
    terms = re.findall(r"−?\d+\.\d", re.sub(r"\s", "", shown))
    assert list(map(as_number, terms)) == pytest.approx([*b, *w[0]], abs=0.051)


def test_units_add_up_and_need_a_nonlinearity(page):
    figure = Figure(page, "units")
    accuracies = []
    for count, phrase in enumerate(["One unit", "Add a second", "Three together"], 1):
        follow(figure, phrase)
        expect(figure.root.locator(CHECKED)).to_have_count(count)
        accuracies.append(figure.number("accuracy"))
    assert 50 < accuracies[0] < accuracies[1] < 98 <= accuracies[2]
    follow(figure, "ReLU")
    assert figure.number("accuracy") >= 98
    figure.choose("activation", "linear")
    assert figure.number("accuracy") < 70


def test_xor_unfolds_slowly_on_a_grid_that_keeps_an_inside(page):
    figure = Figure(page, "unfold")

    def coloured():
        """Of the hidden plane's pixels, the shares that are orange and that are blue."""
        pixels = np.asarray(figure.picture(), int)
        warmth = (pixels[..., 0] - pixels[..., 2]) * (pixels[..., 3] > 20)
        return np.array([np.mean(warmth > 60), np.mean(warmth < -60)])

    orange, blue = coloured()
    assert orange > 0.1 > 4 * blue
    shrinking = []
    for frame in (0, 10, 20, 40):
        figure.set("frame", frame)
        shrinking.append(coloured()[1])
    assert shrinking[1] > 0.1
    assert all(np.diff([*shrinking, blue]) < 0)


def test_softmax_shares_the_probability_and_its_error_is_the_gradient(page):
    figure = Figure(page, "softmax")

    def column(name):
        cells = figure.root.locator(f"tbody [data-show={name}]").all_text_contents()
        return np.array(list(map(as_number, cells)))

    for phrase, likeliest in [
        ("Far along an arrow", [1]),
        ("On a border", [1, 2]),
        ("Where all three meet", [0, 1, 2]),
        ("badly wrong", [2]),
    ]:
        follow(figure, phrase)
        assert np.flatnonzero(column("chance") == column("chance").max()).tolist() == likeliest
    assert column("error")[1] < -0.8
    before = column("score")
    figure.root.locator(".handle").press("ArrowLeft")
    figure.choose("truth", 0)
    z = column("score")
    assert z[0] > before[0]
    loss, slopes = jax.value_and_grad(lambda z: -jax.nn.log_softmax(z)[0])(z)
    assert column("chance") == pytest.approx(np.asarray(jax.nn.softmax(z)), abs=HALF_A_DIGIT)
    assert column("error") == pytest.approx(np.asarray(slopes), abs=HALF_A_DIGIT)
    assert figure.number("loss") == pytest.approx(float(loss), abs=HALF_A_DIGIT)
    assert figure.number("total") == pytest.approx(column("power").sum())


@pytest.mark.parametrize("kind", ["features", "units", "unfold"])
def test_a_run_of_the_wrong_shape_is_refused(author, kind):
    run = RUN.replace("width = 3", "width = 0")
    result = author.attempt(f'{run}## Mine\n\n{{{{ figure("{kind}", run="one") }}}}\n')
    assert result.status == 1
    assert f"the {kind} figure needs" in result.err


def test_the_answers_about_the_passes_set_that_figure_and_not_the_nudge(page):
    figure = Figure(page, "passes")
    follow(figure, "no error gets through")
    expect(figure.root.get_by_role("radio", name="ReLU")).to_be_checked()
    follow(figure, "the slope")
    expect(figure.root.get_by_role("radio", name="0", exact=True)).to_be_checked()
