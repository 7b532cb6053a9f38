"""The pieces of data that the page loads, each when a figure first needs it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from jaxboundary.data.samples import Sample
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.storage import Json
from jaxboundary.experiments.sweeping import Sweep
from jaxboundary.site.config import Axes
from jaxboundary.site.failures import Failure
from jaxboundary.site.lessons import CHALLENGE_START, EXAMPLE, PROBE, Lessons, count_solved
from jaxboundary.site.packing import flat_weights, pack_data, pack_ends, pack_grids, pack_run

TABLE_FRAMES = 21


def lesson_chunks(
    lessons: Lessons, failures: Mapping[str, Failure], notes: Mapping[str, str]
) -> dict[str, Json]:
    """Each has `data`, and the `runs` or hand-set `weights` that a figure shows on it."""

    def lesson(*models: Model, test: bool = False, frames: int | None = None) -> Json:
        sample = models[0].sample
        data = pack_data(sample, notes.get(sample.points.name, ""), test=test)
        return {"data": data, "runs": [pack_run(model, frames=frames) for model in models]}

    return {
        **{f"opening-{i}": lesson(model) for i, model in enumerate(lessons.opening.values())},
        "example": {
            "data": pack_data(lessons.pulls.sample),
            "weights": flat_weights(EXAMPLE).tolist(),
            "probe": PROBE,
        },
        "pulls": lesson(lessons.pulls),
        "table": lesson(lessons.table, frames=TABLE_FRAMES),
        "challenge": {
            "data": pack_data(lessons.giveup.sample),
            "weights": flat_weights(CHALLENGE_START).tolist(),
        },
        "giveup": lesson(lessons.giveup),
        "units": lesson(*lessons.units.values()),
        "unfold": lesson(lessons.unfold),
        **{f"failure-{name}": lesson(f.run, f.cure, test=True) for name, f in failures.items()},
    }


def sweep_chunks(
    sweep: Sweep, starts: Sweep, samples: Sequence[Sample], notes: Mapping[str, str], axes: Axes
) -> dict[str, Json]:
    """A chunk for each dataset, and two for each row of widths: the lab's runs, the atlas's grids.

    A row is named by its places along the axes, so no file is named after the user's text.
    """
    names = [sample.points.name for sample in samples]
    chunks = {
        f"data-{i}": pack_data(sample, notes.get(name, ""), test=True, values=name in notes)
        for i, (name, sample) in enumerate(zip(names, samples, strict=True))
    }
    others = defaultdict(list)
    for model in starts:
        others[model.settings._replace(seed=axes.seed)].append(model)
    for model in sweep:
        dataset, activation, _, rate, *_ = model.settings
        row = (
            names.index(dataset),
            axes.activations.index(activation),
            axes.learning_rates.index(rate),
        )
        place = "-".join(map(str, row))
        cell = pack_grids(model)
        if len(tried := others[model.settings]) > 1:
            cell |= {"starts": len(tried), "solved": count_solved(tried), "ends": pack_ends(tried)}
        chunks.setdefault(f"runs-{place}", {"runs": []})["runs"].append(pack_run(model))
        chunks.setdefault(f"grids-{place}", {"cells": []})["cells"].append(cell)
    return chunks
