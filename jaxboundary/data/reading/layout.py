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

    def is_data(self, row: Row) -> bool:
        """Whether the row has numbers where the others do."""
        cells = row.cells
        values = [cells[i] for i in self.numeric if i < len(cells) and not is_gap(cells[i])]
        if self.is_comment(cells) or (not values and sum(map(bool, cells)) < 2):
            return False
        return all(map(is_number, values))

    def shares_a_value(self, row: Row) -> bool:
        """Whether a cell recurs below it, as a label does."""
        return any(cell in column for cell, column in zip(row.cells, self.columns, strict=False))

    def is_broken_data(self, row: Row) -> bool:
        """Whether a row that is not all numbers still shares a value or a form with the data."""
        values = [row.cells[i] for i in self.numeric if i < len(row.cells)]
        nearly = all(NEARLY_A_NUMBER.fullmatch(cell) or is_gap(cell) for cell in values)
        return nearly or any(map(is_number, values)) or self.shares_a_value(row)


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
    below = (row for row in head if row.line > above)
    layout.start = next((r.line for r in below if _is_values(layout, r, above > 0)), above + 1)
    layout.names = _names(layout, [row for row in usual if row.line >= layout.start])
    return layout


def _is_values(layout: Layout, row: Row, under_names: bool) -> bool:
    """Whether data starts here, sound or not. Titles, units and rules hold none."""
    filled = [cell for cell in row.cells if cell]
    if layout.is_comment(row.cells) or all(map(UNIT_OR_RULE.fullmatch, filled)):
        return False
    alike = layout.is_data(row) or layout.is_broken_data(row)
    fills = under_names or len(filled) > 2 or len(row.cells) == layout.width
    several = len(filled) > 1 or layout.shares_a_value(row)
    return all(map(is_number, filled)) or (alike and fills and several)


def _find_header(layout: Layout, head: list[Row], usual: list[Row], wanted: set[str]) -> Row | None:
    first = next(filter(layout.is_data, usual), usual[-1])
    top = [row for row in head if row.line <= first.line]
    if named := {name for name in wanted if not name.isdecimal()}:
        for row in top:
            if named <= set(map(folded, row.cells)) and not layout.is_comment(row.cells):
                return row
    candidates = [row for row in top if _could_be_names(layout, row)]
    unmarked = [row for row in candidates if not row.cells[0].startswith("#")]
    chosen, *rest = unmarked or candidates[-1:] or [first]
    if chosen is first:
        return first if _is_numbered_header(layout, first, usual) else None
    for row in rest:
        if _is_title(chosen, row):
            chosen = row
        elif layout.is_broken_data(row):
            break
        elif not _is_units(layout, row, chosen):
            raise InputError(
                f"the names could be on {chosen} or on {row}. Say which with --header "
                f"{chosen.line} or --header {row.line}."
            )
    if layout.shares_a_value(chosen) and any(map(NEARLY_A_NUMBER.fullmatch, chosen.cells)):
        raise InputError(
            f"{chosen} could be the names, or a row with a mistake in it. Fix it, or say which "
            f"with --header {chosen.line} or --header none."
        )
    return chosen


def _could_be_names(layout: Layout, row: Row) -> bool:
    cells = row.cells
    if cells[0].startswith("#") and cells[0] != "#" and not cells[0].startswith("# of "):
        # A remark must not end up on the axes, so only a list of single words passes for names.
        words = re.sub(r"^#\s*| ?([,;|\t]) *", r"\1", row.text.strip())
        return " " not in words and len(cells) == layout.width and not has_numbers(cells)
    if cells[0] == "#" and row.text.lstrip().startswith("# "):
        return False
    named = sum(map(bool, cells))
    least = min(sum(map(bool, layout.columns)) - 1, layout.width // 2 + 1)
    return named >= max(least, 2) and max(named, len(cells)) >= 3 and not layout.is_data(row)


def _is_title(upper: Row, lower: Row) -> bool:
    """Whether the upper of two lines of words is set apart, sparser, or prose with commas."""
    above, below = (sum(map(bool, row.cells)) for row in (upper, lower))
    apart = lower.line > upper.line + 1 and not all(map(UNIT_OR_RULE.fullmatch, lower.cells[:2]))
    prose = ", " in upper.text and ", " not in lower.text
    return prose or apart or above < below or len(upper.cells) > len(lower.cells) + 1


def _is_units(layout: Layout, row: Row, names: Row) -> bool:
    """Whether the row gives known units, or says something of the number columns alone."""
    cells = dict(enumerate(row.cells))
    others = [i for i, name in enumerate(names.cells) if name and i not in layout.numeric]
    known = all(UNIT_OR_RULE.fullmatch(cells.get(i, "")) for i in layout.numeric)
    return known or (bool(others) and not any(map(cells.get, others)))


def _is_numbered_header(layout: Layout, row: Row, usual: list[Row]) -> bool:
    """Whether numbers name the columns, as in 2019, 2020, result, or as pandas numbers them."""
    numbers = [cell for cell in row.cells if is_number(cell)]
    counts = numbers == list(map(str, range(len(numbers))))
    if len(usual) < 5 or not (
        counts or all(re.fullmatch(r"(18|19|20|21)\d\d", n) for n in numbers)
    ):
        return False
    if counts and row.cells[-len(numbers) :] == numbers and not any(row.cells[: -len(numbers)]):
        return not row.cells[0] or not all(
            map(str.isdecimal, layout.columns[0] + layout.columns[1])
        )
    words = [(c, column) for c, column in zip(row.cells, layout.columns, strict=False) if column]
    return any(
        not (is_number(cell) or is_gap(cell)) and folded(cell) not in classes and len(classes) > 1
        for cell, column in words
        if min((classes := Counter(map(folded, column))).values()) > 1
    )


def _names(layout: Layout, data: list[Row]) -> list[str]:
    """One name for each column, with none for the row numbers that R writes."""
    if layout.header is None:
        return [""] * layout.width
    names = [name.replace("\n", " ") for name in layout.header.cells]
    if layout.is_comment(names) and names[0] != "#" and not names[0].startswith("# of "):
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
