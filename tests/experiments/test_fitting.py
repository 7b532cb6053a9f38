import jax
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import jaxboundary as jb

pytestmark = pytest.mark.filterwarnings("ignore::jaxboundary.SeparableWarning")

RANDOM = np.random.default_rng(0)
UNIT = RANDOM.uniform(-1, 1, (200, 2))
Y = RANDOM.random(200) < 1 / (1 + np.exp(-(UNIT @ (3, -2) + 0.5)))
BEST = LogisticRegression(C=1e9, tol=1e-10).fit(UNIT, Y)


@pytest.mark.parametrize(
    ("center", "spread"),
    [((65, 65), (35, 35)), ((1.7e9, 0), (300, 1e5)), ((5, 100), (0.005, 0.005))],
)
def test_a_neuron_is_logistic_regression_in_the_users_units(center, spread):
    x = center + UNIT * spread
    model = jb.fit(x, Y, hidden=())
    np.testing.assert_allclose(model.coef_, BEST.coef_ / spread, rtol=1e-3)
    np.testing.assert_allclose(model.predict_proba(x), BEST.predict_proba(UNIT), atol=1e-3)
    np.testing.assert_allclose(
        x @ model.coef_[0] + model.intercept_, model.decision_function(x), atol=1e-4
    )


@pytest.mark.parametrize("labels", [("no", "yes"), (-1, 1), (99, 100), (False, True)])
def test_predictions_use_the_users_labels(labels):
    y = np.where(UNIT[:, 0] > 0, labels[1], labels[0])
    model = jb.fit(UNIT, y, hidden=())
    assert model.classes_.tolist() == list(labels)
    assert model.predict([[0.9, 0], [-0.9, 0]]).tolist() == list(labels[::-1])
    assert model.predict_proba([[0.9, 0]])[0, 1] > 0.99


def test_a_data_frames_columns_go_by_name():
    frame = pd.DataFrame(UNIT, columns=["a", "b"])
    model = jb.fit(frame, Y, hidden=())
    np.testing.assert_array_equal(model.predict(frame[["b", "a"]]), model.predict(frame))


def test_test_points_are_scaled_as_the_training_points_are(model):
    test = model.sample.test
    assert model.run.test_accuracy[-1] == pytest.approx(
        np.mean(model.predict(test.x) == test.classes[test.y])
    )
    assert np.abs(model.scale(model.points.x)).max() == pytest.approx(1)


def test_a_mild_outlier_does_not_squash_the_rest():
    x = np.vstack([UNIT, [[20, 0]]])
    model = jb.fit(x, [*Y, True], hidden=())
    np.testing.assert_allclose(model.coef_, BEST.coef_, rtol=0.01)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (np.vstack([UNIT, [[1e9, 0]]]), [*Y, True], "outlier 1000000000"),
        (np.where(np.arange(200)[:, None] < 20, (9999, 0), UNIT), Y, "outlier 9999"),
        (UNIT * (1, 0), Y, '"x₂" must vary'),
        (np.where(UNIT > 0.99, np.nan, UNIT), Y, r"x\[\d+, \d\] is nan"),
        (UNIT, Y[:, None], r"shape \(n,\)"),
        (UNIT, Y[1:], "200 points"),
        (UNIT, None, "labels"),
    ],
)
def test_unusable_points_are_explained(x, y, message):
    with pytest.raises(jb.InputError, match=message):
        jb.fit(x, y)


def test_a_small_distant_class_is_no_outlier():
    far = np.arange(200) < 20
    assert jb.fit(UNIT + 500 * far[:, None], far, hidden=()).run.accuracy[-1] == 1


def test_only_a_neuron_has_coefficients(model):
    assert not hasattr(model, "coef_")


def weights(net):
    return np.concatenate([np.ravel(leaf) for leaf in jax.tree.leaves(net)])


def test_a_named_rate_is_plain_descent_from_the_seed():
    model = jb.fit(UNIT, Y, 5, learning_rate=0.3, seed=4, frames=5, scale=False)
    run = jb.train(jb.init_network(jax.random.key(4), 5), jb.Dataset(UNIT, Y), 0.3, 5)
    np.testing.assert_allclose(weights(model.network), weights(run.network), atol=1e-5)
    np.testing.assert_array_equal(model.scale(UNIT), UNIT)


def test_three_classes_answer_in_their_own_labels():
    x, y = jb.make_dataset(jax.random.key(0), "circles", 300, classes=3)
    names = np.array(["outer", "middle", "inner"])[np.int32(y)]
    model = jb.fit(100 * x, names, hidden=0, feature_map=("x1^2", "x2^2"))
    assert model.classes_.tolist() == ["inner", "middle", "outer"]
    assert model.predict([[0, 0], [0, -55], [90, 0]]).tolist() == ["inner", "middle", "outer"]
    np.testing.assert_allclose(model.predict_proba(100 * x).sum(axis=1), 1)
    assert model.score(100 * x, names) == pytest.approx(model.run.accuracy[-1])
    assert not hasattr(model, "coef_")


def test_training_on_from_a_model_is_one_longer_run():
    first = jb.fit(UNIT * 50, Y, 5, learning_rate=0.3, frames=5)
    whole = jb.fit(UNIT * 50, Y, 5, learning_rate=0.3, frames=5, steps_per_frame=32)
    for init in (first, first.network):
        second = jb.fit(UNIT * 50, Y, learning_rate=0.3, frames=5, init=init)
        np.testing.assert_allclose(weights(second.network), weights(whole.network), atol=1e-5)
    on_fewer = jb.fit(UNIT[:9] * 50, Y[:9], learning_rate=0, frames=1, init=first)
    np.testing.assert_allclose(on_fewer.predict_proba(UNIT), first.predict_proba(UNIT), atol=1e-6)
    with pytest.raises(jb.InputError, match="init has width 5"):
        jb.fit(UNIT, Y, hidden=8, init=first)


def test_class_weights_go_by_label_and_match_scikit_learn():
    y = np.where(Y, "yes", "no")
    for chosen in ("balanced", {"no": 5}):
        best = LogisticRegression(C=1e9, tol=1e-10, class_weight=chosen).fit(UNIT, y)
        model = jb.fit(UNIT, y, hidden=(), class_weight=chosen)
        np.testing.assert_allclose(model.predict_proba(UNIT), best.predict_proba(UNIT), atol=1e-4)
        unweighted = jb.loss(model.network, (model.scale(UNIT), Y))
        assert model.run.loss[-1] == pytest.approx(float(unweighted), abs=1e-6)
    with pytest.raises(jb.InputError, match=r"class_weight must name .* 'maybe'"):
        jb.fit(UNIT, y, class_weight={"maybe": 2})


def test_other_numbers_of_rows_compile_nothing(compiles):
    jb.fit(UNIT, Y, frames=2).predict(UNIT)
    compiles.clear()
    model = jb.fit(UNIT[:-3], Y[:-3], frames=2)
    answers = [model.predict(np.resize(UNIT, (rows, 2))) for rows in (0, 1, 77, 9000)]
    assert compiles == []
    np.testing.assert_array_equal(answers[-1], np.resize(model.predict(UNIT), 9000))


def test_jaxs_context_managers_reach_the_training():
    seen = []

    def device(net, data):
        seen.append(jax.default_device.value)
        return 0.0

    with jax.default_device(jax.devices("cpu")[1]):
        jb.fit(UNIT, Y, 2, frames=1, steps_per_frame=1, metrics={"device": device})
    assert seen == [jax.devices("cpu")[1]]
    wild = {"activation": "linear", "learning_rate": 1e12, "frames": 3}
    assert jb.fit(UNIT, Y, **wild).outcome == "diverged"
    with jax.debug_nans(), pytest.raises(FloatingPointError):
        jb.fit(UNIT, Y, **wild)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hidden": 10**6}, "65,536"),
        ({"grid_size": 10**5}, "2,048"),
        ({"frames": 10**9}, "1,000,000"),
        ({"weight_dekay": 1}, "Did you mean 'weight_decay'"),
        ({"noise": 0.1}, "fit takes no noise"),
        ({"optimizer": "sgd"}, "optimizer must be one of gd"),
        ({"learning_rate": 1e39}, "learning_rate"),
        ({"epochs": 9}, "an option of fit must be one of .* frames, steps_per_frame"),
    ],
)
def test_impossible_options_are_refused(options, message):
    with pytest.raises(jb.InputError, match=message):
        jb.fit(UNIT, Y, **options)


def test_a_point_where_the_feature_map_is_undefined_gets_no_class():
    model = jb.fit(abs(UNIT) + 1, Y, 0, feature_map=jax.numpy.log, scale=False, grid_size=None)
    with pytest.raises(jb.InputError, match=r"x\[1\] has no class"):
        model.predict([[1, 1], [-1, 1]])
