"""The page in Firefox and WebKit. Only `.ci/browsers` runs this file, having installed them."""

import io
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.driving import FITS, LOADED_FACES, as_number


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit():
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(shutil.which("WebKitWebDriver")))


@pytest.fixture(scope="module", params=[firefox, webkit])
def engine(request):
    with request.param() as driver:
        driver.set_window_size(1280, 860)
        yield driver


class Page:
    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def until(self, condition):
        return WebDriverWait(self.driver, 30, 0.1).until(lambda _: condition())

    def reach(self, selector):
        """The element, once it is in the middle of the screen and its figure is drawn."""
        element = self.find(selector)
        figure = self.run("return arguments[0].closest('figure')", element)
        self.run("(arguments[1] ?? arguments[0]).scrollIntoView()", element, figure)
        if figure:
            self.until(lambda: self.is_drawn(figure))
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def is_drawn(self, figure):
        return self.run(
            """const canvases = [...arguments[0].querySelectorAll("canvas")];
            return !arguments[0].querySelector("[aria-busy=true]") && canvases.some((canvas) =>
                canvas.width && canvas.getContext("2d")
                    .getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean))
                || arguments[0].querySelector(".interactive svg") !== null""",
            figure,
        )

    def text(self, selector):
        return self.find(selector).get_property("textContent")

    def press(self, key):
        ActionChains(self.driver).send_keys(key).perform()

    def ink(self, element):
        """Which of the element's pixels, and of those 30 above it, are not paper."""
        box = self.run("return arguments[0].getBoundingClientRect().toJSON()", element)
        screen = Image.open(io.BytesIO(self.driver.get_screenshot_as_png())).convert("L")
        return (
            np.asarray(screen.crop((box["left"], box["top"] - 30, box["right"], box["bottom"] + 8)))
            < 200
        )


@pytest.fixture
def page(engine, served):
    engine.get("about:blank")
    engine.get(served)
    page = Page(engine)
    page.run("window.errors = []; addEventListener('error', (event) => errors.push(event.message))")
    page.run("scrollTo(0, 1)")
    page.until(lambda: len(page.run(f"return {LOADED_FACES}")) == 5)
    yield page
    assert page.run("return errors") == []


def test_every_figure_draws(page):
    for name in page.run("return [...document.querySelectorAll('figure')].map((one) => one.id)"):
        page.reach(f"#{name}")
    assert page.run("return document.querySelector('.problem:not([hidden])')") is None
    assert page.run("return document.documentElement.scrollWidth <= innerWidth")


def test_a_fraction_is_stacked_and_the_hat_sits_on_its_letter(page):
    above, below = page.run(
        "return [...document.querySelector('mfrac').children].map((part) =>"
        " part.getBoundingClientRect().toJSON())"
    )
    assert above["bottom"] <= below["top"]
    page.run(
        """const hatted = [...document.querySelectorAll("mi")].find((mi) => mi.textContent === "𝑦̂");
        const [sample, math] = [document.createElement("p"), hatted.closest("math").cloneNode()];
        math.append(hatted.cloneNode(true));
        sample.append(math);
        sample.style.cssText = "font-size: 100px; margin-block: 1em; width: 1em";
        document.querySelector("footer").append(Object.assign(sample, {id: "sample"}));"""
    )
    rows = np.flatnonzero(page.ink(page.reach("#sample")).any(axis=1))
    gaps = np.diff(rows)[np.diff(rows) > 1]
    assert len(gaps) == 1
    assert gaps[0] < 12


def test_a_phrase_has_a_dotted_line(page):
    phrase = page.find(".case")
    assert phrase.value_of_css_property("text-decoration-line") == "underline"
    assert phrase.value_of_css_property("text-decoration-style") == "dotted"


def test_dragging_the_arrow_turns_the_weights(page):
    tip = page.reach('#figure-weights [data-part="tip"]')
    fields = [page.find(f'#figure-weights [name="{name}"]') for name in ("w1", "w2")]

    def weights():
        return np.array([as_number(field.get_property("value")) for field in fields])

    before = weights()
    drag = ActionChains(page.driver).click_and_hold(tip)
    drag.move_by_offset(-20, -20).move_by_offset(-20, -20).release().perform()
    page.until(lambda: np.sign(weights() - before).tolist() == [-1, 1])


def test_live_training_lowers_the_loss(page):
    page.reach("#figure-lab")
    page.run("location.hash = '#lab?v=2&dataset=circles&width=5&learning_rate=0.2&seed=11'")
    page.until(lambda: page.text('#figure-lab output[name="step"]') == "0")
    first = as_number(page.text('#figure-lab output[name="loss"]'))
    page.reach('#figure-lab [name="play"]').click()
    page.until(lambda: as_number(page.text('#figure-lab output[name="loss"]')) < first / 3)


def test_present_fits_goes_on_and_comes_back(page):
    button = page.reach("#figure-weights .present")
    began = page.run("return scrollY")
    button.click()
    page.until(lambda: page.run(f"return ({FITS})(document.querySelector('.presenting'))"))
    page.press(Keys.ESCAPE)
    page.until(lambda: page.run("return !document.querySelector('.presenting')"))
    page.until(lambda: abs(page.run("return scrollY") - began) <= 2)
    page.until(lambda: page.run("return !document.fullscreenElement"))

    button.click()
    page.until(lambda: page.run("return document.querySelector('.presenting')"))
    page.until(
        lambda: (
            page.press(Keys.PAGE_DOWN)
            or page.run("return document.querySelector('.presenting').id") != "figure-weights"
        )
    )
    page.until(lambda: page.run(f"return ({FITS})(document.querySelector('.presenting'))"))
    page.press(Keys.ESCAPE)
