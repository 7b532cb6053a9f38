"""The numbers that the prose quotes, as plain values for the templates."""

from collections.abc import Mapping

import numpy as np

from jaxboundary.core.gradient import point_error, point_loss
from jaxboundary.core.network import logits, parameter_count
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.storage import Json
from jaxboundary.experiments.sweeping import Sweep
from jaxboundary.site.failures import Failure, dead_units
from jaxboundary.site.lessons import STARTS, Lessons, count_solved
from jaxboundary.site.packing import flat_weights


def gather_facts(lessons: Lessons, failures: Mapping[str, Failure], sweep: Sweep | None) -> Json:
    """A tree of numbers, in which each run is described as `describe_run` does."""
    corners = lessons.giveup.points
    corner_scores = logits(lessons.giveup.run.at(0), corners.x)
    return {
        "opening": {name: describe_run(model) for name, model in lessons.opening.items()},
        "pulls": describe_run(lessons.pulls),
        "table": worked_step(lessons.table),
        "by_hand": {
            "weights": flat_weights(lessons.giveup.run.at(0)).tolist(),
            "loss": float(lessons.giveup.run.loss[0]),
            "worst": float(point_loss(corner_scores, np.float32(corners.y)).max()),  # type: ignore[arg-type]
            "accuracy": float(lessons.giveup.run.accuracy[0]),
        },
        "giveup": describe_run(lessons.giveup),
        "units": {name: describe_run(model) for name, model in lessons.units.items()},
        "unfold": describe_run(lessons.unfold)
        | {"starts": len(lessons.unfold_starts), "solved": count_solved(lessons.unfold_starts)},
        "contrasts": {name: describe_run(model) for name, model in lessons.contrasts.items()},
        "failures": {
            name: {"run": describe_run(run), "cure": describe_run(cure), "count": count}
            for name, (run, cure, count) in failures.items()
        },
        "dead_units": dead_units(failures["dead"].run, -1),
        "starts": len(STARTS),
        "sweep": {"runs": len(sweep), "solved": count_solved(sweep)} if sweep else None,
    }


def describe_run(model: Model) -> Json:
    """A model's record, with its sizes and its first loss."""
    run = model.run
    described = model.record() | {
        "points": len(model.points),
        "majority": float(np.bincount(model.points.y).max() / len(model.points)),
        "steps": int(run.steps[-1]),
        "parameters": parameter_count((2, *model.settings.hidden, 1)),
        "first_loss": float(run.loss[0]),
    }
    if run.test_loss is not None:
        described["best_test_loss"] = float(np.min(run.test_loss))
    return described


def worked_step(model: Model) -> Json:
    """A neuron's first step, point by point. Weights and pulls are ordered (w₁, w₂, b)."""
    x, y = model.points.x, model.points.y
    z = logits(model.run.at(0), x)
    error = np.asarray(point_error(z, y.astype(np.float32)), np.float64)  # type: ignore[arg-type]
    terms = error[:, None] * np.column_stack([x, np.ones(len(x))])
    layer = model.run.params.layers[0]
    weights = np.column_stack([layer.w[:, 0], layer.b])
    return {
        "rows": np.column_stack([x, y, z, error + y, terms]).tolist(),
        "mean": terms.mean(axis=0).tolist(),
        "before": weights[0].tolist(),
        "after": weights[1].tolist(),
        "losses": model.run.loss[:2].tolist(),
    }
