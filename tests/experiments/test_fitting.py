import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import jaxboundary as jb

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
