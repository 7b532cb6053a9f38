"""`fit` and `predict` as scikit-learn's users call them."""

import warnings
from functools import partial

import numpy as np
from sklearn.datasets import make_classification
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import jaxboundary as jb
from tests.benchmark.timing import goal, row, seconds, show, table, warm

HELD_OUT = 5000


def waves(rows):
    random = np.random.default_rng(rows)
    x = random.normal((40, 900), (7, 300), (rows + HELD_OUT, 2))
    return x, np.sin(x[:, 0] / 4) + random.normal(0, 0.4, len(x)) > x[:, 1] / 900 - 1


def mlp(x, y):
    with warnings.catch_warnings(action="ignore"):
        return make_pipeline(StandardScaler(), MLPClassifier(random_state=0)).fit(x, y)


def fits():
    table("Default `fit`", "jaxboundary", "`MLPClassifier`", "Speed-up", "Held-out loss", "Target")
    wide = make_classification(2000 + HELD_OUT, 64, n_informative=12, random_state=1)
    tables = {"500 rows": waves(500), "100,000 rows": waves(100_000), "2,000 × 64": wide}
    for label, (x, y) in tables.items():
        calls = [partial(train, x[HELD_OUT:], y[HELD_OUT:]) for train in (jb.fit, mlp)]
        ours, theirs = (log_loss(y[:HELD_OUT], f().predict_proba(x[:HELD_OUT])) for f in calls)
        times = warm(calls[0]), seconds(calls[1])
        met = times[1] >= 2 * times[0] and ours <= theirs
        losses = f"{ours:.3f} against {theirs:.3f}"
        row(
            label,
            *map(show, times),
            f"{times[1] / times[0]:.1f}×",
            losses,
            goal("2×, no worse", met),
        )

    table("Sizes not seen before", "Time", "Compared with", "Ratio", "Target")
    x, y = waves(0)
    folds = [seconds(partial(jb.fit, x[:n], y[:n])) for n in range(700, 690, -1)]
    ratio = sum(folds) / folds[0]
    first = f"the first, {show(folds[0])}"
    row(
        "10 folds of unequal size", show(sum(folds)), first, f"{ratio:.1f}×", goal("2×", ratio <= 2)
    )
    model = jb.fit(x[:700], y[:700])
    again = warm(partial(model.predict, x[:1000]), 25)
    new = np.median([seconds(partial(model.predict, x[:n])) for n in range(1001, 1026)])
    repeated = f"a repeated call, {show(again)}"
    row("`predict`", show(new), repeated, f"{new / again:.1f}×", goal("3×", new <= 3 * again))
