"""Which line holds the names, and what kind of value each column holds."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from jaxboundary.core.checks import InputError
from jaxboundary.data.features import folded
from jaxboundary.data.reading.cells import Row, has_numbers, is_gap, is_number

HEAD_ROWS, HEAD_CELLS, SAMPLE_ROWS = 2000, 1_000_000, 200
NEARLY_A_NUMBER = re.compile(r"[<>~]?\s*[-+]?\.?\d.*")
COMMENTED = re.compile(r"\s*#(?![,;|\t]| of )")
"""Names may be written as a comment, but "#" and "# of rooms" are names themselves."""
UNIT_OR_RULE = re.compile(
    r"[(\[].*[)\]]|[-=_:]*|[mckµ]?[mgls](/\w+)?|[%$€£]|°[CF]|in(ches)?|ft|lbs?|pounds|years?"
)


@dataclass
class Layout:
    """A table's shape, judged by its first rows. A column without a name has the empty string."""

    width: int
    """The usual number of cells in a row."""
    columns: list[list[str]]
    """The filled cells of each column, in the first rows that hold numbers."""
    numeric: list[int]
    names: list[str] = field(default_factory=list)
    header: Row | None = None
    start: int = 0
    """The line at which the data starts."""

    def describe(self, index: int) -> str:
        """How a message names a column."""
        return f'column "{self.names[index]}"' if self.names[index] else f"column {index + 1}"

    def misfit(self, row: Row, wanted: int) -> InputError:
        """The error for a row that does not line up."""
        source = f"line {self.header.line} has names" if self.header else "the others"
        return InputError(
            f"line {row.line} must have {wanted} values, as many as {source}, but has "
            f"{len(row.cells)}: {row.text.strip()[:60]!r}. Put a value that contains the separator "
            "in quotes, write NA for a gap, or give the line of the names with --header."
        )

    def is_comment(self, cells: list[str]) -> bool:
        """A leading # is not enough: "#DIV/0!" and "#2 pencil" start rows of data."""
        first = cells[0].strip()
        if first[:1] != "#" or re.fullmatch(r"#[A-Z/0]+[!?]|#N/A|###+", first):
            return False
        is_id = 0 not in self.numeric and not re.match(r"# \D", first)
        return not (is_id and len(cells) == self.width and any(map(is_number, cells[1:])))

    def numbers_of(self, row: Row) -> list[str]:
        """The filled cells of a row that stand where the others have numbers."""
        cells = row.cells
        return [cells[i] for i in self.numeric if i < len(cells) and not is_gap(cells[i])]

    def shares_a_value(self, row: Row) -> bool:
        """Whether a cell recurs below it, as a label does."""
        return any(cell in column for cell, column in zip(row.cells, self.columns, strict=False))


def read_head(rows: Iterator[Row]) -> list[Row]:
    """The first rows that are not empty, stripped: enough of them to judge the table by."""
    head, cells, complete = [], 0, 0
    for row in rows:
        if any(stripped := [cell.strip() for cell in row.cells]):
            head.append(row._replace(cells=stripped))
            cells, complete = cells + len(stripped), complete + has_numbers(stripped)
        if complete == HEAD_ROWS or cells > HEAD_CELLS:
            break
    return head


def find_layout(head: list[Row], header: int | None, wanted: Collection[str]) -> Layout:
    """Find the names on line `header`, 0 for none, or else on the line with the `wanted` ones."""
    full = [row for row in head if has_numbers(row.cells) and row.line > (header or 0)]
    if not head:
        raise InputError("is empty.")
    if not full:
        found = f"has none below line {header}" if header else f"begins with {head[0]}"
        raise InputError(
            "must be a table with a label and two columns of numbers (no dates, and no units but "
            f"% and currencies), but {found}."
        )
    unmarked = [row for row in full if not row.cells[0].startswith("#")] or full
    width = Counter(len(row.cells) for row in reversed(unmarked)).most_common(1)[0][0]
    usual = [row for row in unmarked if len(row.cells) == width]
    rows = [row.cells for row in usual[1:] or usual]  # The first may be numbered names.
    rows += [[""] * width + row.cells[width:] for row in unmarked if len(row.cells) > width]
    every = zip_longest(*rows, fillvalue="")
    columns = [[cell for cell in column if not is_gap(cell)] for column in every]
    samples = enumerate(column[:SAMPLE_ROWS] for column in columns)
    layout = Layout(width, columns, [i for i, s in samples if 2 * sum(map(is_number, s)) > len(s)])

    if header is None:
        layout.header = _find_header(layout, head, usual, {folded(name) for name in wanted})
    elif header:
        layout.header = next((row for row in head if row.line == header), None)
        if layout.header is None:
            raise InputError(f"--header must be the line of the names, but line {header} is empty.")
    above = layout.header.line if layout.header else 0
    below = (row.line for row in head if row.line > above and _holds_values(layout, row))
    layout.start = next(below, above + 1)
    layout.names = _names(layout, [row for row in usual if row.line >= layout.start])
    return layout


def _holds_values(layout: Layout, row: Row) -> bool:
    """Whether data starts here, sound or not. Titles, units and rules hold none."""
    values = layout.numbers_of(row)
    alike = any(map(is_number, values)) or all(map(NEARLY_A_NUMBER.fullmatch, values))
    whole = len(row.cells) >= layout.width and any(row.cells[1:])
    if layout.is_comment(row.cells) or all(map(UNIT_OR_RULE.fullmatch, row.cells)):
        return False
    return (alike or layout.shares_a_value(row)) and bool(layout.header or whole)


def _find_header(layout: Layout, head: list[Row], usual: list[Row], wanted: set[str]) -> Row | None:
    first = next((r for r in usual if all(map(is_number, layout.numbers_of(r)))), usual[-1])
    top = [row for row in head if row.line <= first.line]
    if named := {name for name in wanted if not name.isdecimal()}:
        for row in top:
            if named <= set(map(folded, row.cells)) and not layout.is_comment(row.cells):
                return row
    candidates = [row for row in top if _could_be_names(layout, row)]
    if not candidates:
        return first if _is_numbered_header(layout, first) else None
    fewest = min(_doubts(layout, row) for row in candidates)
    *others, chosen = (row for row in candidates if _doubts(layout, row) == fewest)
    # A title is sparser than the names, or is set apart from them.
    if others and others[-1].line == chosen.line - 1 and _filled(others[-1]) >= _filled(chosen):
        raise InputError(
            f"the names could be on {others[-1]} or on {chosen}. Say which with --header "
            f"{others[-1].line} or --header {chosen.line}."
        )
    if layout.shares_a_value(chosen) and any(map(NEARLY_A_NUMBER.fullmatch, chosen.cells)):
        raise InputError(
            f"{chosen} could be the names, or a row with a mistake in it. Fix it, or say which "
            f"with --header {chosen.line} or --header none."
        )
    return chosen


def _could_be_names(layout: Layout, row: Row) -> bool:
    if all(map(is_number, layout.numbers_of(row))):
        return False
    if COMMENTED.match(row.text):
        # A remark must not end up on the axes, so only a list of single words passes for names.
        words = re.sub(r"^#\s*| ?([,;|\t]) *", r"\1", row.text.strip())
        return " " not in words and len(row.cells) == layout.width and not has_numbers(row.cells)
    least = min(sum(map(bool, layout.columns)) - 1, layout.width // 2 + 1)
    return _filled(row) >= max(least, 2) and len(row.cells) >= 3


def _doubts(layout: Layout, row: Row) -> tuple[bool, ...]:
    """The signs that a line of words is not the names, the strongest first."""
    cells = zip(row.cells[1:], layout.columns[1:], strict=False)
    return (
        ", " in row.text and '"' not in row.text,  # Prose.
        layout.shares_a_value(row),  # Data with a mistake in it.
        all(map(UNIT_OR_RULE.fullmatch, layout.numbers_of(row))),
        abs(len(row.cells) - layout.width) > 1,  # A title.
        any(column and not cell for cell, column in cells),  # A remark on some of the columns.
        any(map(is_number, layout.numbers_of(row))),
        bool(COMMENTED.match(row.text)),
    )


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _is_numbered_header(layout: Layout, row: Row) -> bool:
    """Whether numbers name the columns, as in 2019, 2020, result, or as pandas numbers them."""
    numbers = list(filter(is_number, row.cells))
    counts = numbers == list(map(str, range(len(numbers))))
    if counts and len(numbers) == _filled(row):
        return not (row.cells[0] and all(map(str.isdecimal, layout.columns[0] + layout.columns[1])))
    if not (counts or all(re.fullmatch(r"(18|19|20|21)\d\d", n) for n in numbers)):
        return False
    # Then a word must head a column of classes that it is not one of.
    for cell, column in zip(row.cells, layout.columns, strict=False):
        classes = Counter(map(folded, column))
        is_word = not (is_number(cell) or is_gap(cell) or folded(cell) in classes)
        if is_word and len(classes) > 1 and min(classes.values()) > 1:
            return True
    return False


def _names(layout: Layout, data: list[Row]) -> list[str]:
    """One name for each column, with none for the row numbers that R writes."""
    if layout.header is None:
        return [""] * layout.width
    names = [name.replace("\n", " ") for name in layout.header.cells]
    if COMMENTED.match(layout.header.text):
        names[0] = names[0].lstrip("# ")
    if len(names) == layout.width - 1 and layout.columns[len(names)]:
        ids = [row.cells[0] for row in data]
        quoted = all(row.text.startswith('"') for row in data) and len(set(ids)) == len(ids)
        thousands = all(re.match(r"\d+,\d{3}\b", row.text) for row in data)
        if quoted or (counts_rows(ids) and not thousands):
            return ["", *names]
    if data and any(data[0].cells[len(names) :]):
        raise layout.misfit(data[0], len(names))
    return names


def counts_rows(cells: list[str]) -> bool:
    """Whether the cells are 0, 1, 2, … or 1, 2, 3, …"""
    return len(cells) > 2 and any(cells == [str(i + n) for i in range(len(cells))] for n in (0, 1))
