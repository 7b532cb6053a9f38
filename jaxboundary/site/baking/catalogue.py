"""A sweep laid out in rows of widths, as the lab and the atlas load it."""

from collections.abc import Mapping

from jaxboundary.experiments.model import Model
from jaxboundary.experiments.results import Sweep
from jaxboundary.experiments.storage import Json
from jaxboundary.site.baking.packing import pack_data


def catalogue_of(sweep: Sweep, notes: Mapping[str, str]) -> Json:
    """What was baked, and the run to show first."""
    axes = sweep.axes
    datasets, rates = axes["dataset"], axes["learning_rate"]
    widths = list(dict.fromkeys(model.settings.width for model in sweep))
    return {
        "datasets": datasets,
        "activations": axes["activation"],
        "widths": widths,
        "rates": rates,
        "first": {
            "dataset": "moons" if "moons" in datasets and not notes else datasets[0],
            "activation": axes["activation"][0],
            "width": min(widths, key=lambda width: abs(width - 8)),
            "rate": min(rates, key=lambda rate: max(rate, 1 / rate)),
        },
    }


def data_chunks(sweep: Sweep, notes: Mapping[str, str]) -> dict[str, Json]:
    """A chunk for each dataset."""
    samples = {model.settings.dataset: model.sample for model in sweep}
    return {
        f"data-{i}": pack_data(sample, notes.get(name, ""), test=True, values=name in notes)
        for i, (name, sample) in enumerate(samples.items())
    }


def rows_of(sweep: Sweep) -> dict[str, list[Model]]:
    """Each row of widths, named by its places along the other axes."""
    axes = sweep.axes
    rows: dict[str, list[Model]] = {}
    for model in sweep:
        names = ("dataset", "activation", "learning_rate")
        place = "-".join(str(axes[name].index(getattr(model.settings, name))) for name in names)
        rows.setdefault(place, []).append(model)
    return rows
