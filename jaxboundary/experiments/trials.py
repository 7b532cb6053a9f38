"""What the engine is asked to train."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.arguments import checked_architecture, checked_method
from jaxboundary.core.checks import InputError
from jaxboundary.core.grid import EXTENT, Extent, Lattice
from jaxboundary.core.initialization import Architecture
from jaxboundary.core.limits import check_run
from jaxboundary.core.network import Network
from jaxboundary.core.schedule import Gaps
from jaxboundary.core.step import Method
from jaxboundary.core.training import Metric
from jaxboundary.data.samples import Sample
from jaxboundary.experiments.defaults import changes_defaults
from jaxboundary.experiments.settings import SETTINGS, Named, Settings


@dataclass(frozen=True, eq=False)
class Trial:
    """One run, or many that differ only in numbers.

    Attributes:
        settings: With every default filled in, as by `with_defaults`.
        final_only: Keep just the first and last snapshots, and the last grid.
        start: Weights to start from, in place of the seed's.
        varied: Each run's value of some settings that stack, such as rates and seeds.
        least_points: Pad fewer points up to this many, to share a program with other trials.
    """

    sample: Sample
    settings: Settings
    gaps: Gaps
    final_only: bool = False
    start: Network | None = None
    varied: dict[str, NDArray[Any]] = field(default_factory=dict)
    lattice: Lattice | None = None
    extent: Extent = EXTENT
    metrics: tuple[tuple[str, Metric], ...] = ()
    least_points: int = 0

    def __len__(self) -> int:
        return max(map(len, self.varied.values()), default=1)

    def numbers(self, name: str) -> NDArray[Any]:
        """Each run's value of a setting that stacks."""
        return np.broadcast_to(self.varied.get(name, getattr(self.settings, name) or 0), len(self))

    @cached_property
    def architecture(self) -> Architecture:
        """Of its networks."""
        points, chosen = self.sample.points, self.settings
        inputs, classes = len(points.feature_names), len(points.class_names)
        return checked_architecture(
            inputs, chosen.feature_map, chosen.hidden, chosen.activation, classes
        )

    @property
    def method(self) -> Method:
        """How it steps."""
        chosen, n = self.settings, len(self.sample.points)
        optimizer: Any = chosen.optimizer
        if isinstance(optimizer, Named) and optimizer.value is None:
            raise InputError(
                f"optimizer {optimizer!r} came from a file, which keeps only its name."
            )
        optimizer = optimizer.value if isinstance(optimizer, Named) else optimizer
        return checked_method(optimizer, chosen.batch_size, n, chosen.hidden)

    def kept_numbers(self) -> int:
        """How many numbers its runs keep, if each is within the limits."""
        sizes, n = self.architecture.sizes, len(self.sample.points)
        whole = check_run(sizes, n, len(self.gaps), None if self.final_only else self.lattice)
        return len(self) * (check_run(sizes, n, 2, None) if self.final_only else whole)


def split_axes(
    axes: Mapping[str, Sequence[Any]], least: int = 2
) -> tuple[Iterator[dict[str, Any]], dict[str, NDArray[Any]]]:
    """Every combination of some settings, as each trial's first run and what all of them vary.

    Numbers stay arrays where they change no default, and make at least `least` runs.
    """
    stacked = {
        name: values
        for name, values in axes.items()
        if SETTINGS[name].stacks and len(values) > 1 and not changes_defaults(name, values)
    }
    if math.prod(map(len, stacked.values())) < least:
        stacked = {}
    columns = np.meshgrid(*stacked.values(), indexing="ij")
    firsts = product(*(values[:1] if name in stacked else values for name, values in axes.items()))
    varied = {name: column.ravel() for name, column in zip(stacked, columns, strict=True)}
    return (dict(zip(axes, values, strict=True)) for values in firsts), varied
