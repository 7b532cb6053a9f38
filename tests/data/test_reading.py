import gzip

import numpy as np
import pytest

import jaxboundary as jb
from jaxboundary.data.reading import Source, read_file

ROWS = [("1.5", "20", "No"), ("-2.25", "31.5", "Yes"), ("3", "4e2", "No"), ("0.125", "7", "Yes")]
X, Y = [[1.5, 20], [-2.25, 31.5], [3, 400], [0.125, 7]], [0, 1, 0, 1]
HEADER = ("größe", "mass", "ok")


def text(separator=",", rows=(HEADER, *ROWS), end="\n"):
    return "".join(separator.join(row) + end for row in rows)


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
    "gzipped": gzip.compress(text().encode(), mtime=0),
    "UTF-16 without a mark": text().encode("utf-16-le"),
    "bars": text(" | "),
    "spaces and decimal commas": text(" ").replace(".", ","),
    "Excel's separator line": "sep=;\n" + text(";"),
    "only the rows end in a comma": text(rows=[HEADER]) + text(rows=ROWS, end=",\n"),
    "only the header ends in a comma": text(rows=[(*HEADER, ""), *ROWS]),
    "units that nobody listed": text(rows=[HEADER, ("furlongs", "stone", ""), *ROWS]),
    "a padded title": "Survey,,\nYear,2024,\n,,\n" + text(),
    "facts above": "Station,12\nYear,2024\n" + text(),
    "a note below": text() + "\nSource: the survey, 2024\n",
    "a total": text() + "Total,458.5,\n",
    "two files joined": text(rows=[HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "a comment with a quote": '# a 5" disk, "or so\n# more, "text\n' + text(),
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
    [
        ("2019", "2020", "result"),
        ("0", "1", "2"),
        ("# of rooms", "area", "sold"),
        ("a", "b", ""),
        ("5km", "10km", "won"),
        ("height", "weight", "Yes"),
    ],
)
def test_an_unusual_header_is_still_the_header(read, header):
    points = read(text(rows=[header, *ROWS]))
    assert (points.x.tolist(), points.feature_names) == (X, header[:2])


@pytest.mark.parametrize("below", [("cm", "kg", ""), ("---",) * 3, ("furlongs", "stone", "")])
@pytest.mark.parametrize(
    "header", [("# of rooms", "area", "sold"), ("#x", "y", "z"), ('"x, mm"', "y", "z")]
)
def test_an_unusual_header_wins_over_a_title_and_a_row_of_units(read, header, below):
    points = read("Survey, class 7b, second wave\n" + text(rows=[header, below, *ROWS]))
    assert (points.x.tolist(), points.feature_names[1], points.skipped) == (X, header[1], (1, 3))


@pytest.mark.parametrize("row", [",,No", "NA,,", "7,,"])
def test_a_row_with_one_value_is_dropped_and_not_taken_for_a_note(read, row):
    points = read(text() + row + "\n")
    assert (points.x.tolist(), points.dropped, points.skipped) == (X, 1, ())


def test_text_in_an_unused_column_of_the_first_row_is_no_header(read):
    points = read(
        "a,b,z,y\n9,8,<0.1,rare\n1,2,3,no\n4,5,6,yes\n", features=[1, 2], label=4, positive="no"
    )
    assert (points.feature_names, points.x[0].tolist()) == (("a", "b"), [9, 8])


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


ABY = {"features": ["a", "b"], "label": "y"}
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
        (WIDE, {"features": [2, 3], "label": 5, "log": "id"}, "log must name a feature"),
        (text(), {"log": "größe"}, 'above 0 for --log, but line 3 has "-2.25"'),
        (text(), {"decimal": ";"}, "decimal must be"),
        (text(), {"header": -1}, "header must be"),
        (text(), {"encoding": "klingon"}, "klingon.*--encoding"),
        (text(), {"encoding": "ascii"}, "--encoding"),
        (text(), {"classes": ["No", "no"]}, "different labels"),
        (text(), {"features": "ab"}, "a list of two"),
        ("a,b,y\n20,500,25,no\n31,250,41,yes\n42,750,33,no\n", {}, "line 2 must have 3"),
        ("a,b,y\n1,200,25,no\n2,250,41,yes\n3,750,33,no\n", {}, "line 2 must have 3"),
        ("a,b,y,\n1,2,no,\n20,500,25,no\n3,4,yes,\n", ABY, "line 3 must have 3"),
        ("a,b,y,note\n1,2,0,\n2,500,4,1,\n3,4,1,\n", ABY, "line 3 must have 4"),
        ("a,b,y,z\n1,2,0,5\n1,0,1\n3,4,1,6\n", ABY, "line 3 must have 4"),
        ("a,b,y,z\n1,2,0\n3,4,1\n", ABY, "line 2 must have 4"),
        (text(" ") + "5 No\n", {}, "line 6 must have 3"),
        (text(rows=[HEADER, ("unknown", "refused", "No"), *ROWS]), {}, 'line 2 has "unknown"'),
        (text(rows=[("unknown", "5", "No"), *ROWS]), {}, "line 1 .*--header none"),
        (text(rows=[HEADER, ("tall", "heavy", "kind"), *ROWS]), {}, "--header 1 or --header 2"),
        ("a;b;y\n850;2;no\n1,200;3;yes\n", {}, "line 3.* 1.2 or 1200.*--decimal"),
        ("a\tb\ty\n850\t2\tno\n1.200\t3\tyes\n", {}, "line 3.* 1200 or 1.2.*--decimal"),
        ("a,b,y\n1,2,0\n2,7,1e99999999999999999999\n", {}, "line 3"),
        (text() + "#####,1,No\n", {}, 'line 6 has "#####"'),
        ("a,b,y\nabc,5,maybe\n1,2,no\n3,4,yes\n", ABY, 'line 2 has "abc"'),
        (text() + "1e999,1,No\n", {}, 'line 6 has "1e999"'),
        ("a,b,y\n5%,2,no\n0.1,3,yes\n", {}, 'one unit.*line 3 has "0.1"'),
        ("a,b,y\n$5,2,no\n€6,3,yes\n", {}, "one unit"),
        ('a,b,y,n\n1,2,0,"\n3,4,1,"\n5,6,1,\n', ABY, "line 2 opens a quote"),
        ("a,b,y\n1,2,no\n3,4,yes\n5,6,no,7\n", {}, "line 4 must have 3"),
        ("a b y note\n1 2 no ok\n3 4 yes\n5 6 no ok\n", ABY, "line 3 must have 4"),
        (text() + "1,2,Yse\n", {}, r'"Yse" \(1 row, line 6\).*typo'),
        ("".join(f"{i}.5,{i * i},c{i % 11}\n" for i in range(33)), {}, "2 to 10 classes"),
        (gzip.compress(text().encode(), mtime=0)[:-9], {}, "cannot be read"),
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


@pytest.mark.parametrize(
    ("content", "x", "skipped"),
    [
        ("a,b,z,y,w\n20,160,60,0,0,\n31,171,63,1,1,\n", [[20, 160], [31, 171]], ()),
        ("id,a,b,y\n# 1,1,2,0\nT2,3,4,1\n# by Ann\n", [[1, 2], [3, 4]], (4,)),
        ("id,a,b,y\nAnn,1,2,0\nBo,3,4,1\nTotal,4,6,1\nMean,2,3,.5\n", [[1, 2], [3, 4]], (4, 5)),
        ("id,a,b,y\nTotal,1,2,0\nShell,3,4,1\n", [[1, 2], [3, 4]], ()),
        ("y,a,b\ngood,1,2\naverage,3,4\naverage,5,6\n", [[1, 2], [3, 4], [5, 6]], ()),
        ('a,b,y,note\n1,2,0,"scores:\n1,2,3"\n3,4,1,ok\n', [[1, 2], [3, 4]], ()),
        ("a,b,y,note\n1,2,0\n3,4,1,late\n5,6,1\n", [[1, 2], [3, 4], [5, 6]], ()),
        ("a,b,y\nyards,tons,kind\n1,2,0\n3,4,1\n", [[1, 2], [3, 4]], (2,)),
        ("size,size,class\na,b,y\n1,2,0\n3,4,1\n", [[1, 2], [3, 4]], (1,)),
        ("a,b,y\n1,2,a\n3,4,y\n", [[1, 2], [3, 4]], ()),
        ("a;b;y;z\n850;2;0;0,5\n1.200;3;1;1,5\n", [[850, 2], [1200, 3]], ()),
        ("a\tb\ty\n1.234\t2.345\t0\n3.456\t4.567\t1\n", [[1.234, 2.345], [3.456, 4.567]], ()),
    ],
)
def test_values_stay_under_their_names_and_other_lines_are_reported(read, content, x, skipped):
    points = read(content, **ABY)
    assert (points.x.tolist(), points.skipped, points.dropped) == (x, skipped, 0)


@pytest.mark.parametrize("row", [("1", "", "No"), ("", "", "No"), ("NA", "NA", "NA")])
def test_rows_with_gaps_are_counted_however_many_come_first(read, row):
    points = read(text(rows=[HEADER, *[row] * 5000, *ROWS]))
    assert (points.x.tolist(), points.feature_names, points.dropped) == (X, HEADER[:2], 5000)


@pytest.mark.parametrize(
    ("cells", "name", "values"),
    [
        (["5%", "-2.5 %", "0"], "a (%)", [5, -2.5, 0]),
        (["$1,200", "-$5", "($7)"], "a ($)", [1200, -5, -7]),
        (["1.200,50 €", "3 €", "4"], "a (€)", [1200.5, 3, 4]),
    ],
)
def test_a_percent_or_currency_sign_moves_to_the_axis(read, cells, name, values):
    points = read(text("\t", [("a", "b", "y"), *zip(cells, "758", "010", strict=True)]))
    assert (points.feature_names[0], points.x[:, 0].tolist()) == (name, values)


def test_options_settle_what_the_file_leaves_open(read):
    doubtful = "a;b;y\n850;2;no\n1,200;3;yes\n"
    assert [read(doubtful, decimal=mark).x[1, 0] for mark in ".,"] == [1200, 1.2]
    two = text(rows=[HEADER, ("tall", "heavy", "kind"), *ROWS])
    upper, lower = read(two, header=1), read(two, header="2")
    assert (upper.feature_names, upper.skipped, upper.x.tolist()) == (HEADER[:2], (2,), X)
    assert (lower.feature_names, lower.skipped, lower.x.tolist()) == (("tall", "heavy"), (1,), X)
    numbered = text(rows=[("450", "550", "No"), *ROWS])
    assert read(numbered, header=1).feature_names == ("450", "550")
    assert len(read(text(rows=[("0", "1", "No"), *ROWS]), header="none")) == 5


def test_all_classes_are_kept_in_sorted_order_unless_chosen(read):
    content = text(rows=[(f"{i}.5", f"{i * i}", "cab"[i % 3]) for i in range(9)])
    every, chosen = read(content), read(content, classes=["b", "c", "a"])
    assert (every.class_names, every.y[:3].tolist()) == (("a", "b", "c"), [2, 0, 1])
    assert (chosen.class_names, chosen.y[:3].tolist()) == (("b", "c", "a"), [1, 2, 0])


def test_a_log_feature_keeps_its_own_units(read):
    points = read(text(), log=["MASS"])
    assert (points.log, points.x.tolist()) == ((False, True), X)


def test_the_report_accounts_for_every_line(tmp_path):
    (tmp_path / "a.csv").write_text("Penguins\n" + WIDE)
    points, report = read_file(Source(tmp_path / "a.csv", [2, 3], 5, ["A", "B"]))
    assert (len(points), points.dropped, points.skipped) == (3, 2, (1,))
    assert report == [
        "Read as ascii text, with names from line 2.",
        "Line 3: 'Bill Length' = 1, 'depth' = 2, 'species' = 'A'.",
        "Skipped line 1 ('Penguins').",
        "Rows left out for their class: 1.",
    ]
