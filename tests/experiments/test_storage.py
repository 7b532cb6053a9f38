import json
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import jaxboundary as jb

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1.npz"


def assert_same(loaded, model):
    assert (loaded.settings, loaded.verdict) == (model.settings, model.verdict)
    assert jax.tree.structure(loaded.run) == jax.tree.structure(model.run)

    def contents(m):
        points = [list(vars(p).values()) for p in (m.points, m.sample.test) if p]
        return jax.tree.leaves([m.run, m.sample.scaling, points])

    for a, b in zip(contents(loaded), contents(model), strict=True):
        np.testing.assert_array_equal(a, b, strict=True)


def test_a_model_round_trips_exactly(model, tmp_path):
    jb.save(tmp_path / "model", model)
    loaded = jb.load(tmp_path / "model")
    assert_same(loaded, model)
    np.testing.assert_array_equal(loaded.predict(model.points.x), model.predict(model.points.x))
    with np.load(tmp_path / "model", allow_pickle=False) as archive:
        assert all(array.dtype != object for array in archive.values())


def test_a_sweep_round_trips_exactly(model, tmp_path):
    result = jb.sweep(["xor", model.points], ["linear"], [0, (3, 2)], [0.1, 1e12], n=32, frames=3)
    jb.save(tmp_path / "sweep.npz", result)
    loaded = jb.load(tmp_path / "sweep.npz")
    assert isinstance(loaded, jb.Sweep)
    for pair in zip(loaded, result, strict=True):
        assert_same(*pair)


def test_a_format_1_file_still_opens():
    model = jb.load(FIXTURE).select(width=3)
    points = model.points
    assert (points.feature_names, points.class_names) == (("length", "mass"), ("small", "large"))
    assert model.predict([[10, 100], [50, 900]]).tolist() == ["small", "large"]
    assert jb.loss(model.network, (model.scale(points.x), points.y)) == pytest.approx(
        model.run.loss[-1], abs=1e-6
    )
    assert model.run.grids.shape == (2, 4, 4)


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.99])
def test_a_truncated_file_is_explained(tmp_path, share):
    whole = FIXTURE.read_bytes()
    (tmp_path / "cut.npz").write_bytes(whole[: int(share * len(whole))])
    with pytest.raises(jb.InputError, match=r"cut\.npz: is truncated"):
        jb.load(tmp_path / "cut.npz")


def test_foreign_and_newer_files_are_explained(tmp_path):
    np.savez(tmp_path / "other.npz", x=[1])
    with pytest.raises(jb.InputError, match="did not save"):
        jb.load(tmp_path / "other.npz")
    np.savez(
        tmp_path / "new.npz", jaxboundary=np.frombuffer(json.dumps({"format": 99}).encode(), "u1")
    )
    with pytest.raises(jb.InputError, match=r"format 99.*Upgrade"):
        jb.load(tmp_path / "new.npz")


def test_a_failed_save_keeps_the_old_file(model, tmp_path, monkeypatch):
    path = tmp_path / "model.npz"
    path.write_text("old")
    with pytest.raises(jb.InputError, match="your own function"):
        jb.save(path, jb.fit(model.points, hidden=2, activation=jnp.sin, frames=1))

    def fail_midway(file, **_):
        file.write(b"half")
        raise OSError

    monkeypatch.setattr(np, "savez", fail_midway)
    with pytest.raises(OSError):  # noqa: PT011
        jb.save(path, model)
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("model.npz", "old")]
