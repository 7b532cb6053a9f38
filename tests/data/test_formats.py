import gzip
import tracemalloc

import pytest

import jaxboundary as jb
from tests.data.forms import SPREADSHEETS, xlsx

TABLE = [("a", "b", "y"), (850, 2, "no"), (1.234, 1e-7, "yes"), (990, -3, "no")]
X = [[850, 2], [1.234, 1e-7], [990, -3]]


@pytest.mark.parametrize("save", SPREADSHEETS)
def test_a_table_anywhere_on_a_sheet_keeps_its_row_and_column_numbers(read, save):
    rows = [(), (), (None, "Results of 2024"), *((None, *row) for row in TABLE)]
    content = save({"About": [("Made by hand",)], "Empty": [], "Data": rows})
    for points in (read(content), read(content, features=[2, 3], label=4, header=4, decimal=",")):
        assert (points.x.tolist(), points.feature_names, points.skipped) == (X, ("a", "b"), (3,))


@pytest.mark.parametrize("save", SPREADSHEETS)
def test_several_tables_need_a_choice_of_sheet(read, save):
    content = save({"Spring": TABLE, "Autumn": TABLE[:3]})
    for choice in (None, "Winter", 3):
        with pytest.raises(jb.InputError, match=r"--sheet.*\n  1  Spring\n  2  Autumn"):
            read(content, sheet=choice)
    assert [len(read(content, sheet=choice)) for choice in ("spring", 2, "2")] == [3, 2, 2]


def test_a_formulas_error_is_no_gap(read):
    with pytest.raises(jb.InputError, match='line 5 has "#DIV/0!"'):
        read(xlsx({"Data": [*TABLE, ("#DIV/0!", 1, "no")]}))


ARFF = """% Scores, 1, 2
@RELATION t
@attribute name string
@attribute 'größe (cm)' numeric
@attribute b real
@attribute y {no,yes,maybe}

@data
'Ann, B', 1.5, 2, no
% it's a remark
Bo, 2.5, 7, yes
Cy, ?, 7, yes
"""


def test_arff_gives_its_attributes_names(read):
    points = read(ARFF, features=[2, "b"], label="y")
    assert (points.x.tolist(), points.feature_names) == ([[1.5, 2], [2.5, 7]], ("größe (cm)", "b"))
    assert (points.class_names, points.dropped, points.skipped) == (("no", "yes"), 1, (10,))
    with pytest.raises(jb.InputError, match="line 13 must have 4"):
        read(ARFF + "Di, 1, 500, 7, no\n", features=[2, "b"], label="y")


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        *((("CO₂", "ΔT", "kind"), encoding) for encoding in ("utf-8", "utf-16", "utf-16-be")),
        *(
            ((name, "b", "y"), "cp1252")
            for name in ("Größe", "äöüß", "süß", "año", "°C", "µm", "ação")
        ),
        (("키", "몸무게", "성별 구분입니다"), "cp949"),
        (("身長", "体重", "性別"), "shift_jis"),
        (("身高", "体重", "性别"), "gb2312"),
    ],
)
def test_names_survive_their_encoding(read, names, encoding):
    points = read((",".join(names) + "\n" + "1,2,a\n3,4,b\n" * 20).encode(encoding))
    assert (*points.feature_names, points.label_name) == names


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down_a_file_is_read(read, encoding):
    content = "a,b,y\n" + f"1.{'0' * 100},2,tea\n" * 3000 + "3,4,café\n"
    assert read(content.encode(encoding)).class_names == ("café", "tea")


def test_other_encodings_are_named(read):
    content = "рост,вес,пол\n1,2,м\n3,4,ж\n".encode("cp1251")
    assert read(content, encoding="cp1251").feature_names == ("рост", "вес")


def test_limits_are_refused(read, tmp_path):
    with pytest.raises(jb.InputError, match="limit of 1,000,000 rows"):
        read("1,2,a\n" * 1_100_000)
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(jb.InputError, match="limit of 200 MB"):
        jb.read_points(tmp_path / "huge.csv")
    with pytest.raises(jb.InputError, match="limit of 200 MB"):
        read(gzip.compress(b"1" * 1_000_000) * 300)


def test_memory_follows_the_chosen_columns(tmp_path):
    def peak(rows):
        path = tmp_path / "wide.csv"
        path.write_text("".join(f"{i},{i % 7},{i % 2}" + ",10" * 60 + "\n" for i in range(rows)))
        tracemalloc.start()
        jb.read_points(path, [1, 2], 3)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    # A million such rows are to fit in 1.5 GB. Keeping every cell takes 3,500 bytes a row.
    assert (peak(12_000) - peak(3000)) / 9000 < 1000
