import io
import json
import zipfile
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest

import jaxboundary as jb

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1.npz"


def assert_same(loaded, model):
    assert (loaded.settings, loaded.record()) == (model.settings, model.record())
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


def test_every_setting_and_metric_round_trips(tmp_path):
    whole = jb.sweep(
        ["blobs"], ["gelu"], [3], seeds=[0, 1, 2], n=30, classes=3, frames=2, keep="final",
        optimizer="momentum", batch_size=8, feature_map=["x1", "x2^2"], class_weight={0: 2.0},
        vary={"l1": [0, 0.1], "init_scale": [0, 2]}, metrics={"array": jb.accuracy},
    )  # fmt: skip
    result = whole.where(seed=1)
    jb.save(tmp_path / "part.npz", result)
    loaded = jb.load(tmp_path / "part.npz")
    assert loaded.axes == result.axes
    with np.load(tmp_path / "part.npz") as file:
        stored = np.concatenate([a.ravel() for a in file.values() if a.dtype == np.float32])
    last = [whole.select(seed=seed, l1=0, init_scale=2).run.loss[-1] for seed in range(3)]
    assert np.isin(last, stored).tolist() == [False, True, False]
    for pair in zip(loaded, result, strict=True):
        assert_same(*pair)


def test_a_file_keeps_the_name_of_an_optax_optimiser(model, tmp_path):
    jb.save(tmp_path / "own", jb.fit(model.points, optimizer=optax.adam(0.1), frames=1))
    assert jb.load(tmp_path / "own").record()["optimizer"] == "optax adam"


def test_a_run_is_saved_alone_or_with_its_points(tmp_path):
    data = jb.make_dataset(jax.random.key(0), "blobs", 30, classes=3)
    run = jb.train(jb.init_network(jax.random.key(1), 3, classes=3), data, 1.0, 4)
    jb.save(tmp_path / "run", run)
    assert jax.tree.all(jax.tree.map(np.array_equal, jb.load(tmp_path / "run"), run))
    jb.save(tmp_path / "run", run, *data)
    with pytest.raises(jb.InputError, match="the points that the run trained on"):
        jb.save(tmp_path / "run", run, data.x, 2 - data.y)
    model = jb.load(tmp_path / "run")
    assert model.score(*data) == run.accuracy[-1]
    assert model.record()["l1"] is model.record()["weight_decay"] is None


@pytest.mark.parametrize(("count", "message"), [(10**12, "declares 8,000 GB"), (10**9, "damaged")])
def test_a_file_that_declares_more_than_it_holds_allocates_nothing(tmp_path, count, message):
    entry = io.BytesIO()
    header = {"descr": "<f8", "fortran_order": False, "shape": (count,)}
    np.lib.format.write_array_header_1_0(entry, header)
    with zipfile.ZipFile(tmp_path / "huge.npz", "w") as archive:
        archive.writestr("jaxboundary.npy", entry.getvalue())
    with pytest.raises(jb.InputError, match=message):
        jb.load(tmp_path / "huge.npz")


@pytest.mark.parametrize("name", ["format-1-records", "format-2-records"])
def test_released_files_keep_the_records_that_they_were_saved_with(name, tmp_path):
    saved = json.loads(FIXTURE.with_name(f"{name}.json").read_text())
    jb.save(tmp_path / "again", jb.load(FIXTURE.with_name(f"{name}.npz")))
    for path in (FIXTURE.with_name(f"{name}.npz"), tmp_path / "again"):
        records = json.loads(json.dumps(jb.load(path).records()))
        assert [{key: row[key] for key in saved[0]} for row in records] == saved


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
