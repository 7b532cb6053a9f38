"""`plot_sweep`, `plot_map` and `plot_landscape`: pictures of many runs."""

import jax
import numpy as np
import pytest
from jax.flatten_util import ravel_pytree
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import jaxboundary as jb
from jaxboundary.experiments.outcomes import percent
from tests.plots.looking import UNIT, Y, keys, tick_labels, washed

RATES, SCALES = np.geomspace(0.01, 10, 10), np.array([0.0, 1, 2])


def texts(ax):
    return [text.get_text() for text in ax.texts]


@pytest.fixture(scope="module")
def field():
    vary = {"init_scale": SCALES}
    return jb.sweep(["moons"], ["tanh"], [2], RATES, [0, 1], frames=40, vary=vary, keep="final")


def test_a_sheet_says_whose_accuracy_it_prints(result):
    ax = jb.plot_sweep(result)
    assert tick_labels(ax.xaxis) == ["neuron", "width 2"]
    assert tick_labels(ax.yaxis) == ["rate 1", "rate 10", "rate 1e38"]
    row = result.select(width=2, learning_rate=1).record()
    scores = f"train {percent(row['accuracy'])}\ntest {percent(row['test_accuracy'])}"
    assert texts(ax)[3::2] == [scores, "diverged"]
    assert (
        texts(jb.plot_sweep(result, metric="test_loss"))[3] == f"test loss {row['test_loss']:.3g}"
    )
    assert texts(jb.plot_sweep(jb.sweep(["xor_corners"], widths=[0], frames=40))) == ["undecided"]


def test_any_setting_runs_across_with_those_that_follow_it():
    vary = {"optimizer": ["gd", "adam"], "weight_decay": [0, 0.1]}
    result = jb.sweep(["moons"], widths=[2], frames=2, vary=vary, grid_size=None)
    ax = jb.plot_sweep(result, "optimizer")
    assert tick_labels(ax.xaxis) == ["plain descent\nrate 1", "Adam\nrate 0.03"]
    assert tick_labels(ax.yaxis) == ["weight decay 0", "weight decay 0.1"]
    assert len(jb.plot_sweep(result, "weight_decay").images) == 4


def test_a_sheet_takes_stacks_and_classifiers(stack, moons):
    ax = jb.plot_sweep(stack, x=moons)
    assert texts(ax)[:3] == [f"train {percent(float(a))}" for a in stack.accuracy[:, -1]]
    models = [SVC().fit(UNIT, Y), KNeighborsClassifier(1).fit(UNIT, Y)]
    ax = jb.plot_sweep(models, x=UNIT, y=Y, test=(UNIT, ~Y))
    assert texts(ax)[1:] == ["train 100%\ntest 0%", "SVC", "KNeighborsClassifier"]
    assert washed(ax, [(1.2, 0.7), (1.8, 0.2)]).tolist() == [0, 1]


def test_a_map_has_each_cell_in_its_place_on_the_scale_that_suits(field):
    ax = jb.plot_map(field, x="learning_rate", y="init_scale")
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "linear")
    assert ax.figure.axes[-1].get_ylabel() == "training loss, mean of 2 seeds"
    [mesh] = ax.collections
    edges = mesh.get_coordinates()[0, :, 0]
    np.testing.assert_allclose(np.sqrt(edges[1:] * edges[:-1]), RATES, rtol=1e-6)
    cell = field.where(learning_rate=RATES[7], init_scale=2)
    assert mesh.get_array()[2, 7] == pytest.approx(np.mean([m.run.loss[-1] for m in cell]))


def test_a_map_names_what_has_no_number(result):
    ax = jb.plot_map(result, "width", "learning_rate", "outcome")
    assert set(keys(ax)) == {model.outcome for model in result}
    assert keys(jb.plot_map(list(result), value="steps_to_solve")) == ["diverged", "never solved"]
    values = (
        jb.plot_map(result, value=lambda model: model.settings.width).collections[0].get_array()
    )
    assert values[0].tolist() == [0, 2]


def test_a_map_of_a_stack(moons):
    def train(rate, scale):
        return jb.train(jb.init_network(jax.random.key(0), 2, init_scale=scale), moons, rate, 2)

    stack = jax.vmap(jax.vmap(train, (None, 0)), (0, None))(RATES, SCALES)
    ax = jb.plot_map(stack, {"rate": RATES}, {"scale": SCALES}, "accuracy")
    np.testing.assert_allclose(ax.collections[0].get_array(), stack.accuracy[..., -1].T)
    with pytest.raises(jb.InputError, match=r"\(10, 3\)"):
        jb.plot_map(stack, {"scale": SCALES}, {"rate": RATES})


def test_a_map_averages_nothing_but_seeds(field):
    with pytest.raises(jb.InputError, match=r"\.where\(init_scale="):
        jb.plot_map(field, "learning_rate", "seed")
    with pytest.raises(jb.InputError, match="Did you mean 'accuracy'"):
        jb.plot_map(field, value="acuracy")


def test_a_neurons_landscape_is_the_loss_and_its_path_the_weights(moons):
    run = jb.train(jb.init_network(jax.random.key(0), 0), moons, 3.0, 30, 1)
    ax = jb.plot_landscape(run, moons)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("w₁", "w₂")
    np.testing.assert_allclose(ax.lines[0].get_xydata(), run.params.layers[0].w[:, 0], atol=1e-6)
    lines, bias = ax.collections[1], run.network.layers[0].b
    for level, path in zip(lines.levels[2::4], lines.get_paths()[2::4], strict=True):
        there = jb.Network((jb.Layer(np.float32(path.vertices[:1]), bias),))
        assert jb.loss(there, moons) == pytest.approx(level, rel=0.01)
    ax = jb.plot_landscape(run.params, moons, parameters=("b", "w2"))
    np.testing.assert_allclose(ax.lines[0].get_xdata(), run.params.layers[0].b[:, 0], atol=1e-6)


def test_a_larger_network_gets_the_plane_that_it_moves_in(run, moons, result):
    path = jb.plot_landscape(run, *moons, resolution=20).lines[0].get_xydata()
    moved = np.linalg.norm(ravel_pytree(run.at(0))[0] - ravel_pytree(run.network)[0])
    assert path[-1].tolist() == [0, 0]
    assert np.hypot(*path[0]) == pytest.approx(moved, rel=0.02)
    ax = jb.plot_landscape(result.where(width=2), resolution=20)
    assert keys(ax)[:3] == ["rate 1", "rate 10", "rate 1e38 (diverged)"]
    assert np.ptp(ax.get_xlim()) < 1000
    with pytest.raises(jb.InputError, match="one kind of network"):
        jb.plot_landscape(result)


def test_narrow_networks_are_drawn_by_one_program(compiles):
    first, *others = (jb.init_network(jax.random.key(0), (width,)) for width in (2, 5, 11))
    jb.plot_sweep([first])
    compiles.clear()
    jb.plot_sweep(others)
    assert compiles == []
