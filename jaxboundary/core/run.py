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

    `grids` holds ŷ over `extent` at the steps in `grid_steps`. Both are None without grids, as
    are `test_loss` and `test_accuracy` without held-out points.
    """

    steps: Array
    params: Network
    loss: Array
    accuracy: Array
    test_loss: Array | None
    test_accuracy: Array | None
    grid_steps: Array | None
    grids: Array | None
    extent: Extent = field(metadata={"static": True})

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
