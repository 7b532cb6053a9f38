"""Clocks, and the rows that the benchmark prints."""

import os
import subprocess
import sys
import time
from statistics import median

REPEATS = 3


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def warm(work, repeats=REPEATS):
    """The median time, after a call that compiles or imports whatever it needs."""
    work()
    return median(seconds(work) for _ in range(repeats))


def process(*arguments, **environment):
    """A new Python's time, peak memory in MB, and output."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        env=os.environ | environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
    )  # fmt: skip
    output = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(output)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - start, megabytes, output


def show(time):
    return f"{time:.2f} s" if time >= 1 else f"{1000 * time:.3g} ms"


def table(*headings):
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def versus(label, ours, peers, target):
    """A row that compares us with the fastest of `peers`, a dict of times."""
    name = min(peers, key=peers.get)
    ratio = peers[name] / ours
    row(
        label,
        show(ours),
        f"{name}, {show(peers[name])}",
        f"{ratio:.1f}×",
        goal(f"{target}×", ratio >= target),
    )


def goal(text, met):
    return text if met else f"{text}, **missed**"
