"""Figures on a lecturer's screen, and in other people's pages."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import FITS, Figure, figure_names

SCREEN = (1280, 720)


def type_size(figure):
    return figure.root.evaluate("root => parseFloat(getComputedStyle(root).fontSize)")


def presented(page):
    return page.locator(".presenting").get_attribute("id").removeprefix("figure-")


@pytest.fixture
def slide(visit, site, tmp_path):
    """A long page of another origin, with a figure in a frame that is half below the screen."""

    def slide(suffix):
        (tmp_path / "slides.html").write_text(
            f"""<!doctype html><meta charset="utf-8"><input autofocus>
            <p style="height: 400px"></p>
            <iframe src="{(site / "index.html").as_uri()}{suffix}"
                width="960" height="620"></iframe>
            <script>heard = []; onkeydown = (event) => heard.push(event.key)</script>""",
            encoding="utf-8",
        )
        page = visit(url=(tmp_path / "slides.html").as_uri(), size=SCREEN, reduced_motion="reduce")
        return page, page.frames[1]

    return slide


def test_a_clicker_goes_through_every_figure_and_each_fits_in_legible_type(visit):
    page = visit(size=SCREEN, reduced_motion="reduce")
    names, faults = figure_names(page), []
    Figure(page, names[0]).press("Present")
    page.wait_for_function("document.fullscreenElement")
    for name in names:
        assert presented(page) == name
        figure, clicks = Figure(page, name), 0
        figure.settle()
        if type_size(figure) < 12 or not figure.root.evaluate(FITS):
            faults.append(f"{name} does not fit in {type_size(figure)} px type")
        while presented(page) == name and clicks < 40:
            page.keyboard.press("PageDown")
            clicks += 1
        if clicks == 1 and name != names[0]:
            faults.append(f"{name} has no step")
    assert not faults, "\n".join(faults)
    assert presented(page) == names[-1]
    page.wait_for_function(
        """(name) => !dispatchEvent(new KeyboardEvent("keydown", {key: "PageUp", cancelable: true}))
            && document.querySelector(".presenting").id === `figure-${name}`""",
        arg=names[-2],
    )


def test_a_second_lecture_goes_through_a_figures_cases_again(visit):
    page, tours = visit(size=SCREEN, reduced_motion="reduce"), []
    for _ in range(2):
        neuron = Figure(page, "neuron")
        Figure(page, "opening").press("Present")
        tours.append([])
        while presented(page) != "weights":
            if presented(page) == "neuron":
                tours[-1].append(neuron.number("z"))
            page.keyboard.press("PageDown")
        Figure(page, "weights").press("Leave")
    assert tours[0] == tours[1]
    assert len(set(tours[0])) > 2


def test_a_figure_that_is_too_tall_shrinks_to_fit_and_grows_with_the_window(visit):
    figure = Figure(visit("?figure=neuron", size=SCREEN), "neuron")
    before = type_size(figure)
    figure.root.locator("form").evaluate("form => form.style.paddingTop = '30em'")
    figure.page.wait_for_function(FITS, arg=figure.root.element_handle())
    assert type_size(figure) < 0.7 * before
    figure.page.set_viewport_size({"width": 2560, "height": 1440})
    figure.settle()
    assert type_size(figure) > before


def test_a_clicked_choice_does_not_keep_the_clickers_keys(visit):
    figure = Figure(visit(size=SCREEN, reduced_motion="reduce"), "opening")
    keyboard, chosen = figure.page.keyboard, figure.root.get_by_role("radio").nth(1)
    figure.press("Present")
    for key in "b.":
        chosen.click()
        figure.settle()
        for state in ("Pause", "Play"):
            keyboard.press(key)
            expect(figure.shown("play")).to_have_text(state)
    figure.set("frame", 0)
    chosen.click()
    keyboard.press("ArrowRight")
    expect(chosen).to_be_checked()
    expect(figure.shown("step")).not_to_have_text("0")

    keyboard.press("Tab")
    chosen.focus()
    keyboard.press("ArrowRight")
    expect(figure.root.get_by_role("radio").nth(2)).to_be_checked()


def test_a_number_can_be_typed_while_presenting(visit):
    figure = Figure(visit(size=SCREEN), "weights")
    figure.press("Present")
    figure.control("w1").select_text()
    figure.page.keyboard.type("1.25")
    expect(figure.control("w1")).to_have_value("1.25")


@pytest.mark.parametrize("name", ["weights", "atlas"])
def test_leaving_returns_to_the_very_place(visit, name):
    figure = Figure(visit(size=SCREEN), name)
    button = figure.control("present")
    for leave in (lambda: figure.page.keyboard.press("Escape"), button.click):
        button.scroll_into_view_if_needed()
        before = button.bounding_box()["y"]
        button.click()
        figure.page.wait_for_function("document.fullscreenElement")
        leave()
        figure.page.wait_for_function("!document.fullscreenElement")
        figure.settle()
        assert button.bounding_box()["y"] == pytest.approx(before, abs=2)


def test_every_figure_stands_alone_and_fits_its_frame(visit):
    page, misfits = visit(size=(640, 480), reduced_motion="reduce"), []
    address = page.url
    for name in figure_names(page):
        page.goto(f"{address}?figure={name}")
        figure = Figure(page, name)
        assert page.locator("figure, section").count() == 1
        if not figure.root.evaluate(FITS):
            misfits.append(name)
    assert misfits == []


def test_an_embedded_lab_link_leaves_its_host_alone(slide):
    page, frame = slide("?figure=lab#lab?v=2&dataset=circles&width=3")
    expect(frame.locator('[name="dataset"][value="circles"]')).to_be_checked()
    assert page.evaluate("scrollY") == 0
    expect(page.locator("input")).to_be_focused()


def test_escape_hands_the_keyboard_back_to_the_slides(slide):
    page, frame = slide("?figure=opening")
    page.locator("iframe").scroll_into_view_if_needed()
    frame.get_by_role("radio").nth(1).click()
    page.keyboard.press("x")
    page.keyboard.press("Escape")
    page.wait_for_function("document.activeElement === document.body")
    page.keyboard.press("ArrowRight")
    page.wait_for_function("heard.length")
    assert page.evaluate("heard") == ["ArrowRight"]


def test_a_link_in_an_embedded_figure_opens_the_article(visit):
    figure = Figure(visit("?figure=atlas"), "atlas")
    with figure.page.context.expect_page() as opened:
        figure.root.locator('a[href*="#lab"]').first.click()
    expect(opened.value.locator("#figure-lab")).to_be_in_viewport()


def test_an_unknown_figure_is_named_beside_those_that_exist(visit):
    page = visit("?figure=<b>nueron")
    expect(page.get_by_role("alert")).to_contain_text("no figure with this name: <b>nueron")
    expect(page.locator("figure, section")).to_have_count(0)
    page.get_by_role("link", name="neuron", exact=True).click()
    expect(page.locator("#figure-neuron")).to_be_visible()


def test_leaving_before_full_screen_is_granted_gives_it_back(visit):
    page = visit(size=SCREEN, reduced_motion="reduce")
    Figure(page, "opening").settle()
    page.evaluate("""() => {
        window.changes = 0;
        document.addEventListener("fullscreenchange", () => changes++);
        const button = document.querySelector("#figure-opening [name=present]");
        button.click();
        button.click();
    }""")
    page.wait_for_function("changes === 2 && !document.fullscreenElement", timeout=10_000)
    expect(page.locator(".presenting")).to_have_count(0)
