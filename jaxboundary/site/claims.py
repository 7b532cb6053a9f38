"""What the prose asserts about the runs. A build in which one is false publishes nothing."""

import math
from collections.abc import Mapping

import numpy as np

from jaxboundary.experiments.storage import Json
from jaxboundary.plots.palette import UNDECIDED
from jaxboundary.site.failures import WOBBLE, Failure, overfit, rises
from jaxboundary.site.lessons import Lessons


class FalseClaimError(RuntimeError):
    """The runs do not show what the article says that they do."""


def check_claims(lessons: Lessons, failures: Mapping[str, Failure], facts: Json) -> None:
    """Raise, naming every claim that is false."""
    claims = _lesson_claims(lessons, facts) | _failure_claims(failures, facts)
    if false := [claim for claim, holds in claims.items() if not holds]:
        raise FalseClaimError(
            f"the runs do not bear out the article's claim that {'; or that '.join(false)}. "
            "Nothing was published. Please report this, with your version of JAX."
        )


def _lesson_claims(lessons: Lessons, facts: Json) -> dict[str, bool]:
    table, units, contrasts = facts["table"], facts["units"], facts["contrasts"]
    toys = [facts["opening"][name] for name in ("xor", "circles", "moons", "spiral")]
    xor, circles, moons, spiral = (toy["steps_to_solve"] or 0 for toy in toys)
    settled = lessons.giveup.network.layers[0]
    return {
        "16 units solve the spiral and the gentler sets": all(map(_solved, toys)),
        "moons takes longer than XOR and circles, and the spiral longest": (
            max(xor, circles) < moons < spiral
        ),
        "one neuron separates the blobs, from a start worse than guessing": (
            _solved(facts["pulls"]) and facts["pulls"]["first_loss"] > math.log(2)
        ),
        "the table's step is the one that training takes, and lowers the loss": bool(
            np.allclose(np.subtract(table["before"], table["mean"]), table["after"], atol=1e-5)
            and table["losses"][1] < table["losses"][0]
        ),
        "a line gets three corners of XOR, at a loss above ln 2": (
            facts["by_hand"]["accuracy"] == 0.75 and facts["by_hand"]["loss"] > math.log(2)
        ),
        "the neuron ends at ln 2 on XOR, with w = 0 and b = 0": bool(
            abs(facts["giveup"]["loss"] - math.log(2)) < 1e-5
            and np.abs(settled.w).sum() + np.abs(settled.b).sum() < UNDECIDED / 2
        ),
        "four tanh or ReLU units solve circles, and linear ones do not": (
            _solved(units["tanh"]) and _solved(units["relu"]) and not _solved(units["linear"])
        ),
        "two units solve the corners from some starts, but not all": (
            0 < facts["unfold"]["solved"] < facts["unfold"]["starts"]
        ),
        "four units, or a crawling rate, leave the spiral unsolved": (
            contrasts["narrow"]["outcome"] == contrasts["crawl"]["outcome"] == "unsolved"
        ),
        "a rate of 10 makes the loss wobble": (rises(lessons.contrasts["leap"]) >= WOBBLE),
    }


def _failure_claims(failures: Mapping[str, Failure], facts: Json) -> dict[str, bool]:
    claims = {
        f'the "{name}" run fails and its cure succeeds': run.outcome != "solved" == cure.outcome
        for name, (run, cure, _) in failures.items()
        if name != "overfit"
    }
    memorised = facts["failures"]["overfit"]
    return claims | {
        "no start solves the narrow network": failures["narrow"].tally == 0,
        "the slow run's loss never rises": rises(failures["slow"].run) == 0,
        "the overshooting run's loss keeps rising": failures["overshoot"].tally >= WOBBLE,
        "large steps kill ReLUs": failures["dead"].tally > 0,
        "other starts of the unlucky network succeed": failures["start"].tally > 0,
        "the overfitted run learns its points while its test loss climbs": (
            _solved(memorised["run"]) and overfit(failures["overfit"].run) > 0.1
        ),
        "weight decay does better on the test points": (
            memorised["cure"]["test_loss"] < memorised["run"]["test_loss"]
            and memorised["cure"]["test_accuracy"] > memorised["run"]["test_accuracy"]
        ),
    }


def _solved(run: Json) -> bool:
    return bool(run["outcome"] == "solved")
