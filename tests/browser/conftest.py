import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.browser.driving import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def served(site):
    """The default site's address, under a sub-path on loopback."""
    handler = partial(SimpleHTTPRequestHandler, directory=site.parents[1])
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/course/week%201/"
        server.shutdown()


@pytest.fixture
def visit(browser, site):
    """Opens a page, by default the site's file. Any complaint or outside request fails the test."""
    contexts, complaints = [], []

    def visit(suffix="", *, url=None, size=(1280, 900), expected="", **options):
        url = url or (site / "index.html").as_uri()
        home = ("data:", "blob:", "about:", url.rpartition("/")[0], site.as_uri())
        viewport = dict(zip(("width", "height"), size, strict=True))
        contexts.append(browser.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.on("console", lambda m: (expected and expected in m.text) or complaints.append(m.text))
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("request", lambda r: r.url.startswith(home) or complaints.append(r.url))
        page.goto(url + suffix)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert complaints == []
