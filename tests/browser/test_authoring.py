"""An author's own article, in the browser."""

import re
import signal
import subprocess
import sys
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from tests.site.authoring import RUN, write
from tests.test_docs import titled_blocks

FILLER = "\n\nA paragraph that takes up some room on the page.\n\n" * 60


@pytest.mark.parametrize("flags", [[], ["--single-file"]])
def test_the_docs_own_figure_works_twice_on_a_page(author, visit, flags):
    section = RUN + (
        '{{ figure("gauge", run="one", places=1) }}'
        + FILLER
        + '{{ figure("gauge", run="one") }}\n\n'
        '{{ case("gauge", {"step": 0}, "rewind") }} {{ facts.one.weights | map("abs") | max }} '
        '{{ facts.one.at(0).weights | map("abs") | max }}'
    )
    author.publish(section, titled_blocks("docs/figures.md"), 'lang = "de"', flags)
    page = visit(url=(author.out / "index.html").as_uri())
    last, first = map(float, page.locator("p:has(.case)").text_content().split()[1:])
    near, far = (page.locator(f"#figure-{id} [data-show=largest]") for id in ("gauge", "gauge-2"))
    expect(near).to_have_text(f"{last:.1f}".replace(".", ","))
    page.get_by_text("rewind", exact=True).click()
    expect(far).to_have_text(f"{first:.2f}".replace(".", ","))
    expect(near).to_have_text(f"{last:.1f}".replace(".", ","))
    expect(page.locator(".gauge").first).to_have_css("font-size", "22.5px")


def test_a_figure_whose_script_did_not_load_offers_another_try(author, visit):
    author.publish(RUN + FILLER + '{{ figure("player", run="one") }}')
    page = visit(url=(author.out / "index.html").as_uri(), expected="load")
    (author.out / "assets").rename(author.out / "away")
    page.locator("figure").scroll_into_view_if_needed()
    expect(page.get_by_role("button", name="Retry")).to_be_visible()
    (author.out / "away").rename(author.out / "assets")
    page.get_by_role("button", name="Retry").click()
    expect(page.locator("output[name=step]")).to_have_text("100")


def test_serve_follows_saves_and_outlives_mistakes(tmp_path, visit):
    files = {"article.toml": 'templates = "."\nsections = ["a", "b"]', "opening.md": ""}
    files |= {"sections/a.md": "{{ oops }}", "sections/b.md": FILLER + "Here" + FILLER}
    write(tmp_path, files | {"grades.csv": "private"})
    command = [sys.executable, "-m", "jaxboundary.build", "--config", "article.toml", "--out", "."]
    with subprocess.Popen(
        [*command, "--serve", "--no-cache"], cwd=tmp_path, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            page = visit(url=address, expected="404")
            problem, here = page.locator("#build-problem"), page.get_by_text("Here", exact=True)

            def save(text, shown):
                write(tmp_path, {"sections/a.md": text})
                expect(page.locator("body")).to_contain_text(shown, timeout=60_000)

            expect(problem).to_contain_text("a.md, line 1")
            save("First", "First")
            here.evaluate("element => element.scrollIntoView({behavior: 'instant'})")
            before = here.bounding_box()["y"]
            save("\n\n{{ facts.oops }}", "a.md, line 3")
            expect(here).to_be_in_viewport()
            save("Second" + FILLER, "Second")
            expect(here).to_be_in_viewport()
            assert here.bounding_box()["y"] == pytest.approx(before, abs=2)
            expect(problem).to_be_hidden()
            assert "build-problem" not in (tmp_path / "index.html").read_text(encoding="utf-8")
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            with pytest.raises(urllib.error.HTTPError, match="404"):
                fetch(address + "grades.csv")
            page.close()
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0


def test_a_reader_arrives_in_place_though_later_figures_load_late(author, visit):
    figures = '{{ figure("player", run="one", network=true) }}\n\n' * 4
    author.publish(RUN + figures + '<p id="here">Here</p>' + FILLER)
    url = (author.out / "index.html").as_uri()
    for suffix in ("#here", ""):
        page = visit(suffix, url=url)
        if not suffix:
            page.mouse.wheel(0, 10)
            expect(page.locator("[data-body]")).to_have_count(0)
            page.locator("#here").evaluate("e => e.scrollIntoView({behavior: 'instant'})")
            page.reload()
        expect(page.locator("[data-body]")).to_have_count(0)
        page.wait_for_timeout(300)
        assert 0 <= page.locator("#here").bounding_box()["y"] + 1 < 100
