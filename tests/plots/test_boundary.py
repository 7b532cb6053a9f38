"""`plot_boundary`'s view, options and looks."""

import io
import pickle
import subprocess
import sys
from itertools import combinations, pairwise

import jax
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import jaxboundary as jb
from jaxboundary.plots.arrow import WeightArrow
from tests.plots.looking import UNIT, Y, corners, keys, marks, strokes, tick_labels, washed

X = UNIT * (2, 3000) + (10, 50_000)
WIDE = 10 ** (2 * UNIT + 2)


def neuron(w1, w2, b):
    return jb.Network((jb.Layer(np.float32([[w1, w2]]), np.float32([b])),))


def test_names_and_view_follow_the_data():
    points = jb.Points(X, Y, ("$a$", "b"), ("_low", "$high$"))
    ax = jb.plot_boundary(jb.fit(points, hidden=(), weight_decay=0.01))
    assert keys(ax) == ["_low", "$high$"]
    assert not ax.xaxis.label.get_parse_math()
    assert np.ptp(ax.get_ylim()) == pytest.approx(1.16 * np.ptp(X[:, 1]))


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_log_scale_may_be_set_at_any_time(when):
    model = make_pipeline(FunctionTransformer(np.log10), LogisticRegression(C=100)).fit(WIDE, Y)
    ax = pyplot.subplots()[1]
    if when == "before":
        ax.set(xscale="log", yscale="log")
    jb.plot_boundary(model, WIDE, Y, ax)
    if when == "after":
        ax.set(xscale="log", yscale="log")
    assert np.abs(model.decision_function(corners(ax))).max() < 0.05
    assert (np.ptp(ax.transData.transform(WIDE), axis=0) > 0.8 * ax.bbox.size).all()
    sure = np.abs(model.decision_function(WIDE)) > 1
    np.testing.assert_array_equal(washed(ax, WIDE[sure]), model.predict(WIDE[sure]))


def test_log_and_time_features_have_ticks_in_their_own_units():
    ax = jb.plot_boundary(neuron(1, -1, 0), jb.Points(WIDE, Y, log=(True, False)))
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "linear")
    assert tick_labels(ax.xaxis) == ["1", "10", "100", "1,000", "10,000"]
    days = np.datetime64("2020-01-01") + (700 * UNIT[:, 0]).astype(int)
    ax = jb.plot_boundary(jb.fit(pd.DataFrame({"day": days, "b": X[:, 1]}), Y, frames=2))
    assert "2020" in tick_labels(ax.xaxis)
    with pytest.raises(jb.InputError, match="above 0 on a log axis"):
        jb.plot_boundary(neuron(1, 1, 0), UNIT, Y, pyplot.figure().add_subplot(xscale="log"))


@pytest.mark.parametrize("layout", ["constrained", "tight"])
def test_three_titled_panels_fit_a_paper(layout):
    figure, panels = pyplot.subplots(1, 3, figsize=(5.5, 2.2), layout=layout)
    for ax, scale in zip(panels, (1, 5e4, 1e-3), strict=True):
        jb.plot_boundary(neuron(10, -5, -3), UNIT * scale, np.where(Y, "malignant", "benign"), ax)
        ax.set_title("A title")
    figure.canvas.draw()
    for ax in panels:
        boxes = [artist.get_window_extent() for artist in (ax.title, ax.get_legend())]
        assert not any(a.overlaps(b) for a, b in combinations([*boxes, ax.bbox], 2))
        assert boxes[0].y1 <= figure.bbox.y1
        for labels in (ax.get_xticklabels(), ax.get_yticklabels()):
            assert len(labels) >= 2
            assert not any(
                a.overlaps(b) for a, b in pairwise(t.get_window_extent() for t in labels)
            )
        assert (
            80 * marks(ax)[0].get_sizes()[0] < 0.25 * ax.bbox.size.prod() * (72 / figure.dpi) ** 2
        )


def test_keys_keep_their_size_and_the_rare_class_is_on_top():
    x = np.random.default_rng(0).normal(size=(1500, 2))
    few, many = (jb.plot_boundary(neuron(1, 0, 0), x[:n], x[:n, 0] > -1) for n in (50, 1500))
    sizes = [ax.get_legend().legend_handles[0].get_sizes() for ax in (few, many)]
    assert sizes[0] == pytest.approx(sizes[1])
    assert marks(many)[0].zorder > marks(many)[1].zorder


@pytest.mark.parametrize("size", [(9, 3), (3, 8)])
def test_the_arrow_looks_perpendicular_on_any_scales(size):
    ax = jb.plot_boundary(jb.fit(X, Y, hidden=(), weight_decay=0.01))
    ax.figure.set_size_inches(size)
    ax.figure.canvas.draw()
    [arrow] = [artist for artist in ax.get_children() if isinstance(artist, WeightArrow)]
    start, end = ax.transData.transform(corners(ax)[[0, -1]])
    aim = np.array(arrow.xyann)
    assert abs(aim @ (end - start)) < 1e-3 * np.hypot(*aim) * np.hypot(*(end - start))
    assert aim[0] > 0 > aim[1]


@pytest.mark.parametrize(("weights", "count"), [((2, 0, -1), 1), ((0, 0, 0), 0), ((1, 1, 50), 0)])
def test_vertical_absent_and_distant_lines(weights, count):
    ax = jb.plot_boundary(neuron(*weights), UNIT, Y)
    ax.figure.canvas.draw()
    assert len(strokes(ax)[0]) == count
    for line in strokes(ax)[0]:
        np.testing.assert_allclose(line[:, 0], 0.5, atol=1e-5)


def test_points_of_one_class_keep_that_classs_marker():
    ax = jb.plot_boundary(neuron(10, -5, -3), UNIT[Y], Y[Y].astype(int))
    assert [len(each.get_offsets()) for each in marks(ax)] == [0, Y.sum()]


def test_a_network_of_many_classes_is_coloured_by_its_likeliest():
    data = jb.make_dataset(jax.random.key(0), "blobs", 100, classes=5)
    model = jb.fit(*data, hidden=(), learning_rate=1.0, frames=20)
    centres = np.array([data.x[data.y == label].mean(axis=0) for label in range(5)])
    for ax in (jb.plot_boundary(model, colorbar=True), jb.plot_boundary(model.run, data)):
        assert washed(ax, centres).tolist() == [0, 1, 2, 3, 4]


def test_test_points_are_hollow_and_in_view(model):
    ax = jb.plot_boundary(model, test=True)
    assert keys(ax) == ["no", "yes", "test"]
    assert sum(len(each.get_offsets()) for each in marks(ax)[2:]) == 40
    assert to_hex(marks(ax)[2].get_facecolor()[0]) == "#ffffff"
    assert jb.plot_boundary(neuron(1, 0, 0), UNIT, Y, test=([[5, 0]], [True])).get_xlim()[1] > 5


@pytest.mark.parametrize("colors", [["red", "lime"], {True: "lime", "False": "red"}])
def test_the_users_colours_reach_points_and_wash(colors):
    ax = jb.plot_boundary(neuron(10, -5, -3), UNIT, Y, colors=colors)
    assert [to_hex(each.get_facecolor()[0]) for each in marks(ax)] == ["#ff0000", "#00ff00"]
    assert washed(ax, [(-0.7, 0.45), (0.5, -0.7)], ["red", "lime", "blue"]).tolist() == [0, 1]
    with pytest.raises(jb.InputError, match="2 colours"):
        jb.plot_boundary(neuron(10, -5, -3), UNIT, Y, colors=["red"])


def test_frames_and_stacks_get_a_line_each(run, stack, moons):
    ax = jb.plot_boundary(run, moons, frame=[1, -1])
    assert keys(ax) == ["0", "1", "step 8", "step 48"]
    for frame, lines in zip((1, -1), strokes(ax), strict=True):
        assert np.abs(jb.logits(run.at(frame), np.concatenate(lines))).max() < 0.01
    assert keys(jb.plot_boundary(stack, *moons))[2:] == ["run 1", "run 2", "run 3"]
    with pytest.raises(jb.InputError, match="frame must be a whole number from -7 to 6"):
        jb.plot_boundary(run, moons, frame=7)


def test_a_diverged_run_has_only_its_early_frames(result):
    model = result.select(width=2, learning_rate=1e38)
    with pytest.raises(jb.InputError, match=f"diverged by step {model.diverged_at}"):
        jb.plot_boundary(model)
    assert jb.plot_boundary(model, frame=0).images


def test_a_figure_can_be_pickled_and_saved_as_vectors(model):
    figure = pickle.loads(pickle.dumps(jb.plot_boundary(model).figure))
    with io.BytesIO() as file:
        figure.savefig(file, format="svg")
        assert file.getvalue().count(b"<image") == 1


def test_the_palette_needs_no_matplotlib():
    code = "import sys, jaxboundary.plots.palette; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_one_point_or_a_column_of_labels_will_do():
    assert keys(jb.plot_boundary(neuron(1, 0, 0), [[1, 2]], [1])) == ["0", "1"]
    assert keys(jb.plot_boundary(neuron(1, 0, 0), UNIT, Y[:, None])) == ["False", "True"]
