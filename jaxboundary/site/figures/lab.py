"""The lab, and the baked runs that its knobs turn between."""

from matplotlib.axes import Axes

from jaxboundary.experiments.model import Model
from jaxboundary.experiments.storage import Json
from jaxboundary.site.baking.catalogue import catalogue_of, data_chunks, rows_of
from jaxboundary.site.baking.packing import pack_run
from jaxboundary.site.baking.placed import Placed
from jaxboundary.site.baking.stills import end_and_loss


def data(placed: Placed) -> dict[str, Json]:
    """A chunk for each dataset, and one for each row of widths."""
    sweep = placed.options["sweep"]
    rows = {f"runs-{at}": {"runs": list(map(pack_run, row))} for at, row in rows_of(sweep).items()}
    return data_chunks(sweep, placed.notes) | rows


def facts(placed: Placed) -> Json:
    """What was baked, and the record of the run that is shown first."""
    catalogue = catalogue_of(placed.options["sweep"], placed.notes)
    return {"catalogue": catalogue, "first": _first(placed).record()}


def still(placed: Placed) -> Axes:
    """The run that is shown first."""
    return end_and_loss(_first(placed))


def _first(placed: Placed) -> Model:
    first = dict(catalogue_of(placed.options["sweep"], placed.notes)["first"])
    model: Model = placed.options["sweep"].select(learning_rate=first.pop("rate"), **first)
    return model
