"""Bringing a table to the lab."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.labs import Lab

GENERATOR = np.random.default_rng(0)
NAMES = ["Größe <b>", "mass", "kind"]
KINDS = ["a, b", "zwölf", '"c"']
ROWS = [
    [round(1990.5 + 9 * (i % 3) + GENERATOR.uniform(0, 8), 2), round(GENERATOR.uniform(), 4), kind]
    for i, kind in enumerate(KINDS * 20)
]


def as_text(separator=",", decimal=".", end="\n"):
    def cell(value):
        if isinstance(value, str):
            return '"' + value.replace('"', '""') + '"'
        return str(value).replace(".", decimal)

    return end.join(separator.join(map(cell, row)) for row in [NAMES, *ROWS]) + end


def choose(lab, content):
    content = content.encode() if isinstance(content, str) else content
    file = {"name": "rows.csv", "mimeType": "text/csv", "buffer": content}
    lab.shown("reading").evaluate("line => line.replaceChildren()")
    lab.control("table-file").set_input_files(file)
    expect(lab.shown("reading")).not_to_be_empty()


def send(lab, kind, text):
    """Drop a file on the lab, or paste into it."""
    lab.control("table").focus()
    lab.control("table").evaluate(
        """(target, [kind, text]) => {
            const data = new DataTransfer();
            const how = {bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data};
            if (kind === "drop") data.items.add(new File([text], "rows.csv"));
            else data.setData("text/plain", text);
            target.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, how));
        }""",
        [kind, text],
    )


def test_a_table_reads_the_same_however_it_comes(visit):
    lab, found = Lab(visit()), []
    for bring in [
        lambda: choose(lab, as_text()),
        lambda: choose(lab, as_text(";", ",", "\r\n").encode("cp1252")),
        lambda: choose(lab, as_text("\t").encode("utf-16")),
        lambda: choose(lab, ("\n" + as_text("  ", end=" \r\r")).encode("utf-8-sig")),
        lambda: send(lab, "drop", as_text(", ")),
        lambda: send(lab, "paste", as_text("\t", ",")),
    ]:
        bring()
        expect(lab.root.locator("dialog[open] th")).to_have_text(NAMES)
        expect(lab.shown("reading")).to_contain_text("48 of the 60 rows; 12 are held out")
        lab.press("Use these points")
        found.append(lab.rows())
    assert all(rows == found[0] for rows in found)
    header, *rows = found[0]
    assert header == NAMES
    assert all([float(a), float(b), kind] in ROWS for a, b, kind in rows)
    assert [sum(row[2] == kind for row in rows) for kind in KINDS] == [16, 16, 16]
    expect(lab.shown("across")).to_have_text(NAMES[0])
    expect(lab.root.locator(".plane .key > *")).to_have_text(sorted(KINDS))
    lab.choose("speed", "fast")
    lab.play_until(300)
    assert lab.number("test-accuracy") > 80


def test_the_reader_picks_the_columns_and_gaps_are_counted(visit):
    lab = Lab(visit())
    choose(lab, "1,5,7,0\n2,,8,1.0\n3,6,NA,1\n4,8,9,1\n5,9,3,0\n")
    expect(lab.control("table-header")).not_to_be_checked()
    for name, column in [("across", 3), ("up", 1), ("label", 4)]:
        lab.control(f"table-{name}").select_option(f"column {column}")
    expect(lab.shown("reading")).to_contain_text("0 (2), 1 (2)")
    expect(lab.shown("reading")).to_contain_text("One row with a missing value")
    lab.press("Use these points")
    assert lab.points().tolist() == [[7, 1, 0], [8, 2, 1], [9, 4, 1], [3, 5, 0]]


def test_a_long_table_is_sampled_and_keeps_its_rare_class(visit):
    lab = Lab(visit())
    choose(lab, "a,b,c\n" + "".join(f"{i},{i % 97},{i % 10_000 == 5}\n" for i in range(30_000)))
    expect(lab.shown("reading")).to_contain_text("a sample of")
    lab.press("Use these points")
    _, *rows = lab.rows()
    assert 1990 <= len(rows) <= 2000
    assert {kind for *_, kind in rows} == {"False", "True"}


REFUSALS = [
    (b"", "nothing in it"),
    (b"PK\x03\x04\x00\x00", "not plain text"),
    (b"1,2,a\n" * 1_000_000, "more than 5 MB"),
    ("Results\na,b,c\n1,2,x\n", "remove any title"),
    ("a,b,c\n1,2,x\n3,4,5,y\n", "Line 3 has 4 cells"),
    ("a,b,c\n1,2,x\n2,3,x\n3,<4,y\n", "“<4” on line 4"),
    ('a,b,c\n1,2,x\n2,3,x\n"1,234",4,y\n', "marks between thousands"),
    ("a,b,c\n1,2,x\n", "Fewer than two rows"),
    ("a,b,c\n1,2,x\n1,3,y\n", "“a” must vary"),
    ("a,b,c\n" + "".join(f"{i},{i},n{i}\n" for i in range(11)), "11 different values"),
]


def test_a_bad_table_is_refused_with_its_cause_and_nothing_is_lost(visit):
    lab = Lab(visit("#lab?v=2&step=20"))
    before = lab.texts()
    for content, message in REFUSALS:
        choose(lab, as_text())
        choose(lab, content)
        expect(lab.shown("reading")).to_contain_text(message)
        expect(lab.control("table-use")).to_be_disabled()
    lab.control("table-use").dispatch_event("click")
    lab.settle()
    assert lab.texts() == before


def test_rows_enter_an_address_only_through_copy_link(visit):
    lab = Lab(visit())
    choose(lab, as_text())
    lab.press("Use these points")
    lab.choose("tool", "add-0")
    lab.page.mouse.click(*lab.screen((1, 1)))
    lab.play_until(5)
    lab.page.wait_for_url("**classes=3**")
    lab.page.wait_for_timeout(500)
    assert not any(key in lab.page.url for key in ("points=", "about=", "weights="))
    before, rows = lab.texts(), lab.rows()
    lab.page.reload()
    lab = Lab(lab.page)
    assert lab.texts() == before
    link = lab.link()
    expect(lab.shown("linked")).to_contain_text("holds the rows")
    assert "points=" not in lab.page.url
    other = Lab(visit(url=link))
    assert other.texts() == before
    for ours, theirs in zip(other.rows()[1:], rows[1:], strict=True):
        assert ours[2] == theirs[2]
        assert np.array(ours[:2], float) == pytest.approx(np.array(theirs[:2], float), abs=1e-5)
