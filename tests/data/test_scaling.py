import numpy as np
import pytest

import jaxboundary as jb
from jaxboundary.data.samples import own_sample
from jaxboundary.data.splitting import split_sample

Z = np.random.default_rng(0).normal(size=(400, 2))
Y = Z[:, 0] > 0


@pytest.mark.parametrize("kind", ["normal", "uniform", "exponential"])
@pytest.mark.parametrize("n", [30, 300, 30_000])
def test_ordinary_features_stay_in_the_square(kind, n):
    x = getattr(np.random.default_rng(n), kind)(size=(n, 8))
    scaled = own_sample((x, np.arange(n) % 2)).scaling.apply(x)
    assert (np.abs(scaled) > 1 + 1e-9).mean(axis=0).max() <= max(0.02, 2 / n)


@pytest.mark.parametrize("seed", range(5))
def test_a_heavy_tail_trains_at_every_seed(seed):
    z = np.random.default_rng(seed).normal(size=(800, 2))
    x, y = np.c_[1e6 * np.exp(2.5 * z[:, 0]), z[:, 1]], z @ (1, 0.5) > 0
    model = jb.fit(x[:400], y[:400], test=(x[400:], y[400:]), seed=seed)
    assert model.run.test_accuracy[-1] > 0.93


def test_a_small_distant_class_stays_in_view():
    y = np.where(np.arange(400) < 20, 2, Y)
    x = Z + 500 * (y == 2)[:, None]
    assert np.abs(own_sample((x, y)).scaling.apply(x)).max() < 1.1


def test_a_log_feature_is_even_in_its_powers_of_ten():
    x = np.array([[1, 0], [100, 1], [10_000, 2.0]])
    points = jb.Points(x, [0, 1, 1], log=(True, False))
    scaling = own_sample(points).scaling
    np.testing.assert_allclose(scaling.apply(x), [[-1, -1], [0, 0], [1, 1]])
    with pytest.raises(jb.InputError, match="above 0"):
        own_sample(points, test=([[0, 1]], [1]))


def test_a_constant_column_among_many_is_no_error():
    x = np.c_[Z, np.full(400, 7.0)]
    assert not own_sample((x, Y)).scaling.apply(x)[:, 2].any()


def test_points_can_be_left_unscaled():
    x = np.c_[Z[:, 0] * 50, np.ones(400)]
    np.testing.assert_array_equal(own_sample((x, Y), scale=False).scaling.apply(x), x)


@pytest.mark.parametrize("seed", range(40))
def test_a_split_keeps_the_classes_shares_and_shares_no_row(seed):
    random = np.random.default_rng(seed)
    counts = random.choice([5, 6, 8, 40, 900], random.integers(2, 11))
    y, n = np.repeat(np.arange(len(counts)), counts), counts.sum()
    points = jb.Points(random.random((n, 2)), y, class_names=tuple("abcdefghij"[: len(counts)]))
    sample = split_sample(points, seed, most_training=1000, most_test=300)
    held = min(round(n / 5), 300) if n >= 40 else 0
    assert (len(sample.points), len(sample.test or ())) == (min(n - held, 1000), held)
    parts = list(filter(None, (sample.points, sample.test)))
    for part in parts:
        assert part.counts.min() >= 1
        assert np.abs(part.counts - counts * len(part) / n).max() <= len(counts) / 2 + 1
    rows = np.concatenate([part.x for part in parts])
    assert len(np.unique(rows, axis=0)) == len(rows)


def test_the_seed_never_decides_whether_a_column_is_refused():
    tail = np.c_[np.exp(3 * Z[:50, 0]), Z[:50, 1]]
    coded = np.vstack([Z[:49], [9999, 0]])
    for seed in range(30):
        assert len(split_sample(jb.Points(tail, Y[:50]), seed, 2000, 500).points) == 40
        with pytest.raises(jb.InputError, match="outlier 9999"):
            split_sample(jb.Points(coded, Y[:50]), seed, 2000, 500)
