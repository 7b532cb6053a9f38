"""`explore`: the article's player for one model, in a notebook or as a file."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from jaxboundary.core.checks import check_count
from jaxboundary.data.points import Points
from jaxboundary.experiments.files import PathLike, replacing
from jaxboundary.experiments.model import Model, check_drawable
from jaxboundary.site.baking.packing import as_json, class_shares, pack_data, pack_run
from jaxboundary.site.reading.templates import Environment
from jaxboundary.site.reading.userdata import MOST_TRAINING
from jaxboundary.site.writing.page import render_player

MOST_UNITS = 1024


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


def explore(model: Model, path: PathLike | None = None) -> Explorer:
    """A player for the model's run, which works offline. With `path`, it is also saved there."""
    check_drawable(model)
    check_count("the number of hidden units", sum(model.settings.hidden), 0, MOST_UNITS)
    sample, n = model.sample, len(model.points)
    shown = replace(sample, points=_thin(sample.points), test=sample.test and _thin(sample.test))
    note = f"The picture shows {MOST_TRAINING:,} of {n:,} points." if n > MOST_TRAINING else ""
    # Named for no file, since the page may be passed on.
    data = pack_data(shown, note, test=True) | {"name": "", "shares": class_shares(model.points)}
    chunk = as_json({"data": data, "runs": [pack_run(model, size=4)]}).decode()
    title = " vs ".join(model.points.class_names)
    explorer = Explorer(title, render_player(title, chunk))
    if path is not None:
        explorer.save(path)
    return explorer


def _thin(points: Points) -> Points:
    return points.take(np.sort(np.random.default_rng(0).permutation(len(points))[:MOST_TRAINING]))
