"""The wash behind the points: the winning class's colour, as deep as its lead."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.image import AxesImage
from numpy.typing import NDArray

from jaxboundary.data.points import Floats
from jaxboundary.plots.drawing import CLASS_COLOURS, margins
from jaxboundary.plots.palette import WASH


def leads(z: NDArray[Any]) -> tuple[NDArray[np.intp], Floats]:
    """The winning class at each node of a grid, and its probability less the runner-up's."""
    z = np.nan_to_num(z).clip(-1e15, 1e15)
    if z.ndim == 2:
        return (z > 0).astype(np.intp), np.abs(np.tanh(z / 2))
    odds = np.exp(z - z.max(axis=-1, keepdims=True))
    return z.argmax(axis=-1), np.max(margins(odds), axis=0) / odds.sum(axis=-1)


def tint(winner: NDArray[np.intp], lead: Floats, colours: Sequence[str] = CLASS_COLOURS) -> Floats:
    """Red, green and blue from 0 to 1, along a new last axis."""
    darkness = 1 - to_rgba_array(list(colours))[:, :3]
    return np.asarray(1 - WASH * lead[..., None] * darkness[winner])


def as_bytes(rgb: Floats) -> NDArray[np.uint8]:
    """Colours as matplotlib draws them fastest."""
    return (255 * rgb + 0.5).astype(np.uint8)


class Wash(AxesImage):
    """Colours at the nodes of a grid, which stay in place under any scale that the axes get.

    An image's pixels are evenly spaced, so they are sampled anew from the nodes at each draw.
    """

    def __init__(self, ax: Axes, rgb: Floats, columns: Floats, rows: Floats) -> None:
        super().__init__(ax, origin="lower", extent=(0, 1, 0, 1), interpolation="bilinear")
        self.rgb, self.nodes = rgb.astype(np.float32), (columns, rows)
        self.set(transform=ax.transAxes, clip_path=ax.patch, data=as_bytes(rgb), in_layout=False)

    def make_image(self, *args: Any, **options: Any) -> Any:
        """Sample the present view, then draw as usual."""
        assert self.axes is not None
        rgb, inside = self.rgb, []
        for axis, nodes in zip((self.axes.xaxis, self.axes.yaxis), self.nodes, strict=True):
            scale = axis.get_transform()
            low, high = scale.transform(np.array(axis.get_view_interval()))
            centres = low + (high - low) * (np.arange(len(nodes)) + 0.5) / len(nodes)
            wanted = scale.inverted().transform(centres)
            share, before = np.modf(np.interp(wanted, nodes, np.arange(len(nodes))))
            rgb, index = rgb.swapaxes(0, 1), before.astype(int)
            near, far = rgb[index], rgb[np.minimum(index + 1, len(nodes) - 1)]
            rgb = near + (far - near) * share.astype(np.float32)[:, None, None]
            inside.append((nodes[0] <= wanted) & (wanted <= nodes[-1]))
        self.set_data(as_bytes(np.dstack([rgb, np.outer(inside[1], inside[0])])))
        self.stale = False
        return super().make_image(*args, **options)
