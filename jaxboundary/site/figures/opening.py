"""The figure under the title."""

from matplotlib.axes import Axes

from jaxboundary.experiments.storage import Json
from jaxboundary.site.baking.labels import run_labels, value_label
from jaxboundary.site.baking.placed import Placed, run_chunks
from jaxboundary.site.baking.stills import end_and_loss, moments

MOMENTS = (0, 0.55, 0.78, 1)
"""As shares of a run's frames."""


def data(placed: Placed) -> dict[str, Json]:
    """The first run's chunk is part of the page, so weights keep only what a pixel shows."""
    return run_chunks(placed, size=2)


def facts(placed: Placed) -> Json:
    """Each run's name, the most classes that any has, and whether the first is the author's."""
    labels = [
        value_label(placed.language, "dataset", model.settings.dataset) for model in placed.runs
    ]
    return {
        "own": placed.run.points.name in placed.notes,
        "labels": labels
        if len(set(labels)) == len(labels)
        else run_labels(placed.language, placed.runs),
        "classes": max(len(model.points.class_names) for model in placed.runs),
    }


def still(placed: Placed) -> Axes:
    """Four moments of a toy run, or the end of one on the author's data."""
    if facts(placed)["own"]:
        return end_and_loss(placed.run)
    return moments(placed, [round(share * (len(placed.run.run.steps) - 1)) for share in MOMENTS])
