"""The record of one training run."""

from dataclasses import dataclass, field

import jax
from jax import Array

from jaxboundary.core.checks import InputError, check_count, is_known
from jaxboundary.core.grid import Extent
from jaxboundary.core.network import Network


@jax.tree_util.register_dataclass
@dataclass(frozen=True, eq=False)
class Run:
    """Snapshots with a leading axis of frames + 1, where entry 0 is the start.

    `metrics` has loss, accuracy and balanced_accuracy, with held-out points test_loss and
    test_accuracy, and then the caller's own. `grids` holds ŷ over `extent` at the steps in
    `grid_steps`; both are None without grids.
    """

    steps: Array
    params: Network
    metrics: dict[str, Array]
    grid_steps: Array | None
    grids: Array | None
    extent: Extent = field(metadata={"static": True})

    @property
    def loss(self) -> Array:
        """The mean loss over all the training points, with no penalty or class weight."""
        return self.metrics["loss"]

    @property
    def accuracy(self) -> Array:
        """The share of training points that are right."""
        return self.metrics["accuracy"]

    @property
    def test_loss(self) -> Array | None:
        """The loss on the held-out points, if there are any."""
        return self.metrics.get("test_loss")

    @property
    def test_accuracy(self) -> Array | None:
        """The accuracy on the held-out points, if there are any."""
        return self.metrics.get("test_accuracy")

    def at(self, frame: int | Array) -> Network:
        """The network at one frame. Negative frames count from the end."""
        if self.loss.ndim != 1:
            raise InputError(
                f"run must be one run, but is a stack with losses of shape {self.loss.shape}. "
                "Use jax.vmap, or pick one with jax.tree.map(lambda a: a[i], run)."
            )
        if is_known(frame):
            # JAX would clamp an index that is out of range.
            index = frame.item() if isinstance(frame, jax.Array) else frame
            frame = check_count("frame", index, -len(self.loss), len(self.loss) - 1)
        net: Network = jax.tree.map(lambda stack: stack[frame], self.params)
        return net

    @property
    def network(self) -> Network:
        """The network after the last step."""
        return self.at(-1)

    def __repr__(self) -> str:
        shapes = {name: getattr(getattr(self, name), "shape", None) for name in ("loss", "grids")}
        return f"Run(snapshots={shapes['loss']}, grids={shapes['grids']}, params={self.params!r})"
