"""Long runs, Ctrl-C, devices and processes."""

import json
import os
import signal
import socket
import subprocess
import sys

import jax
import numpy as np
import pytest

import jaxboundary as jb

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
SWEEP = {"widths": [3], "seeds": list(range(7)), "n": 40, "frames": 4, "optimizer": "adam"}


def test_a_run_cut_into_calls_is_the_same_run():
    options = {"optimizer": "adam", "batch_size": 16, "steps_per_frame": [3, 130_001, 2]}
    swept = jb.sweep(["moons"], widths=[0], learning_rates=[1e-5], n=40, **options).select()
    data, net = (
        jb.make_dataset(jax.random.key(0), "moons", 40),
        jb.init_network(jax.random.key(0), 0),
    )
    alone = jb.train(net, data, 1e-5, **options)
    np.testing.assert_array_equal(swept.run.steps, alone.steps)
    np.testing.assert_allclose(swept.run.params.layers[0].w, alone.params.layers[0].w, atol=1e-3)


@pytest.mark.parametrize("work", ["seeds=range(20_000), keep='final'", "steps_per_frame=10**7"])
def test_ctrl_c_ends_hours_of_training(work):
    """The signal comes once the sweep has used more processor time than compiling takes."""
    script = f"""
import signal, threading, time, jaxboundary as jb
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits none.
def announce():
    while time.process_time() < 5:
        time.sleep(0.1)
    print(flush=True)
threading.Thread(target=announce, daemon=True).start()
jb.sweep(["spiral"], widths=[128], {work})
"""
    with subprocess.Popen([sys.executable, "-c", script], **PIPES) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        try:
            assert "KeyboardInterrupt" in child.communicate(timeout=60)[1]
        finally:
            child.kill()


def test_ctrl_c_is_heard_where_python_drops_exceptions():
    script = """
import signal, jaxboundary as jb
signal.signal(signal.SIGINT, signal.default_int_handler)
class Garbage:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)
def drop(done, total):
    Garbage()
jb.sweep(["spiral"], widths=[128], steps_per_frame=10**7, progress=drop)
"""
    child = subprocess.run([sys.executable, "-c", script], timeout=60, **PIPES)
    assert child.stderr.endswith("KeyboardInterrupt\n")


def on_one_device():
    with jax.default_device(jax.devices()[0]):
        return jb.sweep(["moons"], **SWEEP)


@pytest.mark.skipif(
    "jax.default_backend() != 'cpu'", reason="It needs the suite's two CPU devices."
)
def test_a_sweep_is_sharded_over_every_device():
    places = set()

    def spy(point):
        jax.debug.callback(lambda place: places.add(int(place)), jax.lax.axis_index("runs"))
        return point

    def mapped(point):
        return spy(point) if jax.sharding.get_abstract_mesh().axis_names else point

    sharded = jb.sweep(["moons"], feature_map=mapped, grid_size=None, **SWEEP)
    assert places == set(range(jax.device_count())) == {0, 1}
    np.testing.assert_allclose(sharded.column("loss"), on_one_device().column("loss"), atol=1e-5)


def test_an_accelerator_gets_few_full_stacks_and_the_same_runs(monkeypatch):
    shape = {"activations": ["tanh", "relu"], "widths": [1, 5, 12, 32], "seeds": range(5)}
    shape |= {"n": 200, "frames": 4, "batch_size": 50, "grid_size": 9}
    expected = jb.sweep(["moons", "xor"], **shape)
    monkeypatch.setattr(jax, "default_backend", lambda: "gpu")
    reports = set()
    found = jb.sweep(["moons", "xor"], **shape, progress=lambda done, _: reports.add(done))
    assert reports == {0, 40, 80}
    for own, other in zip(found, expected, strict=True):
        assert own.network.hidden == other.network.hidden
        np.testing.assert_allclose(own.run.grids, other.run.grids, atol=1e-4)


def test_processes_share_a_sweep_and_each_gets_all_of_it():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{free.getsockname()[1]}"
    script = f"""
import json, sys, jax, jaxboundary as jb
jax.distributed.initialize({address!r}, 2, int(sys.argv[1]), coordinator_bind_address={address!r})
result = jb.sweep(["moons"], **{SWEEP})
print(json.dumps([jax.device_count(), [float(model.run.grids.mean()) for model in result]]))
"""
    loopback = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "no_proxy": "127.0.0.1"}
    loopback["JAX_PLATFORMS"] = "cpu"
    children = [
        subprocess.Popen([sys.executable, "-c", script, str(rank)], env=loopback, **PIPES)
        for rank in range(2)
    ]
    try:
        answers = [child.communicate(timeout=240) for child in children]
    finally:
        for child in children:
            child.kill()
    for out, err in answers:
        assert out, err
        devices, means = json.loads(out.splitlines()[-1])
        assert devices == 2
        np.testing.assert_allclose(means, [m.run.grids.mean() for m in on_one_device()], atol=1e-4)


@pytest.mark.parametrize("classes", [2, 3])
def test_sums_over_a_million_points_keep_their_precision(classes):
    shape = {"n": 10**6, "classes": classes, "frames": 1, "steps_per_frame": 1, "grid_size": None}
    model = jb.sweep(["circles"], widths=[0], **shape).select()
    x, y = model.points.x, np.eye(classes)[model.points.y]
    (before,), (after,) = model.run.at(0).layers, model.network.layers
    z = np.pad(x @ before.w.T + before.b, ((0, 0), (classes - len(before.b), 0)))
    guesses = np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)
    slopes = ((guesses - y).T @ x / len(x))[-len(before.b) :]
    assert model.run.loss[0] == pytest.approx(-np.log(guesses[y == 1]).mean(), rel=2e-5)
    np.testing.assert_allclose(after.w, before.w - slopes, atol=1e-5)
