"""What a picture shows, read from its pixels and artists."""

import numpy as np
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_rgba_array

from jaxboundary.plots.palette import LIGHT_CLASSES

UNIT = np.random.default_rng(0).uniform(-1, 1, (80, 2))
Y = UNIT[:, 0] - 0.5 * UNIT[:, 1] > 0.3


def class_of(pixels, colours=LIGHT_CLASSES):
    """The class whose colour each pixel is a tint of, or -1 where it is all but white."""
    shades = 255 - np.asarray(pixels, float)[..., :3]
    hues = 1 - to_rgba_array(list(colours))[:, :3]
    likeness = shades @ (hues / np.linalg.norm(hues, axis=1, keepdims=True)).T
    return np.where(shades.max(axis=-1) > 8, likeness.argmax(axis=-1), -1)


def washed(ax, places, colours=LIGHT_CLASSES):
    for artist in [*ax.collections, *ax.texts]:
        artist.set_visible(False)
    ax.figure.canvas.draw()
    across, up = ax.transData.transform(places).astype(int).T
    return class_of(np.asarray(ax.figure.canvas.buffer_rgba())[-1 - up, across], colours)


def strokes(ax):
    return [c.get_segments() for c in ax.collections if isinstance(c, LineCollection)]


def corners(ax):
    return np.concatenate(strokes(ax)[0])


def marks(ax):
    return [c for c in ax.collections if isinstance(c, PathCollection)]


def keys(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def tick_labels(axis):
    axis.figure.canvas.draw()
    return [label.get_text() for label in axis.get_ticklabels()]
