"""One neuron that is given more than x₁ and x₂."""

from matplotlib.axes import Axes

from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.baking.stills import ends


def still(placed: Placed) -> Axes:
    """Where it ends on each dataset, with every feature."""
    words, titles = placed.words, []
    for model in placed.runs:
        name, accuracy = model.points.name, f"{model.run.accuracy[-1]:.1%}".replace(".0", "")
        verdict = words["features"]["solved" if model.outcome == "solved" else "right"]
        titles.append(f"{words['datasets'].get(name, name)}\n{verdict.format(accuracy=accuracy)}")
    return ends(placed.runs, titles)
