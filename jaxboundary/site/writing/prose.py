"""What prose can do besides quoting: claim, point at a figure, and link to the lab."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from jaxboundary.core.checks import InputError
from jaxboundary.site.links import in_sweep, lab_link
from jaxboundary.site.mistakes import BUILT_IN, MistakeError, Place, calling_place, unknown
from jaxboundary.site.training.study import Study
from jaxboundary.site.writing.placing import Copy

FIGURE = re.compile(r'<figure id="figure-([\w-]+)".*?</figure>', re.DOTALL)
POINTER = re.compile(r'<a\b([^>]*?)href="#(?:figure-([\w-]+)|(lab)(\?[^"]*))"(.*?)</a>', re.DOTALL)
NUMBER = "<!--number-->"
"""Stands for a figure's number until the whole page is known."""


class FalseClaimError(InputError):
    """The runs do not show what the article says that they do."""


@dataclass
class Prose:
    """The functions that a section calls, and what they leave to check at the end."""

    study: Study
    false: list[tuple[Place, str]] = field(default_factory=list)

    def claim(self, holds: object, saying: str) -> str:
        """State what the prose relies on. It prints nothing."""
        if not holds:
            self.false.append((calling_place(), saying))
        return ""

    def check_claims(self) -> None:
        """Raise, naming every claim that is false."""
        lines = [
            f"{place}: the runs do not bear out that {saying}." for place, saying in self.false
        ]
        if lines:
            ours = all(str(place.file).startswith(str(BUILT_IN)) for place, _ in self.false)
            report = " Please report this, with your version of JAX." * ours
            raise FalseClaimError(
                "\n".join(dict.fromkeys(lines)) + f" Nothing was published.{report}"
            )

    def ref(self, figure: str) -> Markup:
        """A link such as "Figure 3", to a figure by its kind or its id."""
        link = self.study.environment.get_template("reference.html")
        return Markup(link.render(figure=figure, number=Markup(NUMBER)).strip())

    def lab_link(self, run: Any = None, **settings: Any) -> str:
        """The address that opens the lab on a run, or with some settings."""
        model = None if run is None else next(iter(self.study.runs(run))).model
        known: Any = self.study.environment.globals
        files = [data.name for data in known["own"]]
        baked = model is not None and in_sweep(model, known["config"].axes, files)
        return lab_link(model, files=files, baked=baked, **settings)


def aim(sections: Sequence[tuple[Place, str]], copies: Sequence[Copy]) -> list[Markup]:
    """Each section's HTML, with every link to a kind of figure aimed at the nearest copy.

    A copy in the same section is nearer than any other. Without a lab, a link to it is plain text.
    """
    kinds = {copy.id: copy.kind for copy in copies}
    spots = [
        (found[1], section, *found.span())
        for section, (_, html) in enumerate(sections)
        for found in FIGURE.finditer(html)
    ]
    numbers = {name: number for number, (name, *_) in enumerate(spots, 1)}

    def nearest(wanted: str, section: int, at: int) -> str | None:
        def distance(spot: tuple[str, int, int, int]) -> tuple[int, int]:
            _, other, start, end = spot
            if other != section:
                return abs(other - section), start if other > section else -end
            between = sections[section][1][min(end, at) : max(start, at)]
            return 0, 0 if start <= at < end else len(re.sub("<[^>]*>", "", between)) + 1

        fitting = [spot for spot in spots if wanted in (spot[0], kinds.get(spot[0]))]
        return min(fitting, key=distance)[0] if fitting else None

    def aimed(section: int) -> Markup:
        place, html = sections[section]

        def pointer(found: re.Match[str]) -> str:
            before, figure, lab, query, rest = found.groups()
            target = nearest(figure or lab, section, found.start())
            if target:
                address = f"{target}{query}" if lab else f"figure-{target}"
                return f'<a{before}href="#{address}"{rest}</a>'.replace(
                    NUMBER, str(numbers[target])
                )
            if lab:
                return rest.partition(">")[2]
            raise MistakeError(
                place, no_figure(figure, list(dict.fromkeys([*kinds.values(), *kinds])))
            )

        def numbered(found: re.Match[str]) -> str:
            return found[0].replace(NUMBER, str(numbers[found[1]]))

        return Markup(FIGURE.sub(numbered, POINTER.sub(pointer, html)))

    return list(map(aimed, range(len(sections))))


def no_figure(name: str, placed: list[str]) -> str:
    """The message for a phrase or a link that is aimed at nothing."""
    return f"on this page, {unknown('figure', name, placed)}"
