"""The page as a whole: where it opens, who can use it, and what it costs."""

import gzip
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from nbclient import NotebookClient
from playwright.sync_api import expect

from tests.browser.driving import LOADED_FACES, PHONE, Figure, figure_names


def check_figures(page, names):
    """Each of these figures draws, and nothing on the page fails to load."""
    for name in names:
        figure = Figure(page, name)
        pictures = map(figure.picture, figure.root.locator("canvas:visible").all()[:4])
        drawn = any(len(picture.getcolors(10**6)) > 20 for picture in pictures)
        assert drawn, name
    expect(page.locator(".problem:visible")).to_have_count(0)
    assert len(page.evaluate(LOADED_FACES)) == 5


def check_access(page):
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()


def test_every_figure_draws_from_a_file_and_axe_finds_no_violation(visit):
    page = visit(reduced_motion="reduce")
    check_figures(page, figure_names(page))
    check_access(page)
    for width in (1280, 1100, 768, 660):
        page.set_viewport_size({"width": width, "height": 720})
        page.wait_for_function(f"document.documentElement.scrollWidth === {width}")


def test_the_single_file_is_whole(visit, build, tmp_path):
    build("--out", tmp_path, "--single-file")
    assert [path.name for path in tmp_path.glob("[!.]*")] == ["index.html"]
    page = visit(url=(tmp_path / "index.html").as_uri(), reduced_motion="reduce")
    check_figures(page, ["opening", "weights", "lab", "atlas", "map"])


def test_the_first_screen_and_the_whole_site_are_within_their_budgets(visit, site):
    assert sum(path.stat().st_size for path in site.rglob("*") if path.is_file()) <= 10_000_000
    page, urls = visit(), []
    page.on("request", lambda request: urls.append(request.url))
    page.reload()
    page.wait_for_timeout(1000)
    paths = [unquote(urlsplit(url).path) for url in urls if url.startswith("file:")]
    assert 0 < sum(len(gzip.compress((site / path).read_bytes())) for path in paths) <= 100_000


def test_every_scrubber_is_long_enough_to_use_on_a_sideways_phone(visit):
    page = visit(reduced_motion="reduce", **PHONE | {"size": (667, 375)})
    page.evaluate("scrollBy(0, 5)")
    page.wait_for_function("!document.querySelector('[data-body]')")
    scrubbers = page.locator("[name=frame]:visible")
    assert min(scrubbers.evaluate_all("(all) => all.map((one) => one.offsetWidth)")) >= 90


def test_a_dark_phone_gets_the_whole_page_from_a_sub_path(visit, served):
    page = visit(url=served, color_scheme="dark", reduced_motion="reduce", **PHONE)
    check_figures(page, figure_names(page))
    check_access(page)
    far_from_any_plot = page.locator("[type=range]:visible").evaluate_all(
        """(all) => all.filter((slider) => {
            for (let up = slider; up; up = up.parentElement)
                if (getComputedStyle(up).position === "sticky") return false;
            const own = slider.getBoundingClientRect();
            return [...slider.form.querySelectorAll("canvas, svg")]
                .map((plot) => plot.getBoundingClientRect())
                .every(({top, bottom, height}) => height < 80
                    || Math.max(bottom, own.bottom) - Math.min(top, own.top) > innerHeight);
        }).map((slider) => `${slider.closest("figure").id} ${slider.name}`)"""
    )
    assert far_from_any_plot == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    small = page.locator(
        "button:visible, select:visible, input:visible, .switch:visible"
    ).evaluate_all(
        """(all) => all.filter((e) => e.type !== "checkbox")
            .filter((e) => Math.min(e.offsetWidth, e.offsetHeight) < 38).map((e) => e.outerHTML)"""
    )
    assert small == []
    lab = Figure(page, "lab")
    for name in ("width", "learning_rate"):
        lab.control(name).focus()
        expect(lab.canvas).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("name", ["weights", "lab"])
def test_a_swipe_over_a_plane_scrolls_the_page(visit, name):
    figure = Figure(visit(**PHONE), name)
    x, y = figure.screen((-0.9, -0.9))
    before = figure.page.evaluate("scrollY")
    touch = figure.page.context.new_cdp_session(figure.page)
    for kind, points in [
        ("Start", [y]),
        *(("Move", [y - 20 * i]) for i in range(1, 8)),
        ("End", []),
    ]:
        touch.send(
            "Input.dispatchTouchEvent",
            {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": p} for p in points]},
        )
    figure.page.wait_for_function(f"scrollY > {before} + 50")


def test_canvases_match_a_dense_screen_and_follow_the_colour_scheme(visit):
    figure = Figure(visit(device_scale_factor=2), "neuron")
    assert figure.canvas.evaluate("canvas => canvas.width / canvas.clientWidth") == 2
    figure.page.emulate_media(color_scheme="dark")
    figure.settle()
    assert (0xEC, 0xEC, 0xF0, 255) in [colour for _, colour in figure.picture().getcolors(10**6)]


def test_nothing_runs_while_nothing_plays_on_screen(visit):
    page = visit()
    Figure(page, "lab").press("Play")
    page.locator("footer").scroll_into_view_if_needed()
    page.wait_for_timeout(1500)
    calls = page.evaluate(
        """async () => {
            const wait = setTimeout;
            let calls = 0;
            window.requestAnimationFrame = window.setTimeout = () => ++calls;
            await new Promise((resolve) => wait(resolve, 700));
            return calls;
        }"""
    )
    assert calls == 0


def test_two_players_run_offline_in_an_executed_notebook(visit, tmp_path):
    cells = [
        'import jaxboundary as jb\nruns = jb.sweep(["moons"], widths=[0, (5, 3)], frames=8)',
        "jb.explore(runs.models[0])",
        'player = jb.explore(runs.models[1])\nplayer.save("saved.html")\nplayer',
        "print(*(model.run.loss[-1] for model in runs))",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    losses = [float(loss) for loss in notebook.cells[3].outputs[0].text.split()]
    outputs = "".join(cell.outputs[0].data["text/html"] for cell in notebook.cells[1:3])
    (tmp_path / "notebook.html").write_text(f'<meta charset="utf-8">{outputs}', encoding="utf-8")
    page = visit(url=(tmp_path / "notebook.html").as_uri(), offline=True, reduced_motion="reduce")
    saved = visit(url=(tmp_path / "saved.html").as_uri(), offline=True, reduced_motion="reduce")
    first, second = page.frames[1:]
    for frame, loss in zip([first, second, saved], [*losses, losses[1]], strict=True):
        expect(frame.locator("output[name=loss]")).to_have_text(f"{loss:.3f}")
    first.get_by_role("button", name="Step back").click()
    expect(first.locator("output[name=step]")).to_have_text("112")
    expect(second.locator("output[name=step]")).to_have_text("128")
    assert Axe().run(saved).violations_count == 0
