"""Everything that a picture takes, as one kind of thing: a classifier's course over time."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import jax
import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.checks import InputError, check_count
from jaxboundary.core.network import Network
from jaxboundary.core.run import Run
from jaxboundary.experiments.model import Model
from jaxboundary.plots.subjects import is_classifier


@dataclass(frozen=True)
class Course:
    """A `run`, perhaps with its `model`, or else some `checkpoints` of anyone's classifier.

    `steps` is what `unit` counts at each frame, and `name` is the user's key for it in a dict.
    """

    steps: NDArray[np.int64]
    run: Run | None = None
    model: Model | None = None
    checkpoints: Sequence[Any] = ()
    unit: str = "step"
    name: str = ""
    captions: Sequence[str] = ()

    def at(self, frame: int) -> Any:
        """The classifier at one frame."""
        return self.run.at(frame) if self.run else self.checkpoints[frame]

    def caption(self, frame: int) -> str:
        """What one frame is called."""
        return self.captions[frame] if self.captions else f"{self.unit} {self.steps[frame]:,}"

    def checked_frame(self, frame: int) -> int:
        """`frame` counted from the start, if there is such a frame."""
        count = len(self.steps)
        return check_count("frame", frame, -count, count - 1) % count

    @property
    def finite_frames(self) -> int:
        """How many frames come before it diverges. Without that, all of them."""
        if self.model and self.model.diverged_at is not None:
            return int(np.searchsorted(self.steps, self.model.diverged_at))
        if self.run and not (finite := np.isfinite(self.run.loss)).all():
            return int(finite.argmin())
        return len(self.steps)

    @property
    def diverged(self) -> bool:
        """Whether its numbers stop being finite."""
        return self.finite_frames < len(self.steps)


def as_courses(trained: Any, *, apart: bool = False) -> list[Course]:
    """A Model, a Run, a stack from `vmap`, a classifier, or a list or dict of any of these.

    A list of classifiers is the checkpoints of one course, unless they are wanted `apart`.
    A `Classifier` by itself stands for its Model.
    """
    own = getattr(trained, "model_", None)
    return _courses(own if isinstance(own, Model) else trained, apart)


def _courses(trained: Any, apart: bool) -> list[Course]:
    if isinstance(trained, Model):
        return [Course(np.asarray(trained.run.steps), trained.run, trained)]
    if isinstance(trained, Run):
        runs = unstacked(trained, trained.loss.shape[:-1])
        return [Course(np.asarray(run.steps), run) for run in runs]
    if isinstance(trained, Network) and np.ndim(trained.layers[0].w) > 2:
        trained = unstacked(trained, trained.layers[0].w.shape[:-2])
    if is_classifier(trained):
        return [Course(np.arange(1), checkpoints=[trained], unit="checkpoint")]
    if isinstance(trained, str | np.ndarray | jax.Array) or not isinstance(trained, Iterable):
        raise InputError(
            "model must be a Model, a Run, a Network, a fitted classifier, a function of points, "
            f"or a list or dict of these, but is a {type(trained).__name__}."
        )
    keys = list(trained) if isinstance(trained, Mapping) else []
    parts = [_courses(item, apart) for item in (trained.values() if keys else trained)]  # type: ignore[attr-defined]
    if not parts:
        raise InputError("model must hold at least one run or classifier, but is empty.")
    if not apart and all(len(p) == len(p[0].checkpoints) == 1 for p in parts):
        return [_joined([part[0].checkpoints[0] for part in parts], keys)]
    for key, part in zip(keys, parts, strict=False):
        part[:] = [replace(c, name=", ".join(filter(None, [str(key), c.name]))) for c in part]
    return [course for part in parts for course in part]


def unstacked(stack: Any, shape: tuple[int, ...]) -> list[Any]:
    """Each member of a pytree whose leaves lead with `shape`."""
    leaves, structure = jax.tree.flatten(jax.device_get(stack))
    return [jax.tree.unflatten(structure, [leaf[i] for leaf in leaves]) for i in np.ndindex(shape)]


def _joined(checkpoints: list[Any], keys: list[Any]) -> Course:
    """Rising whole numbers as keys are steps. Any other keys are captions."""
    if keys and all(isinstance(key, Integral) for key in keys) and keys == sorted(keys):
        return Course(np.array(keys), checkpoints=checkpoints)
    steps, captions = np.arange(len(checkpoints)), list(map(str, keys))
    return Course(steps, checkpoints=checkpoints, unit="checkpoint", captions=captions)
