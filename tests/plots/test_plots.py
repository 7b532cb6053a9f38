import matplotlib
import numpy as np
import pandas as pd
import pytest
from jaxboundary.site.lessons import neuron
from matplotlib import pyplot
from matplotlib.collections import LineCollection
from PIL import Image
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import jaxboundary as jb
from jaxboundary.plots.arrow import WeightArrow

UNIT = np.random.default_rng(0).uniform(-1, 1, (80, 2))
Y = UNIT[:, 0] - 0.5 * UNIT[:, 1] > 0.3
X = UNIT * (2, 3000) + (10, 50_000)


@pytest.fixture(autouse=True)
def _leaves_matplotlib_as_it_was():
    before = dict(matplotlib.rcParams)
    yield
    pyplot.close("all")
    assert dict(matplotlib.rcParams) == before


def warmth(ax, point):
    """Red minus blue in the heatmap at a place: positive on class 1's side."""
    for artist in [*ax.collections, *ax.texts]:
        artist.set_visible(False)
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba(), int)
    across, up = ax.transData.transform(point).astype(int)
    return pixels[-up, across, 0] - pixels[-up, across, 2]


def lines(ax):
    return next(c for c in ax.collections if isinstance(c, LineCollection)).get_segments()


SUBJECTS = {
    "model": lambda: jb.fit(UNIT, Y, frames=20),
    "network": lambda: neuron(10, -5, -3),
    "probabilities": lambda: KNeighborsClassifier().fit(pd.DataFrame(UNIT, columns=["a", "b"]), Y),
    "margins": lambda: SVC().fit(UNIT, Y),
    "function": lambda: lambda p: p[:, 0] - 0.5 * p[:, 1] > 0.3,
}


@pytest.mark.parametrize("make", SUBJECTS.values(), ids=SUBJECTS)
def test_any_classifier_is_drawn_the_right_way_up(make):
    ax = pyplot.subplots()[1]
    assert jb.plot_boundary(make(), UNIT, Y, ax) is ax
    assert lines(ax)
    assert warmth(ax, (0.45, -0.7)) > 0 > max(warmth(ax, (0.3, 0.8)), warmth(ax, (-0.7, 0.45)))


def test_names_and_view_follow_the_data():
    points = jb.Points(X, Y, ("$a$", "b"), ("_low", "$high$"))
    ax = jb.plot_boundary(jb.fit(points, hidden=()))
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["_low", "$high$"]
    assert not ax.xaxis.label.get_parse_math()
    assert np.ptp(ax.get_ylim()) == pytest.approx(1.16 * np.ptp(X[:, 1]))


@pytest.mark.parametrize("size", [(9, 3), (3, 8)])
def test_the_arrow_looks_perpendicular_on_any_scales(size):
    ax = jb.plot_boundary(jb.fit(X, Y, hidden=()))
    ax.figure.set_size_inches(size)
    ax.figure.canvas.draw()
    [arrow] = [artist for artist in ax.get_children() if isinstance(artist, WeightArrow)]
    start, end = ax.transData.transform(lines(ax)[0][[0, -1]])
    aim = np.array(arrow.xyann)
    assert abs(aim @ (end - start)) < 1e-3 * np.hypot(*aim) * np.hypot(*(end - start))
    assert aim[0] > 0 > aim[1]


@pytest.mark.parametrize(("weights", "count"), [((2, 0, -1), 1), ((0, 0, 0), 0), ((1, 1, 50), 0)])
def test_vertical_absent_and_distant_lines(weights, count):
    ax = jb.plot_boundary(neuron(*weights), UNIT, Y)
    ax.figure.canvas.draw()
    assert len(lines(ax)) == count
    for line in lines(ax):
        np.testing.assert_allclose(line[:, 0], 0.5, atol=1e-5)


def test_loss_curves_show_the_run(model):
    training, test, guess = jb.plot_loss(model).lines
    np.testing.assert_array_equal(training.get_ydata(), model.run.loss)
    np.testing.assert_array_equal(test.get_ydata(), model.run.test_loss)
    assert guess.get_ydata()[0] == pytest.approx(np.log(2))


def test_a_contact_sheet_has_a_cell_and_a_score_for_each_run():
    result = jb.sweep(["xor"], ["relu"], [0, 16], [1.0, 1e12], frames=40)
    ax = jb.plot_sweep(result)
    assert [label.get_text() for label in ax.get_xticklabels()] == ["neuron", "width 16"]
    scores = [text.get_text() for text in ax.texts]
    assert (scores[0], scores[2], scores[3]) == ("undecided", "train 100%\ntest 100%", "diverged")


def test_runs_that_share_their_axes_are_still_told_apart():
    models = [jb.fit(X, Y, frames=2, weight_decay=decay) for decay in (0, 0.3, 0.3)]
    names = ["weight decay 0", "weight decay 0.3, run 1", "weight decay 0.3, run 2"]
    assert [text.get_text() for text in jb.plot_loss(models).get_legend().get_texts()][:3] == names
    assert len({text.get_position() for text in jb.plot_sweep(models).texts}) == 3


def test_points_of_one_class_keep_that_classs_marker():
    ax = jb.plot_boundary(neuron(10, -5, -3), UNIT[Y], Y[Y].astype(int))
    assert [len(marks.get_offsets()) for marks in ax.collections[-2:]] == [0, Y.sum()]


def test_a_gif_plays_every_frame_the_right_way_up(tmp_path):
    path = jb.animate(
        jb.fit(X, X[:, 1] > 50_000, hidden=(), frames=12), tmp_path / "run.gif", size=320
    )
    with Image.open(path) as gif:
        assert (gif.n_frames, gif.size) == (13, (320, 320))
        gif.seek(12)
        pixels = np.asarray(gif.convert("RGB"), int)
    warm = pixels[..., 0] - pixels[..., 2]
    assert np.median(warm[50:90, 120:280]) > 20
    assert np.median(warm[200:240, 120:280]) < -20


def test_what_cannot_be_drawn_is_explained(model, tmp_path):
    with pytest.raises(jb.InputError, match="from 0 to 1"):
        jb.plot_boundary(lambda p: p[:, 0], UNIT, Y)
    with pytest.raises(jb.InputError, match=r"\.gif"):
        jb.animate(model, tmp_path / "run.avi")
