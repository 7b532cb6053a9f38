"""Print speeds as Markdown tables: python -m tests.benchmark [PART ...]."""

import os
import platform
import sys

import jax

from tests.benchmark.building import builds
from tests.benchmark.fitting import fits
from tests.benchmark.interfaces import interfaces
from tests.benchmark.page import pages
from tests.benchmark.training import many, runs, scaling, sweeps, variety

PARTS = {
    part.__name__: part
    for part in (sweeps, variety, many, fits, runs, scaling, builds, interfaces, pages)
}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"The parts are {', '.join(PARTS)}, not {', '.join(unknown)}.")
device = f"{os.cpu_count()} cores, {jax.default_backend()}"
print(f"Python {platform.python_version()}, JAX {jax.__version__}, {device}.")
for name in sys.argv[1:] or PARTS:
    PARTS[name]()
