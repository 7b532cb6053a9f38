"""Runs from a file that `jb.save` wrote."""

import hashlib
from dataclasses import replace
from pathlib import Path

from jaxboundary.core.checks import InputError
from jaxboundary.data.samples import Sample
from jaxboundary.experiments.model import Model, check_drawable
from jaxboundary.experiments.results import Sweep
from jaxboundary.experiments.storage import load
from jaxboundary.site.training.facts import RunFacts, SweepFacts


def read_saved(path: Path, name: str) -> RunFacts | SweepFacts:
    """Its facts. Its own datasets are called `name`, since their files' names may be private."""
    saved = load(path)
    if not isinstance(saved, Model | Sweep):
        raise InputError(
            f"{path.name} has no points to show. Save it with jb.save(path, run, x, y)."
        )
    sweep = saved if isinstance(saved, Sweep) else Sweep.of([saved])
    own = list(dict.fromkeys(s.sample.points.name for s in sweep.stacks if not s.sample.toy))
    samples: dict[Sample, Sample] = {}
    stacks = []
    for stack in sweep.stacks:
        check_drawable(stack.model(0))
        if not (sample := stack.sample).toy:
            new = f"{name} {own.index(sample.points.name) + 1}" if len(own) > 1 else name
            sample = samples.setdefault(sample, _renamed(sample, new))
            stack = replace(stack, sample=sample, settings=replace(stack.settings, dataset=new))
        stacks.append(stack)
    key = hashlib.sha256(path.read_bytes()).hexdigest() + name
    facts = SweepFacts(replace(sweep, stacks=tuple(stacks)), key)
    return facts if isinstance(saved, Sweep) else facts.select()


def _renamed(sample: Sample, name: str) -> Sample:
    points, test = sample.points, sample.test
    return replace(
        sample, points=replace(points, name=name), test=test and replace(test, name=name)
    )
