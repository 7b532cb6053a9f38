import signal
import subprocess
import sys

import jax
import numpy as np
import optax
import pandas as pd
import pytest

import jaxboundary as jb

SHORT = {"n": 64, "frames": 4, "steps_per_frame": 5}


@pytest.fixture(scope="module")
def result():
    widths = [0, 3, 5, (4, 2)]
    return jb.sweep(
        ["xor", "moons"], ["tanh", "relu", "sigmoid"], widths, [0.1, 0.3], [0, 5], **SHORT
    )


def test_each_swept_run_equals_the_same_run_alone(result):
    assert len(result) == 96
    for model in result:
        dataset, activation, hidden, rate, seed, *_ = model.settings.record().values()
        net = jb.init_network(jax.random.key(seed), hidden, activation)
        alone = jb.train(net, jb.make_dataset(jax.random.key(0), dataset, 64), rate, 4, 5)
        for name in ("params", "loss", "grids", "steps"):
            pairs = (jax.tree.leaves(getattr(run, name)) for run in (model.run, alone))
            for swept, own in zip(*pairs, strict=True):
                np.testing.assert_allclose(swept, own, atol=2e-5)


def test_narrow_widths_and_the_usual_activations_share_a_program(compiles):
    jb.sweep(["xor"], ["tanh"], [2], seeds=range(16), n=52, frames=3)
    compiles.clear()
    jb.sweep(["xor"], ["relu"], [3], seeds=range(16), n=53, frames=3)
    assert compiles == []


def test_toy_datasets_come_with_other_points_held_out(result):
    model = result.models[-1]
    test = model.sample.test
    assert not np.isin(test.x, model.points.x).any()
    assert model.run.test_loss[-1] == pytest.approx(
        float(jb.loss(model.network, (test.x, test.y))), abs=1e-5
    )


def test_a_diverged_run_is_marked_and_harms_no_other():
    def sweep(rates):
        return jb.sweep(["spiral"], ["linear"], [8], rates, n=64, frames=10, steps_per_frame=20)

    mixed = sweep([0.1, 1e12])
    wild = mixed.select(learning_rate=1e12)
    assert wild.outcome == "diverged"
    assert wild.diverged_at == wild.run.steps[np.isfinite(wild.run.loss).argmin()]
    assert wild.record()["accuracy"] is None
    with pytest.raises(jb.InputError, match="diverged by step"):
        wild.predict([[0, 0]])
    calm = sweep([0.1, 0.2]).select(learning_rate=0.1)
    np.testing.assert_array_equal(mixed.select(learning_rate=0.1).run.loss, calm.run.loss)


def test_a_finite_run_that_ends_higher_is_unstable():
    assert jb.sweep(["spiral"], learning_rates=[1000], frames=10).select().outcome == "unstable"


def test_select_needs_exactly_one_run(result):
    chosen = {"dataset": "xor", "activation": "relu", "width": (4, 2), "learning_rate": 0.3}
    assert result.select(**chosen, seed=5).settings.hidden == (4, 2)
    with pytest.raises(jb.InputError, match=r"2 runs .* seed from \[0, 5\]"):
        result.select(**chosen)
    with pytest.raises(jb.InputError, match="no run has"):
        result.select(width=99)


def test_records_make_a_data_frame_and_reprs_are_short(result):
    frame = pd.DataFrame(result.records())
    assert len(frame) == 96
    assert {"test_loss", "test_accuracy", "steps_to_solve", "outcome"} < set(frame)
    assert frame.loss.iloc[3] == result.models[3].run.loss[-1]
    assert repr(result).startswith("Sweep(96 runs = 2 datasets × 3 activations")
    assert len(repr(result.models[0])) < 160


def test_final_results_match_and_progress_counts_up():
    counts = []
    full = jb.sweep(["xor"], seeds=range(9), n=64)
    ends = jb.sweep(
        ["xor"], seeds=range(9), n=64, keep="final", progress=lambda *c: counts.append(c)
    )
    assert ends.records() == full.records()
    assert ends.models[0].run.grids.shape == (1, 44, 44)
    assert len(counts) > 1
    assert counts == sorted(counts)
    assert counts[-1] == (9, 9)


def test_own_points_and_an_optimiser(model):
    result = jb.sweep({"mine": model.points}, widths=[8], optimizer=optax.adam(0.05), frames=20)
    assert (
        result.select(dataset="mine").predict(model.points.x) == model.classes_[model.points.y]
    ).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"datasets": "xor"}, "datasets must be a list"),
        ({"widths": [4, (4,)]}, "widths must not repeat"),
        ({"seeds": range(200_000), "widths": range(9)}, "number of runs"),
        ({"seeds": range(2000), "frames": 10_000}, 'GB. Pass keep="final"'),
    ],
)
def test_impossible_sweeps_are_refused(options, message):
    with pytest.raises(jb.InputError, match=message):
        jb.sweep(**{"datasets": ["xor"]} | options)


def test_ctrl_c_drops_the_runs_that_have_not_begun():
    script = """
import jaxboundary as jb
jb.sweep(["spiral"], widths=[32], seeds=range(20_000), frames=400, keep="final",
         progress=lambda done, total: print(done, flush=True))
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        try:
            assert "KeyboardInterrupt" in child.communicate(timeout=60)[1]
        finally:
            child.kill()
