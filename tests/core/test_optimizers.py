"""Every optimiser, against the loop that its user would write."""

from dataclasses import replace

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
from jax.flatten_util import ravel_pytree

import jaxboundary as jb

key = jax.random.key
DATA = jb.make_dataset(key(0), "circles", 60)
NET = jb.init_network(key(1), 3)
DECAY, L1 = 0.02, 0.003


def weights(net):
    return ravel_pytree(net)[0]


def only_weights(net):
    return replace(net, layers=tuple(jb.Layer(True, False) for _ in net.layers))


def objective(net):
    penalties = (DECAY / 2 * w**2 + L1 * jnp.abs(w) for w, _ in net.layers)
    return jb.loss(net, DATA) + sum(penalty.sum() for penalty in penalties)


def plain_loop(optimizer, steps):
    optimizer = optax.with_extra_args_support(optimizer)

    @jax.jit
    def step(net, memory):
        value, slopes = jax.value_and_grad(objective)(net)
        change, memory = optimizer.update(
            slopes, memory, net, value=value, grad=slopes, value_fn=objective
        )
        return optax.apply_updates(net, change), memory

    net, memory = NET, optimizer.init(NET)
    for _ in range(steps):
        net, memory = step(net, memory)
    return net


OWN = {
    "noisy": optax.noisy_sgd(0.3, key=0),
    "adafactor": optax.adafactor(0.05, min_dim_size_to_factor=2),
    "masked": optax.adamw(0.05, weight_decay=0.5, mask=only_weights(NET)),
    "lbfgs": optax.lbfgs(),
}
CASES = {
    "gd": ({"optimizer": "gd", "learning_rate": 0.3}, optax.sgd(0.3)),
    "momentum": ({"optimizer": "momentum", "learning_rate": 0.1}, optax.sgd(0.1, 0.9)),
    "adam": ({"optimizer": "adam"}, optax.adam(0.03)),
    **{name: ({"optimizer": own}, own) for name, own in OWN.items()},
}


@pytest.mark.parametrize("name", CASES)
def test_train_and_fit_equal_a_plain_optax_loop(name):
    options, optimizer = CASES[name]
    options = options | {"steps_per_frame": [1, 2, 3], "weight_decay": DECAY, "l1": L1}
    expected = plain_loop(optimizer, 6)
    model = jb.fit(*DATA, hidden=3, seed=1, scale=False, grid_size=None, **options)
    for run in (jb.train(NET, DATA, grid_size=None, **options), model.run):
        np.testing.assert_allclose(weights(run.network), weights(expected), atol=2e-4)
        assert run.loss[-1] == pytest.approx(float(jb.loss(run.network, DATA)), abs=1e-6)
        assert run.accuracy[-1] == pytest.approx(float(jb.accuracy(run.network, DATA)))


def test_one_batch_of_all_the_points_is_full_batch():
    whole, batched = (jb.train(NET, DATA, 0.3, 3, 2, batch_size=size) for size in (None, 60))
    np.testing.assert_array_equal(weights(batched.params), weights(whole.params))


def test_the_key_and_the_epoch_each_reorder_minibatches():
    """With a feature for each point, a step moves only the weights of its own batch."""
    data = jb.Dataset(np.eye(40), np.ones(40))
    net = jb.init_network(key(0), (), inputs=40, init_scale=0)

    def batches(seed):
        run = jb.train(net, data, 0.1, 8, 1, batch_size=10, key=key(seed))
        return np.diff(run.params.layers[0].w[:, 0], axis=0) != 0

    first = batches(0)
    assert (first.sum(axis=1) == 10).all()
    assert (first.reshape(2, 4, 40).sum(axis=1) == 1).all()
    assert (first[:4] != first[4:]).any()
    # Over many keys, each point opens the epoch about a quarter of the time.
    shares = np.mean([batches(seed)[0] for seed in range(400)], axis=0)
    np.testing.assert_allclose(shares, 0.25, atol=0.1)
