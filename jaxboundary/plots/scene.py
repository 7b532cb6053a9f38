"""A course set among its points: what each frame predicts, in the picture's classes and units."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.checks import InputError
from jaxboundary.core.grid import EXTENT, Extent
from jaxboundary.core.network import Network
from jaxboundary.data.features import column_order, numbered_names
from jaxboundary.data.points import (
    MOST_CLASSES,
    Floats,
    Points,
    as_points,
    features_like,
    points_like,
)
from jaxboundary.experiments.engine.blocks import logits_in_blocks
from jaxboundary.experiments.model import check_drawable
from jaxboundary.plots.classes import Places, match_classes, own_classes
from jaxboundary.plots.courses import Course
from jaxboundary.plots.drawing import margins
from jaxboundary.plots.palette import UNDECIDED
from jaxboundary.plots.subjects import Answer, ask, gives_logits, is_unsupervised
from jaxboundary.plots.view import View, checked_view, grid_points, view_around

NEVER = -1e3
"""The score of a class that the model cannot predict."""
FLAT = 1.5
"""The lead in score that shades a model which gives labels alone."""
PROBE = 16


class Field(NamedTuple):
    """Scores `z` on a grid, whose sign or largest entry is the model's prediction.

    For two classes, the model's own log odds or margin is `offset + unit * z`.
    """

    z: Floats
    kind: str
    offset: float = 0.0
    unit: float = 1.0


@dataclass(frozen=True)
class Scene:
    """What `set_scene` works out once, for all the frames of a course."""

    course: Course
    points: Points | None
    test: Points | None
    view: View
    places: Places
    as_logits: bool = False
    dtype: Any = np.float64
    shows_points: bool = True

    @property
    def class_names(self) -> tuple[str, ...]:
        """In the order of their colours."""
        return self.points.class_names if self.points else tuple(map(str, self.places))

    def answer(self, frame: int, x: Floats, *, brief: bool = False) -> Answer:
        """One frame's answer, with the picture's numbers for its classes."""
        x = self.course.model.sample.scaling.apply(x) if self.course.model else x.astype(self.dtype)
        given = ask(self.course.at(frame), x, as_logits=self.as_logits, brief=brief)
        if strange := [label for label in given.classes.tolist() if label not in self.places]:
            raise InputError(f"model must give {list(self.places)}, but gave {strange[0]!r} too.")
        order = np.array([self.places[label] for label in given.classes.tolist()])
        scores = np.full((len(x), max(len(self.class_names), 2)), NEVER)
        scores[:, order] = given.scores
        return Answer(np.arange(scores.shape[1]), order[given.chosen], scores, given.kind)

    def field(self, frame: int, columns: Floats, rows: Floats) -> Field:
        """One frame's scores at the nodes of a grid."""
        subject, grid = self.course.at(frame), grid_points(columns, rows)
        if model := self.course.model:  # Its classes are in order already.
            z, kind = logits_in_blocks(subject, model.sample.scaling.apply(grid)), "probability"
        else:
            _, chosen, scores, kind = self.answer(frame, grid)
            z = scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores
        field = Field(z, kind) if isinstance(subject, Network) else _as_predicted(z, chosen, kind)
        return field._replace(z=field.z.reshape(len(rows), len(columns), *z.shape[1:]))

    def metrics(self, frame: int) -> dict[str, float]:
        """What a run recorded at one frame, or else what a checkpoint scores on the points."""
        if run := self.course.run:
            return {name: float(v[frame]) for name, v in run.metrics.items() if np.ndim(v) == 1}
        found = {}
        for prefix, points in (("", self.points), ("test_", self.test)):
            if points and not is_unsupervised(self.course.at(frame)):
                _, chosen, scores, kind = self.answer(frame, points.x)
                if kind == "probability":
                    right = scores[np.arange(len(points)), points.y]
                    found[f"{prefix}loss"] = np.mean(np.logaddexp.reduce(scores, axis=1) - right)
                found[f"{prefix}accuracy"] = np.mean(chosen == points.y)
        return {name: float(value) for name, value in found.items()}


def set_scene(
    course: Course,
    x: Any = None,
    y: Any = None,
    test: Any = None,
    *,
    extent: Extent | None = None,
    log: tuple[bool, bool] = (False, False),
    logits: bool = False,
) -> Scene:
    """Check the points against the course, and choose the view and the classes' order.

    A Model brings its own points, and with `test=True` its own test points. `log` adds to the
    points' own logarithmic axes.
    """
    y = np.ravel(y) if np.shape(y)[1:] == (1,) else y  # As Keras and PyTorch hold labels.
    data, first = x if y is None else (x, y), course.at(0)
    if model := course.model:
        own = check_drawable(model).points
        points: Points | None = own if x is None else points_like(data, own)
        test = model.sample.test or test if test is True else test
    else:
        points = None if x is None else _read_points(first, data)
    if test is True:
        raise InputError("test=True needs a Model that has test points. Pass them as (x, y).")
    test = tuple(test) if isinstance(test, list) else test
    if test is not None and test is not False and not (points and _is_labelled(test)):
        raise InputError("test must be Points or an (x, y) pair, and needs x and y beside it.")
    if isinstance(first, Network) and first.inputs != 2:
        raise InputError(f"model must have two features to be drawn, but has {first.inputs}.")
    log = (log[0] or points.log[0], log[1] or points.log[1]) if points else log
    if extent is not None:
        view = checked_view(extent, log)
    elif points:
        shown = np.vstack([points.x, *([_features(test, points)] if test else [])])
        view = view_around(shown, log, anywhere=isinstance(first, Network))
    elif isinstance(first, Network) or not hasattr(first, "predict"):
        view = checked_view(course.run.extent if course.run else EXTENT, log)
    else:
        raise InputError("x and y, or extent, must be given with a classifier, to set the view.")
    scene = Scene(course, points, None, view, {i: i for i in range(MOST_CLASSES)}, logits)
    scene = scene if model else _cast(scene, data)
    if len(scene.class_names) > MOST_CLASSES:
        raise InputError(
            f"a picture holds up to {MOST_CLASSES} classes, but this has {len(scene.class_names)}."
        )
    return replace(scene, test=points_like(test, scene.points)) if test and scene.points else scene


def _is_labelled(data: Any) -> bool:
    return isinstance(data, Points) or (isinstance(data, tuple) and len(data) == 2)


def _read_points(model: Any, data: Any) -> Points:
    """With the model's columns. Missing classes and labels get stand-ins until `_cast`."""
    if not _is_labelled(data) and is_unsupervised(model):
        data = data, np.zeros(len(data), int)
    if isinstance(data, tuple) and len(set(np.ravel(data[-1]).tolist())) == 1:
        only = np.array(np.ravel(data[1])[:1].tolist())
        features = tuple(map(str, getattr(data[0], "columns", numbered_names(2))))
        points = Points(data[0], np.zeros(len(data[1]), int), features, (str(only[0]), ""), only)
    else:
        points = as_points(data)
    if points.x.shape[1] != 2:
        raise InputError(f"x must have shape (n, 2) to be drawn, but has {points.x.shape}.")
    if not (wanted := tuple(map(str, getattr(model, "feature_names_in_", ())))):
        return points
    order = column_order(points.feature_names, wanted)
    log, units = (tuple(each[i] for i in order) for each in (points.log, points.time_units))
    return replace(points, x=points.x[:, order], feature_names=wanted, log=log, time_units=units)  # type: ignore[arg-type]


def _features(test: Any, points: Points) -> Floats:
    return features_like(test if isinstance(test, Points) else test[0], points)


def _cast(scene: Scene, data: Any) -> Scene:
    """Ask each checkpoint about the points and a coarse grid, to learn what classes there are."""
    course, points = scene.course, scene.points
    models = course.checkpoints or [course.at(0)]
    # Some estimators take only the type of number that they were fitted on.
    dtype = getattr(getattr(models[0], "cluster_centers_", None), "dtype", np.float64)
    grid = grid_points(*scene.view.nodes(PROBE))
    probe = np.vstack([grid, points.x] if points else [grid]).astype(dtype)
    as_logits = scene.as_logits or any(gives_logits(model, probe) for model in models)
    answers = [ask(model, probe, as_logits=as_logits) for model in models]
    known = np.array(list(dict.fromkeys(v for a in answers for v in a.classes.tolist())))
    known = known if len(known) == len(answers[-1].classes) else np.sort(known)
    said = answers[-1].classes[answers[-1].chosen[len(grid) :]]
    if points is None:
        places = {label: i for i, label in enumerate(known.tolist())}
    elif _is_labelled(data):
        ordered = isinstance(data, Points)
        points, places = match_classes(models[-1], known, said, points, ordered=ordered)
    else:
        points, places = own_classes(models[-1], known, said, points)
    return replace(scene, points=points, places=places, as_logits=as_logits, dtype=dtype)


def _as_predicted(z: Floats, chosen: NDArray[np.intp], kind: str) -> Field:
    """Bend the scores until they agree with `predict`, which may have a threshold of its own."""
    offset, unit = 0.0, 1.0
    least = FLAT if kind == "label" else UNDECIDED
    if kind == "margin":
        lead = np.abs(z) if z.ndim == 1 else np.max(margins(z[None]), axis=0)
        unit = float(np.quantile(lead, 0.75)) / 2 or 1.0
    if z.ndim == 2:
        z, mine = z / unit, chosen[:, None] == np.arange(z.shape[1])
        rival = np.where(mine, -np.inf, z).max(axis=1, keepdims=True)
        return Field(np.where(mine, np.maximum(z, rival + least), z), kind, offset, unit)
    low, high = z[chosen == 0].max(initial=-np.inf), z[chosen == 1].min(initial=np.inf)
    if kind == "label":
        z = np.zeros_like(z)
    elif low <= high and not low <= 0 <= high:
        ends = np.array([end for end in (low, high) if np.isfinite(end)])
        odds = np.logaddexp.reduce(-np.logaddexp(0, np.outer([-1, 1], ends)), axis=1)
        offset = float(odds[0] - odds[1] if kind == "probability" else ends.mean())
    z = (z - offset) / unit
    return Field(np.where(chosen, np.maximum(z, least), np.minimum(z, -least)), kind, offset, unit)
