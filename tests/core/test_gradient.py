"""Properties of the gradient, over depth, width, activation, data and weight scale."""

from dataclasses import replace
from itertools import pairwise

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from jax.flatten_util import ravel_pytree
from scipy.special import log_softmax, softmax

import jaxboundary as jb
from jaxboundary.core.features import features
from jaxboundary.core.network import forward

SMOOTH = ["tanh", "sigmoid", "linear"]


@pytest.fixture(autouse=True)
def _float64():
    with jax.enable_x64():
        yield


def bump(point):
    return jnp.exp(-(point**2).sum()), point[0], point[0] * point[1]


# Each shape compiles, so shapes, classes and maps are drawn together, and not each with each.
KINDS = [
    ((), 2, None),
    ((), 4, None),
    ((), 2, ("x1^2", "x2^2", "x1*x2")),
    ((1,), 2, None),
    ((2,), 3, ("x1", "sin(x1)", "sin(x2)")),
    ((7,), 2, None),
    ((3, 5), 12, None),
    ((4, 1, 3), 2, bump),
]
NEURON, WIDE = KINDS[:1], KINDS[4:]


@st.composite
def problems(draw, kinds=KINDS, activations=(*SMOOTH, "relu")):
    random = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    hidden, classes, feature_map = draw(st.sampled_from(kinds))
    sizes = (3 if feature_map else 2, *hidden, 1 if classes == 2 else classes)
    scale, n = draw(st.sampled_from([0.01, 1.0, 3.0])), draw(st.sampled_from([1, 12]))
    layers = tuple(
        jb.Layer(scale * random.normal(size=(units, fan_in)), scale * random.normal(size=units))
        for fan_in, units in pairwise(sizes)
    )
    data = jb.Dataset(random.normal(size=(n, 2)), random.integers(0, classes, n).astype(float))
    return jb.Network(layers, draw(st.sampled_from(activations)), feature_map), data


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
    sums = forward(net, features(net.feature_map, data.x.T))[1][:-1]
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


@given(problems(WIDE), st.randoms())
def test_permuting_units_permutes_the_gradient(problem, random):
    net, data = problem
    order = np.array(random.sample(range(net.hidden[0]), net.hidden[0]))

    def permute(net):
        first, second, *rest = net.layers
        moved = jb.Layer(first.w[order], first.b[order]), jb.Layer(second.w[:, order], second.b)
        return replace(net, layers=(*moved, *rest))

    close(jb.gradients(permute(net), data), permute(jb.gradients(net, data)))


@given(problems(activations=SMOOTH))
def test_a_small_step_never_raises_a_smooth_loss(problem):
    net, data = problem
    assert jb.loss(jb.train_step(net, data, 1e-7), data) <= jb.loss(net, data) + 1e-14


@given(problems(NEURON))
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


@given(problems())
def test_l1_pulls_every_weight_equally_and_spares_biases(problem):
    net, data = problem
    plain, pulled = (jb.train_step(net, data, 0.1, l1=l1) for l1 in (0.0, 0.5))
    for start, a, b in zip(net.layers, plain.layers, pulled.layers, strict=True):
        close(b, jb.Layer(a.w - 0.05 * np.sign(start.w), a.b))


@pytest.mark.parametrize("activation", [jnp.sin, "gelu", "silu", "leaky_relu"])
def test_other_activations_get_their_slopes_from_autodiff(activation):
    net = jb.init_network(jax.random.key(0), (3, 3), activation)
    data = jb.make_dataset(jax.random.key(1), "moons", 12)
    close(jb.gradients(net, data), jax.grad(jb.loss)(net, data))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@given(
    st.lists(
        st.sampled_from([0.0, 90.0, 1e30, -1e30]) | st.floats(-1e4, 1e4), min_size=4, max_size=4
    ),
    st.integers(0, 3),
)
def test_a_points_slope_is_its_error_under_softmax(dtype, z, y):
    z = np.array(z, dtype)
    net = jb.Network((jb.Layer(np.zeros((4, 2), dtype), z),))
    data = jb.Dataset(np.ones((1, 2)), np.array([y]))
    guess = softmax(z.astype(float))
    for slopes in (jb.gradients(net, data), jax.grad(jb.loss)(net, data)):
        np.testing.assert_allclose(slopes.layers[0].b, guess - np.eye(4)[y], atol=1e-6)
    np.testing.assert_allclose(jb.probability(net, data.x), [guess], atol=1e-6)
    assert jb.loss(net, data) == pytest.approx(-log_softmax(z.astype(float))[y], rel=1e-6, abs=1e-6)


def test_named_features_are_what_their_names_say():
    names = ("x1", "x2", "x1^2", "x2^2", "x1*x2", "sin(x1)", "sin(x2)")
    net = jb.Network((jb.Layer(np.eye(7), np.zeros(7)),), feature_map=names)
    close(jb.logits(net, [[0.25, -0.75]]), np.array([0.25, -0.75, 0.0625, 0.5625, -0.1875, 1, 1]))


def mean_step(net, data, steps, **options):
    """The mean of the gradients that training sees, taken by an optimiser that never moves."""
    still = optax.chain(
        optax.trace(1.0), optax.scale_by_schedule(lambda t: (t == steps - 1) / steps)
    )
    run = jb.train(
        net, data, optimizer=still, frames=1, steps_per_frame=steps, grid_size=None, **options
    )
    return flat(run.network) - flat(net)


@pytest.mark.parametrize(("n", "size", "classes"), [(24, 6, 2), (25, 6, 3), (7, 1, 2), (10, 10, 3)])
def test_the_mean_over_each_epoch_is_the_full_gradient(n, size, classes):
    net = jb.init_network(jax.random.key(n), 3, classes=classes)
    data = jb.make_dataset(jax.random.key(1), "spiral", n, classes=classes)
    epochs = mean_step(net, data, 2 * -(-n // size), batch_size=size, key=jax.random.key(5))
    close(epochs, jb.gradients(net, data))


@pytest.mark.parametrize("weights", ["balanced", {0: 1, 1: 3}])
def test_a_class_weight_counts_as_repeated_points(weights):
    net, (x, _) = (
        jb.init_network(jax.random.key(0), 3),
        jb.make_dataset(jax.random.key(1), "xor", 8),
    )
    y = np.array([0, 0, 0, 0, 0, 0, 1, 1])
    rows = np.array([*range(8), 6, 7, 6, 7])
    weighted = mean_step(net, jb.Dataset(x, y), 1, class_weight=weights)
    close(weighted, jb.gradients(net, jb.Dataset(x[rows], y[rows])))
