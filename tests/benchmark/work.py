"""The training work that jaxboundary and each peer are given: same points, same weights."""

from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import NamedTuple

import jax
import numpy as np

import jaxboundary as jb

GRID = np.stack(np.meshgrid(*[np.linspace(-1.25, 1.25, 44)] * 2), -1).reshape(-1, 2).astype("f4")


class Group(NamedTuple):
    """Runs of one architecture. Each array has a leading axis of runs."""

    activation: str
    layers: list
    x: np.ndarray
    y: np.ndarray
    rates: np.ndarray
    optimizer: str
    batch_size: int | None


@dataclass(frozen=True)
class Work:
    datasets: tuple = ("spiral",)
    activations: tuple = ("tanh",)
    widths: tuple = (16,)
    learning_rates: tuple = (1.0,)
    seeds: tuple = (0,)
    n: int = 256
    frames: int = 200
    steps_per_frame: int = 16
    classes: int = 2
    optimizer: str = "gd"
    batch_size: int | None = None

    def sweep(self):
        """Each run's last loss, by activation, width, dataset, rate and seed."""
        losses = jb.sweep(**vars(self)).column("loss")
        by_dataset = losses.reshape(
            len(self.datasets), -1, len(self.learning_rates) * len(self.seeds)
        )
        return by_dataset.swapaxes(0, 1).ravel()

    def trainer(self):
        """The first run alone, through `jb.train`."""
        data = jb.make_dataset(jax.random.key(0), self.datasets[0], self.n)
        net = jb.init_network(jax.random.key(0), self.widths[0], self.activations[0])
        schedule = (self.learning_rates[0], self.frames, self.steps_per_frame)
        return lambda: jax.block_until_ready(jb.train(net, data, *schedule))

    def groups(self):
        data = {
            name: jb.make_dataset(jax.random.key(0), name, self.n, classes=self.classes)
            for name in self.datasets
        }
        runs = list(product(self.datasets, self.learning_rates, self.seeds))
        x, y = (np.stack([data[name][i] for name, _, _ in runs]) for i in (0, 1))
        rates = np.array([rate for _, rate, _ in runs], "f4")
        groups = []
        for activation, width in product(self.activations, self.widths):
            start = partial(
                jb.init_network, hidden=width, activation=activation, classes=self.classes
            )
            nets = [start(jax.random.key(seed)) for *_, seed in runs]
            layers = jax.tree.map(lambda *arrays: np.stack(arrays), *nets).layers
            groups.append(
                Group(
                    activation,
                    [tuple(layer) for layer in layers],
                    x,
                    y,
                    rates,
                    self.optimizer,
                    self.batch_size,
                )
            )
        return groups


REFERENCE = Work(
    datasets=("xor", "circles", "moons", "spiral"),
    activations=("tanh", "relu"),
    widths=(1, 2, 3, 4, 8, 16, 32),
    learning_rates=(0.1, 0.3, 1.0, 3.0),
)
