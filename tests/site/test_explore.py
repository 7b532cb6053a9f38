"""What `explore` takes and refuses, and what its page gives away."""

from dataclasses import replace

import pytest

import jaxboundary as jb


def test_the_page_does_not_name_the_data_file(model):
    points = replace(model.points, name="private-patients")
    sample = replace(model.sample, points=points)
    named = replace(model, sample=sample, settings=replace(model.settings, dataset=points.name))
    for shown in (named, [named, named]):
        assert "private-patients" not in jb.explore(shown).html


def test_a_network_that_the_page_cannot_run_is_filmed(model):
    params = replace(model.run.params, activation=lambda a: a * a)
    own = replace(model, run=replace(model.run, params=params))
    assert 'data-figure="checkpoints"' in jb.explore(own).html
    with pytest.raises(jb.InputError, match="your own function"):
        jb.explore([own, own])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (lambda model: model.run, "x and y"),
        (lambda model: [model.network], "x and y"),
        (lambda model: [model, model.network], "runs or else classifiers"),
        (lambda model: [model] * 401, "up to 400 runs"),
        (lambda _: "run.npz", "is a str"),
        (lambda _: [], "empty"),
    ],
)
def test_what_cannot_be_shown_is_refused_with_the_reason(model, given, message):
    with pytest.raises(jb.InputError, match=message):
        jb.explore(given(model))
