"""Finding one's way through the essay, on a screen, on paper and without scripts."""

import base64
import io
import re

import pytest
from fontTools.ttLib import TTFont
from playwright.sync_api import expect

from tests.browser.driving import PHONE, Figure, figure_names


@pytest.mark.parametrize("options", [{"size": (1280, 720)}, PHONE])
def test_the_guide_says_where_the_reader_is_and_leads_elsewhere(visit, options):
    page = visit(reduced_motion="reduce", **options)
    guide, titles = page.locator(".guide"), page.locator("section > h2")
    expect(guide).to_be_hidden()
    for index in (5, 2):
        titles.nth(index).evaluate("title => title.scrollIntoView()")
        expect(guide.locator("summary")).to_have_text(titles.nth(index).text_content())
    guide.locator("summary").click()
    expect(guide.locator("a[aria-current]")).to_contain_text(titles.nth(2).text_content())
    guide.locator("a").last.click()
    expect(titles.last).to_be_in_viewport()
    expect(guide.locator(".sheet")).to_be_hidden()


@pytest.mark.parametrize("options", [{"size": (1280, 720)}, PHONE])
def test_a_phrase_and_its_figure_are_in_view_together(visit, options):
    page = visit(reduced_motion="reduce", **options)
    Figure(page, "neuron")  # The first scroll brings the figures to their full height.
    cue, quoted = page.locator(".cue"), 0
    for phrase in page.locator("a[data-case]:visible").all()[::7]:
        phrase.evaluate("phrase => phrase.scrollIntoView({block: 'center'})")
        phrase.evaluate("phrase => phrase.click()")
        figure = page.locator(phrase.get_attribute("href"))
        expect(figure.locator(":is(canvas, svg):visible").first).to_be_in_viewport(ratio=0.9)
        if not phrase.evaluate(
            "phrase => (({top, bottom}) => top >= 0 && bottom <= innerHeight)"
            "(phrase.getBoundingClientRect())"
        ):
            quoted += 1
            expect(cue.locator("q")).to_have_text(phrase.text_content())
            cue.get_by_role("button").click()
        expect(phrase).to_be_in_viewport()
        expect(cue).to_be_hidden()
    assert quoted or options is not PHONE


def test_a_phrase_pauses_its_figure(visit):
    page, labels = visit(reduced_motion="reduce"), {}
    Figure(page, "neuron")
    for name in figure_names(page):
        phrases = page.locator(f'a.case[href="#figure-{name}"]')
        if phrases.count() and page.locator(f"#figure-{name} [name=play]").count():
            # In one task, so that the run cannot end by itself in between.
            labels[name] = Figure(page, name).control("play").evaluate(
                "(play, phrase) => [play, phrase].map((own) => (own.click(), play.textContent))",
                phrases.first.element_handle(),
            )  # fmt: skip
    assert len(labels) > 10
    assert labels == {name: ["Pause", "Play"] for name in labels}


def test_an_exercise_opens_the_lab_with_a_way_back(visit):
    page = visit(reduced_motion="reduce")
    Figure(page, "switches")
    link = page.locator('.question > p a[href^="#lab"]').last
    link.click()
    expect(page.locator("#figure-lab")).to_be_in_viewport(ratio=0.5)
    page.get_by_role("button", name="Back to the text").click()
    expect(link).to_be_in_viewport()


@pytest.mark.parametrize("lack", ["scripts off", "scripts blocked", "old browser", "print"])
def test_stills_stand_in_for_figures(visit, served, lack):
    page = visit(url=served, java_script_enabled=lack != "scripts off", expected="Content Security")
    if lack == "scripts blocked":
        policy = {"content-security-policy": "script-src 'none'", "content-type": "text/html"}
        page.route(served, lambda route: route.fulfill(response=route.fetch(), headers=policy))
    if lack == "old browser":
        page.add_init_script("delete window.DecompressionStream")
    page.reload()
    page.emulate_media(media="print" if lack == "print" else "screen")
    expect(page.locator("img.still:visible")).to_have_count(len(figure_names(page)))
    expect(page.locator("canvas:visible, button:visible, .try:visible")).to_have_count(0)
    for still in page.locator("img.still").all():
        still.evaluate("still => still.scrollIntoView()")
        expect(still).not_to_have_js_property("naturalWidth", 0)


def test_a_stills_words_can_be_read_on_a_phone(site):
    stills = list(site.rglob("*.svg"))
    assert stills
    for path in stills:
        svg = path.read_text(encoding="utf-8")
        scale = 358 / float(re.search(r'viewBox="0 0 ([\d.]+)', svg)[1])
        sizes = re.findall(r"font(?:-size)?: (?:\w+ )*?([\d.]+)px", svg)
        assert sizes or "<text" not in svg, path.name
        assert min(map(float, sizes), default=10) * scale >= 7.5, path.name


def test_in_print_the_answers_come_last_in_order(visit):
    page = visit()
    answers = page.locator(".question .answer")
    expect(answers.first).to_be_hidden()
    page.locator(".question summary").first.click()
    expect(answers.first).to_be_visible()
    expect(page.locator("main > .answers")).to_be_hidden()
    page.emulate_media(media="print")
    expect(answers.first).to_be_hidden()
    expect(page.locator("section:last-of-type ~ .answers > ol > li:visible")).to_have_text(
        answers.all_text_contents()
    )


def test_a_page_that_was_only_opened_prints_in_its_own_fonts(visit):
    used = set(re.findall(rb"/FontName /\w+\+([\w-]+)", visit().pdf()))
    assert {b"ArticleMath-normal-400", b"ArticleSerif-italic-400"} <= used


def test_right_to_left_mirrors_the_prose_but_not_the_plots(visit):
    figure = Figure(visit(), "weights")
    figure.page.evaluate("document.dir = 'rtl'")
    figure.settle()
    plane, side, up = (
        figure.root.locator(s).bounding_box()["x"] for s in (".plane", ".side", ".up")
    )
    assert side < plane <= up < figure.canvas.bounding_box()["x"]
    assert figure.page.evaluate("document.documentElement.scrollWidth") == 1280


def test_the_fonts_carry_their_licence_and_not_their_reserved_name(site):
    html = (site / "index.html").read_text(encoding="utf-8")
    fonts = [base64.b64decode(font) for font in re.findall('woff2;base64,([^"]+)', html)]
    fonts += [path.read_bytes() for path in site.rglob("*.woff2")]
    assert len(fonts) >= 5
    for font in fonts:
        names = TTFont(io.BytesIO(font))["name"]
        assert "Open Font License" in names.getDebugName(13)
        assert names.getBestFullName().startswith("Article")


def test_a_shared_link_names_the_published_address(build, site, tmp_path):
    assert "og:url" not in (site / "index.html").read_text(encoding="utf-8")
    config = tmp_path / "site.toml"
    config.write_text('url = "https://example.org/nets/"\nsections = ["neuron"]', encoding="utf-8")
    assert build("--config", config, "--out", tmp_path / "out").status == 0
    html = (tmp_path / "out" / "index.html").read_text(encoding="utf-8")
    assert '<meta property="og:url" content="https://example.org/nets/">' in html
