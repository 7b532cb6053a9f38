"""Clocks, and the rows that the benchmark prints."""

import os
import subprocess
import sys
import time
from statistics import median

REPEATS = 3
# A child starts with its parent's peak memory, so a small process stands between the two.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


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
    command = [sys.executable, "-c", MEASURE, sys.executable, *map(str, arguments)]
    environment["PYTHONDONTWRITEBYTECODE"] = ""  # An installed package has its bytecode.
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    *output, time, peak = done.stdout.splitlines()
    return float(time), int(peak) / (1e6 if sys.platform == "darwin" else 1e3), "\n".join(output)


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
