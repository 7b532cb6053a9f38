"""A still of each figure, for print and for readers without JavaScript."""

import io
from collections.abc import Mapping

import matplotlib.style
from matplotlib.figure import Figure

from jaxboundary.experiments.model import Model
from jaxboundary.experiments.sweeping import Sweep
from jaxboundary.site.cache import Files
from jaxboundary.site.failures import Failure
from jaxboundary.site.lessons import Lessons
from jaxboundary.site.stills import networks, neuron
from jaxboundary.site.stills.paper import as_svg, draw_network


def draw_stills(
    lessons: Lessons, failures: Mapping[str, Failure], swept: tuple[Model, Sweep] | None
) -> Files:
    """FIGURE.svg for each figure, and preview.png. `swept` is what the lab and atlas show first."""
    first, spiral = next(iter(lessons.opening.values())), lessons.opening["spiral"]
    with matplotlib.style.context("default"):  # A user's matplotlibrc must not restyle the site.
        drawn = {
            "opening": networks.moments(first, (0, 55, 78, -1))
            if first is spiral
            else networks.end_and_loss(first),
            "neuron": neuron.probe(lessons.pulls.points),
            "weights": neuron.projection(lessons.pulls.points),
            "error": neuron.pull_by_loss(),
            "pulls": neuron.tug_of_war(lessons.pulls),
            "table": neuron.one_step(lessons.table),
            "challenge": neuron.challenge(lessons.giveup.points),
            "giveup": networks.moments(lessons.giveup, (0, 10, 20, -1)),
            "units": networks.units(lessons.units),
            "unfold": networks.unfolding(lessons.unfold),
            "failures": networks.gallery(failures),
            "switches": neuron.switches(),
        }
        if swept:
            drawn |= {"lab": networks.end_and_loss(swept[0]), "atlas": networks.atlas(swept[1])}
        stills = {f"{name}.svg": as_svg(ax) for name, ax in drawn.items()}
        return stills | {"preview.png": _preview(spiral)}


def _preview(spiral: Model) -> bytes:
    """What a shared link shows: 1200 × 630 pixels, and no words, since the title goes beside it."""
    figure = Figure(figsize=(12, 6.3), dpi=100)
    for frame, left in [(40, 0.02), (-1, 0.51)]:
        ax = figure.add_axes((left, 0.052, 0.47, 0.895))
        draw_network(ax, spiral.run.at(frame), spiral.points)
        ax.set_axis_off()
    with io.BytesIO() as file:
        figure.savefig(file, format="png", metadata={"Software": None})
        return file.getvalue()
