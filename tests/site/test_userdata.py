"""The author's own files, as the site's datasets."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

from jaxboundary.site.reading.config import Source
from jaxboundary.site.reading.userdata import read_sources
from tests.site.authoring import contents, text_of, write
from tests.tables import HOSTILE


@pytest.mark.parametrize(
    ("rows", "positives", "training", "test"),
    [(30, 10, (30, 10), None), (100, 3, (100, 3), None), (200, 50, (160, 40), (40, 10)),
     (10_000, 1000, (2000, 200), (500, 50)), (50_000, 5, (2000, 1), (500, 1))],
)  # fmt: skip
def test_the_split_is_stratified_and_disjoint(tmp_path, rows, positives, training, test):
    index = np.arange(rows)
    np.savetxt(
        tmp_path / "a.csv",
        np.column_stack([index + 0.5, index % 7, index < positives]),
        delimiter=",",
    )
    [own] = read_sources([Source(tmp_path / "a.csv")], seed=0)
    parts = (own.sample.points, own.sample.test)
    assert [part and (len(part), part.y.sum()) for part in parts] == [training, test]
    firsts = np.concatenate([part.x[:, 0] for part in parts if part])
    assert len(set(firsts)) == len(firsts)


def test_the_site_holds_nothing_else_from_the_file(own_site):
    everything = b"".join(contents(own_site).values())
    for private in (b"Secret", b"surname", b"private-patients", str(own_site.parent).encode()):
        assert private not in everything


def test_names_stay_text_in_the_stills(own_site):
    [still] = own_site.glob("assets/*/opening.svg")
    texts = {element.text for element in ElementTree.parse(still).iter()}
    assert {HOSTILE[name] for name in ("across", "up", "negative", "positive")} <= texts


def test_choices_follow_their_own_data_flag(author):
    write(author.folder, {"a.csv": "u,v,w\n7,2,cat\n2,1,dog\n3,5,cat\n4,4,dog\n"})
    data = ("--data", author.folder / "a.csv")
    names = "{{ own | map(attribute='name') | join('; ') }}"
    result = author.publish(names, flags=[*data, "--positive", "cat", *data, *data])
    assert re.findall('positive class is "(.+?)"', result.err) == ["cat", "dog", "dog"]
    assert text_of(author.html) == "dog vs cat; cat vs dog; cat vs dog (2)"


@pytest.mark.parametrize("as_flags", [True, False])
def test_the_readers_options_are_flags_and_keys(author, as_flags):
    rows = [f"{10**i},5;{i + 1}.000;{['žába', 'ježek', 'kůň', 'jiný'][i % 4]}" for i in range(8)]
    table = "\n".join(["a;b;c", "váha;výška;druh", *rows]).encode("cp1250")
    flags = ["--data", author.folder / "a.csv", "--header", "2", "--encoding", "cp1250"]
    flags += ["--decimal", ",", "--log", "váha", "--classes", "žába", "ježek", "kůň"]
    config = '[[data]]\npath = "a.csv"\nheader = 2\nencoding = "cp1250"\ndecimal = ","\n'
    config += 'log = "váha"\nclasses = ["žába", "ježek", "kůň"]'
    result = author.publish(
        "{% set p = own[0].sample.points %}{{ p.class_names }} {{ p.log }} {{ p.x[1].tolist() }}",
        {"a.csv": table},
        **{"flags": flags} if as_flags else {"config": config},
    )
    assert text_of(author.html) == "('žába', 'ježek', 'kůň') (True, False) [10.5, 2000.0]"
    assert "výška" in result.err
