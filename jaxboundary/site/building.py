"""One build, from checking the inputs to publishing the files."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from jinja2 import TemplateError

from jaxboundary.site.cache import Cache, Files, digest
from jaxboundary.site.checks import Survey
from jaxboundary.site.delivery.publishing import check_folder, publish
from jaxboundary.site.reading.config import Config, check_size
from jaxboundary.site.reading.userdata import Own, read_sources
from jaxboundary.site.reading.words import ENGLISH
from jaxboundary.site.writing.assets import Assets
from jaxboundary.site.writing.page import Page


def build_site(
    config: Config,
    out: Path,
    *,
    cache: Cache | None = None,
    single_file: bool = False,
    partial: bool = False,
) -> Files:
    """Write the site into `out`, and return its files. Bad input fails before training.

    A `partial` build leaves out some of the author's sections on purpose.
    """
    check_size(config)
    check_folder(out)
    cache = cache or Cache()
    own, fresh = _read_data(config, cache)
    page = Page(config, own, Assets(config.templates, out, single_file), cache)
    survey = Survey(page)
    survey.run()
    if not partial:
        survey.check_unused()
    for data in own if fresh else ():
        print(data.report, file=sys.stderr)
    if page.language.locale.language != "en" and not page.language.translations:
        where = f"words/{config.lang}.toml in your templates"
        print(
            f"The interface is in English. Translate {ENGLISH} as {where}.",
            file=sys.stderr,
        )
    with page.study.training(survey.wanted) as is_training:
        if is_training:
            _warm_up(page, survey.used)
        files = page.write()
    publish(out, files)
    cache.tidy()
    return files


def _warm_up(page: Page, templates: Iterable[str]) -> None:
    """Do what needs no run, in the time that the first section would spend waiting for its own."""
    import_module("jaxboundary.site.baking.stills")
    for name in templates:
        if name.endswith(".html"):
            with suppress(TemplateError):  # Writing the page reports it, with its place.
                page.environment.get_template(name)


def _read_data(config: Config, cache: Cache) -> tuple[Sequence[Own], bool]:
    """The author's datasets, and whether their files had to be read again."""
    stamps = []
    for source in config.data:
        with suppress(OSError, ValueError):  # The reader says what is wrong with such a path.
            status = source.path.stat()
            stamps.append((status.st_mtime_ns, status.st_size))
    key = digest(config.data, stamps, config.axes.seed)
    own = cache.get(key)
    fresh = own is None
    if fresh:
        own = read_sources(config.data, config.axes.seed)
        cache.put(key, own, lasting=False)  # It quotes rows that the site will not hold.
    return own, fresh
