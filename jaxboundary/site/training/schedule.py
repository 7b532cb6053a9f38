"""When a run on the page takes its snapshots."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

FRAMES = 100


@cache
def schedule(steps: int, frames: int = FRAMES) -> NDArray[np.int32]:
    """The steps before each frame: single ones early, when much happens, and long gaps late.

    Gaps are odd, because overshoot has period 2 and an even gap would hide it.
    """
    frames = min(frames, steps)
    if not frames:
        return np.zeros(1, np.int32)
    growth = np.linspace(1, 1.12 ** (FRAMES / frames), 2000)[:, None] ** np.arange(frames)
    candidates = 2 * (growth // 2).astype(np.int64) + 1
    gaps = candidates[candidates.sum(axis=1) <= steps][-1]
    # What is left over goes to the later half, two steps at a time.
    pairs, odd_one = divmod(steps - gaps.sum(), 2)
    later = frames - frames // 2
    gaps[-later:] += 2 * ((pairs + np.arange(later)) // later)
    gaps[-1] += odd_one
    return np.append(0, gaps).astype(np.int32)
