"""One neuron that is given more than x₁ and x₂."""

from matplotlib.axes import Axes

from jaxboundary.core.checks import InputError
from jaxboundary.experiments.storage import Json
from jaxboundary.site.baking.placed import Placed, run_chunks
from jaxboundary.site.baking.stills import ends


def data(placed: Placed) -> dict[str, Json]:
    """The runs, if the page can train each again on fewer features."""
    features = placed.run.network.feature_map
    shapes = {(m.network.hidden, m.network.classes, m.network.feature_map) for m in placed.runs}
    if features is None or shapes != {((), 2, features)}:
        raise InputError(
            "the features figure needs runs of width 0, two classes and one feature_map."
        )
    return run_chunks(placed)


def still(placed: Placed) -> Axes:
    """Where it ends on each dataset, with every feature."""
    words, titles = placed.words, []
    for model in placed.runs:
        name, accuracy = model.points.name, placed.language.percent(float(model.run.accuracy[-1]))
        verdict = words["features"]["solved" if model.outcome == "solved" else "right"]
        titles.append(f"{words['datasets'].get(name, name)}\n{verdict.format(accuracy=accuracy)}")
    return ends(placed.runs, titles)
