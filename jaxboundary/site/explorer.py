"""`explore`: the article's figures for any run or sweep, in a notebook or as a file."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from jaxboundary.core.checks import InputError, check_count
from jaxboundary.data.points import Points
from jaxboundary.experiments.files import PathLike, replacing
from jaxboundary.experiments.model import Model, check_drawable, model_of
from jaxboundary.experiments.results import Sweep
from jaxboundary.plots.courses import Course, as_courses
from jaxboundary.site.baking.film import film
from jaxboundary.site.baking.packing import runs_on_page
from jaxboundary.site.reading.templates import Environment
from jaxboundary.site.writing.page import render_alone

MOST_UNITS = 1024
MOST_RUNS = 2000
MOST_WEIGHTS = 30_000_000
"""Over all the frames of all the runs. They make a page of about 100 MB."""


@dataclass(frozen=True)
class Explorer:
    """A whole page. A notebook shows it in a frame of its own, so two never clash."""

    title: str
    html: str = field(repr=False)

    def save(self, path: PathLike) -> Path:
        """Write the page as one HTML file, and return its path."""
        with replacing(path) as file:
            file.write(self.html.encode())
        return Path(path)

    def _repr_html_(self) -> str:
        return Environment().get_template("frame.html").render(vars(self))


def explore(
    model: Any,
    path: PathLike | None = None,
    *,
    x: ArrayLike | Points | None = None,
    y: ArrayLike | None = None,
    logits: bool = False,
) -> Explorer:
    """A player for one run, or a wall of several on one timeline. It works offline.

    Args:
        model: A Model or a Sweep; a Run, or a stack of them from `vmap`; or a list of anyone's
            classifiers, such as the checkpoints of one training.
        path: Where to save the page too.
        x: The training points, with their labels `y`, of anything but a Model or a Sweep.
        logits: Whether a classifier's lone output is a logit.
    """
    if isinstance(model, Sweep):
        check_count("the number of runs", len(model), most=MOST_RUNS)
    courses = as_courses(model)
    check_count("the number of runs", len(courses), most=MOST_RUNS)
    if len(courses) == 1 and not (courses[0].run and runs_on_page(courses[0].run.params)):
        filmed = film(courses[0], x, y, logits=logits)
        title = " vs ".join(filmed["data"]["classes"])
        html = render_alone("checkpoints", [], title, film=filmed)
    else:
        models = [_as_model(course, x, y) for course in courses]
        weights = sum(w.size for each in models for w, _ in each.run.params.layers)
        check_count("the number of weights in all the frames", weights, most=MOST_WEIGHTS)
        title, sweeps = " vs ".join(models[0].points.class_names), [Sweep.of(models)]
        if len(models) == 1:
            html = render_alone("player", sweeps, title, network=True, play=True)
        else:
            names = [course.name for course in courses]
            html = render_alone("atlas", sweeps, title, player=True, labels=all(names) and names)
    explorer = Explorer(title, html)
    if path is not None:
        explorer.save(path)
    return explorer


def _as_model(course: Course, x: Any, y: Any) -> Model:
    if course.run is None:
        raise InputError("model must hold runs or else classifiers, but holds some of each.")
    model = check_drawable(course.model or model_of(course.run, x, y))
    check_count("the number of hidden units", sum(model.settings.hidden), 0, MOST_UNITS)
    return model
