import subprocess
import sys

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
from jax.flatten_util import ravel_pytree
from jax.sharding import Mesh, NamedSharding, PartitionSpec
from sklearn.neighbors import KNeighborsClassifier

import jaxboundary as jb
from jaxboundary.core.datasets import DATASETS
from jaxboundary.core.speed import hints

key = jax.random.key
DATA = jb.make_dataset(key(0), "moons", 64)
NET = jb.init_network(key(1), 4)
# What version 0.1.0 gives for these two.
RELEASED_POINT = [-0.1436438, -0.3602389]
RELEASED_WEIGHTS = [-1.807543, 2.2681422]


def weights(net):
    return ravel_pytree(net)[0]


@pytest.mark.parametrize("hidden", [(), (4,), (5, 3)])
@pytest.mark.parametrize("gaps", [3, [1, 2, 4, 1, 7]])
def test_scan_equals_a_python_loop(hidden, gaps):
    net, test = jb.init_network(key(1), hidden), jb.make_dataset(key(2), "moons", 30)
    run = jb.train(net, DATA, 0.3, frames=5, steps_per_frame=gaps, weight_decay=0.01, test=test)
    np.testing.assert_array_equal(run.steps, np.cumsum([0, *np.broadcast_to(gaps, 5)]))
    for frame, gap in enumerate(np.diff(run.steps, prepend=0)):
        for _ in range(gap):
            net = jb.train_step(net, DATA, 0.3, 0.01)
        np.testing.assert_allclose(weights(run.at(frame)), weights(net), atol=1e-5)
        kept = [run.loss, run.accuracy, run.test_loss, run.test_accuracy]
        measured = [f(net, data) for data in (DATA, test) for f in (jb.loss, jb.accuracy)]
        np.testing.assert_allclose([series[frame] for series in kept], measured, atol=1e-5)


def test_a_grids_columns_follow_x1_and_its_rows_x2():
    run = jb.train(NET, DATA, 0.3, 6, 2, grid_size=5, extent=(-1, 3, 0, 2))
    np.testing.assert_array_equal(run.grid_steps, [0, 8, 12])
    expected = jb.probability(run.network, [[2, 0.5], [-1, 2]])
    np.testing.assert_allclose([run.grids[-1, 1, 3], run.grids[-1, 4, 0]], expected, atol=1e-6)
    assert jb.train(NET, DATA, 0.3).grids.shape == (51, 44, 44)


def test_a_new_rate_decay_or_seed_compiles_nothing(compiles):
    def train(seed, rate, decay):
        net, data = jb.init_network(key(seed), 11), jb.make_dataset(key(seed), "moons", 50)
        jb.train(jb.train_step(net, data, rate), data, rate, 3, 2, decay)
        jb.sweep(["moons"], widths=[11], learning_rates=[rate], seeds=[seed], n=50, frames=3)

    train(0, 0.1, 0.0)
    assert compiles
    compiles.clear()
    train(7, 0.25, 0.01)
    assert compiles == []


@pytest.mark.parametrize("name", sorted(set(DATASETS) - {"xor_corners"}))
@pytest.mark.parametrize("n", [2, 7, 256])
def test_datasets_have_n_balanced_points(name, n):
    x, y = jb.make_dataset(key(0), name, n)
    assert x.shape == (n, 2)
    assert abs(2 * y.sum() - n) <= 1
    assert np.abs(x).max() < 1.25


def test_the_default_start_learns_the_spiral_and_the_corners():
    def solved(name, seeds):
        runs = [
            jb.train(jb.init_network(key(seed)), jb.make_dataset(key(100 + seed), name), 1.0)
            for seed in range(seeds)
        ]
        return sum(run.accuracy[-1] >= 0.98 for run in runs)

    assert solved("spiral", 10) >= 9
    assert solved("xor_corners", 20) == 20


@pytest.mark.parametrize("seed", range(3))
def test_one_neuron_separates_blobs_and_gives_up_on_xor(seed):
    def run(name):
        return jb.train(jb.init_network(key(seed), ()), jb.make_dataset(key(seed), name), 1.0)

    assert run("blobs").accuracy[-1] == 1
    for name in ("xor", "xor_corners"):
        assert run(name).loss[-1] == pytest.approx(np.log(2), abs=1e-5)


def test_own_metrics_see_every_snapshot():
    metrics = {"norm": lambda net, _: jnp.linalg.norm(weights(net)), "again": jb.loss}
    run = jb.train(NET, DATA, 0.3, steps_per_frame=[1, 2, 4], metrics=metrics)
    np.testing.assert_array_equal(run.steps, [0, 1, 3, 7])
    np.testing.assert_allclose(run.metrics["again"], run.loss, atol=1e-6)
    assert run.metrics["norm"][2] == pytest.approx(np.linalg.norm(weights(run.at(2))))


def test_the_starting_scale_multiplies_every_weight():
    for scale in (0, 0.5):
        scaled = jb.init_network(key(1), 4, init_scale=scale)
        np.testing.assert_array_equal(weights(scaled), scale * weights(NET))


def test_a_seed_names_one_experiment_in_either_precision():
    def experiment():
        model = jb.sweep(["spiral"], seeds=[3], frames=1, steps_per_frame=1).select()
        pure = jb.make_dataset(key(0), "spiral").x, weights(jb.init_network(key(3)))
        return model.points.x, weights(model.run.at(0)), *pure

    single = experiment()
    with jax.enable_x64():
        double = experiment()
    for a, b in zip(single, double, strict=True):
        assert b.dtype == np.float64
        np.testing.assert_allclose(a, b, atol=2e-6)


def test_released_seeds_keep_their_data_and_starts():
    np.testing.assert_allclose(DATA.x[1], RELEASED_POINT, atol=1e-6)
    np.testing.assert_allclose(NET.layers[0].w[0], RELEASED_WEIGHTS, atol=1e-6)


@pytest.mark.parametrize("name", ["blobs", "circles", "spiral"])
@pytest.mark.parametrize("classes", [3, 10])
def test_more_classes_fill_the_plane_and_stay_apart(name, classes):
    x, y = map(np.asarray, jb.make_dataset(key(0), name, 3000, classes=classes))
    assert np.bincount(y.astype(int)).tolist() == [3000 // classes] * classes
    assert 0.8 < np.abs(x).max() < 1.25
    assert KNeighborsClassifier(1).fit(x[:2500], y[:2500]).score(x[2500:], y[2500:]) > 0.85


def test_a_grid_of_three_classes_holds_each_ones_probability():
    data, net = (
        jb.make_dataset(key(0), "blobs", 30, classes=3),
        jb.init_network(key(1), 4, classes=3),
    )
    run = jb.train(net, data, 1.0, 4, grid_size=3, extent=(-1, 1, 0, 2))
    np.testing.assert_allclose(
        run.grids[-1, 0, 2], jb.probability(run.network, [[1, 0]])[0], atol=1e-6
    )
    assert run.accuracy[-1] == jb.accuracy(run.network, data) == 1


def test_train_runs_under_jit_even_on_constants():
    inside = jax.jit(lambda: jb.train(NET, DATA, 0.3, 4, 2).loss)()
    np.testing.assert_allclose(inside, jb.train(NET, DATA, 0.3, 4, 2).loss, atol=1e-6)


def test_grad_through_train_matches_finite_differences():
    with jax.enable_x64():
        net = jb.init_network(key(1), 4)

        def final_loss(rate):
            return jb.train(net, DATA, rate, 3, 4).loss[-1]

        assert final_loss(0.3).dtype == np.float64
        slope = (final_loss(0.3 + 1e-6) - final_loss(0.3 - 1e-6)) / 2e-6
        assert jax.grad(final_loss)(0.3) == pytest.approx(float(slope), rel=1e-5)


def test_vmap_runs_on_arrays_sharded_over_two_devices():
    mesh = Mesh(np.array(jax.devices("cpu")), ("runs",))
    rates = jax.device_put(
        jnp.array([0.1, 0.2, 0.3, 0.4]), NamedSharding(mesh, PartitionSpec("runs"))
    )
    runs = jax.jit(jax.vmap(lambda rate: jb.train(NET, DATA, rate, 4, 2)))(rates)
    assert [shard.data.shape for shard in runs.loss.addressable_shards] == [(2, 5), (2, 5)]
    np.testing.assert_allclose(
        np.asarray(runs.loss)[2], jb.train(NET, DATA, 0.3, 4, 2).loss, atol=1e-5
    )


def test_more_than_two_features_train_without_grids():
    x = np.random.default_rng(0).normal(size=(100, 5))
    run = jb.train(jb.init_network(key(0), 4, inputs=5), jb.Dataset(x, x[:, 4] > 0), 1.0, 20)
    assert run.grids is None
    assert run.accuracy[-1] == 1


def test_compiler_options_are_probed():
    known = {"xla_embed_ir_in_executable": False}
    assert hints.known_options({"no_such_option": 1} | known) == known


@pytest.mark.parametrize(("width", "n", "runs"), [(1, 2000, 4), (0, 60_000, 1), (2, 20_000, 2)])
def test_narrow_networks_train_on_many_points(width, n, runs):
    swept = jb.sweep(["moons"], widths=[width], n=n, seeds=range(runs), frames=1, steps_per_frame=1)
    model = swept.select(seed=0)
    stepped = jb.train_step(model.run.at(0), (model.points.x, model.points.y), 1.0)
    np.testing.assert_allclose(weights(model.network), weights(stepped), atol=1e-4)


STACK = jax.tree.map(lambda leaf: jnp.stack([leaf, leaf]), NET)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: jb.loss(NET, jb.Dataset(DATA.x, DATA.y[:, None])), r"data.y .*\(64,\).*\(64, 1\)"),
        (
            lambda: jax.jit(jb.gradients)(NET, jb.Dataset(DATA.x, DATA.y[:, None])),
            r"data.y .*\(64, 1\)",
        ),
        (lambda: jb.logits(STACK, DATA.x), "net must be one network"),
        (lambda: jb.logits(NET, DATA.x.T), r"x must have shape \(n, 2\).*\(2, 64\)"),
        (lambda: jb.train(NET, jb.Dataset(DATA.x, 2 * DATA.y - 1), 1.0), "from 0 to 1, but has -1"),
        (lambda: jb.train(NET, DATA, 1.0, test=jb.Dataset(DATA.x, DATA.y[1:])), "test.y"),
        (lambda: jb.make_dataset(key(0), "spirals"), "'spirals'. Did you mean 'spiral'"),
        (lambda: jb.make_dataset(key(0), "moons", 0), "n must be .* from 2 to .*, but is 0"),
        (lambda: jb.init_network(key(0), 4, "elu"), "activation must be one of .*'elu'"),
        (lambda: jb.init_network(key(0), (4, 0)), "hidden .* but is 0"),
        (lambda: jb.train(NET, DATA, -1.0), "learning_rate .* but is -1"),
        (lambda: jb.init_network(0, 4), "key must be one key"),
        (lambda: jb.train(NET, DATA, optimizer=optax.adam), "optimizer must be"),
        (lambda: jb.train(NET, DATA), "neither"),
        (lambda: jb.train(NET, DATA, 0.1, optimizer=optax.sgd(0.1)), "learning_rate must be left"),
        (lambda: jb.train(NET, DATA, optimizer="newton"), "needs a lone neuron"),
        (lambda: jb.train(NET, DATA, 1.0, batch_size=0), "batch_size"),
        (lambda: jb.train(NET, DATA, 1.0, metrics={"loss": jb.loss}), "not in use"),
        (lambda: jb.train(NET, DATA, 1.0, 4, [1, 2]), "must list 4 frames"),
        (lambda: jb.train(NET, DATA, 1.0, grid_size=10**5), "grid_size .* 2,048"),
        (lambda: jb.train(NET, DATA, 1.0, frames=10**9), "frames .* 1,000,000"),
        (lambda: jb.train(NET, DATA, 1.0, frames=10**6, grid_size=2000), "GB, over the limit"),
        (lambda: jb.init_network(key(0), 10**6), "hidden .* 65,536"),
        (lambda: jb.init_network(key(0), (60_000, 60_000)), "number of weights"),
        (lambda: jb.init_network(key(0), feature_map=["x1", "x3"]), "feature_map .*'x3'"),
        (lambda: jb.init_network(key(0), inputs=3, feature_map=["x1"]), "two features"),
        (lambda: jb.make_dataset(key(0), "moons", classes=3), "classes of moons"),
        (lambda: jb.make_dataset(key(0), "moons", 10**12), "n must be"),
        (lambda: jb.loss(jb.init_network(key(0), classes=3), (DATA.x, DATA.y / 2)), "has 0.5"),
        (lambda: jb.train(NET, DATA, 1.0, frames=0), "frames"),
        (lambda: jb.train(NET, DATA, 1.0, 4, 2).at(5), "frame .* but is 5"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(jb.InputError, match=message):
        call()


def test_importing_loads_no_plotting_and_changes_no_setting():
    script = (
        "import sys, jax; before = dict(jax.config.values); import jaxboundary; jaxboundary.fit; "
        "print({'matplotlib', 'jinja2'} & set(sys.modules), "
        "before.items() <= jax.config.values.items())"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set() True"
    )


@pytest.mark.parametrize(
    "run",
    [
        lambda a: jb.train(NET, DATA, optimizer=optax.sgd(a), frames=1, grid_size=None),
        lambda a: jb.train(jb.Network(NET.layers, lambda z: a * z), DATA, 0.1, 1, grid_size=None),
    ],
    ids=["optimizer", "activation"],
)
def test_grad_reaches_a_number_inside_the_callers_own_function(run):
    slope = jax.grad(lambda a: run(a).loss[-1])(0.2)
    higher, lower = jax.vmap(run)(jnp.array([0.205, 0.195])).loss[:, -1]
    np.testing.assert_allclose(slope, (higher - lower) / 0.01, rtol=0.02)


def test_a_traced_class_weight_is_refused_by_name():
    with pytest.raises(jb.InputError, match="class_weight is compiled in"):
        jax.vmap(lambda w: jb.train(NET, DATA, 0.1, class_weight={1: w}))(jnp.ones(2))


@pytest.mark.parametrize(
    ("own", "message"),
    [
        ({"activation": np.tanh}, "activation must be a function of an array, written with jax"),
        ({"activation": jnp.sum}, "activation must be elementwise"),
        ({"feature_map": np.sin}, "feature_map must be a function of one point"),
        ({"feature_map": lambda x1, x2: x1 * x2}, "feature_map must be a function of one point"),
    ],
)
def test_an_own_function_that_cannot_work_is_refused_by_name(own, message):
    with pytest.raises(jb.InputError, match=message):
        jb.init_network(key(0), 3, **own)


def test_a_seed_names_the_same_data_with_another_of_jaxs_generators():
    usual = jb.make_dataset(key(7), "moons", 1100)
    with jax.default_prng_impl("rbg"):
        np.testing.assert_array_equal(jb.make_dataset(key(7), "moons", 1100).x, usual.x)
