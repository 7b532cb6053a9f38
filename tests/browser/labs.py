"""Operating the lab as a reader would, and reading back what it hands out."""

import csv
import json

import numpy as np
from playwright.sync_api import expect

import jaxboundary as jb
from tests.browser.driving import Figure

READOUTS = ("step", "loss", "accuracy", "test-loss", "test-accuracy", "verdict")


class Lab(Figure):
    def __init__(self, page, name="lab"):
        super().__init__(page, name)
        self.rest()

    def rest(self):
        """Wait until the run has caught up."""
        expect(self.shown("verdict")).not_to_be_empty()
        self.settle()
        expect(self.shown("verdict")).not_to_contain_text("Catching up", timeout=60_000)

    def follow(self, link):
        self.page.evaluate("link => { location.hash = link }", link)
        self.settle()
        self.rest()

    def set(self, name, value):
        self.control(name).evaluate("(e) => e.closest('details')?.setAttribute('open', '')")
        super().set(name, value)
        self.rest()

    def press(self, name):
        super().press(name)
        self.rest()

    def pick(self, dataset):
        self.choose("dataset", dataset)
        self.rest()

    def play_until(self, step):
        self.press("Play")
        self.reach(step)
        self.press("Pause")

    def reach(self, step):
        self.page.wait_for_function(
            "([output, step]) => +output.value >= step",
            arg=[self.shown("step").element_handle(), step],
            timeout=120_000,
        )

    def texts(self):
        return [self.shown(name).text_content() for name in READOUTS]

    def edit_bias(self, value):
        if not self.root.get_by_label("bias").is_visible():
            self.press("the output")
        self.root.get_by_label("bias").fill(str(value))
        self.root.get_by_label("bias").press("Enter")
        self.settle()

    def export(self, name):
        self.control("share").click()
        with self.page.expect_download() as event:
            self.root.locator(f'[data-file="{name}"]').click()
        self.page.keyboard.press("Escape")
        return event.value.path()

    def saved(self):
        return json.loads(self.export("weights.json").read_text(encoding="utf-8"))

    def network(self):
        saved = self.saved()
        layers = tuple(jb.Layer(np.array(it["w"]), np.array(it["b"])) for it in saved["layers"])
        return jb.Network(layers, saved["activation"], tuple(saved["feature_map"]))

    def rows(self):
        text = self.export("points.csv").read_text(encoding="utf-8-sig")
        return list(csv.reader(text.splitlines()))

    def points(self):
        return np.array(self.rows()[1:], float).reshape(-1, 3)

    def link(self):
        self.control("share").click()
        self.control("link").click()
        expect(self.control("address")).to_be_visible()
        address = self.control("address").input_value()
        self.page.keyboard.press("Escape")
        return address

    def open(self, text):
        file = {"name": "weights.json", "mimeType": "application/json", "buffer": text.encode()}
        self.control("open-file").set_input_files(file)
        self.settle()

    @property
    def notice(self):
        return self.root.locator('.advice [data-part="notice"]')

    @property
    def ghost(self):
        return self.root.locator(".chart .if-ghost")


def assert_shows(lab, run, frame=-1):
    assert lab.number("step") == run.steps[frame]
    shown = [lab.number("loss"), lab.number("test-loss"), lab.number("accuracy") / 100]
    expected = [run.loss[frame], run.test_loss[frame], run.accuracy[frame]]
    np.testing.assert_allclose(shown, expected, atol=1e-3)


def trained(step, dataset="moons", width=4, learning_rate=0.3, **settings):
    """The run of a link, in JAX."""
    vary = {name: [value] for name, value in settings.items()}
    activations, seeds = vary.pop("activation", ["tanh"]), vary.pop("seed", [0])
    return jb.sweep(
        [dataset], activations, [width], [learning_rate], seeds,
        vary=vary, frames=1, steps_per_frame=step, grid_size=None,
    ).select()  # fmt: skip
