from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pytest

import jaxboundary as jb
from jaxboundary.data.points import as_points, features_like, points_like

X = np.random.default_rng(0).uniform(-1, 1, (60, 2))
Y = X[:, 0] > 0
FRAME = pd.DataFrame(X, columns=["height", "mass"])
QUICK = {"hidden": (), "frames": 10, "weight_decay": 0.01}


def test_classes_are_sorted_unless_the_user_ordered_them():
    sizes = ["small", "large", "medium"] * 20
    ordered = pd.Categorical(sizes, ["small", "tiny", "medium", "large"], ordered=True)
    for y, classes in [
        (sizes, ["large", "medium", "small"]),
        (pd.Series(ordered), ["small", "medium", "large"]),
    ]:
        points = as_points((X, y))
        assert points.classes.tolist() == classes
        assert points.classes[points.y].tolist() == sizes


def test_a_test_set_may_lack_a_class_but_not_add_one():
    points = as_points((X, np.arange(60) % 3 * 10))
    assert points_like((X[:2], [20, 20.0]), points).y.tolist() == [2, 2]
    with pytest.raises(jb.InputError, match="but one is 30"):
        points_like((X[:2], [20, 30]), points)


def test_two_files_may_order_and_spell_things_differently():
    first = jb.Points(X, Y, ("a", "b"), ("No", "Yes"))
    second = points_like(jb.Points(X[:, ::-1], ~Y, ("B", "A"), ("yes", "no")), first)
    assert (second.x.tolist(), second.y.tolist()) == (X.tolist(), first.y.tolist())


@pytest.mark.parametrize("y", [X[:, 0], np.arange(60), np.zeros(60)])
def test_measurements_ids_and_one_class_are_not_labels(y):
    with pytest.raises(jb.InputError, match="y must hold"):
        as_points((X, y))


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["penguins.csv"], {}, "but is 'penguins.csv' alone.*read_points"),
        ([X], {}, "labels y, but is one ndarray alone"),
        ([X, Y], {"test": 0.2}, "but is 0.2 alone"),
        ([np.where(X[3, 1] == X, np.nan, X), Y], {}, r"x\[3, 1\] is nan.*there are 1"),
    ],
)
def test_what_is_not_points_is_named(arguments, options, message):
    with pytest.raises(jb.InputError, match=message):
        jb.fit(*arguments, **options)


def test_other_column_names_are_refused_wherever_points_come_in():
    model, other = jb.fit(FRAME, Y, **QUICK), FRAME.set_axis(["mass", "age"], axis=1)
    for attempt in (
        lambda: model.predict(other),
        lambda: jb.fit(FRAME, Y, test=(other, Y), **QUICK),
        lambda: jb.plot_boundary(model, other, Y),
    ):
        with pytest.raises(jb.InputError, match=r"\['height', 'mass'\], but has \['mass', 'age'\]"):
            attempt()


@pytest.mark.parametrize("unnamed", [X, pd.DataFrame(X)])
def test_unnamed_columns_go_by_position(unnamed):
    np.testing.assert_array_equal(features_like(FRAME, as_points((unnamed, Y))), X)
    np.testing.assert_array_equal(features_like(unnamed, as_points((FRAME, Y))), X)


SECONDS = (1.7e9 + 3600 * X[:, 0]).astype(int)
WHEN = pd.Series(SECONDS.astype("datetime64[s]"))
TOKYO = timezone(timedelta(hours=9))


@pytest.mark.parametrize(
    "when",
    [
        WHEN.astype("datetime64[ns]"),
        WHEN.astype("datetime64[ms]"),
        WHEN.dt.tz_localize(UTC).dt.tz_convert(TOKYO),
        pd.Series([datetime.fromtimestamp(s, TOKYO) for s in SECONDS], dtype=object),
        SECONDS,
    ],
)
def test_timestamps_are_converted_to_the_unit_of_training(when):
    points = as_points((FRAME.assign(height=WHEN), Y))
    frame = FRAME.assign(height=when)
    for x in (frame, frame[["mass", "height"]], frame.to_numpy()):
        np.testing.assert_allclose(features_like(x, points)[:, 0], SECONDS, atol=1e-3, rtol=0)


def test_a_saved_model_still_converts_timestamps(tmp_path):
    frame = FRAME.assign(height=WHEN.astype("datetime64[ns]"))
    model = jb.fit(frame, Y, **QUICK)
    jb.save(tmp_path / "model.npz", model)
    answers = jb.load(tmp_path / "model.npz").predict_proba(FRAME.assign(height=WHEN))
    np.testing.assert_allclose(answers, model.predict_proba(frame), atol=1e-5)


def test_months_and_durations_are_converted():
    days = np.array([["2024-02-01"], ["2024-03-01"]], "datetime64[D]")
    months = as_points((days.astype("datetime64[M]"), [0, 1]))
    np.testing.assert_array_equal(features_like(days.astype("datetime64[h]"), months), months.x)
    minutes = as_points((np.array([[1], [2]], "timedelta64[m]"), [0, 1]))
    assert features_like([[timedelta(seconds=90)]], minutes).tolist() == [[1.5]]


@pytest.mark.parametrize(
    ("x", "message"),
    [
        (FRAME.assign(height=WHEN), "must hold numbers, as in training, but holds timestamps"),
        (FRAME.assign(height=WHEN.where(Y)), "must be finite"),
        (FRAME.assign(height=pd.array([None] * 60, "Float64")), "must be (finite|a table)"),
        (FRAME.assign(height="tall"), "table of numbers"),
        (X * 1j, "complex"),
    ],
)
def test_what_cannot_be_converted_is_explained(x, message):
    with pytest.raises(jb.InputError, match=message):
        features_like(x, as_points((FRAME, Y)))
