"""A preview that only this computer can reach, and that reloads its readers' pages."""

import json
import secrets
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Condition, Thread
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from jaxboundary.site.cache import Files
from jaxboundary.site.reading.templates import Environment
from jaxboundary.site.writing.assets import media_type, short_hash
from jaxboundary.site.writing.page import INDEX

HOST, PORT = "127.0.0.1", 8000
NEWS = ".news"
"""The address at which a page waits to hear of the next build."""
PATIENCE = 20


class Preview:
    """Serves the last good build from memory, so never a file of the author's that lies beside it.

    `build` names that build, and `news` names the last attempt, good or not.
    """

    def __init__(self) -> None:
        self.files: Files = {INDEX: b""}
        self.state = {"build": "", "news": "", "problem": ""}
        self.changed = Condition()
        self._addition = Environment().get_template("preview.html")
        handler = partial(_Handler, preview=self)
        try:
            self.server = ThreadingHTTPServer((HOST, PORT), handler)
        except OSError:
            self.server = ThreadingHTTPServer((HOST, 0), handler)
        self.address = f"http://{HOST}:{self.server.server_port}/"
        Thread(target=self.server.serve_forever, daemon=True).start()

    def show(self, files: Files) -> None:
        """Serve these files, and reload each open page if they are new."""
        with self.changed:
            self.files = files
            self._announce(build=short_hash(files[INDEX]), problem="")

    def report(self, problem: str) -> None:
        """Show a message over the last good page."""
        with self.changed:
            self._announce(problem=problem)

    def answer(self, name: str, query: str) -> tuple[str, bytes] | None:
        """The type and contents of a file, or the next news."""
        with self.changed:
            if name == NEWS:
                heard = parse_qs(query).get("after", [None])[0]
                self.changed.wait_for(lambda: self.state["news"] != heard, PATIENCE)
                return "application/json", json.dumps(self.state).encode()
            if name == INDEX:
                addition = self._addition.render(build=self.state["build"], address=NEWS).encode()
                return "text/html; charset=utf-8", self.files[INDEX] + addition
            return (media_type(name), self.files[name]) if name in self.files else None

    def _announce(self, **state: str) -> None:
        self.state = self.state | state | {"news": secrets.token_hex(4)}
        self.changed.notify_all()


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, *arguments: Any, preview: Preview) -> None:
        self.preview = preview
        with suppress(ConnectionError):  # A page that reloads hangs up on its wait for news.
            super().__init__(*arguments)

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        name = unquote(address.path).removeprefix("/") or INDEX
        # Another site can point its own name at this computer, to read the page from a browser.
        local = self.headers.get("Host", "").partition(":")[0] in (HOST, "localhost")
        found = self.preview.answer(name, address.query) if local else None
        if not found:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", found[0])
        self.send_header("Content-Length", str(len(found[1])))
        self.send_header("Cache-Control", "no-cache")
        self.end_headers()
        self.wfile.write(found[1])

    def log_message(self, *_: Any, **__: Any) -> None:
        """Say nothing, so that the address stays the last line."""
