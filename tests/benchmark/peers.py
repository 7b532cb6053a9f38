"""The same training as a competent user would write it with each library.

Each takes a Group and returns its last losses. All but scikit-learn keep the snapshots that
jaxboundary does: weights, loss and accuracy at each frame, and a grid at every fourth.
"""

import warnings
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec

import jax
import jax.numpy as jnp
import numpy as np
import optax

from tests.benchmark.work import GRID


@cache
def _textbook_program(activation, frames, steps):
    phi = {"tanh": jnp.tanh, "relu": jax.nn.relu}[activation]

    def scores(layers, x):
        for w, b in layers[:-1]:
            x = phi(x @ w.T + b)
        return (x @ layers[-1][0].T + layers[-1][1])[:, 0]

    def train(layers, x, y, rate):
        def loss(layers):
            z = scores(layers, x)
            return jnp.mean(jax.nn.softplus(z) - y * z), jnp.mean((z > 0) == y)

        def step(layers, _):
            slopes, _ = jax.grad(loss, has_aux=True)(layers)
            return jax.tree.map(lambda p, g: p - rate * g, layers, slopes), None

        def frame(layers, _):
            layers, _ = jax.lax.scan(step, layers, length=steps)
            return layers, (layers, *loss(layers))

        _, (history, losses, accuracy) = jax.lax.scan(frame, layers, length=frames)
        every_fourth = jax.tree.map(lambda stack: stack[3::4], history)
        grids = jax.lax.map(lambda layers: jax.nn.sigmoid(scores(layers, GRID)), every_fourth)
        return losses, accuracy, history, grids

    return jax.jit(jax.vmap(train))


def textbook_jax(group, frames, steps):
    program = _textbook_program(group.activation, frames, steps)
    return np.asarray(
        jax.block_until_ready(program(group.layers, group.x, group.y, group.rates))[0]
    )[:, -1]


@cache
def _optax_program(activation, optimizer, batch_size, frames, steps):
    phi = {"tanh": jnp.tanh, "relu": jax.nn.relu}[activation]

    def scores(layers, x):
        for w, b in layers[:-1]:
            x = phi(x @ w.T + b)
        return x @ layers[-1][0].T + layers[-1][1]

    def measure(layers, x, y):
        z = scores(layers, x)
        if z.shape[1] == 1:
            return optax.sigmoid_binary_cross_entropy(z[:, 0], y).mean(), (
                (z[:, 0] > 0) == y
            ).mean()
        losses = optax.softmax_cross_entropy_with_integer_labels(z, y.astype(int))
        return losses.mean(), (z.argmax(axis=1) == y).mean()

    def heat(layers):
        z = scores(layers, GRID)
        return jax.nn.sigmoid(z) if z.shape[1] == 1 else jax.nn.softmax(z)

    def train(layers, x, y, rate):
        rule = {"gd": optax.sgd, "adam": optax.adam}[optimizer](rate)

        def step(state, rows):
            layers, memory = state
            batch = (x, y) if rows is None else (x[rows], y[rows])
            slopes, _ = jax.grad(measure, has_aux=True)(layers, *batch)
            change, memory = rule.update(slopes, memory)
            return (optax.apply_updates(layers, change), memory), None

        def frame(state, rows):
            state, _ = jax.lax.scan(step, state, rows, length=steps)
            return state, (state[0], *measure(state[0], x, y))

        rows = None
        if batch_size:  # All the epochs' orders at once, shared by every run.
            keys = jax.random.split(jax.random.key(0), -(-frames * steps * batch_size // len(y)))
            orders = jax.vmap(lambda key: jax.random.permutation(key, len(y)))(keys)
            rows = orders.ravel()[: frames * steps * batch_size].reshape(frames, steps, -1)
        _, (history, losses, accuracy) = jax.lax.scan(
            frame, (layers, rule.init(layers)), rows, frames
        )
        return (
            losses,
            accuracy,
            history,
            jax.lax.map(heat, jax.tree.map(lambda a: a[3::4], history)),
        )

    return jax.jit(jax.vmap(train))


def textbook_optax(group, frames, steps):
    program = _optax_program(group.activation, group.optimizer, group.batch_size, frames, steps)
    return np.asarray(
        jax.block_until_ready(program(group.layers, group.x, group.y, group.rates))[0]
    )[:, -1]


@partial(jax.jit, static_argnames="steps")
def plain_vmap(layers, x, y, rates, steps):
    """Last weights and losses alone, of tanh networks that share their points."""

    def loss(layers):
        (w, b), (v, c) = layers
        z = (jnp.tanh(x @ w.T + b) @ v.T + c)[:, 0]
        return jnp.mean(jax.nn.softplus(z) - y * z)

    def train(layers, rate):
        def step(_, layers):
            return jax.tree.map(lambda p, g: p - rate * g, layers, jax.grad(loss)(layers))

        layers = jax.lax.fori_loop(0, steps, step, layers)
        return layers, loss(layers)

    return jax.vmap(train)(layers, rates)


def _batched(xp, sigmoid, group, frames, steps):
    """Explicit gradients on arrays of shape (runs, units, points), in NumPy or PyTorch."""
    layers = [[xp.asarray(w.copy()), xp.asarray(b[..., None].copy())] for w, b in group.layers]
    x, grid = xp.asarray(group.x.transpose(0, 2, 1).copy()), xp.asarray(GRID.T.copy())
    y, rates = xp.asarray(group.y[:, None]), xp.asarray(group.rates[:, None, None])
    scale, is_tanh = rates / y.shape[-1], group.activation == "tanh"

    def forward(h):
        outputs = [h]
        for w, b in layers:
            a = w @ outputs[-1]
            a += b
            if len(outputs) < len(layers):
                a = xp.tanh(a, out=a) if is_tanh else xp.clip(a, 0, None, out=a)
            outputs.append(a)
        return outputs

    kept = []
    for frame in range(frames):
        for _ in range(steps):
            *inputs, z = forward(x)
            error = (sigmoid(z) - y) * scale
            for i in reversed(range(len(layers))):
                (w, b), h = layers[i], inputs[i]
                layers[i] = [w - error @ h.mT, b - error.sum(-1)[..., None]]
                if i:
                    error = w.mT * error if w.shape[1] == 1 else w.mT @ error
                    error *= 1 - h * h if is_tanh else h > 0
        z = forward(x)[-1]
        loss = (xp.logaddexp(z, 0 * z) - y * z).mean(-1)
        heat = sigmoid(forward(grid)[-1]) if frame % 4 == 3 else None
        kept.append((list(layers), loss, ((z > 0) == y).sum(-1), heat))
    return np.asarray(kept[-1][1])[:, 0]


def batched_numpy(group, frames, steps):
    return _batched(np, lambda z: 0.5 + 0.5 * np.tanh(0.5 * z), group, frames, steps)


def batched_pytorch(group, frames, steps):
    torch = import_module("torch")
    with torch.inference_mode():
        return _batched(torch, torch.sigmoid, group, frames, steps)


def scikit_learn(group, frames, steps):
    from sklearn.metrics import log_loss
    from sklearn.neural_network import MLPClassifier

    losses = []
    for i, (x, y, rate) in enumerate(zip(group.x, group.y, group.rates, strict=True)):
        model = MLPClassifier(
            [len(b[i]) for _, b in group.layers[:-1]], group.activation, solver="sgd", alpha=0,
            batch_size=len(y), learning_rate_init=float(rate), momentum=0, shuffle=False,
            warm_start=True, max_iter=1, n_iter_no_change=10**9,
        )  # fmt: skip
        with warnings.catch_warnings(action="ignore"):
            model.fit(x, y)
            model.coefs_ = [w[i].T.copy() for w, _ in group.layers]
            model.intercepts_ = [b[i].copy() for _, b in group.layers]
            model.set_params(max_iter=frames * steps).fit(x, y)
        losses.append(log_loss(y, model.predict_proba(x)))
    return np.array(losses)


PEERS = {"textbook JAX": textbook_jax, "NumPy": batched_numpy, "scikit-learn": scikit_learn}
if find_spec("torch"):
    PEERS["PyTorch"] = batched_pytorch
