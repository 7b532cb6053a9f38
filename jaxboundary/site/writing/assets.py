"""The files beside the page, named for their contents so that a new site can go over an old."""

import base64
import hashlib
import mimetypes
import re
from html import escape, unescape
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from jaxboundary.site.cache import Files
from jaxboundary.site.mistakes import mistakes_at
from jaxboundary.site.reading.files import MissingFileError, find_file
from jaxboundary.site.reading.front import place_of

FOLDER = "assets/"
ELEMENT = re.compile(
    r"""(<(script|style)\b[^>]*>)(.*?</\2>)|<\w(?:[^>"']|"[^"]*"|'[^']*')*>""", re.S
)
ATTRIBUTE = re.compile(r"""([^\s"'=<>]+)\s*=\s*("[^"]*"|'[^']*'|[^\s"'>]+)""")
ADDRESSES = ("src", "href", "poster", "data", "srcset")
CSS_URL = re.compile(r"""url\(\s*(["']?)([^"')]+)\1\s*\)""")
# Not the computer's own table of types, so that every computer makes the same page.
MEDIA_TYPES = mimetypes.MimeTypes().types_map[True] | {
    ".webp": "image/webp",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
}


def media_type(name: str) -> str:
    """What a browser should take a file for."""
    return MEDIA_TYPES.get(Path(name).suffix.lower(), "application/octet-stream")


def data_url(name: str, content: bytes) -> str:
    """A whole file as an address."""
    return f"data:{media_type(name)};base64,{base64.b64encode(content).decode()}"


def short_hash(content: bytes) -> str:
    """A name for some contents."""
    return hashlib.sha256(content).hexdigest()[:10]


class Assets:
    """Gathers the files of a site, or in a single file gives each as a data address."""

    def __init__(self, folder: Path | None, out: Path | None, single_file: bool) -> None:
        self.folder, self.out, self.single_file = folder, out, single_file
        self.files: Files = {}
        self.read: set[Path] = set()

    def check_links(self, html: str, source: Path) -> None:
        """Find each file that a template names outright, without publishing it yet."""
        trial = Assets(self.folder, self.out, single_file=False)
        trial.link_html(html, source)
        self.read |= trial.read

    def add(self, name: str, content: bytes) -> str:
        """The address of a file that is now part of the site."""
        if self.single_file:
            return data_url(name, content)
        path = f"{FOLDER}{short_hash(content)}/{name}"
        self.files[path] = content
        return quote(path)

    def add_script(self, text: str) -> str:
        """The name by which `scripts/chunks.js` loads this script."""
        name = short_hash(text.encode())
        self.files[f"{FOLDER}{name}.js"] = text.encode()
        return name

    def link_html(self, html: str, source: Path) -> str:
        """`html`, with each of the author's files that it refers to published."""

        def attribute(found: re.Match[str]) -> str:
            name, written = found[1], unescape(found[2].strip("\"'"))
            if name not in ADDRESSES:
                return found[0]
            if name == "srcset" and not written.startswith("data:"):
                address = re.sub(r"(^|,)\s*([^\s,]+)", lambda m: m[1] + link(m[2]), written)
            else:
                address = self._link(written, source, shown=name != "href")
            if address == written:
                return found[0]
            # A browser will not open a data address, but will save it.
            saved = f' download="{escape(Path(unquote(urlsplit(written).path)).name)}"'
            return f'{name}="{escape(address)}"' + saved * (name == "href" and self.single_file)

        def link(written: str) -> str:
            return self._link(written, source, shown=True)

        def element(found: re.Match[str]) -> str:
            return ATTRIBUTE.sub(attribute, found[1] or found[0]) + (found[3] or "")

        return ELEMENT.sub(element, html)

    def link_css(self, css: str, source: Path) -> str:
        """A stylesheet, with its images and fonts published."""

        def url(found: re.Match[str]) -> str:
            address = self._link(found[2], source, shown=True)
            return found[0] if address == found[2] else f'url("{address}")'

        return CSS_URL.sub(url, css)

    def _link(self, written: str, source: Path, shown: bool) -> str:
        """An address stays as it is if it leads to another page, or a file already in `out`."""
        if re.match(r"[a-zA-Z][\w+.-]*:|[/#?]|$", written) or "{" in written:
            return written
        address = urlsplit(written)
        name = unquote(address.path)
        if name in self.files:
            return written
        with mistakes_at(place_of(source, name, written)):
            try:
                path = find_file(self.folder, source.parent, name)
            except MissingFileError:
                page = Path(name).suffix in ("", ".html") or name.startswith("../")
                if (page and not shown) or (self.out and (self.out / name).is_file()):
                    return written
                raise
        self.read.add(path)
        return (
            self.add(path.name, path.read_bytes()) + "#" * bool(address.fragment) + address.fragment
        )
