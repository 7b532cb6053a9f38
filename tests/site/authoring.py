"""An author's folder, for tests that build small articles."""

import re
from dataclasses import dataclass
from html import unescape
from pathlib import Path

RUN = '+++\n[runs.one]\ndataset = "moons"\nwidth = 3\nsteps = 100\n+++\n'
"""Six lines, so a section's own text begins on line 7."""


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def page(folder):
    return (folder / "index.html").read_text(encoding="utf-8")


def text_of(html):
    """What a reader sees of some HTML, on one line."""
    bare = re.sub(r"<(script|style)\b.*?</\1>|<[^>]*>", "", html, flags=re.DOTALL)
    return " ".join(unescape(bare).split())


def runs_trained(result):
    return max(map(int, re.findall(r"Training.*? \d+/(\d+) ", result.err)), default=0)


@dataclass
class Author:
    """Writes `sections/mine.md`, with any other files, and builds it without the usual opening."""

    build: object
    folder: Path

    @property
    def out(self):
        return self.folder.parent / "site"

    @property
    def html(self):
        """The built section."""
        return re.search('<section id="mine">(.*?)</section>', page(self.out), re.DOTALL)[1]

    def attempt(self, section, files=(), config="", flags=()):
        sections = "" if "sections" in config else 'sections = ["mine"]\n'
        own = {"article.toml": f'templates = "."\n{sections}{config}', "opening.md": ""}
        write(self.folder, own | ({"sections/mine.md": section} if section else {}) | dict(files))
        return self.build("--config", self.folder / "article.toml", "--out", self.out, *flags)

    def publish(self, *arguments, **options):
        result = self.attempt(*arguments, **options)
        assert result.status == 0, result.err
        return result
