import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.datasets import make_blobs, make_moons
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

import jaxboundary as jb

X, Y = make_moons(200, noise=0.1, random_state=0)


def test_it_passes_scikit_learns_checks():
    check_estimator(jb.Classifier(), on_skip=None)
    check_dataframe_column_names_consistency("Classifier", jb.Classifier())


def test_it_is_fit_by_another_name():
    chosen = {"hidden": 4, "activation": "relu", "seed": 3, "l1": 0.001, "frames": 20}
    np.testing.assert_array_equal(
        jb.Classifier(**chosen).fit(X, Y).predict_proba(X), jb.fit(X, Y, **chosen).predict_proba(X)
    )


def test_it_works_in_pipelines_and_searches():
    pipeline = make_pipeline(StandardScaler(), jb.Classifier())
    assert cross_val_score(pipeline, X, Y, cv=2, scoring="roc_auc").min() > 0.98
    search = GridSearchCV(pipeline, {"classifier__hidden": [(), (16,)]}, cv=2).fit(X, Y)
    assert search.best_params_ == {"classifier__hidden": (16,)}
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(search)).predict(X), search.predict(X))


def test_classes_are_sorted_whatever_order_the_labels_have():
    x, index = make_blobs(90, centers=[(0, 0), (9, 0), (0, 9)], random_state=0)
    y = pd.Series(pd.Categorical.from_codes(index, ["low", "mid", "high"], ordered=True))
    frame = pd.DataFrame(x, columns=["a", "b"])
    classifier = jb.Classifier().fit(frame, y)
    assert classifier.classes_.tolist() == ["high", "low", "mid"]
    assert (classifier.predict_proba(frame)[y == "high", 0] > 0.9).all()
    shown = DecisionBoundaryDisplay.from_estimator(
        classifier, frame, response_method="predict", ax=Figure().subplots()
    )
    assert len(np.unique(shown.response)) == 3


def test_timestamps_are_converted():
    frame = pd.DataFrame({"when": pd.to_datetime((1e6 * X[:, 0]).round(), unit="s"), "b": X[:, 1]})
    classifier = jb.Classifier(hidden=()).fit(frame.astype({"when": "datetime64[ns]"}), Y)
    assert classifier.score(frame.astype({"when": "datetime64[s]"}), Y) > 0.8
    assert classifier.coef_.shape == (1, 2)


def test_scikit_learn_is_optional():
    code = """
import sys
sys.modules["sklearn"] = None
import jaxboundary as jb
unusable = jb.Classifier
print("loaded")
unusable()
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "loaded\n"
    assert "ImportError: jb.Classifier needs scikit-learn" in result.stderr


def test_a_network_has_no_coefficients():
    with pytest.raises(AttributeError, match="lone neuron"):
        _ = jb.Classifier(frames=1).fit(X, Y).coef_
