"""The random numbers are JAX's own, wherever they are worked out."""

import jax
import numpy as np
import pytest
from scipy.special import ndtri

from jaxboundary.core.speed.draws import BLOCK, draw, host_draws


@pytest.mark.parametrize("seed", [0, 7, 2**31 - 1])
def test_draws_are_those_of_jax_random(seed):
    key = jax.random.key(seed)
    blocks = [jax.random.uniform(jax.random.fold_in(key, i), (BLOCK,)) for i in range(3)]
    uniform, normal = draw(key, 3 * BLOCK)
    np.testing.assert_array_equal(uniform, np.concatenate(blocks))
    np.testing.assert_allclose(normal, ndtri(np.asarray(uniform, float)), rtol=1e-4, atol=1e-6)


@pytest.mark.parametrize("count", [1, 33, BLOCK + 1])
def test_numpy_draws_the_very_same_numbers(count):
    seeds = [7, 3, 7, *range(300, 600)]
    on_host = host_draws(seeds, count)
    for row in (0, 1, 2, -1):
        for ours, traced in zip(on_host, draw(jax.random.key(seeds[row]), count), strict=True):
            np.testing.assert_array_equal(ours[row], np.asarray(traced)[:count])
