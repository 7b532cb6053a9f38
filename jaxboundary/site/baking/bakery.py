"""A figure's data, facts and still: from its module in `site/figures/`, or else by default."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from jaxboundary.experiments.storage import Json
from jaxboundary.site.baking.packing import as_json
from jaxboundary.site.baking.placed import Placed, run_chunks
from jaxboundary.site.cache import Cache, Files


@dataclass(frozen=True)
class Baked:
    """Each part is made when first wanted, unless it is cached under the same `key`."""

    placed: Placed
    key: str
    cache: Cache

    def chunks(self) -> Files:
        """JSON for the figure's script, by name."""

        def pack() -> Files:
            chunks = (self._own("data") or run_chunks)(self.placed)
            return {name: as_json(chunk) for name, chunk in chunks.items()}

        return self.cache.remember((self.key, "data"), pack)

    def facts(self) -> Json:
        """Plain values for the figure's template."""

        def measure() -> Json:
            own = self._own("facts")
            return own(self.placed) if own else {}

        return self.cache.remember((self.key, "facts"), measure)

    def still(self) -> bytes:
        """An SVG for print and for readers without scripts, or nothing if there is no run."""

        def draw() -> bytes:
            from jaxboundary.site.baking import stills  # A cached build never loads matplotlib.

            own = self._own("still") or (stills.of_runs if self.placed.sweeps else None)
            return stills.drawn(own, self.placed) if own else b""

        return self.cache.remember((self.key, "still"), draw)

    def _own(self, name: str) -> Callable[[Placed], Any] | None:
        module = f"jaxboundary.site.figures.{self.placed.kind.replace('-', '_')}"
        return getattr(import_module(module), name, None) if find_spec(module) else None
