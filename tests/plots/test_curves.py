"""`plot_loss` draws what was measured, and nothing else."""

from dataclasses import replace

import jax
import numpy as np
import optax
import pytest

import jaxboundary as jb
from tests.plots.looking import keys


def test_a_models_curves_hold_every_step_and_its_own_snapshots(model):
    ax = jb.plot_loss(model)
    training, test, guess = ax.lines
    assert keys(ax) == ["training", "test", "guessing"]
    np.testing.assert_array_equal(training.get_xdata(), np.arange(321))
    np.testing.assert_allclose(training.get_ydata()[::16], model.run.loss, rtol=1e-3)
    np.testing.assert_allclose(test.get_ydata()[::16], model.run.test_loss, rtol=1e-3)
    assert guess.get_ydata()[0] == pytest.approx(np.log(2))


@pytest.mark.parametrize("keep", ["all", "final"])
def test_spikes_and_hops_between_snapshots_show(keep):
    for model in jb.sweep(["moons"], widths=[2], learning_rates=[10.0], seeds=[0, 1], keep=keep):
        data = jb.Dataset(model.points.x, model.points.y)
        start, end = (jb.train(model.run.at(i), data, 10.0, 4, 1).loss for i in (0, -1))
        drawn = jb.plot_loss(model).lines[0].get_ydata()
        np.testing.assert_allclose(drawn[:5], start, rtol=1e-3)
        assert np.ptp(end) > 0.01
        assert np.ptp(drawn[-4:]) == pytest.approx(np.ptp(end), rel=0.2)


def test_snapshots_are_joined_only_where_no_step_is_missing(run, moons):
    [dots] = jb.plot_loss(run).lines
    assert dots.get_linestyle() == "None"
    np.testing.assert_array_equal(dots.get_ydata(), run.loss)
    [line] = jb.plot_loss(jb.train(run.at(0), moons, 1.0, steps_per_frame=[1, 1, 5, 9, 1])).lines
    np.testing.assert_array_equal(line.get_xdata(), [0, 1, 2, np.nan, 7, np.nan, 16, 17])
    assert line.get_xdata()[line.get_markevery()].tolist() == [7]


def test_a_rerun_that_misses_a_snapshot_is_not_drawn(model):
    other = replace(model, settings=replace(model.settings, learning_rate=0.5))
    np.testing.assert_array_equal(jb.plot_loss(other).lines[0].get_xdata(), model.run.steps)


def test_a_log_scale_keeps_the_curve_in_view(model):
    ax = jb.plot_loss(model)
    assert ax.get_ylim()[0] == 0
    ax.set_yscale("log")
    low, high = ax.get_ylim()
    assert model.run.loss.min() / 5 < low < model.run.loss.min() < model.run.loss.max() < high


def test_legends_name_what_differs(moons):
    def fit(**settings):
        return jb.fit(*moons, frames=2, steps_per_frame=1, **settings)

    rivals = [fit(learning_rate=0.1, optimizer=name) for name in ("gd", "adam")]
    assert keys(jb.plot_loss(rivals))[:2] == ["plain descent", "Adam"]
    assert keys(jb.plot_loss([rivals[0], fit(optimizer=optax.adam(0.1))]))[1] == "optax adam"
    decays = [fit(learning_rate=0.1, weight_decay=decay) for decay in (0, 0.3, 0.3)]
    names = ["weight decay 0", "weight decay 0.3, run 1", "weight decay 0.3, run 2"]
    assert keys(jb.plot_loss(decays))[:3] == names
    assert keys(jb.plot_loss({"slow": rivals[0], "quick": rivals[1].run}))[:2] == ["slow", "quick"]


def test_many_seeds_share_a_colour():
    result = jb.sweep(["moons"], ["tanh"], [2], [0.1, 1.0], range(6), frames=2, steps_per_frame=1)
    ax = jb.plot_loss(result)
    assert keys(ax) == ["rate 0.1", "rate 1", "guessing"]
    assert len({line.get_color() for line in ax.lines[:12]}) == 2


def test_any_metric_of_any_run(stack, run, moons):
    ax = jb.plot_loss(stack, metric="size")
    assert ax.get_ylabel() == "size"
    np.testing.assert_array_equal([line.get_ydata() for line in ax.lines], stack.metrics["size"])
    checkpoints = {
        int(step): jax.tree_util.Partial(jb.probability, run.at(i))
        for i, step in enumerate(run.steps)
    }
    [line] = jb.plot_loss(checkpoints, x=moons).lines
    np.testing.assert_allclose(line.get_xydata().T, [run.steps, run.loss], rtol=1e-4)
    with pytest.raises(jb.InputError, match="Did you mean 'size'"):
        jb.plot_loss(run, metric="sizes")
    with pytest.raises(jb.InputError, match="x and y must be given"):
        jb.plot_loss(checkpoints)
