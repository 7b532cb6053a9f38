"""Build the explorable article: python -m jaxboundary.build."""

import argparse
import gc
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from jaxboundary import InputError, __version__
from jaxboundary.site.building import build_site
from jaxboundary.site.cache import Cache, cache_folder
from jaxboundary.site.reading.config import Config, Source, read_config
from jaxboundary.site.writing.page import INDEX
from jaxboundary.site.delivery.serving import HOST, make_server


class _ForLastFile(argparse.Action):
    """Files a choice under the last --data, or under every file if none has come yet."""

    def __call__(self, _: Any, namespace: Any, value: Any, option_string: Any = None) -> None:
        chosen = tuple(value) if isinstance(value, list) else value
        namespace.choices.setdefault(len(namespace.data), {})[self.dest] = chosen


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m jaxboundary.build",
        description="Train small neural networks, and bake their runs into an explorable article.",
    )
    parser.set_defaults(choices={})
    add = parser.add_argument
    add("--version", action="version", version=f"jaxboundary {__version__}")
    add("--out", type=Path, default=Path("build/site"), metavar="DIR", help="default: build/site")
    add("--serve", action="store_true", help="then serve the site to this computer alone")
    add("--single-file", action="store_true", help="write one HTML file that holds everything")
    add("--quick", action="store_true", help="bake a small sweep, for editing prose")
    add("--sections", nargs="*", metavar="NAME", help="build only these sections")
    add("--no-cache", action="store_true", help="neither read nor write the cache of runs")
    add("--config", type=Path, metavar="FILE", help="a TOML file of settings; flags win over it")
    add("--templates", type=Path, metavar="DIR", help="your own sections and styles")
    add("--title", help="the article's title")
    add("--author", help="the name under the title")
    add = parser.add_argument_group(
        "your own data",
        "Columns go by name or by number from 1. A choice applies to the --data before it, or to "
        "every file if it comes first.",
    ).add_argument
    add(
        "--data", type=Path, action="append", default=[], metavar="FILE", help="a table; repeatable"
    )
    add("--features", action=_ForLastFile, nargs=2, metavar=("A", "B"), help="two number columns")
    add("--label", action=_ForLastFile, metavar="C", help="the column that holds the class")
    add("--classes", action=_ForLastFile, nargs="+", metavar="CLASS", help="keep these, 2 to 10")
    add("--positive", action=_ForLastFile, metavar="POS", help="this class against the rest")
    add("--name", action=_ForLastFile, help="what the page calls the dataset")
    add("--log", action=_ForLastFile, nargs="+", metavar="A", help="features on a logarithmic axis")
    add("--sheet", action=_ForLastFile, help="a spreadsheet's sheet, by name or number")
    add("--header", action=_ForLastFile, metavar="LINE", help="the line of column names, or none")
    add("--decimal", action=_ForLastFile, metavar="MARK", help="the decimal mark: . or ,")
    add("--encoding", action=_ForLastFile, help="the text's encoding, such as cp1250")
    return parser


def _config(flags: argparse.Namespace) -> Config:
    config = read_config(flags.config) if flags.config else Config()
    sources = [Source(path) for path in flags.data] or config.data
    if flags.choices and not sources:
        raise InputError(f"--{next(iter(flags.choices[0]))} needs a file: add --data FILE.")
    data = tuple(
        replace(source, **flags.choices.get(0, {}) | flags.choices.get(i + 1, {}))
        for i, source in enumerate(sources)
    )
    texts = {key: text for key in ("title", "author") if (text := getattr(flags, key)) is not None}
    axes = config.axes.quick() if flags.quick else config.axes
    sections = config.sections if flags.sections is None else tuple(flags.sections)
    return replace(config, **texts, sections=sections, data=data, axes=axes)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    flags = _parser().parse_args(arguments)
    cache = Cache(None if flags.no_cache else cache_folder())
    try:
        names = build_site(
            _config(flags),
            flags.out,
            templates=flags.templates,
            cache=cache,
            single_file=flags.single_file,
            partial=flags.sections is not None,
        )
    except (InputError, OSError) as error:
        named = (
            isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}."
        )
        print(f"error: {named or error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nStopped. Any earlier site still works.", file=sys.stderr)
        return 130
    if not flags.serve:
        print(f"Open {flags.out / INDEX}")
        return 0
    with make_server(flags.out, names) as server, suppress(KeyboardInterrupt):
        print(f"Open http://{HOST}:{server.server_port}/ (Ctrl-C stops the server)", flush=True)
        server.serve_forever()
    return 0


if __name__ == "__main__":
    # Tracing and drawing make millions of objects, and sweeping them often costs a second.
    gc.freeze()
    gc.set_threshold(500_000)
    sys.exit(main())
