"""The user's files as the site's datasets: named, split and sampled."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from jaxboundary.core.checks import InputError
from jaxboundary.core.datasets import DATASETS
from jaxboundary.data.points import Points
from jaxboundary.data.reading import read_file
from jaxboundary.data.samples import Sample
from jaxboundary.data.splitting import split_sample
from jaxboundary.site.reading.config import Source

MOST_TRAINING = 2000
MOST_TEST = 500
MOST_NAMED = 3
"""More classes than this make too long a name for a dataset."""


class Own(NamedTuple):
    """A sample of the user's points, and the counts of rows in the file that it came from."""

    sample: Sample
    rows: int
    dropped: int
    report: str = ""
    """How the file was read. It quotes the file, so it is for the terminal and never the page."""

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
        counts = self.sample.points.counts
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
        return repr((digest.hexdigest(), names, points.log, self.summary()))


def read_sources(sources: Sequence[Source], seed: int) -> list[Own]:
    """Each file, under a name that no other dataset has."""
    own: list[Own] = []
    for source in sources:
        choices = {key: value for key, value in vars(source).items() if key != "name"}
        points, report = read_file(**choices)
        taken = {*DATASETS, *(earlier.name for earlier in own)}
        name = wanted = source.name or _suggest_name(points)
        for copy in range(2, len(taken) + 2):
            name = f"{wanted} ({copy})" if name in taken else name
        try:
            sample = split_sample(replace(points, name=name), seed, MOST_TRAINING, MOST_TEST)
        except InputError as error:
            raise InputError(f"{source.path}: {error}") from None
        data = Own(sample, len(points), points.dropped)
        lines = [f"{source.path}:", *report, *_account(points, data)]
        own.append(data._replace(report="\n  ".join(lines)))
    return own


def _account(points: Points, data: Own) -> list[str]:
    (first, second), names = points.feature_names, points.class_names
    counts = ", ".join(f'"{name}" ({n:,})' for name, n in zip(names, points.counts, strict=True))
    positive = f' Of these, the positive class is "{names[1]}".' if len(names) == 2 else ""
    return [
        f"Classes: {counts}.{positive}",
        data.summary(),
        f'The site will contain those rows\' values of "{first}", "{second}" and the label, and '
        "nothing else from the file, nor its path.",
    ]


def _suggest_name(points: Points) -> str:
    plain = {name.casefold() for name in points.class_names} <= {"no", "yes", "false", "true"}
    if points.labels is None and not plain and len(points.class_names) <= MOST_NAMED:
        return " vs ".join(points.class_names)
    return points.label_name or "your data"
