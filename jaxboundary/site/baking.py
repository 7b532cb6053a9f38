"""Trains what the article needs, and turns it into files: data chunks, stills and facts."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from jaxboundary.experiments.storage import Json
from jaxboundary.experiments.sweeping import Sweep
from jaxboundary.experiments.trials import Progress
from jaxboundary.site.cache import Files
from jaxboundary.site.chunks import lesson_chunks, sweep_chunks
from jaxboundary.site.claims import check_claims
from jaxboundary.site.config import Axes
from jaxboundary.site.facts import describe_run, gather_facts
from jaxboundary.site.failures import choose_failures, order_failures
from jaxboundary.site.lessons import choose_lessons, order_lessons
from jaxboundary.site.packing import as_json
from jaxboundary.site.study import order_sweep, toy, train_orders
from jaxboundary.site.userdata import Own

FACTS = "facts"
"""The one baked file that is for the templates and not for the site."""


def bake(own: Sequence[Own], axes: Axes | None, progress: Progress | None) -> Files:
    """Chunks as NAME.json and stills as NAME.svg. Without `axes`, only the lessons are baked."""
    own_samples = [data.sample for data in own]
    samples = [*own_samples, *map(toy, axes.datasets)] if axes else []
    orders = order_lessons(own_samples) | order_failures()
    trained = train_orders(orders | (order_sweep(samples, axes) if axes else {}), progress)
    lessons, failures = choose_lessons(trained), choose_failures(trained)
    facts = gather_facts(lessons, failures, trained.get("sweep"))
    check_claims(lessons, failures, facts)
    notes = {data.name: data.summary() for data in own}

    def pack() -> Files:
        chunks = lesson_chunks(lessons, failures, notes)
        if axes:
            chunks |= sweep_chunks(trained["sweep"], trained["starts"], samples, notes, axes)
        return {f"{name}.json": as_json(chunk) for name, chunk in chunks.items()}

    shown = None
    if axes:
        facts["catalogue"] = catalogue = _catalogue(trained["sweep"], own, axes)
        shown = trained["sweep"].where(
            activation=axes.activations[0], learning_rate=axes.usual_rate
        )
        first = shown.select(
            dataset=catalogue["first"]["dataset"], width=catalogue["first"]["width"]
        )
        facts["lab"] = describe_run(first)
    with ThreadPoolExecutor(1) as pool:  # Deflating releases the GIL, so it hides behind drawing.
        chunks = pool.submit(pack)
        from jaxboundary.site.stills import draw_stills  # A cached build never loads matplotlib.

        stills = draw_stills(lessons, failures, (first, shown) if shown else None)
        return chunks.result() | stills | {FACTS: as_json(facts)}


def _catalogue(sweep: Sweep, own: Sequence[Own], axes: Axes) -> Json:
    """What was baked, and the run that the lab shows first."""
    datasets = sweep.axes["dataset"]
    return {
        "datasets": datasets,
        "activations": axes.activations,
        "widths": axes.widths,
        "rates": axes.learning_rates,
        "gridSteps": np.asarray(sweep.models[0].run.grid_steps).tolist(),
        "first": {
            "dataset": "moons" if "moons" in datasets and not own else datasets[0],
            "activation": axes.activations[0],
            "width": min(axes.widths, key=lambda width: abs(width - 8)),
            "rate": axes.usual_rate,
        },
    }
