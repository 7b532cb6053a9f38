"""The colours and marker shapes that plots and the page share."""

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

MARKERS = ("o", "^")
"""Negative points are circles and positive ones triangles, so colour is never the only cue."""

WASH = 0.42
"""How much of a class's colour the heatmap takes where the network is certain."""

UNDECIDED = 0.005
"""Where no score is further than this from 0, its sign is rounding noise and no line is drawn."""
