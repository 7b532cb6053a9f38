"""From a file's bytes to rows of text: delimited text, ARFF or a spreadsheet, perhaps gzipped."""

import csv
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from jaxboundary.core.checks import InputError
from jaxboundary.data.features import folded
from jaxboundary.data.reading.cells import Row, has_numbers

MOST_BYTES = 200_000_000
MOST_ROWS = 1_000_000
MOST_LINE = 1_000_000
SPARE_LINES = 1000
"""Lines for titles and comments: more than `MOST_ROWS` and these are refused unread."""

# More one-byte encodings than this would be mistaken for Windows-1252.
WESTERN = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
EASTERN = ["euc-kr", "shift_jis", "gb2312"]
NOT_WESTERN = re.compile(
    rb"[\x80-\xff]([\x80-\xff]{5}|[\x80-\xbf][\x80-\xff]|[\x80-\xff][\x80-\xbf])"
    rb"|[\x81\x8d\x8f\x90\x9d]"
)
"""Runs of bytes that western words lack. Only these let in EASTERN, as "Größe" is valid GB2312."""
DELIMITERS = "\t;,| "
ATTRIBUTE = re.compile(r"""(?i)\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))""")


class Sheet(NamedTuple):
    """Rows that can be read once, what parts their cells, and how a report names the source."""

    rows: Iterator[Row]
    delimiter: str
    origin: str
    header: int | None = None


def open_sheet(path: Path, sheet: object, encoding: str | None, decimal: str | None) -> Sheet:
    """Tell the format by the content, since names such as .xls and .txt are often wrong."""
    try:
        with path.open("rb") as file:
            unpacked = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            raw = unpacked.read(MOST_BYTES + 1)
        _check_size(len(raw))
        if raw.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
            return _spreadsheet(raw, sheet, decimal or ".")
    except InputError:
        raise
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', '') or error}.") from None
    except (CalamineError, zipfile.BadZipFile, NotImplementedError) as error:
        raise InputError(f"is not a text table, nor a spreadsheet that opens ({error}).") from None
    if (count := max(raw.count(b"\n"), raw.count(b"\r"))) > MOST_ROWS + SPARE_LINES:
        raise InputError(f"has {count:,} lines, over the limit of {MOST_ROWS:,} rows.")
    encoding = str(encoding or _encoding_of(raw))
    lines = _lines(raw, encoding)
    top = list(islice(lines, SPARE_LINES))
    if any(map(ATTRIBUTE.match, top)):
        return _arff(chain(top, lines), encoding)
    delimiter = _delimiter_of(top)
    return Sheet(_split(chain(top, lines), delimiter), delimiter, f"{encoding} text")


def _encoding_of(raw: bytes) -> str:
    import chardet  # Like clevercsv, it is too slow to load in a build that reads no file.

    names = WESTERN + EASTERN if NOT_WESTERN.search(raw) else WESTERN
    found = chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=names, compat_names=False)
    return found["encoding"] or "utf-8"


def _delimiter_of(top: list[str]) -> str:
    """Decimal commas and titles look like structure too, so only what parts numbers may win."""
    import clevercsv

    sample = [line[:2000].strip() for line in top if line.strip() and line[0] != "#"][-50:]
    fits = {d: sum(has_numbers(s.replace('"', "").split(d)) for s in sample) for d in DELIMITERS}
    likely = [d for d in DELIMITERS if fits[d] >= 0.75 * max(fits.values())]
    dialect = clevercsv.Detector().detect("\n".join(sample), delimiters=likely)
    return (dialect and dialect.delimiter) or likely[0]


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"is over the limit of {MOST_BYTES // 10**6} MB, unpacked.")


def _lines(raw: bytes, encoding: str) -> Iterator[str]:
    """Decoded as they are needed, so that the text is never all in memory."""
    try:
        stream = io.TextIOWrapper(io.BytesIO(raw), encoding)
        for number, line in enumerate(iter(partial(stream.readline, MOST_LINE), ""), 1):
            if "\0" in line or len(line) == MOST_LINE:
                raise InputError(f"is not a text table: line {number} is binary, or over 1 MB.")
            yield line.lstrip("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"is not a text table in {encoding} ({error}). Name its encoding with --encoding, "
            "such as cp1251, or save it as CSV UTF-8."
        ) from None


def _split(lines: Iterator[str], delimiter: str, start: int = 1, **quoting: Any) -> Iterator[Row]:
    written: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            written.append(line)
            text = line.replace("\t", " ").strip() + "\n" if delimiter == " " else line
            # A comment's quotation mark opens nothing.
            is_remark = len(written) == 1 and text.startswith("# ") and text.count('"') % 2
            yield text.replace('"', "") if is_remark else text

    unclosed = "line {} opens a quote that it does not close."
    try:
        for cells in csv.reader(noted(), delimiter=delimiter, skipinitialspace=True, **quoting):
            # A stray quote swallows whole rows, where a note of several lines holds only prose.
            for inner in (p for c in cells for p in c.split("\n")[1:]) if written[1:] else ():
                if len(pieces := inner.split(delimiter)) >= len(cells) and has_numbers(pieces):
                    raise InputError(unclosed.format(start))
            yield Row(start, cells, written[0])
            start += len(written)
            written.clear()
    except csv.Error:
        raise InputError(unclosed.format(start)) from None


def _arff(lines: Iterator[str], encoding: str) -> Sheet:
    """Below its declarations ARFF is CSV, so its rows meet the same checks as any others.

    `scipy.io.arff` drops a row's surplus values in silence, and refuses strings and accents.
    """
    above = list(takewhile(lambda line: not line.strip().lower().startswith("@data"), lines))
    names = ["".join(found.groups("")) for found in map(ATTRIBUTE.match, above) if found]
    number = len(above) + 1
    data = ("# " + line.replace("'", "") if line.lstrip()[:1] == "%" else line for line in lines)
    top = list(islice(data, SPARE_LINES))
    delimiter = "," if any("," in line for line in top if line[0] != "#") else " "
    quote = max("'\"", key="".join(top).count)
    rows = _split(chain(top, data), delimiter, number + 1, quotechar=quote, escapechar="\\")
    header = Row(number, names, ",".join(names))
    return Sheet(chain([header], rows), ",", f"{encoding} ARFF", number)


def _spreadsheet(raw: bytes, wanted: object, decimal: str) -> Sheet:
    if raw.startswith(b"PK"):
        _check_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(raw)).infolist()))
    book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
    names = book.sheet_names

    def rows(name: str) -> Iterator[Row]:
        return _sheet_rows(book.get_sheet_by_name(name, load_merged_cells=False), decimal)

    if wanted is None:
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        tables = (n for n in shown if any(has_numbers(row.cells) for row in rows(n)))
        found = shown if len(shown) == 1 else list(tables)
    else:
        found = [name for name in names if folded(name) == folded(wanted)]
        found = found or [name for i, name in enumerate(names, 1) if str(i) == str(wanted)]
    if len(found) != 1:
        problem = f"{len(found)} sheets with a table" if wanted is None else f'no sheet "{wanted}"'
        listing = "".join(f"\n  {i}  {name}" for i, name in enumerate(names, 1))
        raise InputError(f"has {problem}. Choose with --sheet, by name or number:{listing}")
    return Sheet(rows(found[0]), "\t", f'sheet "{found[0]}"')


def _sheet_rows(sheet: CalamineSheet, decimal: str) -> Iterator[Row]:
    def text(value: object) -> str:
        if not isinstance(value, float):
            return str(getattr(value, "value", value))  # An error such as #DIV/0! has a value.
        # A fourth decimal keeps 1.234 from looking like thousands.
        written = re.sub(r"(\.\d{3})$", r"\g<1>0", repr(value).removesuffix(".0"))
        return written.replace(".", decimal)

    rows: Iterator[Any] = sheet.iter_rows(preserve_errors=True)
    for number, values in enumerate(rows, 1):
        cells = [""] * (sheet.total_width + 1 - len(values)) + list(map(text, values))
        yield Row(number, cells, ", ".join(filter(None, cells)))
