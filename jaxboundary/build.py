"""Build the explorable article: python -m jaxboundary.build."""

import argparse
import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from jaxboundary import __version__


class _ForLastFile(argparse.Action):
    """Files a choice under the last --data, or under every file if none has come yet."""

    def __call__(self, _: Any, namespace: Any, value: Any, option_string: Any = None) -> None:
        chosen = tuple(value) if isinstance(value, list) else value
        namespace.choices.setdefault(len(namespace.data), {})[self.dest] = chosen


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m jaxboundary.build",
        usage="%(prog)s [options]",
        description="Train small neural networks, and bake their runs into an explorable article.",
    )
    parser.set_defaults(choices={})
    add = parser.add_argument
    add("--version", action="version", version=f"jaxboundary {__version__}")
    add("--new", type=Path, metavar="DIR", help="write a small article of your own to start from")
    add("--config", type=Path, metavar="FILE", help="a TOML file of settings; flags win over it")
    add("--serve", action="store_true", help="preview the site, and rebuild at each save")
    add("--out", type=Path, default=Path("build/site"), metavar="DIR", help="default: build/site")
    add("--single-file", action="store_true", help="write one HTML file that holds everything")
    add("--quick", action="store_true", help="bake a small sweep for the lab and the atlas")
    add("--sections", nargs="*", metavar="NAME", help="build only these sections")
    add("--no-cache", action="store_true", help="neither read nor write the cache of runs")
    add("--templates", type=Path, metavar="DIR", help="your own sections, figures and styles")
    add("--title", help="the article's title")
    add("--author", help="the name under the title")
    add("--lang", metavar="TAG", help="the article's language, such as de or pt-BR")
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
    add("--encoding", action=_ForLastFile, help="the text's encoding, such as cp1251")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    flags = _parser().parse_args(arguments)
    from jaxboundary.site.command import run  # It loads JAX, which --help should not wait for.

    return run(flags)


def _stop(*_: object) -> NoReturn:
    """A library can swallow a KeyboardInterrupt, and a build is safe to end at any moment."""
    os.write(2, b"\nStopped. Any earlier site still works.\n")
    os._exit(130)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, _stop)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    # Importing, tracing and drawing make millions of objects, and sweeping them costs a second.
    gc.set_threshold(2_000_000)
    status = main()
    atexit.register(os._exit, status)  # Or Python frees them one by one on its way out.
    sys.exit(status)
