"""`animate`: a GIF or an MP4 of one run, or of several side by side."""

import subprocess
from collections.abc import Iterator
from itertools import chain
from numbers import Real
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from jaxboundary.core.checks import InputError, check_count
from jaxboundary.core.grid import Extent
from jaxboundary.data.points import Floats, Points, PointsLike
from jaxboundary.experiments.files import PathLike, replacing
from jaxboundary.plots.courses import as_courses
from jaxboundary.plots.drawing import Colours, class_colours
from jaxboundary.plots.naming import describe_score, name_courses
from jaxboundary.plots.scene import Scene, set_scene
from jaxboundary.plots.stage import Stage

RESOLUTION = 128
LAST_FRAME_SECONDS = 1.5
MOST_PANELS = 16
MOST_FPS = {".gif": 50, ".mp4": 120}
"""Browsers slow down a GIF whose frames last less than 20 ms."""


def animate(
    model: Any,
    path: PathLike,
    *,
    x: ArrayLike | Points | None = None,
    y: ArrayLike | None = None,
    size: int | None = None,
    fps: float = 20,
    test: PointsLike | bool | None = None,
    extent: Extent | None = None,
    colors: Colours | None = None,
    logits: bool = False,
) -> Path:
    """Write a film of the training, and return its path.

    A run that diverged plays up to its last finite frame. The last frame is held for 1.5 s.

    Args:
        model: A Model, a Run, or a list of anyone's classifiers, which are then the frames. Up to
            16 runs, in a list, dict, Sweep or stack, play side by side on one timeline.
        path: Ends in .gif, which loops, or in .mp4, which needs the `video` extra.
        x: Points for what has none, with `y`, `test`, `extent`, `colors` and `logits` as in
            `plot_boundary`.
        size: Of each square panel, in pixels: 480 for one, or 320 each for several.
        fps: Frames a second: up to 50 in a GIF, and 120 in an MP4.
    """
    if (suffix := Path(path).suffix.lower()) not in MOST_FPS:
        raise InputError(f"path must end in .gif or .mp4, but is {str(path)!r}.")
    if isinstance(fps, bool) or not isinstance(fps, Real) or not 0.1 <= fps <= MOST_FPS[suffix]:
        raise InputError(f"fps must be from 0.1 to {MOST_FPS[suffix]} in {suffix}, but is {fps!r}.")
    courses = as_courses(model)
    count = check_count("the number of runs side by side", len(courses), most=MOST_PANELS)
    size = check_count("size", (480 if count == 1 else 320) if size is None else size, 160, 2000)
    scenes = [set_scene(course, x, y, test, extent=extent, logits=logits) for course in courses]
    colours = class_colours(colors, max((scene.class_names for scene in scenes), key=len))
    titles = name_courses(courses, numbered=count > 1)
    columns = count if count <= 3 else int(np.ceil(count**0.5))
    with replacing(path) as file:
        write = _write_gif if suffix == ".gif" else _write_mp4
        write(file, _frames(scenes, Stage(scenes, titles, colours, columns, size)), float(fps))
    return Path(path)


def _frames(scenes: list[Scene], stage: Stage) -> Iterator[Image.Image]:
    """One for each step that any run recorded. The others wait at their latest snapshot."""
    steps = [scene.course.steps[: max(scene.course.finite_frames, 1)] for scene in scenes]
    for step in np.unique(np.concatenate(steps)):
        yield stage.paint([_panel(scene, step, short=len(scenes) > 1) for scene in scenes])


def _panel(scene: Scene, step: int, *, short: bool) -> tuple[Floats | None, str]:
    course = scene.course
    frame = max(int(np.searchsorted(course.steps, step, "right")) - 1, 0)
    if frame >= course.finite_frames:
        return None, f"diverged by {course.caption(course.finite_frames)}"
    found = scene.metrics(frame)
    names = [name for name in ("loss", "accuracy", "test_accuracy") if name in found]
    scores = [describe_score(name, found[name]) for name in names[-2 if short else 0 :]]
    z = scene.field(frame, *scene.view.nodes(RESOLUTION)).z
    return z, "    ".join([course.caption(frame), *scores])


def _write_gif(file: BinaryIO, frames: Iterator[Image.Image], fps: float) -> None:
    """A GIF counts in hundredths of a second, so it is each frame's start that is rounded."""
    first, *rest = frames
    starts = 10 * np.floor(100 / fps * np.arange(len(rest) + 1) + 0.5).astype(int)
    durations = [*np.diff(starts).tolist(), round(1000 * max(LAST_FRAME_SECONDS, 1 / fps))]
    first.save(
        file, "GIF", save_all=True, append_images=rest, loop=0, optimize=False,
        duration=durations if rest else durations[0],
    )  # fmt: skip


def _write_mp4(file: BinaryIO, frames: Iterator[Image.Image], fps: float) -> None:
    try:
        from imageio_ffmpeg import get_ffmpeg_exe
    except ImportError:
        raise InputError(
            "an MP4 needs an encoder, which is not installed. Run `pip install imageio-ffmpeg`, "
            "or write a .gif."
        ) from None
    frame = next(frames)
    source = f"-f rawvideo -pix_fmt rgb24 -s {frame.width}x{frame.height} -r {fps} -i -"
    # Players want even sides, this pixel format, and the index at the start of the file.
    even = "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white"
    codec = (
        f"-vf {even} -c:v libx264 -pix_fmt yuv420p -crf 18 -preset veryfast -movflags +faststart"
    )
    with TemporaryDirectory() as folder:
        video = Path(folder, "run.mp4")
        command = [get_ffmpeg_exe(), "-v", "error", *source.split(), *codec.split(), str(video)]
        with subprocess.Popen(command, stdin=subprocess.PIPE) as encoder:
            assert encoder.stdin is not None
            for each in chain([frame], frames):
                encoder.stdin.write(pixels := each.convert("RGB").tobytes())
            for _ in range(round(LAST_FRAME_SECONDS * fps) - 1):
                encoder.stdin.write(pixels)
        if encoder.returncode:
            raise subprocess.CalledProcessError(encoder.returncode, command)
        file.write(video.read_bytes())
