"""The page's one numeric script, held to JAX."""

import jax
import numpy as np
import pytest

import jaxboundary as jb
from jaxboundary.core.activations import ACTIVATIONS
from jaxboundary.core.speed.draws import draw
from jaxboundary.site.baking.packing import flat_weights
from jaxboundary.site.rules import RULES
from tests.browser.driving import import_numerics

DATA = jb.make_dataset(jax.random.key(0), "moons", 150)
SHAPES = [(), (1,), (64,), (7, 4), (5, 5, 5), (6, 3, 8, 4)]
TRAIN = """({sizes, activation, weights, x1, x2, y, steps, rate, decay}) => {
    const net = {sizes, activation, weights: Float64Array.from(weights)};
    const batch = {x1: Float64Array.from(x1), x2: Float64Array.from(x2), y: Float64Array.from(y)};
    const slopes = new Float64Array(weights.length);
    for (let step = 0; step < steps; step++) {
        for (let at = 0; at < y.length; at += numerics.BLOCK) {
            numerics.backpropagate(net, batch, at, slopes);
        }
        numerics.descend(net, slopes, y.length, rate, decay);
    }
    return [...net.weights];
}"""


@pytest.fixture(scope="module")
def page(browser):
    page = browser.new_page()
    import_numerics(page)
    return page


@pytest.mark.parametrize("hidden", SHAPES)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_steps_match_jax(page, activation, hidden):
    usual = jb.init_network(jax.random.key(1), hidden, activation)
    first, *rest = usual.layers
    saturated = jb.Network((jb.Layer(8 * first.w, 8 * first.b), *rest), activation)
    (x1, x2), sizes = DATA.x.T.tolist(), [2, *hidden, 1]
    for net, steps, rate, tolerance in [
        (usual, 1, 1.0, 1e-5), (saturated, 1, 1.0, 1e-5),
        (usual, 200, 0.03, 1e-3), (saturated, 200, 0.001, 1e-3),
    ]:  # fmt: skip
        job = {"sizes": sizes, "activation": activation, "weights": flat_weights(net).tolist()}
        job |= {
            "x1": x1,
            "x2": x2,
            "y": DATA.y.tolist(),
            "steps": steps,
            "rate": rate,
            "decay": 0.02,
        }
        expected = jb.train(net, DATA, rate, 1, [steps], 0.02, grid_size=None).network
        np.testing.assert_allclose(
            page.evaluate(TRAIN, job), flat_weights(expected), atol=tolerance
        )


@pytest.mark.parametrize("hidden", [(), (5,), (4, 4)])
@pytest.mark.parametrize("activation", ["tanh", "relu"])
def test_starting_weights_are_dealt_as_in_jax(page, activation, hidden):
    key = jax.random.key(3)
    dealt = page.evaluate(
        "([sizes, spread, z]) => [...numerics.scatterWeights(sizes, spread, () => z.shift())]",
        [[2, *hidden, 1], RULES["spreads"][activation], draw(key, 99).normal[:99].tolist()],
    )
    np.testing.assert_allclose(
        dealt, flat_weights(jb.init_network(key, hidden, activation)), atol=1e-6
    )


def test_a_points_loss_is_finite_far_out(page):
    z = np.array([-1e4, -20, 0, 3, 1e4])
    losses = page.evaluate("(scores) => scores.map((z) => numerics.pointLoss(z, 1))", z.tolist())
    np.testing.assert_allclose(losses, np.logaddexp(0, -z), atol=1e-12)
