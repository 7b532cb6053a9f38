"""A few runs side by side."""

from matplotlib.axes import Axes

from jaxboundary.core.checks import InputError
from jaxboundary.experiments.storage import Json
from jaxboundary.plots.palette import SHAPES
from jaxboundary.plots.sheet import final_score
from jaxboundary.site.baking.labels import checked_labels, run_labels
from jaxboundary.site.baking.placed import Placed, check_step, run_chunks
from jaxboundary.site.baking.stills import ends

MOST_RUNS = 8


def data(placed: Placed) -> dict[str, Json]:
    """A chunk for each run."""
    check_step(placed)
    if not 1 <= (count := sum(map(len, placed.sweeps))) <= MOST_RUNS:
        raise InputError(
            f"the compare figure takes 1 to {MOST_RUNS} runs, as in runs=[…], but was given "
            f"{count:,}. The atlas figure takes more."
        )
    return run_chunks(placed)


def facts(placed: Placed) -> Json:
    """Each run's name, and the colour of its curve, which is none of the classes' if it can be."""
    labels, count = placed.options["labels"], len(placed.runs)
    classes = max(len(model.points.class_names) for model in placed.runs)
    return {
        "labels": checked_labels(labels, count)
        if labels
        else run_labels(placed.language, placed.runs),
        "colours": [(classes + i) % len(SHAPES) for i in range(count)],
    }


def still(placed: Placed) -> Axes:
    """Where each run ends."""
    pairs = zip(facts(placed)["labels"], placed.runs, strict=True)
    return ends(placed.runs, [f"{label}\n{final_score(model)}" for label, model in pairs])
