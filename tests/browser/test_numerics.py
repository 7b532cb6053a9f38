"""The page's twin of the core, held to JAX."""

import jax
import numpy as np
import pytest

import jaxboundary as jb
from jaxboundary.core.activations import ACTIVATIONS
from jaxboundary.core.datasets import DATASETS
from jaxboundary.core.features import FEATURES
from jaxboundary.experiments.settings import SETTINGS
from jaxboundary.experiments.toys import toy_sample
from jaxboundary.site.baking.packing import flat_weights
from tests.browser.scripts import page_with

PLAIN = {"dataset": "spiral", "width": 7, "learning_rate": 0.1, "n": 150}
# Each shape, optimiser or batch size compiles a program, so the cases share them where they can.
CHANGES = [
    {},
    {"dataset": "moons", "noise": 0.3, "data_seed": 5, "seed": 2**32 - 1},
    {"learning_rate": 0.3, "weight_decay": 0.05},
    {"l1": 0.003},
    {"init_scale": 0, "n": 151},
    {"activation": "relu", "width": (6, 1, 9, 4)},
    {"activation": "sigmoid", "optimizer": "momentum", "weight_decay": 0.01},
    {"activation": "linear", "feature_map": tuple(reversed(FEATURES)), "batch_size": 500},
    {"activation": "gelu", "init_scale": 2, "optimizer": "adam", "learning_rate": 0.03},
    {"activation": "silu", "init_scale": 2, "batch_size": 32, "seed": 3},
    {"activation": "leaky_relu", "width": 64, "class_weight": "balanced", "n": 5},
    {"classes": 10, "dataset": "blobs", "width": 0},
    {
        "classes": 3, "optimizer": "adam", "learning_rate": 0.01, "batch_size": 70, "n": 151,
        "class_weight": "balanced", "feature_map": ("x2", "sin(x1)", "x1^2"), "width": (5, 3),
    },
]  # fmt: skip
STEPS = 30
# It stops half way and carries on from a copy, as a worker does.
TRAIN = """([settings, hidden, steps]) => {
    const {points, test} = toyPoints(settings.dataset, settings);
    const net = startingNet({...settings, hidden, features: settings.feature_map});
    const first = new Trainer({net, step: 0}, points, settings);
    first.advance(steps / 2);
    const trainer = new Trainer(structuredClone(first.state()), points, settings);
    trainer.advance(steps / 2);
    const scores = finish(scoreFrame(steps, trainer.net, {points, test}));
    return {...scores, data: null, start: [...net.weights], end: [...trainer.net.weights]};
}"""
OUTCOME = """([settings, hidden, weights, firstLoss]) => {
    const data = {...toyPoints(settings.dataset, settings), classes: ["0", "1"]};
    const net = {...startingNet({...settings, hidden}), weights: Float64Array.from(weights)};
    const frame = finish(scoreFrame(1, net, data));
    frame.hopping = new Trainer(frame, data.points, settings).hopping();
    return verdictAt({data, frames: [{loss: firstLoss}, frame], divergedAt: null}, frame).outcome;
}"""


@pytest.fixture(scope="module")
def page(browser):
    names = ["networks", "outcomes", "random", "runs", "toys", "training"]
    return page_with(browser, "scheduler", *(f"model/{name}" for name in names))


def trained(steps, dataset, **settings):
    vary = {name: [value] for name, value in settings.items()}
    return jb.sweep([dataset], vary=vary, steps_per_frame=[steps]).select()


def test_the_cases_change_every_setting():
    assert {name for change in CHANGES for name in change} == set(SETTINGS)
    assert {change.get("activation", "tanh") for change in CHANGES} == set(ACTIVATIONS)


@pytest.mark.parametrize("change", CHANGES, ids=str)
def test_settings_alone_give_the_run_that_jax_gives(page, change):
    model = trained(STEPS, **PLAIN | change)
    twin = page.evaluate(TRAIN, [model.settings.record(), model.settings.hidden, STEPS])
    start, end = flat_weights(model.run.params)
    assert np.abs(end - start).max() > 1e-3
    np.testing.assert_allclose(twin["start"], start, atol=2e-5)
    np.testing.assert_allclose(twin["end"], end, atol=1e-4)
    names = {
        "balanced": "balanced_accuracy",
        "testLoss": "test_loss",
        "testAccuracy": "test_accuracy",
    }
    for own, name in {"loss": "loss", "accuracy": "accuracy", **names}.items():
        assert twin[own] == pytest.approx(model.record()[name], abs=1e-4)


@pytest.mark.parametrize("name", DATASETS)
def test_toy_datasets_match(page, name):
    for classes in {2, DATASETS[name].most_classes}:
        sample = toy_sample(name, 301, 7, None, classes)
        settings = {"n": 301, "data_seed": 7, "classes": classes}
        twin = page.evaluate("([name, settings]) => toyPoints(name, settings)", [name, settings])
        for part, points in (("points", sample.points), ("test", sample.test)):
            rows = [[point["x1"], point["x2"], point["y"]] for point in twin[part]]
            np.testing.assert_allclose(rows, np.column_stack([points.x, points.y]), atol=1e-5)


@pytest.mark.parametrize("classes", [2, 10])
@pytest.mark.parametrize("scale", [1, 300])
def test_gradient_and_loss_match_out_to_huge_scores(page, classes, scale):
    key = jax.random.key(1)
    data = jb.make_dataset(key, "spiral", 70, classes=classes)
    net = jb.init_network(key, (), classes=classes, init_scale=scale)
    slopes, loss = page.evaluate(
        """([sizes, weights, x, y]) => {
            const net = {sizes, activation: "tanh", weights: Float64Array.from(weights)};
            const points = x.map(([x1, x2], i) => ({x1, x2, y: y[i]}));
            return [[...gradient(net, points)], finish(measure(net, points)).loss];
        }""",
        [[2, len(net.layers[0].b)], flat_weights(net).tolist(), data.x.tolist(), data.y.tolist()],
    )
    np.testing.assert_allclose(slopes, flat_weights(jb.gradients(net, data)), atol=1e-5)
    assert loss == pytest.approx(float(jb.loss(net, data)), rel=1e-5)


def test_outcomes_are_judged_as_in_python(page):
    result = jb.sweep(["moons"], ["tanh"], [2, 4], [0.01, 1, 10], seeds=range(3), frames=20)
    assert {"solved", "unsolved", "unstable"} <= set(result.column("outcome"))
    for model in result:
        weights, first = flat_weights(model.network).tolist(), float(model.run.loss[0])
        job = [model.settings.record(), model.settings.hidden, weights, first]
        assert page.evaluate(OUTCOME, job) == model.outcome
