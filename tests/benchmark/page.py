"""The page in Chromium: loading, scrubbing, and live training against ConvNetJS."""

import gzip
import tempfile
from pathlib import Path
from statistics import median

import jax
import numpy as np

import jaxboundary as jb
from jaxboundary.site.baking.packing import flat_weights
from tests.benchmark.timing import goal, process, row, show, table, versus
from tests.benchmark.training import HEADINGS
from tests.browser.driving import Figure, chromium
from tests.browser.labs import Lab
from tests.browser.scripts import page_with

CONVNETJS = Path(__file__).parents[2] / "node_modules" / "convnetjs" / "build" / "convnet.js"
PROBES = Path(__file__).with_name("probes.js")
FRAME = 1 / 60


def live_steps(browser):
    if not CONVNETJS.exists():
        print("\nConvNetJS is not installed. Run npm install to compare with it.")
        return
    page = page_with(browser, "model/training")
    for script in (CONVNETJS, PROBES):
        page.add_script_tag(path=script)
    table(*HEADINGS)
    x, y = jb.make_dataset(jax.random.key(0), "spiral")
    for width in (4, 16, 32):
        weights = flat_weights(jb.init_network(jax.random.key(0), width)).tolist()
        job = {"width": width, "weights": weights, "x": x.tolist(), "y": y.tolist()}
        ours, theirs = page.evaluate("(job) => race(job)", job)
        np.testing.assert_allclose(ours["weights"], theirs["weights"], atol=1e-4)
        versus(f"Live step, width {width}", ours["seconds"], {"ConvNetJS": theirs["seconds"]}, 8)


def reading(browser, site):
    table("The page", "Measured", "Target")
    sizes = [path.stat().st_size for path in site.rglob("*") if path.is_file()]
    row(
        "First screen, gzip",
        f"{len(gzip.compress((site / 'index.html').read_bytes())) / 1e3:.0f} KB",
        "100 KB",
    )
    row("Whole site", f"{sum(sizes) / 1e6:.1f} MB", "10 MB")
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.add_init_script(path=PROBES)
    page.goto((site / "index.html").as_uri())
    row("From opening the file to the first frame", show(page.evaluate("firstFrame")), "")

    def respond(label, figure, name, values):
        for value in values:  # Loads the chunks.
            figure.set(name, value)
        took = median(figure.control(name).evaluate("(c, values) => respond(c, values)", values))
        row(label, show(took), goal(show(FRAME), took < FRAME))

    respond("Scrubbing the atlas, 32 runs", Figure(page, "atlas"), "frame", list(range(20)))
    lab = Lab(page)
    respond("Turning the width knob", lab, "width", [1, 2, 3, 4, 8, 16, 32])
    respond("Scrubbing the lab, width 32", lab, "frame", list(range(0, 100, 5)))
    lab.choose("speed", "fast")
    for label, width in [("16 units", "16"), ("4 layers of 64", "64,64,64,64")]:
        lab.follow(f"#lab?v=2&dataset=spiral&width={width}&seed=1")
        lab.control("play").click()
        gaps = np.array(page.evaluate("frameGaps(4)"))
        rate, steps = 1 / gaps.mean(), lab.number("step") / gaps.sum()
        measured = f"{rate:.0f} Hz, {steps:,.0f} steps a second"
        row(f"Training live, {label}", measured, goal("60 Hz", rate > 57))


def pages():
    with tempfile.TemporaryDirectory() as folder:
        process("-m", "jaxboundary.build", "--no-cache", "--out", folder)
        with chromium() as browser:
            live_steps(browser)
            reading(browser, Path(folder))
