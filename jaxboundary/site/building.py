"""One build, from checking the inputs to publishing the files."""

import sys
from collections.abc import Collection
from pathlib import Path

from jaxboundary.site.cache import Cache
from jaxboundary.site.checks import Survey
from jaxboundary.site.delivery.publishing import check_folder, publish
from jaxboundary.site.reading.config import Config, check_size
from jaxboundary.site.reading.userdata import read_sources
from jaxboundary.site.writing.assets import Assets
from jaxboundary.site.writing.page import Page


def build_site(
    config: Config,
    out: Path,
    *,
    templates: Path | None = None,
    cache: Cache | None = None,
    single_file: bool = False,
    partial: bool = False,
) -> Collection[str]:
    """Write the site into `out`, and return its files' names. Bad input fails before training.

    A `partial` build leaves out some of the author's sections on purpose.
    """
    check_size(config)
    check_folder(out)
    cache = cache or Cache()
    own = read_sources(config.data, config.axes.seed)
    page = Page(config, own, templates, Assets(templates, out, single_file), cache)
    survey = Survey(page)
    survey.run()
    if not partial:
        survey.check_unused()
    for data in own:
        print(data.report, file=sys.stderr)
    page.study.train(survey.wanted)
    print("Writing the article", file=sys.stderr)
    files = page.write()
    publish(out, files)
    cache.tidy()
    return files.keys()
