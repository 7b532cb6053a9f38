"""Finds the templates, the author's before the built-in ones."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from jinja2.loaders import split_template_path

from jaxboundary.core.checks import InputError
from jaxboundary.site.mistakes import BUILT_IN, MistakeError, Place
from jaxboundary.site.reading.front import Front, read_text, split_front
from jaxboundary.site.reading.markdown import as_template
from jaxboundary.site.reading.maths import Maths

PREFIX = "default/"
PLACING = "placing/"
"""What a section's `include "figures/NAME.html"` turns into: a template that places the figure."""
FIGURE = re.compile(rf"(?:{PREFIX})?figures/([\w-]+)\.html")


class Library(jinja2.BaseLoader):
    """An author's file replaces the one of its name, and can extend it as `default/NAME`.

    `NAME.md` answers to `NAME.html`.
    """

    def __init__(self, folder: Path | None = None) -> None:
        if folder and not folder.is_dir():
            raise InputError(f"{folder}: the templates must be in a folder that exists.")
        self.folder = folder
        self.paths = cache(self._paths)  # A library lasts for one build.

    def _paths(self, name: str) -> list[Path]:
        """The files of this name: the author's, if there is one, and then the built-in one."""
        folders = [self.folder, BUILT_IN] if self.folder else [BUILT_IN]
        found = []
        for folder in [BUILT_IN] if name.startswith(PREFIX) else folders:
            path = folder.joinpath(*split_template_path(name.removeprefix(PREFIX)))
            forms = [path, path.with_suffix(".md")] if path.suffix == ".html" else [path]
            forms = [form for form in forms if form.is_file()]
            if len(forms) > 1:
                raise MistakeError(Place(path), f"{forms[1].name} has the same name. Keep one")
            found += forms
        return found

    def path(self, name: str) -> Path:
        """The file that answers to this name."""
        for path in self.paths(name):
            return path
        raise jinja2.TemplateNotFound(name)

    def text(self, name: str) -> str:
        """A script or stylesheet as it is written."""
        return read_text(self.path(name))

    def fronts(self, name: str) -> list[Front]:
        """The settings on top of each file of this name, the author's first."""
        return [split_front(path, read_text(path))[0] for path in self.paths(name)]

    def stems(self, subfolder: str) -> list[str]:
        """The names of the sections, or of the figures."""
        folders = [folder / subfolder for folder in (self.folder, BUILT_IN) if folder]
        paths = [path for folder in folders for path in folder.glob("[!.]*")]
        return sorted({path.stem for path in paths if path.suffix in (".html", ".md")})

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str | None, Callable[[], bool]]:
        """A template as Jinja reads it, line for line as in its file."""
        if template.startswith(PLACING):
            return f"{{{{ figure({template.removeprefix(PLACING)!r}) }}}}", None, lambda: True
        path = self.path(template)
        text = read_text(path)
        if template.endswith(".html"):
            body = split_front(path, text)[1]
            above = "{#" + "\n" * (len(body) - len(body.lstrip("\n"))) + "#}"
            text = as_template(body) if path.suffix == ".md" else above + body.lstrip("\n")
        return text, str(path), lambda: True


class _Compiled(jinja2.BytecodeCache):
    """Spares a rebuild the templates whose text is unchanged, which Jinja checks."""

    def __init__(self) -> None:
        self.codes: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self.codes.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.codes[bucket.key] = bucket.bytecode_to_string()


class Environment(jinja2.Environment):
    """The templates of one build."""

    compiled = _Compiled()

    def __init__(self, folder: Path | None = None) -> None:
        self.library = Library(folder)
        super().__init__(
            loader=self.library,
            autoescape=jinja2.select_autoescape(["html", "svg"]),
            undefined=jinja2.StrictUndefined,
            extensions=[Maths],
            trim_blocks=True,
            lstrip_blocks=True,
            bytecode_cache=self.compiled,
        )

    def join_path(self, template: str, parent: str) -> str:
        """The template that `parent` means by this name."""
        name = re.sub(r"\.md$", ".html", template)
        figure = FIGURE.fullmatch(name)
        return PLACING + figure[1] if figure and not FIGURE.fullmatch(parent) else name

    def getattr(self, obj: Any, attribute: str) -> Any:
        """A table's own key comes before a method, so `words.lab.copy` is the word."""
        if isinstance(obj, dict) and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)
