"""When snapshots are taken."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.checks import InputError, check_count
from jaxboundary.core.limits import MOST_FRAMES, MOST_STEPS

Gaps = NDArray[np.int32]
"""The steps before each snapshot, which for the start is 0."""

FRAMES = 200
STEPS_PER_FRAME = 16


def frame_gaps(frames: int | None, steps_per_frame: int | Sequence[int]) -> Gaps:
    """Gaps from one count for all frames, or from a count for each."""
    if isinstance(steps_per_frame, list | tuple | range) or np.ndim(steps_per_frame):
        listed: Sequence[int] = steps_per_frame  # type: ignore[assignment]
        if frames not in (None, check_count("frames", len(listed), most=MOST_FRAMES)):
            raise InputError(f"steps_per_frame must list {frames} frames, but has {len(listed)}.")
        listed = listed.tolist() if hasattr(listed, "tolist") else listed
        counts = [check_count("each of steps_per_frame", gap) for gap in listed]
    else:
        frames = check_count("frames", FRAMES if frames is None else frames, most=MOST_FRAMES)
        counts = [check_count("steps_per_frame", steps_per_frame)] * frames
    check_count("the total number of steps", sum(counts), most=MOST_STEPS)
    return np.array([0, *counts], np.int32)
