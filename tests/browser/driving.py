"""Starting Chromium, and operating figures as a reader would."""

import base64
import io
import re
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import jaxboundary as jb
from jaxboundary.core.grid import EXTENT
from jaxboundary.site.training.schedule import schedule
from tests.run import find_browser

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
PHONE = {"size": (360, 740), "has_touch": True, "is_mobile": True}
FITS = """(root) => root.scrollHeight <= root.clientHeight && root.scrollWidth <= root.clientWidth
    && root.offsetHeight <= innerHeight && root.offsetWidth <= innerWidth"""
"""Whether all of a figure is on the screen, with nothing to scroll to."""
LOADED_FACES = """[...new Set([...document.fonts].filter((face) => face.status === "loaded")
    .map((face) => face.family + face.style + face.weight))]"""
expect.set_options(timeout=15_000)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=OFFLINE)


@cache
def baked(dataset, activation, width, rate):
    """The run that the default site holds for these knobs, trained again in JAX."""
    gaps = schedule(3200)[1:]
    return jb.sweep(
        [dataset], [activation], [width], [rate], frames=100, steps_per_frame=gaps
    ).select()


def figure_names(page):
    return page.locator("figure").evaluate_all(
        "all => all.map((figure) => figure.id.replace('figure-', ''))"
    )


class Figure:
    def __init__(self, page, name):
        self.page, self.root = page, page.locator(f"#figure-{name}")
        self.root.evaluate("root => root.scrollIntoView()")
        self.settle()

    def settle(self):
        """Wait for it to wake, for its data, and for a frame to be drawn."""
        self.root.evaluate(
            """async (root) => {
                const frames = () =>
                    new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)));
                const late = Date.now() + 30_000;
                const unready = ".live form:not([aria-busy=false])";
                do await frames();
                while (root.querySelector(unready) && Date.now() < late);
                if (Date.now() >= late) throw new Error(`${root.id} is still loading.`);
                await frames();
            }"""
        )

    def shown(self, name):
        return self.root.locator(f'output[name="{name}"], [data-show="{name}"]').first

    def number(self, name):
        return as_number(self.shown(name).text_content())

    def control(self, name):
        return self.root.locator(f':is(input, select, button)[name="{name}"]')

    def press(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def choose(self, group, value):
        self.root.locator(f'input[name="{group}"][value="{value}"]').check()
        self.settle()

    def set(self, name, value):
        control = self.control(name)
        if control.evaluate("e => e.tagName") == "SELECT":
            control.select_option(str(value))
        else:
            control.fill(str(value))
            control.blur()
        self.settle()

    @property
    def canvas(self):
        return self.root.locator(".plane canvas:visible").last

    def frame(self):
        """The plane's left, top, right and bottom on its canvas, found from the drawn border."""
        alpha = np.asarray(self.picture())[..., 3] > 0
        columns, rows = (np.flatnonzero(alpha.mean(axis) > 0.75) for axis in (0, 1))
        return tuple(map(int, (columns[0], rows[0], columns[-1] + 1, rows[-1] + 1)))

    def picture(self, canvas=None):
        address = (canvas or self.canvas).evaluate("canvas => canvas.toDataURL()")
        return Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).convert("RGBA")

    def pixels_of(self, places):
        left, top, right, bottom = self.frame()
        shares = (np.asarray(places) - EXTENT[0]) / (EXTENT[1] - EXTENT[0])
        return (left, bottom) + shares * (right - left, top - bottom)

    def screen(self, place):
        self.canvas.scroll_into_view_if_needed()
        box = self.canvas.bounding_box()
        return (self.pixels_of(place) + np.array([box["x"], box["y"]])).tolist()

    def drag(self, start, end):
        start, end = self.screen(start), self.screen(end)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=6)
        self.page.mouse.up()
        self.settle()

    def download(self, label):
        with self.page.expect_download() as event:
            self.root.get_by_role("button", name=label).click()
        return Path(event.value.path())


def follow(figure, phrase):
    figure.page.locator("a.case").get_by_text(phrase, exact=True).first.dispatch_event("click")
    figure.settle()


def as_number(text):
    return float(re.sub("[(),%]", "", text).replace("−", "-"))
