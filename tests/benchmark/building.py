"""Builds as whole processes, against those of version 0.1.0."""

import re
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import chdir
from io import BytesIO
from pathlib import Path
from statistics import median

import numpy as np

from tests.benchmark.timing import REPEATS, goal, process, row, seconds, show, table

ROOT = Path(__file__).parents[2]
RELEASE = "ef6d6ce"
BUILD = ("-m", "jaxboundary.build")


def released_build(folder):
    """A function that times one. It needs charset-normalizer, which this version does not."""
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder / "released", filter="data")

    def build():
        with chdir(folder / "released"):
            return process(*BUILD, "--no-cache", PYTHONPATH=".")[0]

    return build


def saves(folder):
    """Under --serve, the times from saving our own XOR lesson to its page being ready."""
    lesson = folder / "mine" / "sections" / "xor.md"
    lesson.parent.mkdir(parents=True)
    text = (ROOT / "site_templates" / "sections" / "xor.md").read_text(encoding="utf-8")
    lesson.write_text(text, encoding="utf-8")
    page = folder / "served" / "index.html"
    flags = ("--serve", "--no-cache", "--templates", lesson.parents[1], "--out", page.parent)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}

    def save(changed):
        before = page.stat().st_mtime_ns
        lesson.write_text(changed, encoding="utf-8")
        wait_for(lambda: page.stat().st_mtime_ns != before)

    with subprocess.Popen([sys.executable, *BUILD, *flags], **pipes) as server:
        try:
            server.stdout.readline()
            prose = [f"{text}\nRemark {i}.\n" for i in range(REPEATS)]
            runs = [
                re.sub(r"(\[runs\..*\n)", rf"\1l1 = {i + 1}e-9\n", text, count=1)
                for i in range(REPEATS)
            ]
            return [median(seconds(lambda t=t: save(t)) for t in texts) for texts in (prose, runs)]
        finally:
            server.kill()


def wait_for(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    raise TimeoutError("The page was not rebuilt.")


def builds():
    table("Whole process", "Time", "Compared with", "Target")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def build(*flags):
            return process(*BUILD, "--out", folder / "site", *flags, XDG_CACHE_HOME=name)[:2]

        def against(label, took, other, other_name, most):
            row(
                label,
                show(took),
                f"{took / other:.2f} of {other_name}",
                goal(str(most), took <= most * other),
            )

        released = released_build(folder)
        # In turns, since a machine's speed drifts.
        turns = [(*build("--no-cache"), released()) for _ in range(5)]
        first, memory, before = np.median(turns, axis=0)
        against("Default build, no cache", first, before, "version 0.1.0's", 1.5)
        row("Its peak memory", f"{memory:.0f} MB", "", goal("1 GB", memory < 1000))
        prose, run = saves(folder)
        against("`--serve`, after saving prose", prose, first, "the first", 0.1)
        against("`--serve`, after changing one run", run, first, "the first", 0.25)
        build()
        row("A new process, cached", show(build("--title", "Another")[0]), "", "")
        x = np.random.default_rng(0).normal(size=(100_000, 2))
        np.savetxt(folder / "big.csv", np.column_stack([x, np.hypot(*x.T) > 1.2]), "%.6g", ",")
        big = build("--no-cache", "--data", folder / "big.csv")[0]
        row("`--data` with 100,000 rows, no cache", show(big), "", "")
