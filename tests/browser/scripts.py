"""A blank page that can call the scripts' own functions."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from jaxboundary.site.rules import RULES

SCRIPTS = Path(__file__).parents[2] / "site_templates" / "scripts"
IMPORT = """async ([names, rules]) => {
    Object.assign((await import("/model/rules.js")).RULES, rules);
    for (const name of names) Object.assign(window, await import(`/${name}.js`));
}"""


def page_with(browser, *names):
    """Makes their exports global. It serves them, as modules cannot be imported from a file."""
    handler = partial(SimpleHTTPRequestHandler, directory=SCRIPTS)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        page.evaluate(IMPORT, [names, RULES])
        server.shutdown()
    return page
