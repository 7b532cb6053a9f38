"""What the command's flags ask for: a new article, one build, or a build at every save."""

import os
import shlex
import signal
import sys
import traceback
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from jaxboundary.core.checks import InputError
from jaxboundary.site.building import build_site
from jaxboundary.site.cache import Cache, Files, cache_folder
from jaxboundary.site.delivery.serving import Preview
from jaxboundary.site.delivery.starter import write_starter
from jaxboundary.site.delivery.watching import Watcher
from jaxboundary.site.mistakes import BUILT_IN
from jaxboundary.site.reading.config import Config, Source, check_key, read_config
from jaxboundary.site.writing.page import INDEX


def run(flags: Namespace) -> int:
    """Do it, and return the exit status."""
    try:
        if flags.new:
            flags.config = _start(flags)
            if not flags.serve:
                return 0
        cache = Cache(None if flags.no_cache else cache_folder())
        if flags.serve:
            _serve(flags, cache)
        _build(flags, _config(flags), cache)
    except (InputError, OSError) as error:
        print(_message(error), file=sys.stderr)
        return 1
    print(f"Open {flags.out / INDEX}")
    return 0


def _start(flags: Namespace) -> Path:
    for name in ("config", "data", "sections", "templates"):
        if getattr(flags, name):
            raise InputError(f"--new writes a config for you to edit, so leave out --{name}.")
    config = write_starter(flags.new, _texts(flags))
    print(f"Wrote an article in {flags.new}. To see it, and edit it as you watch:")
    print(f"python -m jaxboundary.build --config {_quoted(config)} --serve")
    return config


def _texts(flags: Namespace) -> dict[str, Any]:
    given = {key: getattr(flags, key) for key in ("title", "author", "lang")}
    return {key: check_key(key, text) for key, text in given.items() if text is not None}


def _config(flags: Namespace) -> Config:
    config = read_config(flags.config) if flags.config else Config()
    sources = [Source(path) for path in flags.data] or config.data
    if flags.choices and not sources:
        raise InputError(f"--{next(iter(flags.choices[0]))} needs a file: add --data FILE.")
    data = tuple(
        replace(source, **flags.choices.get(0, {}) | flags.choices.get(i + 1, {}))
        for i, source in enumerate(sources)
    )
    return replace(
        config,
        **_texts(flags),
        sections=config.sections
        if flags.sections is None
        else check_key("sections", flags.sections),
        templates=flags.templates or config.templates,
        data=data,
        axes=config.axes.quick() if flags.quick else config.axes,
    )


def _build(flags: Namespace, config: Config, cache: Cache) -> Files:
    partial = flags.sections is not None
    return build_site(
        config, flags.out, cache=cache, single_file=flags.single_file, partial=partial
    )


def _serve(flags: Namespace, cache: Cache) -> NoReturn:
    """A mistake shows on the page and in the terminal, and the next save tries again."""
    preview, watcher = Preview(), Watcher(leave_out=flags.out)
    said = None
    while True:
        watcher.watch([BUILT_IN, *_given([flags.config, flags.templates, *flags.data])])
        problem = ""
        try:
            config = _config(flags)
            watcher.watch(_given([config.templates, *(source.path for source in config.data)]))
            preview.show(_build(flags, config, cache))
        except Exception as error:  # The server outlives even a fault of ours.
            known = isinstance(error, InputError | OSError)
            problem = _message(error) if known else traceback.format_exc()
            preview.report(problem)
        signal.signal(signal.SIGINT, lambda *_: os._exit(0))
        if problem != said:  # Or a log in the watched folder would set off builds without end.
            print(problem, end="\n" * bool(problem), file=sys.stderr)
            print(f"Open {preview.address} (it reloads at each save; Ctrl-C stops it)", flush=True)
        said = problem
        watcher.wait()


def _given(paths: Iterable[Path | None]) -> list[Path]:
    return [path for path in paths if path]


def _quoted(path: Path) -> str:
    return f'"{path}"' if shlex.quote(path.as_posix()) != path.as_posix() else str(path)


def _message(error: Exception) -> str:
    named = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}."
    return f"error: {named or error}"
