"""`plot_boundary` on anyone's model: the line and the colours are where `predict` says."""

import equinox as eqx
import jax
import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN, KMeans
from sklearn.datasets import make_blobs, make_moons
from sklearn.ensemble import IsolationForest, RandomForestClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, OneClassSVM

import jaxboundary as jb
from tests.plots.looking import UNIT, Y, corners, keys, marks, washed

TWO = make_moons(120, noise=0.3, random_state=0)
FOUR, TEN = (make_blobs(200, centers=k, random_state=3) for k in (4, 10))
ESTIMATORS = {
    "threshold": (FixedThresholdClassifier(LogisticRegression(), threshold=0.15), TWO),
    "class 0's threshold": (
        FixedThresholdClassifier(LogisticRegression(), threshold=0.15, pos_label=0),
        TWO,
    ),
    "margin's threshold": (FixedThresholdClassifier(SVC(), threshold=0.6), TWO),
    "steps": (KNeighborsClassifier(4), TWO),
    "forest": (RandomForestClassifier(5, random_state=0), FOUR),
    "pairwise": (SVC(decision_function_shape="ovo"), FOUR),
    "margins": (RidgeClassifier(), FOUR),
    "ten": (make_pipeline(StandardScaler(), LogisticRegression(C=100)), TEN),
    "k-means": (KMeans(4, random_state=0), (FOUR[0], None)),
    "mixture": (
        make_pipeline(StandardScaler(), GaussianMixture(3, random_state=0)),
        (FOUR[0], None),
    ),
    "isolation": (IsolationForest(n_estimators=10, random_state=0), (TWO[0], None)),
    "one class": (OneClassSVM(nu=0.2), (TWO[0], None)),
}


@pytest.mark.parametrize(("estimator", "data"), ESTIMATORS.values(), ids=ESTIMATORS)
def test_line_and_colours_follow_predict(estimator, data):
    x, y = data
    ax = jb.plot_boundary(estimator.fit(x, y), x, y)
    span = np.ptp([ax.get_xlim(), ax.get_ylim()], axis=1)

    def changes_near(places, reach):
        steps = reach * span * np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
        return np.any(
            [estimator.predict(places + s) != estimator.predict(places) for s in steps], 0
        )

    # A tenth of a cell of the grid. A sliver thinner than that may fall between the probes.
    assert changes_near(corners(ax), 0.0005).mean() > 0.99
    inner = x[~changes_near(x, 0.015)]
    said, seen = estimator.predict(inner), washed(ax, inner)
    said = said if said.min() >= 0 else said < 0
    assert (seen >= 0).mean() > 0.7
    np.testing.assert_array_equal(seen[seen >= 0], said[seen >= 0])


def test_the_colour_bar_marks_the_threshold():
    model = FixedThresholdClassifier(LogisticRegression(), threshold=0.15).fit(*TWO)
    bar = jb.plot_boundary(model, *TWO, colorbar=True).figure.axes[1]
    assert (bar.get_ylabel(), bar.get_ylim()) == ("probability of 1", (0, 1))
    assert bar.lines[0].get_ydata()[0] == pytest.approx(0.15, abs=1e-3)


def score(x):
    return 10 * x[:, :1] - 5 * x[:, 1:] - 3


class KerasLike:
    def __init__(self, function):
        self.predict = function

    def __call__(self, x):
        return self.predict(x)


SAME_LINE = {
    "sigmoid": KerasLike(lambda x: 1 / (1 + np.exp(-score(x)))),
    "logit": KerasLike(score),
    "softmax": KerasLike(lambda x: 1 / (1 + np.exp(score(x) * [1, -1]))),
    "two logits": lambda x: score(x) * [0, 1],
    "truth": lambda x: score(x)[:, 0] > 0,
    "signs": lambda x: np.where(score(x) > 0, 1.0, -1.0),
    "words": lambda x: np.where(score(x)[:, 0] > 0, "yes", "no"),
    "network": jb.Network((jb.Layer(np.array([[10.0, -5]]), np.array([-3.0])),)),
}


@pytest.mark.parametrize("model", SAME_LINE.values(), ids=SAME_LINE)
def test_every_form_of_output_gives_the_same_picture(model):
    ax = jb.plot_boundary(model, UNIT, np.where(Y, "yes", "no"))
    assert keys(ax) == ["no", "yes"]
    assert np.abs(score(corners(ax))).max() < 0.01
    assert washed(ax, [(0.5, -0.7), (0.3, 0.8), (-0.7, 0.45)]).tolist() == [1, 0, 0]


def test_a_function_of_logits_must_say_so():
    with pytest.raises(jb.InputError, match="logits=True"):
        jb.plot_boundary(score, UNIT, Y)
    assert np.abs(score(corners(jb.plot_boundary(score, UNIT, Y, logits=True)))).max() < 0.01


def test_an_equinox_module_is_asked_a_point_at_a_time():
    layer = eqx.nn.Linear(2, 1, key=jax.random.key(0))
    layer = eqx.tree_at(
        lambda m: (m.weight, m.bias), layer, (np.array([[10.0, -5]]), -3 * np.ones(1))
    )
    assert np.abs(score(corners(jb.plot_boundary(layer, UNIT, Y)))).max() < 0.01


def test_a_torch_module_is_asked_without_dropout_and_left_training():
    torch = pytest.importorskip("torch")
    net = torch.nn.Sequential(torch.nn.Dropout(), torch.nn.Linear(2, 1))
    net[1].load_state_dict({"weight": torch.tensor([[10.0, -5]]), "bias": torch.tensor([-3.0])})
    assert np.abs(score(corners(jb.plot_boundary(net, UNIT, Y)))).max() < 0.01
    assert net[0].training


def test_classes_keep_their_colours_whatever_the_points_hold():
    x, y = FOUR[0], np.array(list("abcd"))[FOUR[1]]
    model = LogisticRegression().fit(x, y)
    for rows in (y > "b", y == "c"):
        ax = jb.plot_boundary(model, x[rows], y[rows])
        assert keys(ax) == list("abcd")
        assert [len(m.get_offsets()) for m in marks(ax)] == [(y[rows] == c).sum() for c in "abcd"]
    backwards = jb.Points(x, 3 - FOUR[1], class_names=tuple("dcba"))
    centres = [x[y == name].mean(axis=0) for name in "abcd"]
    assert washed(jb.plot_boundary(model, backwards), centres).tolist() == [3, 2, 1, 0]


def test_clusters_take_the_colours_of_the_classes_that_they_hold():
    x, y = FOUR[0].astype(np.float32), FOUR[1]
    centres = np.array([x[y == label].mean(axis=0) for label in range(4)])
    ax = jb.plot_boundary(KMeans(4, init=centres[::-1]).fit(x), x, y)
    assert washed(ax, centres).tolist() == [0, 1, 2, 3]
    assert keys(jb.plot_boundary(OneClassSVM().fit(x), x)) == ["inlier", "outlier"]


def test_columns_go_by_name():
    table = pd.DataFrame(UNIT, columns=["a", "b"])
    ax = jb.plot_boundary(SVC().fit(table, Y), table[["b", "a"]], Y)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("a", "b")
    np.testing.assert_array_equal(marks(ax)[1].get_offsets(), UNIT[Y])


def test_a_model_of_counts_is_not_asked_below_zero():
    counts = np.round(5 * (UNIT + 1))
    ax = jb.plot_boundary(MultinomialNB().fit(counts, Y), counts, Y)
    assert ax.get_xlim()[0] == ax.get_ylim()[0] == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((DBSCAN().fit(UNIT), UNIT), "DBSCAN cannot"),
        ((SVC().fit(UNIT, Y),), "x and y, or extent"),
        ((SVC().fit(UNIT, Y), UNIT), "labels y"),
        ((SVC().fit(UNIT, np.arange(80) % 11), UNIT, np.arange(80) % 11), "up to 10 classes"),
        ((SVC().fit(UNIT, np.where(Y, "a", "b")), *FOUR), "the model's classes"),
        ((lambda x: x[:5, 0], UNIT, Y), "answer for each"),
        ((lambda x: x[:, 0] * np.nan, UNIT, Y), "nan at"),
        ((score, np.ones((80, 3)), Y), r"\(n, 2\)"),
        (("model", UNIT, Y), "is a str"),
        (([], UNIT, Y), "empty"),
    ],
)
def test_what_cannot_be_drawn_is_explained(arguments, message):
    with pytest.raises(jb.InputError, match=message):
        jb.plot_boundary(*arguments)


def test_our_own_estimator_brings_its_points_and_its_run():
    fitted = jb.Classifier(frames=5, steps_per_frame=1).fit(*TWO)
    assert keys(jb.plot_boundary(fitted)) == keys(jb.plot_boundary(fitted.model_))
    np.testing.assert_allclose(jb.plot_loss(fitted).lines[0].get_ydata(), fitted.model_.run.loss)
