import numpy as np
import pytest

import jaxboundary as jb
from jaxboundary.data.reading import table

ROWS = [("1.5", "20", "No"), ("-2.25", "31.5", "Yes"), ("3", "4e2", "No"), ("0.125", "7", "Yes")]
X, Y = [[1.5, 20], [-2.25, 31.5], [3, 400], [0.125, 7]], [0, 1, 0, 1]
HEADER = ("größe", "mass", "ok")


def text(separator=",", rows=(HEADER, *ROWS), end="\n"):
    return "".join(separator.join(row) + end for row in rows)


@pytest.fixture
def read(tmp_path):
    def read(content, **choices):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return jb.read_points(path, **choices)

    return read


SAME = {
    "commas": text(),
    "commas and spaces": text(", "),
    "decimal commas": text(";").replace(".", ","),
    "tabs": text("\t"),
    "runs of spaces": "  " + text("    "),
    "title": "Survey of 2024, second wave\n\n" + text(),
    "comments": "# made by hand\n# x, y, label\n" + text(),
    "pandas row numbers": text(rows=[("", *HEADER), *((str(i), *r) for i, r in enumerate(ROWS))]),
    "R row numbers": text(" ", [HEADER, *((f'"{i + 1}"', *r) for i, r in enumerate(ROWS))]),
    "quotes": text(rows=[[f'"{cell}"' for cell in row] for row in (HEADER, *ROWS)]),
    "byte-order mark": text().encode("utf-8-sig"),
    "UTF-16": text("\t", end="\r\n").encode("utf-16"),
    "Windows-1252": text(";").encode("cp1252"),
    "CR": text(end="\r"),
    "empty rows": text(end="\n\n") + ",,\n , ,\n",
    "no last line end": text().rstrip(),
    "trailing separator": text(end=",\n"),
    "units row": text(rows=[HEADER, ("(cm)", "kg", "yes/no"), *ROWS]),
    "underlined header": text(rows=[HEADER, ("---",) * 3, *ROWS]),
    "title in three pieces": "Survey, class 7b, second wave\n" + text(),
    "header as a comment": "# " + text(),
    "a row switched off": text() + "#9.5,1,No\n# 9.5,1,No\n",
    "label first": text(rows=[(c, a, b) for a, b, c in (HEADER, *ROWS)]),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_a_file_as_saved_reads_like_a_clean_one(read, content):
    points = read(content)
    assert (points.x.tolist(), points.y.tolist(), points.x.dtype) == (X, Y, np.float64)
    assert (points.feature_names, points.class_names) == (HEADER[:2], ("No", "Yes"))


@pytest.mark.parametrize(
    ("above", "separator"),
    [
        ("", ","),
        ("# Pupils of Room 4, second wave, by hand\n", ","),
        ("# second survey wave\n", " "),
    ],
)
def test_a_file_without_a_header_loses_no_row_and_gains_no_name(read, above, separator):
    points = read(above + text(separator, ROWS))
    assert (points.x.tolist(), points.feature_names, points.label_name) == (X, ("x₁", "x₂"), "")


@pytest.mark.parametrize(
    "header",
    [("2019", "2020", "result"), ("0", "1", "2"), ("# of rooms", "area", "sold"), ("a", "b", "")],
)
def test_an_unusual_header_is_still_the_header(read, header):
    points = read(text(rows=[header, *ROWS]))
    assert (points.x.tolist(), points.feature_names) == (X, header[:2])


def test_a_name_that_starts_with_a_hash_is_no_comment(read):
    content = "name,x,y,c\n#1 Fan,3,4,b\nAnn,1,2,a\n#2,4,4,a\n"
    assert len(read(content, features=np.array(["x", "y"]), label="c")) == 3


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["0", "1", "0.0", "1.0"], ("0", "1")),
        (["-1", "1", "-1", "+1"], ("-1", "1")),
        (["99", "100", "99", "100"], ("99", "100")),
        (["café", "tea", "cafe\u0301", "tea"], ("café", "tea")),
        (["No", "Yes", "no", "yes "], ("No", "Yes")),
    ],
)
def test_spellings_of_a_label_are_one_class(read, cells, names):
    points = read(text(rows=[(a, b, c) for (a, b, _), c in zip(ROWS, cells, strict=True)]))
    assert (points.y.tolist(), points.class_names) == (Y, names)


WIDE = """id,Bill Length,depth,sex,species
1,1,2,NA,A
2,3,4,,B
3,NA,6,f,B
4,7,8,m,C
5,9,1,m,
6,2,2,m,A
"""


def test_columns_go_by_name_or_number_and_only_their_gaps_drop_rows(read):
    by_name = read(WIDE, features=[" bill length", "DEPTH"], label="species", classes=["B", "A"])
    by_number = read(WIDE, features=[2, "3"], label=5, classes=["b", "a"])
    for points in (by_name, by_number):
        assert points.x.tolist() == [[1, 2], [3, 4], [2, 2]]
        assert (points.class_names, points.y.tolist(), points.dropped) == (("B", "A"), [1, 0, 1], 2)


def test_one_class_against_the_rest(read):
    points = read(WIDE, features=[2, 3], label=5, positive="B")
    assert (points.class_names, points.y.tolist()) == (("not B", "B"), [0, 1, 0, 0])


@pytest.mark.parametrize(
    ("content", "choices", "message"),
    [
        (WIDE, {}, r"(?s)has 5 columns.*2  Bill Length"),
        ("id,age,ok\n7,20,a\n9,30,b\n", {}, "looks like an id"),
        (WIDE, {"features": ["bill lenght", 3], "label": 5}, 'did you mean "Bill Length"'),
        (WIDE, {"features": [2, 3], "label": 5}, r'"A" \(2 rows.*"C" \(1 row, line 5\)'),
        (WIDE, {"features": [2, 3], "label": 5, "positive": "D"}, 'the class "D"'),
        (text() + "abc,1,No\n", {}, 'line 6 has "abc"'),
        (text() + "#DIV/0!,1,No\n", {}, 'line 6 has "#DIV/0!"'),
        (text(rows=[HEADER, ("1.7m", "65kg", "No"), *ROWS]), {}, 'line 2 has "1.7m"'),
        (text() + "1,inf,No\n", {}, 'line 6 has "inf"'),
        (text() + "1,5,2,No\n", {}, "line 6 must have 3 values"),
        (text(rows=[HEADER, ('"1', "2", "No"), *ROWS]), {}, "line 2 opens a quote"),
        ("a\tb\tc\n1,234\t5\tx\n2,345\t6\ty\n", {}, "could be 1.234 or 1234"),
        (b"PK\x03\x04\x14\0\0\0\x08\0" + bytes(range(256)), {}, "not a text table"),
        ("Dear Ann,\nthe data is attached.\n", {}, "must be a table"),
        ("\n", {}, "is empty"),
    ],
)
def test_what_is_unclear_is_explained(read, content, choices, message):
    with pytest.raises(jb.InputError, match=message) as error:
        read(content, **choices)
    assert "table.csv: " in str(error.value)


def test_limits_are_refused_before_parsing(read, tmp_path, monkeypatch):
    monkeypatch.setattr(table, "_rows", None)
    with pytest.raises(jb.InputError, match="limit of 1,000,000 rows"):
        read("1,2,a\n" * 1_100_000)
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(table.MOST_BYTES + 1)
    with pytest.raises(jb.InputError, match="limit of 200 MB"):
        jb.read_points(tmp_path / "huge.csv")
