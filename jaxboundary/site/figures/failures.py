"""Failing runs, each followed by its cure."""

from matplotlib.axes import Axes

from jaxboundary.experiments.storage import Json
from jaxboundary.site.baking.packing import pack_data, pack_run
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.baking.stills import ends
from jaxboundary.site.links import lab_link

FAILURES = ("narrow", "slow", "overshoot", "dead", "start", "overfit")


def data(placed: Placed) -> dict[str, Json]:
    """A chunk for each run with its test scores, and the queries that open the lab on them."""
    links = [lab_link(m, int(m.run.steps[-1]), files=placed.notes) for m in placed.runs]
    runs = {
        f"run-{i}": {"data": pack_data(model.sample), "runs": [pack_run(model)]}
        for i, model in enumerate(placed.runs)
    }
    return runs | {"links": {"links": [link.partition("?")[2] for link in links]}}


def still(placed: Placed) -> Axes:
    """Where each failing run ends."""
    said, failed, titles = placed.words["failures"], placed.runs[::2], []
    percent = placed.language.percent
    for name, model in zip(FAILURES, failed, strict=True):
        record = model.record()
        score = said["tested" if name == "overfit" else "right"].format(
            accuracy=percent(record["accuracy"]), test=percent(record["test_accuracy"])
        )
        titles.append(f"{said['names'][name]}\n{score}")
    return ends(failed, titles)
