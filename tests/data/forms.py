"""One table written in the many forms that people save it in."""

import csv
import gzip
import io

import openpyxl
import xlwt
from odf import opendocument, table, text


def xlsx(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    return _saved(book)


def xls(sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for i, row in enumerate(rows):
            for j, value in enumerate(row):
                sheet.write(i, j, value)
    return _saved(book)


def ods(sheets):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for row in rows:
            sheet.addElement(line := table.TableRow())
            for value in row or [None]:
                if isinstance(value, int | float):
                    line.addElement(table.TableCell(valuetype="float", value=value))
                else:
                    line.addElement(cell := table.TableCell(valuetype="string"))
                    cell.addElement(text.P(text=value or ""))
    return _saved(book)


def _saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


SPREADSHEETS = [xlsx, xls, ods]
NAMES = ["größe", "mass (kg)", "price €", "bill length", "a", "Año", "x, mm", "süß", "w2", "Δt"]
CLASSES = [
    ["no", "yes"],
    [0, 1],
    [-1, 1],
    [1, 2, 3],
    ["café", "green tea", "crème brûlée"],
    ["<=50K", ">50K"],
    ["Smith, A", "O'Neil", 'the "other"'],
    ["average", "good", "poor"],
    list(range(10)),
]


def random_table(random):
    """Names, rows of values with None for a gap, and where the features and the label are."""
    classes = random.choice(CLASSES)
    count = len(classes) * random.choice([3, 5, 20])

    def numbers():
        size, digits = random.choice([1, 50, 3000, 2e6]), random.choice([None, 1, 2, 3, 5])
        return [
            round(random.uniform(random.choice([-size, 0]), size), digits) for _ in range(count)
        ]

    columns = [numbers(), numbers(), random.sample(classes * (count // len(classes)), count)]
    notes = [random.choice(["ok", None, "see 1, 2", "late\nby 2", "#3"]) for _ in range(count)]
    extras = [numbers(), [f"T{i}" for i in range(count)], notes]
    columns += random.sample(extras, random.choice([0, 0, 1, 3]))
    if random.random() < 0.3:
        random.choice(columns[:3])[random.randrange(count)] = None
    order = random.sample(range(len(columns)), len(columns))
    rows = [list(row) for row in zip(*(columns[i] for i in order), strict=True)]
    return random.sample(NAMES, len(columns)), rows, [order.index(i) for i in range(3)]


def random_form(random, names, rows):
    """The table as a file's bytes, whether that has names, and its decimal mark."""
    kind = random.choice(["text"] * 12 + ["arff", "sheet"])
    if kind == "arff":
        return _arff(names, rows), True, "."
    named = random.random() < 0.8
    top = random.choice([[], [], [["Survey of 2024"], []], [["# made by hand"]], [["Results"]]])
    bottom = random.choice([[], [], [[], ["Source: the survey"]], [[None] * len(names)]])
    lines = [*top, *[names] * named, *rows, *bottom]
    if kind == "sheet":
        return random.choice(SPREADSHEETS)({"data": lines}), named, "."
    delimiter, mark = random.choice(",,;\t| "), random.choice("..,")
    grouped, gap = (
        random.random() < 0.2,
        "NA" if delimiter == " " else random.choice(["", "NA", "?"]),
    )

    def cell(value):
        if not isinstance(value, int | float):
            return gap if value is None else value
        written = f"{value:,}" if grouped else str(value)
        return written.translate(str.maketrans(".,", ",.")) if mark == "," else written

    quoting = random.choice([csv.QUOTE_MINIMAL] * 3 + [csv.QUOTE_ALL])
    end = random.choice([""] * 4 + [delimiter]) + random.choice(["\n", "\r\n", "\r"])
    written = []
    for line in lines:
        csv.writer(file := io.StringIO(), delimiter=delimiter, quoting=quoting).writerow(
            map(cell, line if any(value is not None for value in line) else [])
        )
        written.append(file.getvalue().removesuffix("\r\n") + end)
    encodings = ["utf-8", "utf-8-sig", "utf-16"] + ["cp1252"] * ("Δt" not in names)
    content = "".join(written).encode(random.choice(encodings))
    return gzip.compress(content) if random.random() < 0.1 else content, named, mark


def _arff(names, rows):
    def cell(value):
        if not isinstance(value, str):
            return "?" if value is None else str(value)
        return "'" + value.replace("'", "\\'").replace("\n", "\\n") + "'"

    kinds = ["string" if isinstance(value, str) else "numeric" for value in rows[0]]
    declared = [f"@ATTRIBUTE '{name}' {kind}" for name, kind in zip(names, kinds, strict=True)]
    data = [",".join(map(cell, row)) for row in rows]
    return "\n".join(["% It's 1, 2, 3", "@relation t", *declared, "@data", "%", *data]).encode()
