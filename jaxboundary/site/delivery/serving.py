"""A preview server that only this computer can reach."""

from collections.abc import Collection
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import urlsplit

from jaxboundary.site.writing.page import INDEX

HOST, PORT = "127.0.0.1", 8000


class _Handler(SimpleHTTPRequestHandler):
    """Serves the site's own files alone, since with `--out .` the user's lie beside them."""

    def __init__(self, *arguments: Any, names: Collection[str], directory: Path) -> None:
        self.names = names
        super().__init__(*arguments, directory=directory)

    def send_head(self) -> BinaryIO | None:
        if (urlsplit(self.path).path.removeprefix("/") or INDEX) in self.names:
            return super().send_head()
        self.send_error(HTTPStatus.NOT_FOUND)
        return None

    def log_message(self, *_: Any, **__: Any) -> None:
        """Say nothing, so that the address stays the last line."""


def make_server(out: Path, names: Collection[str]) -> ThreadingHTTPServer:
    """A server for these files in `out`, on the usual port or, if that is taken, any free one."""
    handler = partial(_Handler, names=names, directory=out)
    try:
        return ThreadingHTTPServer((HOST, PORT), handler)
    except OSError:
        return ThreadingHTTPServer((HOST, 0), handler)
