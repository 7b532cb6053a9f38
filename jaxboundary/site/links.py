"""Addresses that open the lab ready set."""

from typing import Any
from urllib.parse import urlencode

from jaxboundary.experiments.model import Model


def lab_link(model: Model | None, step: int = 0, **settings: Any) -> str:
    """The address of the lab with this run's settings, or with these."""
    chosen = (model.record() if model else {}) | settings
    names = {"dataset": "dataset", "activation": "activation", "width": "width"}
    query = {
        key: chosen[name]
        for name, key in (names | {"learning_rate": "rate"}).items()
        if name in chosen
    }
    return "#lab?" + urlencode({"v": 1, **query, "step": step})
