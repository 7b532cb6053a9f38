import jax
import matplotlib
import pytest
from matplotlib import pyplot

import jaxboundary as jb


@pytest.fixture(autouse=True)
def _leaves_matplotlib_as_it_was():
    before = dict(matplotlib.rcParams)
    yield
    pyplot.close("all")
    assert dict(matplotlib.rcParams) == before


@pytest.fixture(scope="session")
def moons():
    return jb.make_dataset(jax.random.key(0), "moons", 64)


@pytest.fixture(scope="session")
def stack(moons):
    """Three seeds of a pure run."""

    def from_seed(key):
        own = {"size": lambda net, _: abs(net.layers[0].w).sum()}
        return jb.train(jb.init_network(key, 4), moons, 1.0, 6, 8, metrics=own)

    return jax.vmap(from_seed)(jax.random.split(jax.random.key(0), 3))


@pytest.fixture(scope="session")
def run(stack):
    return jax.tree.map(lambda array: array[0], stack)


@pytest.fixture(scope="session")
def result():
    """A rate that hops, and one that overflows."""
    return jb.sweep(["moons"], ["tanh"], [0, 2], [1.0, 10.0, 1e38], frames=40)
