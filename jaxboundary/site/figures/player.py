"""One run, with its numbers and its loss."""

from jaxboundary.core.checks import InputError
from jaxboundary.experiments.storage import Json
from jaxboundary.site.baking.placed import Placed, check_step, run_chunks


def data(placed: Placed) -> dict[str, Json]:
    """The run's chunk, if there is just one run."""
    check_step(placed)
    if (count := sum(map(len, placed.sweeps))) != 1:
        cure = 'Give it a pick such as "best", or show several with the compare or atlas figure.'
        cure = cure if count else 'Name one, as in run="NAME".'
        raise InputError(f"the player figure takes one run, but was given {count:,}. {cure}")
    return run_chunks(placed)
