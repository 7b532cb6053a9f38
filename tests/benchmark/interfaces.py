"""The other things that users call, on a small input and a large one."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib import pyplot
from matplotlib.animation import FuncAnimation, PillowWriter

import jaxboundary as jb
from tests.benchmark.timing import process, row, seconds, show, table, versus, warm
from tests.benchmark.training import HEADINGS
from tests.benchmark.work import REFERENCE


def func_animation(model, path):
    figure, ax = pyplot.subplots(figsize=(4.8, 4.8), dpi=100)
    across, up = np.meshgrid(*[np.linspace(-1.25, 1.25, 128)] * 2)
    lattice, x = np.column_stack([across.ravel(), up.ravel()]), model.scale(model.points.x)

    def draw(frame):
        ax.clear()
        p = jb.probability(model.run.at(frame), lattice).reshape(across.shape)
        ax.contourf(across, up, p, np.linspace(0, 1, 11), cmap="RdBu_r")
        ax.scatter(*x.T, c=model.points.y, s=12)

    FuncAnimation(figure, draw, len(model.run.steps)).save(path, PillowWriter(fps=20))


def saved_plot(draw, subject, path):
    figure = draw(subject).figure
    figure.savefig(path)
    pyplot.close(figure)


def calls(folder, rows):
    """Each call's time on a table of this many rows."""
    x = np.random.default_rng(1).normal((40, 900), (7, 300), (rows, 2))
    np.savetxt(
        folder / "t.csv", np.column_stack([x, np.sin(x[:, 0] / 4) > x[:, 1] / 900 - 1]), "%.6g", ","
    )
    points = jb.read_points(folder / "t.csv")
    model = jb.fit(points)
    work = {
        "`read_points`": lambda: jb.read_points(folder / "t.csv"),
        "`fit`, 3,200 steps, compiled": lambda: jb.fit(points),
        "`predict`": lambda: model.predict(points.x),
        "`plot_boundary`, saved": lambda: saved_plot(jb.plot_boundary, model, folder / "a.png"),
        "`animate`, 200 frames": lambda: jb.animate(model, folder / "a.gif"),
        "`explore`": lambda: jb.explore(model),
        "`save`": lambda: jb.save(folder / "a.npz", model),
        "`load`": lambda: jb.load(folder / "a.npz"),
    }
    return {label: warm(call) for label, call in work.items()}


def interfaces():
    pyplot.switch_backend("agg")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table(*HEADINGS)
        model = jb.sweep(["spiral"], frames=99, steps_per_frame=32).select()
        plain = seconds(lambda: func_animation(model, folder / "plain.gif"))
        ours = warm(lambda: jb.animate(model, folder / "a.gif"))
        versus("A GIF of 100 frames", ours, {"FuncAnimation": plain}, 5)
        table("Call", "300 rows", "100,000 rows")
        small, large = calls(folder, 300), calls(folder, 100_000)
        for label in small:
            row(label, show(small[label]), show(large[label]))
        table("Other work", "Measured")
        imports = [
            warm(partial(process, "-c", f"from {names}"))
            for names in ("jaxboundary import fit", "jax import numpy")
        ]
        row(
            "Starting Python and importing `fit`",
            f"{show(imports[0])}; JAX alone, {show(imports[1])}",
        )
        result = jb.sweep(**vars(REFERENCE))
        row("`save`, 224 runs", show(warm(lambda: jb.save(folder / "s.npz", result))))
        row("`load`, 224 runs", show(warm(lambda: jb.load(folder / "s.npz"))))
        row(
            "`plot_sweep`, 224 runs, saved",
            show(seconds(lambda: saved_plot(jb.plot_sweep, result, folder / "s.png"))),
        )
