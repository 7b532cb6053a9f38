"""The colours and marker shapes that plots and the page share."""

import cmath
import math
from typing import NamedTuple


class Palette(NamedTuple):
    """`accent` marks what can be dragged, and `test` the test loss. `_text` shades can be read."""

    paper: str
    panel: str
    rule: str
    muted: str
    ink: str
    negative: str
    positive: str
    negative_text: str
    positive_text: str
    accent: str
    test: str


LIGHT = Palette(
    paper="#ffffff",
    panel="#f6f5f2",
    rule="#d9d7d2",
    muted="#62636a",
    ink="#1d1e24",
    negative="#2672c8",
    positive="#e8760e",
    negative_text="#1d62b0",
    positive_text="#a84d00",
    accent="#8a2bb8",
    test="#17926b",
)
DARK = Palette(
    paper="#15161b",
    panel="#1f2128",
    rule="#3b3e48",
    muted="#a6a9b4",
    ink="#ececf0",
    negative="#4f9df5",
    positive="#f7952f",
    negative_text="#7db8fa",
    positive_text="#f9ab58",
    accent="#d79bfa",
    test="#4ed3a5",
)

LIGHT_CLASSES = (
    LIGHT.negative, LIGHT.positive, "#1aac82", "#b22939", "#532d92",
    "#2cbbf9", "#5e2d00", "#f583c7", "#ccaf00", "#7e7381",
)  # fmt: skip
"""Blue, orange, green, red, violet, sky, brown, pink, yellow and grey. Lightness varies with hue,
so that they stay apart under simulated protanopia, deuteranopia and tritanopia."""
DARK_CLASSES = (
    DARK.negative, DARK.positive, "#17e2a9", "#cb2b76", "#794bda",
    "#b5ffff", "#906000", "#f3b0ff", "#fff759", "#a19a97",
)  # fmt: skip

Outline = tuple[tuple[float, float], ...]


def _spun(times: int, *corners: complex) -> Outline:
    """These corners, repeated round the origin."""
    turns = [cmath.rect(1, math.tau * turn / times) for turn in range(times)]
    spun = [corner * turn for turn in turns for corner in corners]
    return tuple((round(corner.real, 2), round(corner.imag, 2)) for corner in spun)


SHAPES: dict[str, Outline] = {
    "circle": (),
    "triangle": ((0, 1.35), (-1.22, -0.8), (1.22, -0.8)),
    "square": _spun(4, 0.87 + 0.87j),
    "diamond": _spun(2, 1.05, 1.4j),
    "wedge": ((0, -1.35), (1.22, 0.8), (-1.22, 0.8)),
    "plus": _spun(4, 1.25 - 0.4j, 1.25 + 0.4j, 0.4 + 0.4j),
    "cross": _spun(4, 0.57, 1.17 + 0.6j, 0.6 + 1.17j),
    "star": _spun(5, 1.5j, -0.4 + 0.55j),
    "hourglass": _spun(2, 1.05 - 1.05j, 0.3, 1.05 + 1.05j),
    "arrowhead": ((1.45, 0), (-1.05, 1.15), (-0.5, 0), (-1.05, -1.15)),
}
"""Each class's marker, so that colour is never the only cue: a polygon's corners, with y upwards,
in radii of the first class's circle. All have about that circle's area."""

WASH = 0.42
"""How much of a class's colour the heatmap takes where the network is certain."""

UNDECIDED = 0.02
"""Where no score is further than this from 0, its sign is rounding noise and no line is drawn."""
