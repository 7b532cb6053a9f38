import pickle
from itertools import count, product

import jax
import numpy as np
import optax
import pandas as pd
import pytest

import jaxboundary as jb

SHORT = {"n": 64, "frames": 4, "steps_per_frame": 5}


@pytest.fixture(scope="module")
def result():
    widths = [0, 3, 5, (4, 2)]
    return jb.sweep(
        ["xor", "moons"], ["tanh", "relu", "sigmoid"], widths, [0.1, 0.3], [0, 5], **SHORT
    )


def test_each_swept_run_equals_the_same_run_alone(result):
    assert len(result) == 96
    for model in result:
        dataset, activation, hidden, rate, seed, *_ = model.settings.record().values()
        net = jb.init_network(jax.random.key(seed), hidden, activation)
        alone = jb.train(net, jb.make_dataset(jax.random.key(0), dataset, 64), rate, 4, 5)
        for name in ("params", "loss", "grids", "steps"):
            pairs = (jax.tree.leaves(getattr(run, name)) for run in (model.run, alone))
            for swept, own in zip(*pairs, strict=True):
                np.testing.assert_allclose(swept, own, atol=2e-5)


@pytest.mark.skipif("jax.default_backend() != 'cpu'", reason="Only a CPU shares activations.")
def test_narrow_widths_and_the_usual_activations_share_a_program(compiles):
    jb.sweep(["xor"], ["tanh"], [2], seeds=range(16), n=52, frames=3)
    compiles.clear()
    jb.sweep(["xor"], ["relu"], [3], seeds=range(16), n=53, frames=3)
    assert compiles == []


def test_a_width_that_borrows_a_wider_program_trains_as_it_would_alone():
    alone, joined = (jb.sweep(["xor"], widths=widths, **SHORT) for widths in ([7], [7, 16]))
    for a, b in zip(
        *(jax.tree.leaves(r.select(width=7).run) for r in (alone, joined)), strict=True
    ):
        np.testing.assert_allclose(a, b, atol=1e-5)


def test_toy_datasets_come_with_other_points_held_out(result):
    model = result.models[-1]
    test = model.sample.test
    assert not np.isin(test.x, model.points.x).any()
    assert model.run.test_loss[-1] == pytest.approx(
        float(jb.loss(model.network, (test.x, test.y))), abs=1e-5
    )


def test_a_diverged_run_is_marked_and_harms_no_other():
    def sweep(rates):
        return jb.sweep(["spiral"], ["linear"], [8], rates, n=64, frames=10, steps_per_frame=20)

    mixed = sweep([0.1, 1e12])
    wild = mixed.select(learning_rate=1e12)
    assert wild.outcome == "diverged"
    assert wild.diverged_at == wild.run.steps[np.isfinite(wild.run.loss).argmin()]
    assert wild.record()["accuracy"] is None
    with pytest.raises(jb.InputError, match="diverged by step"):
        wild.predict([[0, 0]])
    calm = sweep([0.1, 0.2]).select(learning_rate=0.1)
    np.testing.assert_array_equal(mixed.select(learning_rate=0.1).run.loss, calm.run.loss)


def test_a_finite_run_that_ends_higher_is_unstable():
    assert jb.sweep(["spiral"], learning_rates=[1000], frames=10).select().outcome == "unstable"


def test_select_needs_exactly_one_run(result):
    chosen = {"dataset": "xor", "activation": "relu", "width": (4, 2), "learning_rate": 0.3}
    assert result.select(**chosen, seed=5).settings.hidden == (4, 2)
    with pytest.raises(jb.InputError, match=r"2 runs .* seed from \[0, 5\]"):
        result.select(**chosen)
    with pytest.raises(jb.InputError, match="no run has"):
        result.select(width=99)


def test_records_make_a_data_frame_and_reprs_are_short(result):
    frame = pd.DataFrame(result.records())
    assert len(frame) == 96
    assert {"test_loss", "test_accuracy", "steps_to_solve", "outcome"} < set(frame)
    assert frame.loss.iloc[3] == result.models[3].run.loss[-1]
    assert repr(result).startswith("Sweep(96 runs = 2 datasets × 3 activations")
    assert len(repr(result.models[0])) < 160


def test_final_results_match_and_progress_counts_up():
    counts = []
    full = jb.sweep(["xor"], seeds=range(9), n=64)
    ends = jb.sweep(
        ["xor"], seeds=range(9), n=64, keep="final", progress=lambda *c: counts.append(c)
    )
    assert ends.records() == full.records()
    np.testing.assert_allclose(ends[8].run.grids, full[8].run.grids[-1:], atol=1e-5)
    assert len(counts) > 1
    assert counts == sorted(counts)
    assert counts[-1] == (9, 9)


def test_own_points_and_an_optimiser(model):
    result = jb.sweep({"mine": model.points}, widths=[8], optimizer=optax.adam(0.05), frames=20)
    assert (
        result.select(dataset="mine").predict(model.points.x) == model.classes_[model.points.y]
    ).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"datasets": "xor"}, "datasets must be a list"),
        ({"widths": [4, (4,)]}, "widths must not repeat"),
        ({"seeds": range(200_000), "widths": range(9)}, "number of runs"),
        ({"seeds": range(10**20)}, "number of runs"),
        ({"seeds": count()}, "number of runs"),
        ({"learning_rates": [1, 1 + 1e-9]}, "learning_rates must not repeat"),
        ({"vary": {"decay": [0, 1]}}, "a setting must be one of"),
        ({"vary": {"n": [8, 16]}, "n": 32}, "n must be given once"),
        ({"vary": {"n": [8, 9]}, "datasets": [(np.eye(2), [0, 1])]}, "only toy datasets"),
        ({"seeds": range(2000), "frames": 10_000}, 'GB. Pass keep="final"'),
        ({"hidden": [2, 4]}, "an option of sweep must be one of datasets, activations, widths"),
        ({"weight_decay": [0, 0.1]}, 'To sweep it, pass vary={"weight_decay"'),
        ({"datasets": np.ones((9, 2))}, r"must be a list, such as \[\(x, y\)\]"),
    ],
)
def test_impossible_sweeps_are_refused(options, message):
    with pytest.raises(jb.InputError, match=message):
        jb.sweep(**{"datasets": ["xor"]} | options)


VARY = {
    "optimizer": ["gd", "adam"],
    "batch_size": [None, 16],
    "weight_decay": [0.0, 0.1],
    "init_scale": [0.5, 2.0],
    "noise": [0.0, 0.2],
}


def test_any_setting_can_be_an_axis():
    shared = {"l1": 0.01, "classes": 3, "feature_map": ("x1", "x2", "x1*x2"), "grid_size": None}
    result = jb.sweep(
        ["blobs"], widths=[3], learning_rates=[0.05], seeds=[1, 2], vary=VARY, **shared, **SHORT
    )
    assert {name: result.axes[name] for name in VARY} == VARY
    chosen = [
        dict(zip([*VARY, "seed"], row, strict=True)) for row in product(*VARY.values(), [1, 2])
    ]
    assert [{name: row[name] for name in chosen[0]} for row in result.records()] == chosen
    for own in chosen:
        key = jax.random.key(own["seed"])
        data = jb.make_dataset(jax.random.key(0), "blobs", 64, own["noise"], 3)
        net = jb.init_network(
            key, 3, classes=3, init_scale=own["init_scale"], feature_map=shared["feature_map"]
        )
        options = {name: own[name] for name in ("optimizer", "batch_size", "weight_decay")}
        alone = jb.train(net, data, 0.05, 4, 5, l1=0.01, key=key, grid_size=None, **options)
        np.testing.assert_allclose(result.select(**own).run.loss, alone.loss, atol=1e-4)


def test_columns_agree_with_records_and_models(result):
    part = result.where(activation="relu", seed=5)
    for name in ("loss", "steps_to_solve", "learning_rate", "width", "outcome"):
        column = [None if value != value else value for value in part.column(name)]
        assert column == [row[name] for row in part.records()]
    assert [model.record() for model in part] == part.records()


def test_many_seeds_get_the_starts_that_each_gets_alone():
    result = jb.sweep(["xor"], widths=[4], seeds=range(300), keep="final", **SHORT)
    for seed in (0, 299):
        start = jb.init_network(jax.random.key(seed), 4).layers[0].w
        np.testing.assert_allclose(result[seed].run.at(0).layers[0].w, start, atol=1e-6)


def test_own_optimisers_and_metrics_are_named_in_records():
    adam, other = optax.adam(0.05), optax.adam(0.01)
    options = {"widths": [3], "metrics": {"again": jb.loss}, **SHORT}
    result = jb.sweep(["xor"], vary={"optimizer": [adam, other, "momentum"]}, **options)
    assert result.column("optimizer").tolist() == ["optax adam", "optax adam (2)", "momentum"]
    assert result.select(optimizer=other) is result.select(optimizer="optax adam (2)")
    np.testing.assert_allclose(result.column("again"), result.column("loss"), atol=1e-6)
    named = jb.sweep(["xor"], vary={"optimizer": {"quick": adam}}, **options)
    assert named.select(optimizer="quick").record()["loss"] == pytest.approx(result[0].run.loss[-1])


def test_own_points_train_as_fit_trains_them(model):
    swept = jb.sweep([model.points], widths=[8], frames=20).select()
    assert swept.settings == model.settings
    np.testing.assert_allclose(swept.run.loss, model.run.loss, atol=1e-4)


def test_a_swept_penalty_gives_each_run_the_defaults_that_it_has_alone():
    points = tuple(map(np.asarray, jb.make_dataset(jax.random.key(0), "moons", 64)))
    swept = jb.sweep([points], widths=[0], vary={"l1": [0, 0.01]}, frames=4, grid_size=None)
    for model in swept:
        alone = jb.fit(*points, hidden=0, l1=model.settings.l1, frames=4, grid_size=None)
        assert model.settings == alone.settings
        np.testing.assert_allclose(model.coef_, alone.coef_, atol=1e-4)


def test_a_model_that_trains_on_with_a_toy_dataset_keeps_its_scaling():
    x, y = map(np.asarray, jb.make_dataset(jax.random.key(0), "moons", 64))
    earlier = jb.fit(3 * x + 1, y, 3, learning_rate=0.1, frames=4)
    (model,) = jb.sweep(["moons"], learning_rates=[0], init=earlier, **SHORT)
    np.testing.assert_allclose(model.decision_function(x), earlier.decision_function(x), atol=1e-5)


def test_own_functions_with_one_name_are_told_apart():
    half, square = (lambda z: z / 2), (lambda z: z * z)
    swept = jb.sweep(["moons"], [half, square], [2], [0.1], grid_size=None, **SHORT)
    assert swept.column("activation").tolist() == ["<lambda>", "<lambda> (2)"]
    assert swept.select(activation=square) is swept.select(activation="<lambda> (2)")
    assert swept[1].network.activation(3.0) == 9
    vary = {"activation": {"half": half}}
    (named,) = jb.sweep(["moons"], None, [2], [0.1], vary=vary, grid_size=None, **SHORT)
    assert named.record() == swept[0].record() | {"activation": "half"}


def test_runs_of_an_optax_optimizer_can_be_pickled():
    swept = jb.sweep(["moons"], widths=[2], optimizer=optax.sgd(0.1), grid_size=None, **SHORT)
    assert pickle.loads(pickle.dumps(swept)).records() == swept.records()
    assert pickle.loads(pickle.dumps(swept[0])).record()["optimizer"] == "optax sgd"


def test_a_slice_of_a_sweep_is_a_sweep(result):
    assert result[2:9:3].records() == result.records()[2:9:3]
    with pytest.raises(jb.InputError, match="must hold a run"):
        result[200:]


def test_a_sweep_over_the_limit_is_refused_before_its_later_runs_are_made():
    with pytest.raises(jb.InputError, match="over the limit of 16 GB"):
        jb.sweep(["moons", "no such set"], vary={"data_seed": range(40)}, frames=10**6)
