"""The user's files as the site's datasets: named, split and sampled."""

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
from jaxboundary.site.reading.words import Language

MOST_TRAINING = 2000
MOST_TEST = 500
RARE = 0.05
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

    def summary(self, language: Language) -> str:
        """Which rows are used, and how, in a sentence or two."""
        points, test = self.sample.points, len(self.sample.test or ())
        fewest, rarest = points.counts.min(), points.class_names[points.counts.argmin()]
        if len(points) + test < self.rows:
            keys = ["sampled" if test else "sampled_only"]
        else:
            keys = ["split" if test else "all"]
        keys += ["dropped"] * (self.dropped > 0) + ["rare"] * int(fewest < RARE * len(points))
        counts = {"rows": self.rows, "training": len(points), "test": test}
        counts |= {"dropped": self.dropped, "fewest": fewest}
        blanks = {key: language.number(count) for key, count in counts.items()}
        return " ".join(language.words["rows"][key].format(name=rarest, **blanks) for key in keys)


def read_sources(sources: Sequence[Source], seed: int) -> list[Own]:
    """Each file, under a name that no other dataset has."""
    own: list[Own] = []
    for source in sources:
        points, report = read_file(source)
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
        data.summary(Language("en")),
        f'The site will contain those rows\' values of "{first}", "{second}" and the label, and '
        "nothing else from the file, nor its path.",
    ]


def _suggest_name(points: Points) -> str:
    plain = {name.casefold() for name in points.class_names} <= {"no", "yes", "false", "true"}
    if points.labels is None and not plain and len(points.class_names) <= MOST_NAMED:
        return " vs ".join(points.class_names)
    return points.label_name or "your data"
