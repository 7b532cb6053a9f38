"""One build, from checking the inputs to publishing the files."""

import sys
from collections.abc import Collection
from pathlib import Path

from jaxboundary.experiments.progress import Counter
from jaxboundary.site.baking import bake
from jaxboundary.site.cache import cached
from jaxboundary.site.config import Config, check_size
from jaxboundary.site.publishing import check_folder, publish
from jaxboundary.site.rendering import render_site
from jaxboundary.site.template_checks import check_templates
from jaxboundary.site.templates import make_environment
from jaxboundary.site.userdata import Own, read_sources


def build_site(
    config: Config,
    out: Path,
    *,
    templates: Path | None = None,
    cache: Path | None = None,
    single_file: bool = False,
) -> Collection[str]:
    """Write the site into `out`, and return its files' names. Bad input fails before training."""
    check_size(config)
    check_folder(out)
    environment = make_environment(templates)
    check_templates(environment, templates, config.sections)
    own = read_sources(config.data, config.axes.seed)
    for source, data in zip(config.data, own, strict=True):
        _report(source.path, data)
    axes = config.axes if {"lab", "atlas"} & set(config.sections) else None
    inputs = (axes, [data.fingerprint() for data in own])
    baked = cached(cache, inputs, lambda: bake(own, axes, Counter("Training")))
    print("Writing the article", file=sys.stderr)
    files = render_site(environment, config, own, baked, cache, single_file=single_file)
    publish(out, files)
    return files.keys()


def _report(path: Path, data: Own) -> None:
    points = data.sample.points
    (first, second), (negative, positive) = points.feature_names, points.class_names
    print(
        f'{path}: the positive class is "{positive}", against "{negative}". {data.summary()}\n'
        f'The site will contain those rows\' values of "{first}", "{second}" and the label, and '
        "nothing else from the file, nor its path.",
        file=sys.stderr,
    )
