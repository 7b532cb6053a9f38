"""Seeded properties: a table reads back as itself or is refused, and damage is never a crash."""

from random import Random

import pytest

import jaxboundary as jb
from tests.data.forms import random_form, random_table

TABLES = 150


def check_round_trip(seed, path):
    """Whether it was read at all. What is read must be exactly what was written."""
    random = Random(seed)
    names, rows, (a, b, c) = random_table(random)
    content, named, mark = random_form(random, names, rows)
    path.write_bytes(content)
    by_name = named and random.random() < 0.5
    *features, label = (names[i] if by_name else i + 1 for i in (a, b, c))
    try:
        points = jb.read_points(path, features, label, decimal=random.choice([None, None, mark]))
    except jb.InputError:
        return False
    whole = [row for row in rows if None not in (row[a], row[b], row[c])]
    assert points.x.tolist() == [[row[a], row[b]] for row in whole], seed
    assert points.classes[points.y].tolist() == [row[c] for row in whole], seed
    assert points.feature_names == ((names[a], names[b]) if named else ("x₁", "x₂")), seed
    assert points.dropped == len(rows) - len(whole), seed
    return True


@pytest.mark.parametrize("first", range(0, 4 * TABLES, TABLES))
def test_a_table_in_any_form_reads_back_the_same_or_is_refused(tmp_path, first):
    read = [check_round_trip(seed, tmp_path / "table") for seed in range(first, first + TABLES)]
    assert sum(read) > 0.9 * TABLES


def check_damage(seed, path):
    """Whether it was read. Any error but an `InputError` fails the test."""
    random = Random(seed)
    content = bytearray(random_form(random, *random_table(random)[:2])[0])
    for _ in range(random.choice([1, 3, 20])):
        at = random.randrange(len(content) + 1)
        piece = random.choice([b"", b"\n", b'"', b",", b"#", b" ", b"e999", random.randbytes(2)])
        content[at : at + random.choice([0, 1, 10, 300])] = piece
    path.write_bytes(content)
    choices = random.choice([{}, {"features": [1, 2], "label": 3}, {"header": 2}, {"log": 1}])
    try:
        assert len(set(jb.read_points(path, **choices).y)) >= 2, seed
    except jb.InputError:
        return False
    return True


def test_a_damaged_file_gives_points_or_an_input_error(tmp_path):
    assert {check_damage(seed, tmp_path / "table") for seed in range(2 * TABLES)} == {True, False}
