"""Properties of the gradient, over depth, width, activation, data and weight scale."""

from itertools import pairwise

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from jax.flatten_util import ravel_pytree

import jaxboundary as jb
from jaxboundary.core.network import forward

SHAPES = [(), (1,), (2,), (7,), (3, 5), (4, 1, 3)]
SMOOTH = ["tanh", "sigmoid", "linear"]


@pytest.fixture(autouse=True)
def _float64():
    with jax.enable_x64():
        yield


@st.composite
def problems(draw, shapes=SHAPES, activations=(*SMOOTH, "relu")):
    random = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    sizes = (2, *draw(st.sampled_from(shapes)), 1)
    scale, n = draw(st.sampled_from([0.01, 1.0, 3.0])), draw(st.sampled_from([1, 12]))
    layers = tuple(
        jb.Layer(scale * random.normal(size=(units, fan_in)), scale * random.normal(size=units))
        for fan_in, units in pairwise(sizes)
    )
    data = jb.Dataset(random.normal(size=(n, 2)), random.integers(0, 2, n).astype(float))
    return jb.Network(layers, draw(st.sampled_from(activations))), data


def flat(net):
    return np.concatenate([np.ravel(leaf) for leaf in jax.tree.leaves(net)])


def close(actual, expected, tolerance=1e-9):
    np.testing.assert_allclose(flat(actual), flat(expected), rtol=tolerance, atol=tolerance)


@given(problems())
def test_gradients_equal_autodiff(problem):
    close(jb.gradients(*problem), jax.grad(jb.loss)(*problem))


@given(problems())
def test_gradients_equal_finite_differences(problem):
    net, data = problem
    sums = forward(net, data.x.T)[1][:-1]
    assume(net.activation != "relu" or all(np.abs(a).min() > 1e-4 for a in sums))
    values, rebuild = ravel_pytree(net)
    rises = [
        jb.loss(rebuild(values + step), data) - jb.loss(rebuild(values - step), data)
        for step in 1e-6 * np.eye(len(values))
    ]
    close(jb.gradients(net, data), np.array(rises) / 2e-6, 1e-5)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@given(
    st.one_of(st.sampled_from([0.0, 17.0, 1e4, -1e4]), st.floats(-1e4, 1e4)),
    st.sampled_from([0, 1]),
)
def test_a_points_slope_is_its_error(dtype, z, y):
    net = jb.Network((jb.Layer(np.zeros((1, 2), dtype), np.array([z], dtype)),))
    data = jb.Dataset(np.ones((1, 2)), np.array([y]))
    error = 0.5 + 0.5 * np.tanh(z / 2) - y
    for slopes in (jb.gradients(net, data), jax.grad(jb.loss)(net, data)):
        assert slopes.layers[0].b[0] == pytest.approx(error, abs=1e-6)
    assert jb.loss(net, data) == pytest.approx(np.logaddexp(0, z) - y * z, rel=1e-6, abs=1e-3)


@given(problems())
def test_reordering_or_duplicating_points_changes_nothing(problem):
    net, (x, y) = problem
    expected = jb.gradients(net, jb.Dataset(x, y))
    close(jb.gradients(net, jb.Dataset(x[::-1], y[::-1])), expected)
    close(jb.gradients(net, jb.Dataset(np.tile(x, (2, 1)), np.tile(y, 2))), expected)


@given(problems(SHAPES[2:]), st.randoms())
def test_permuting_units_permutes_the_gradient(problem, random):
    net, data = problem
    order = np.array(random.sample(range(net.hidden[0]), net.hidden[0]))

    def permute(net):
        first, second, *rest = net.layers
        moved = jb.Layer(first.w[order], first.b[order]), jb.Layer(second.w[:, order], second.b)
        return jb.Network((*moved, *rest), net.activation)

    close(jb.gradients(permute(net), data), permute(jb.gradients(net, data)))


@given(problems(activations=SMOOTH))
def test_a_small_step_never_raises_a_smooth_loss(problem):
    net, data = problem
    assert jb.loss(jb.train_step(net, data, 1e-7), data) <= jb.loss(net, data) + 1e-14


@given(problems([()]))
def test_the_neurons_w_is_perpendicular_to_its_boundary(problem):
    net, _ = problem
    [[w]], [b] = [net.layers[0].w], net.layers[0].b
    along = np.array([-w[1], w[0]])
    line = -b * w / (w @ w) + np.outer([-2, 0, 3], along)
    np.testing.assert_allclose(jb.probability(net, line), 0.5, atol=1e-9)
    assert (jb.logits(net, line + w) > 0).all()


@given(problems())
def test_decay_shrinks_weights_and_spares_biases(problem):
    net, data = problem
    plain, decayed = (jb.train_step(net, data, 0.1, decay) for decay in (0.0, 0.5))
    for start, a, b in zip(net.layers, plain.layers, decayed.layers, strict=True):
        close(b, jb.Layer(a.w - 0.05 * start.w, a.b))
    close(plain, flat(net) - 0.1 * flat(jb.gradients(net, data)))


def test_a_custom_activation_gets_its_slope_from_autodiff():
    net = jb.init_network(jax.random.key(0), (3, 3), jnp.sin)
    data = jb.make_dataset(jax.random.key(1), "moons", 12)
    close(jb.gradients(net, data), jax.grad(jb.loss)(net, data))
