"""Runs from a file that `jb.save` wrote."""

import hashlib
from dataclasses import replace
from pathlib import Path

from jaxboundary.core.datasets import DATASETS
from jaxboundary.experiments.model import Model, check_drawable
from jaxboundary.experiments.results import Sweep
from jaxboundary.experiments.storage import load
from jaxboundary.site.training.engine import sweep_of
from jaxboundary.site.training.facts import RunFacts, SweepFacts


def read_saved(path: Path, name: str) -> RunFacts | SweepFacts:
    """Its facts. Its own datasets are called `name`, since their files' names may be private."""
    saved = load(path)
    models = list(map(check_drawable, saved if isinstance(saved, Sweep) else [saved]))
    own = list(dict.fromkeys(m.points.name for m in models if m.points.name not in DATASETS))
    names = {old: f"{name} {i + 1}" if len(own) > 1 else name for i, old in enumerate(own)}
    renamed = [_renamed(m, names[m.points.name]) if m.points.name in names else m for m in models]
    facts = SweepFacts(sweep_of(renamed), hashlib.sha256(path.read_bytes()).hexdigest() + name)
    return facts if isinstance(saved, Sweep) else facts.select()


def _renamed(model: Model, name: str) -> Model:
    points, test = model.points, model.sample.test
    sample = replace(
        model.sample, points=replace(points, name=name), test=test and replace(test, name=name)
    )
    return replace(model, sample=sample, settings=replace(model.settings, dataset=name))
