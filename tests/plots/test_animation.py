import sys

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageSequence
from sklearn.neighbors import NearestCentroid

import jaxboundary as jb
from tests.plots.looking import UNIT, class_of

HIGH = UNIT[:, 1] > 0


def frames_of(path):
    with Image.open(path) as gif:
        return [
            (np.asarray(f.convert("RGB")), f.info["duration"]) for f in ImageSequence.Iterator(gif)
        ]


def top_and_bottom(pixels):
    return [np.median(class_of(pixels[rows, 120:280])) for rows in (np.s_[50:90], np.s_[200:240])]


@pytest.fixture(scope="module")
def rising():
    return jb.fit(UNIT, HIGH, hidden=(), learning_rate=1.0, frames=35)


@pytest.mark.parametrize("fps", [35, 12.5, 50])
def test_a_gif_plays_every_frame_at_its_rate_the_right_way_up(rising, fps, tmp_path):
    pictures, durations = zip(
        *frames_of(jb.animate(rising, tmp_path / "a.gif", size=320, fps=fps)), strict=True
    )
    assert np.shape(pictures) == (36, 320, 320, 3)
    assert sum(durations[:-1]) == pytest.approx(1000 * 35 / fps, abs=5)
    assert min(durations) >= 20
    assert top_and_bottom(pictures[-1]) == [1, 0]


def test_an_mp4_has_the_same_pictures(rising, tmp_path, monkeypatch):
    path = jb.animate(rising, tmp_path / "a.mp4", size=321, fps=60)
    monkeypatch.setenv("IMAGEIO_FFMPEG_NO_PREVENT_SIGINT", "1")  # Or reading forks JAX's threads.
    about, *frames = imageio_ffmpeg.read_frames(str(path))
    assert (about["fps"], about["size"], len(frames)) == (60, (322, 322), 35 + 90)
    pixels = np.frombuffer(frames[-1], np.uint8).reshape(322, 322, 3)
    assert top_and_bottom(pixels) == [1, 0]


def test_without_the_encoder_the_old_file_stays(rising, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    (path := tmp_path / "a.mp4").write_text("old")
    with pytest.raises(jb.InputError, match="pip install imageio-ffmpeg"):
        jb.animate(rising, path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_checkpoints_are_frames(tmp_path):
    y = np.digitize(UNIT[:, 1], [-0.3, 0.3])
    checkpoints = [NearestCentroid().fit(UNIT, labels) for labels in (y, 2 - y)]
    frames = frames_of(jb.animate(checkpoints, tmp_path / "a.gif", x=UNIT, y=y, size=320))
    assert [top_and_bottom(pixels) for pixels, _ in frames] == [[2, 0], [0, 2]]


def test_runs_play_alone_or_side_by_side(run, stack, moons, result, tmp_path):
    def shape(subject, **options):
        frames = frames_of(jb.animate(subject, tmp_path / "a.gif", size=160, **options))
        return len(frames), *frames[0][0].shape[:2]

    assert shape(run, x=moons.x, y=moons.y) == shape(run) == (7, 160, 160)
    assert shape(stack, x=moons) == (7, 160, 480)
    assert shape(result.where(width=2)) == (41, 160, 480)
    lost = result.select(width=2, learning_rate=1e38)
    assert shape(lost)[0] == lost.diverged_at // 16


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.avi", {}, r"\.gif or \.mp4"),
        ("a.gif", {"fps": 60}, "to 50"),
        ("a.gif", {"size": 9}, "size"),
    ],
)
def test_bad_options_are_explained(rising, name, options, message, tmp_path):
    with pytest.raises(jb.InputError, match=message):
        jb.animate(rising, tmp_path / name, **options)
