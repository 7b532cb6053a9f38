"""`plot_loss`: loss against steps, for one run or several."""

from collections import Counter
from collections.abc import Iterable
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from jaxboundary.core.checks import InputError
from jaxboundary.core.run import Run
from jaxboundary.experiments.model import Model
from jaxboundary.experiments.sweeping import AXES
from jaxboundary.plots.drawing import axes_or_new, draw_legend, name_axes
from jaxboundary.plots.palette import LIGHT

COLOURS = (
    LIGHT.ink,
    LIGHT.negative,
    LIGHT.positive,
    LIGHT.accent,
    LIGHT.test,
    "#c2344d",
    "#8a7a1a",
)
MOST_LINEAR_STEPS = 200
MOST_LINEAR_LOSS = 20


def plot_loss(trained: Model | Run | Iterable[Model], ax: Axes | None = None) -> Axes:
    """Draw loss curves into `ax`, or a new Axes, and return it.

    One run shows its training and test loss. Several, such as `result.where(width=8)`, show
    their training losses, named by the settings that differ. A dotted line marks the loss of
    always guessing the class shares.
    """
    items = list(trained) if isinstance(trained, Iterable) else [trained]
    if not items or not all(isinstance(item, Model | Run) for item in items):
        raise InputError(f"plot_loss takes a Model, a Run or several Models, but got {trained!r}.")
    models = [item for item in items if isinstance(item, Model)]
    runs = [item.run if isinstance(item, Model) else item for item in items]
    if stacks := [run.loss.shape for run in runs if run.loss.ndim != 1]:
        raise InputError(f"plot_loss takes single runs, but got a stack of shape {stacks[0]}.")
    ax = axes_or_new(ax, (5.6, 3.6))
    names = [f"run {i + 1}" for i in range(len(runs))] if len(runs) > 1 else ["training"]
    if len(models) == len(runs) > 1:
        names = name_runs(models, ", ")
    handles = [
        ax.plot(run.steps, run.loss, color=colour, linewidth=1.5)[0]
        for run, colour in zip(runs, cycle(COLOURS))
    ]
    if len(runs) > len(COLOURS):
        handles, names = [], []
    elif len(runs) == 1 and runs[0].test_loss is not None:
        handles += ax.plot(runs[0].steps, runs[0].test_loss, "--", color=LIGHT.test, linewidth=1.5)
        names.append("test")
    if len(levels := {guessing_loss(model.points.y.mean()) for model in models}) == 1:
        handles.append(ax.axhline(levels.pop(), color=LIGHT.muted, linestyle=":", linewidth=1))
        names.append("guessing")
    name_axes(ax, "step", "loss (nats)")
    ax.spines[["top", "right"]].set_visible(False)
    if (last := max(int(run.steps[-1]) for run in runs)) > MOST_LINEAR_STEPS:
        ax.set_xscale("symlog", linthresh=1, linscale=0.3)
        ax.xaxis.set_major_formatter("{x:,.0f}")
    if ax.get_ylim()[1] > MOST_LINEAR_LOSS:
        ax.set_yscale("symlog", linthresh=1)
    ax.set(xlim=(0, last), ylim=(0, None))
    if handles:
        draw_legend(ax, handles, names)
    return ax


def guessing_loss(share: float) -> float:
    """The loss of giving every point this probability, the positive class's share."""
    return float(-share * np.log(share) - (1 - share) * np.log(1 - share))


def describe(axis: str, value: object) -> str:
    """One setting in a few words."""
    if axis == "width":
        return f"width {value}" if value else "neuron"
    if axis == "learning_rate":
        return "optimiser" if value is None else f"rate {value:g}"
    return f"{axis.replace('_', ' ')} {value}" if axis in ("seed", "weight_decay") else str(value)


def name_runs(models: list[Model], separator: str, across: str = "") -> list[str]:
    """Each run by the settings that vary, besides `across`. Runs still alike get numbers."""
    records = [model.record() for model in models]
    varying = [a for a in (*AXES, "weight_decay") if len({record[a] for record in records}) > 1]
    seen: Counter[tuple[str, ...]] = Counter()
    names = []
    for record in records:
        words = [describe(axis, record[axis]) for axis in varying if axis != across]
        place = (str(record.get(across)), *words)
        seen[place] += 1
        numbered = seen[place] > 1 or not (words or across)
        names.append(separator.join(words + [f"run {seen[place]}"] * numbered))
    return names
