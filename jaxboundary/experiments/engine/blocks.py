"""Scores for any number of rows from one compiled program, which takes a block at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np

from jaxboundary.core.network import Network
from jaxboundary.core.public import logits
from jaxboundary.data.points import Floats

BLOCK_WORK = 2**19
"""Rows times weights: enough to hide the cost of a call, and little enough to spend on one row."""


def logits_in_blocks(net: Network, x: Floats, program: Callable[..., Any] = logits) -> Floats:
    """`logits`, or a `program` that stands for it, in float64."""
    rows = int(np.clip(BLOCK_WORK // sum(w.size + b.size for w, b in net.layers), 16, 4096))
    # Real rows fill the last block, since a feature map may not be defined at 0.
    padded = np.resize(
        x.astype(net.layers[0].w.dtype), (max(1, -(-len(x) // rows)), rows, net.inputs)
    )
    return np.concatenate([program(net, block) for block in padded], dtype=np.float64)[: len(x)]
