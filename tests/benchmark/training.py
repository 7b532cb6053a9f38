"""Sweeps, single runs and builds, against the peers."""

from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from statistics import median

import jax
import numpy as np

import jaxboundary as jb
from tests.benchmark.peers import PEERS, plain_vmap, textbook_optax
from tests.benchmark.timing import goal, process, row, seconds, show, table, versus, warm
from tests.benchmark.work import REFERENCE, Work

HEADINGS = ("Work", "jaxboundary", "Fastest peer", "Speed-up", "Target")
FIRST_CALL = "from tests.benchmark.training import first_call; first_call({peer})"


def run_peer(name, groups, work):
    return np.concatenate([PEERS[name](g, work.frames, work.steps_per_frame) for g in groups])


def first_call(peer):
    """Imports are no part of anyone's time."""
    import_module(jb.sweep.__module__)
    work = (
        partial(run_peer, "textbook JAX", REFERENCE.groups(), REFERENCE)
        if peer
        else REFERENCE.sweep
    )
    print(seconds(work))


@cache
def peer_times(work):
    """A peer that a short trial shows to be far behind is scaled up from that trial."""
    groups, short = work.groups(), replace(work, frames=max(4, work.frames // 25))
    guesses = {
        name: warm(partial(run_peer, name, groups, short), 1) * work.frames / short.frames
        for name in PEERS
    }
    near = [name for name in PEERS if guesses[name] < 2.5 * min(guesses.values())]
    return guesses | {name: warm(partial(run_peer, name, groups, work)) for name in near}


def check_agreement():
    stable = replace(REFERENCE, widths=(3, 16, (8, 5)), learning_rates=(0.1, 0.3), frames=4)
    ours = stable.sweep()
    for name in PEERS:
        np.testing.assert_allclose(
            run_peer(name, stable.groups(), stable), ours, rtol=1e-3, err_msg=name
        )
    print(f"{', '.join(PEERS)} reach jaxboundary's losses to 0.1% on {len(ours)} short runs.")


def sweeps():
    check_agreement()
    peers = peer_times(REFERENCE)
    print(
        "On the reference sweep:", ", ".join(f"{name} {show(t)}" for name, t in peers.items()) + "."
    )
    table(*HEADINGS)
    ours = warm(REFERENCE.sweep, 5)
    versus("Reference sweep, compiled", ours, peers, 5)
    first, textbook = (
        median(float(process("-c", FIRST_CALL.format(peer=peer))[2]) for _ in range(5))
        for peer in (False, True)
    )
    versus("The same, first call in a new process", first, peers | {"textbook JAX": textbook}, 2)


def variety():
    table(*HEADINGS)
    other = replace(REFERENCE, widths=(6, 12, 20, 48), n=300)
    textbook = warm(partial(run_peer, "textbook JAX", other.groups(), other), 1)
    versus(
        "Widths 6, 12, 20 and 48 on 300 points", warm(other.sweep), {"textbook JAX": textbook}, 3.5
    )
    base = replace(REFERENCE, datasets=("circles", "spiral"), widths=(4, 16, 32))
    for label, change in {
        "Three classes": {"classes": 3},
        "Adam": {"optimizer": "adam", "learning_rates": (0.001, 0.003, 0.01, 0.03)},
        "Minibatches of 32": {"batch_size": 32},
    }.items():
        work = replace(base, **change)

        def peer(work=work, groups=work.groups()):  # noqa: B008
            return np.concatenate(
                [textbook_optax(g, work.frames, work.steps_per_frame) for g in groups]
            )

        versus(f"{label}, 48 runs", warm(work.sweep, 9), {"JAX with Optax": warm(peer)}, 3)


def short_runs(seeds):
    rates = np.geomspace(0.01, 1, 128)
    shape = {"widths": [4], "n": 32, "frames": 15, "steps_per_frame": 20, "keep": "final"}
    return jb.sweep(["moons"], learning_rates=rates, seeds=range(seeds), **shape)


def many():
    table(*HEADINGS)
    ours = short_runs(128)
    starts = jax.vmap(lambda seed: jb.init_network(jax.random.key(seed), 4))(ours.column("seed"))
    given = (starts.layers, *jb.make_dataset(jax.random.key(0), "moons", 32))
    peer = partial(plain_vmap, *given, ours.column("learning_rate").astype("f4"), 300)
    np.testing.assert_allclose(ours.column("loss"), peer()[1], rtol=1e-2, atol=1e-4)
    times = {"one plain `vmap`": warm(lambda: jax.block_until_ready(peer()))}
    versus("16,384 short runs", warm(partial(short_runs, 128)), times, 2)
    time, memory, _ = process("-c", "from tests.benchmark.training import short_runs as f; f(8192)")
    row(
        "1,048,576 of them, whole process",
        show(time),
        "",
        f"{memory:.0f} MB",
        goal("2 GB", memory < 2000),
    )


def runs():
    table(*HEADINGS)
    for width in (1, 4, 16, 32, 64):
        work = Work(widths=(width,))
        versus(f"`jb.train`, width {width}", warm(work.trainer(), 9), peer_times(work), 2)
    untuned = {
        f"{n:,} points": Work(n=n, frames=min(200, 400_000 // n)) for n in (40, 1000, 20_000)
    }
    untuned |= {f"width {width}": Work(widths=(width,)) for width in (5, 24, 100)}
    untuned |= {f"layers {hidden}": Work(widths=(hidden,)) for hidden in [(16, 16), (24, 24, 24)]}
    for label, work in untuned.items():
        versus(f"`jb.train`, {label}", warm(work.trainer(), 5), peer_times(work), 1)
    for label, work in untuned.items():
        work = replace(
            work, datasets=REFERENCE.datasets, learning_rates=(0.1, 0.3), frames=work.frames // 4
        )
        versus(f"Sweep of 8, {label}", warm(work.sweep), peer_times(work), 1)


def scaling():
    table("Ten times the", "Before", "After", "Ratio", "Target")
    base = Work(learning_rates=REFERENCE.learning_rates, seeds=(0, 1, 2, 3))
    before = warm(base.sweep, 5)
    larger = {"runs": {"seeds": tuple(range(40))}, "points": {"n": 2560}, "steps": {"frames": 2000}}
    for label, change in larger.items():
        after = warm(replace(base, **change).sweep)
        row(
            label,
            show(before),
            show(after),
            f"{after / before:.1f}×",
            goal("11×", after <= 11 * before),
        )
