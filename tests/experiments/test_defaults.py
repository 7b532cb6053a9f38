"""`fit` is right with nothing but points, and outcomes say what happened."""

import warnings

import jax
import numpy as np
import pytest
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import jaxboundary as jb


def overlapping(seed, n=600, share=0.4):
    random = np.random.default_rng(seed)
    y = np.arange(n) < share * n
    return random.normal(size=(n, 2)) + np.outer(y, (0.7, 0.4)), y


@pytest.mark.parametrize("seed", range(3))
def test_overlapping_classes_settle(seed):
    x, y = overlapping(seed)
    model = jb.fit(x, y, seed=seed)
    one_more = jb.fit(x, y, init=model, frames=1, steps_per_frame=1)
    assert np.mean(model.predict(x) != one_more.predict(x)) < 0.01
    assert model.outcome == "unsolved"


@pytest.mark.parametrize(("hidden", "rates"), [(0, [1, 12]), (16, [0.1, 1])])
def test_a_run_is_unstable_when_one_more_step_moves_its_boundary(hidden, rates):
    x, y = overlapping(0)
    found = []
    for model in jb.sweep([(x, y)], widths=[hidden], learning_rates=rates, seeds=range(4)):
        stepped = jb.train_step(model.network, (model.scale(x), y), model.settings.learning_rate)
        moved = np.mean((jb.logits(stepped, model.scale(x)) > 0) != model.predict(x))
        found.append((model.outcome, bool(moved >= 0.01)))
    assert set(found) == {("unsolved", False), ("unstable", True)}


def test_a_neuron_that_gives_up_on_xor_does_not_hop():
    result = jb.sweep(["xor", "xor_corners"], widths=[0], seeds=range(8))
    assert set(result.column("outcome")) == {"unsolved"}


def test_missing_a_rare_class_is_not_solving():
    x, y = overlapping(0, 1000, share=0.015)
    model = jb.fit(x, y, hidden=())
    assert (model.run.accuracy[-1], model.outcome) == (pytest.approx(0.985), "unsolved")
    assert model.record()["steps_to_solve"] is None


def test_a_held_out_spiral_is_learnt():
    test = jb.make_dataset(jax.random.key(99), "spiral", 1000)
    spirals = [jb.make_dataset(jax.random.key(seed), "spiral") for seed in range(6)]
    assert min(jb.fit(*data, seed=seed).score(*test) for seed, data in enumerate(spirals)) >= 0.95


def test_real_tables_do_as_well_as_scikit_learns_network():
    progress, severity = datasets.load_diabetes(return_X_y=True)
    loaders = (datasets.load_breast_cancer, datasets.load_wine, datasets.load_iris)
    tables = [load(return_X_y=True) for load in loaders]
    tables += [(progress, severity > 140), (progress[:, 2:4], severity > 140)]
    gaps = []
    for x, y in tables:
        losses = []
        for own, held in StratifiedKFold(4, shuffle=True, random_state=0).split(x, y):
            with warnings.catch_warnings(action="ignore"):
                peer = make_pipeline(StandardScaler(), MLPClassifier(random_state=0))
                models = jb.fit(x[own], y[own], grid_size=None), peer.fit(x[own], y[own])
            losses.append([log_loss(y[held], model.predict_proba(x[held])) for model in models])
        gaps.append(np.subtract(*np.mean(losses, axis=0)))
    assert np.mean(gaps) < 0
    assert max(gaps) < 0.03


@pytest.mark.parametrize(
    ("classes", "closeness", "steepness"), [(2, 1e-3, 1), (2, 1, 12), (4, 0.02, 3)]
)
def test_a_neuron_reaches_the_optimum(classes, closeness, steepness):
    random = np.random.default_rng(classes)
    hidden = random.normal(size=(500, 2))
    scores = steepness * hidden @ random.normal(size=(2, classes))
    y = (scores + random.gumbel(size=scores.shape)).argmax(axis=1)
    x = hidden @ [[1, 1], [0, closeness]] * (10, 1000) + (40, 5)
    best = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-12).fit(hidden, y)
    model = jb.fit(x, y, hidden=())
    in_units = np.linalg.solve([[1, 1], [0, closeness]], best.coef_.T).T / (10, 1000)
    np.testing.assert_allclose(model.coef_, in_units, rtol=0.01)
    assert not model.separable


def test_separable_points_stay_finite_and_say_so():
    x, y = jb.make_dataset(jax.random.key(0), "blobs")
    with pytest.warns(jb.SeparableWarning, match="weight_decay"):
        model = jb.fit(x, y, hidden=())
    assert np.isfinite(model.coef_).all()
    assert "solved, separable" in repr(model)
    assert not jb.fit(x, y, hidden=(), weight_decay=0.01).separable


def test_a_constant_column_among_many_gets_no_weight():
    x, y = overlapping(0)
    model = jb.fit(np.column_stack([x, np.full(len(x), 7)]), y, hidden=())
    np.testing.assert_allclose(model.coef_[0], [*jb.fit(x, y, hidden=()).coef_[0], 0], atol=1e-5)


@pytest.mark.parametrize("seed", range(2))
def test_a_large_table_learns_more_than_at_a_small_tables_rate(seed):
    x, y = map(np.asarray, jb.make_dataset(jax.random.key(seed), "spiral", 80_000, 0.04))
    shared = {"test": (x[70_000:], y[70_000:]), "seed": seed, "frames": 1, "steps_per_frame": 3200}
    model = jb.fit(x[:70_000], y[:70_000], **shared)
    same = {name: model.record()[name] for name in ("optimizer", "batch_size", "weight_decay")}
    slower = jb.fit(x[:70_000], y[:70_000], learning_rate=0.03, **same, **shared)
    assert model.run.test_loss[-1] < 0.9 * slower.run.test_loss[-1]
