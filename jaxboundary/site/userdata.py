"""The user's files as the site's datasets: named, split and sampled."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from jaxboundary.core.checks import InputError
from jaxboundary.core.datasets import DATASETS
from jaxboundary.data.points import Points
from jaxboundary.data.reading import read_points
from jaxboundary.data.samples import Sample, own_sample
from jaxboundary.data.scaling import check_features
from jaxboundary.site.config import Source

MOST_TRAINING = 2000
MOST_TEST = 500
TEST_SHARE = 0.2
LEAST_TO_SPLIT = 40
"""Rows in all, with 5 or more of each class. A smaller test share would measure only luck."""


class Own(NamedTuple):
    """A sample of the user's points, and the counts of rows in the file that it came from."""

    sample: Sample
    rows: int
    dropped: int

    @property
    def name(self) -> str:
        """What the page and its links call it. Never the file's name, which may be private."""
        return self.sample.points.name

    def summary(self) -> str:
        """Which rows are used, and how, in a sentence or two."""
        training, test = len(self.sample.points), len(self.sample.test or ())
        part = "all"
        if training + test < self.rows:
            part = f"a stratified sample of {training:,} of the"
        elif test:
            part = f"{training:,} of the"
        held = f"{test:,} are held out for testing" if test else "there are too few to hold any out"
        gaps = f" Rows dropped for a missing value: {self.dropped:,}." if self.dropped else ""
        counts = np.bincount(self.sample.points.y)
        rare = self.sample.points.class_names[counts.argmin()]
        few = f' Training rows of class "{rare}": only {counts.min()}.'
        few *= bool(counts.min() < 0.05 * training)
        return f"Training uses {part} {self.rows:,} rows; {held}.{gaps}{few}"

    def fingerprint(self) -> str:
        """Changes whenever anything that the page shows of this dataset does."""
        digest = hashlib.sha256()
        for points in filter(None, (self.sample.points, self.sample.test)):
            digest.update(points.x.tobytes() + points.y.tobytes())
        points = self.sample.points
        names = (self.name, points.feature_names, points.class_names, points.label_name)
        return repr((digest.hexdigest(), names, self.summary()))


def read_sources(sources: Sequence[Source], seed: int) -> list[Own]:
    """Each file, under a name that no other dataset has."""
    own: list[Own] = []
    for source in sources:
        points = read_points(
            source.path, source.features, source.label, source.classes, source.positive
        )
        taken = {*DATASETS, *(earlier.name for earlier in own)}
        name = wanted = source.name or _suggest_name(points)
        for copy in range(2, len(taken) + 2):
            name = f"{wanted} ({copy})" if name in taken else name
        try:
            check_features(points)  # So that a wild value is reported whichever rows are drawn.
            sample = own_sample(*_split(replace(points, name=name), seed))
        except InputError as error:
            raise InputError(f"{source.path}: {error}") from None
        own.append(Own(sample, len(points), points.dropped))
    return own


def _suggest_name(points: Points) -> str:
    plain = {name.casefold() for name in points.class_names} <= {"no", "yes", "false", "true"}
    if points.labels is None and not plain:
        return " vs ".join(points.class_names)
    return points.label_name or "your data"


def _split(points: Points, seed: int) -> tuple[Points, Points | None]:
    """Training and test rows, each with the classes in the shares that the file has."""
    generator = np.random.default_rng(seed)
    classes = [generator.permutation(np.flatnonzero(points.y == label)) for label in (0, 1)]
    rare, common = sorted(classes, key=len)
    enough = len(points) >= LEAST_TO_SPLIT and len(rare) >= 5
    held = min(round(TEST_SHARE * len(points)), MOST_TEST) if enough else 0
    parts: list[Points | None] = []
    share = len(rare) / len(points)
    for size in (held, min(len(points) - held, MOST_TRAINING)):
        count = max(1, round(share * size), size - len(common)) if size else 0
        rows = np.sort(np.concatenate([rare[:count], common[: size - count]]))
        rare, common = rare[count:], common[size - count :]
        parts.append(points.take(rows) if size else None)
    test, training = parts
    return training or points, test
