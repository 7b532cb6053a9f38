"""The definitions and limits that the page's scripts take from Python."""

from jaxboundary.core.activations import ACTIVATIONS
from jaxboundary.core.datasets import DATASETS, DRAWS_PER_POINT, SPIRAL_TURNS, usual_noise
from jaxboundary.core.features import FEATURES
from jaxboundary.core.grid import EXTENT
from jaxboundary.core.initialization import first_layer_spread
from jaxboundary.core.optimizers import MOMENTUM
from jaxboundary.experiments.outcomes import NOISE, SOLVED, TESTS
from jaxboundary.plots.palette import SHAPES, UNDECIDED, WASH
from jaxboundary.site.knobs import LAB_RULES
from jaxboundary.site.reading.userdata import MOST_TEST, MOST_TRAINING

ARROW_SCALE = 0.25
"""A plane's units to one unit of a lone neuron's weight."""

RULES = {
    "arrowScale": ARROW_SCALE,
    "edge": EXTENT[1],
    "solved": SOLVED,
    "outcomes": TESTS,
    "overfitting": {"times": 1.25, "nats": 0.05},
    "tie": NOISE,
    "momentum": MOMENTUM,
    "adam": {"b1": 0.9, "b2": 0.999, "eps": 1e-8},
    "features": list(FEATURES),
    "toys": {
        name: {
            "noises": {k: usual_noise(name, k) for k in range(2, recipe.most_classes + 1)},
            "mostClasses": recipe.most_classes,
            "mirrored": recipe.mirrored,
        }
        for name, recipe in DATASETS.items()
    },
    "drawsPerPoint": DRAWS_PER_POINT,
    "spiralTurns": SPIRAL_TURNS,
    "undecided": UNDECIDED,
    "wash": WASH,
    "shapes": list(SHAPES.values()),
    "spreads": {name: first_layer_spread(name) for name in ACTIVATIONS},
    "mostPoints": MOST_TRAINING + MOST_TEST,
    **LAB_RULES,
}
"""What the scripts take from Python. `scripts/model/rules.js` says what each is."""
