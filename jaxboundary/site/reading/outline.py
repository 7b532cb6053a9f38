"""What the sections declare, and which of those runs and facts a name means."""

from dataclasses import dataclass
from typing import Any

from jaxboundary.core.checks import InputError
from jaxboundary.site.mistakes import BUILT_IN, MistakeError, Place, unknown
from jaxboundary.site.reading.front import Front, read_text, read_toml
from jaxboundary.site.reading.templates import Library

OPENING = ""
"""The name of the section under the title, which every article has."""
SHARED = "/"
"""The name under which `article.toml` declares the config's sweep."""
COMMON_OPTIONS = ("run", "runs", "caption", "try", "alt", "id", "still", "test", "frames")


def template_of(section: str) -> str:
    """The template that holds a section."""
    return "opening.html" if section == OPENING else f"sections/{section}.html"


def built_in_article() -> Front:
    """The default article's title and sections, and the runs that any section may use."""
    path = BUILT_IN / "article.toml"
    return read_toml(path, read_text(path))


@dataclass(frozen=True, eq=False)
class Declaration:
    """One table under `runs`, or one entry under `facts`, and the section that it belongs to."""

    group: str
    name: str
    section: str
    front: Front

    @property
    def value(self) -> Any:
        """As it was written."""
        return self.front.table[self.group][self.name]

    def place(self, *keys: str) -> Place:
        """Where it, or one of its keys, was written."""
        return self.front.place(self.group, self.name, *keys)


class Outline:
    """Every section that could be listed, so that one may quote the runs of another."""

    def __init__(self, library: Library, chosen: tuple[str, ...]) -> None:
        self.library = library
        self.chosen = (OPENING, *chosen)
        known = library.stems("sections")
        for name in chosen:
            if name not in known:
                hint = ' For your own, set templates = "." in the config.' * (not library.folder)
                raise InputError(f"in sections, {unknown('section', name, known)}{hint}")
        names = dict.fromkeys([*self.chosen, *known])
        self.fronts = {name: library.fronts(template_of(name)) for name in names}
        self.declared = {name: _declared(name, self.fronts[name]) for name in names}
        self.declared[SHARED] = _declared(SHARED, [built_in_article()], ("title", "sections"))
        self.kinds = library.stems("figures")

    def find(self, name: str, section: str) -> Declaration | None:
        """The section's own, or else another's. Lessons prefer lessons', and authors their own."""
        found = [own[name] for own in self.declared.values() if name in own]
        return min(
            found,
            key=lambda d: (d.section != section, self._is_own(d.section) != self._is_own(section)),
            default=None,
        )

    def no_such(self, name: str, section: str) -> str:
        """The message for a name that nothing declares."""
        names = [name for own in self.declared.values() for name in own]
        message = unknown("run or fact", name, list(dict.fromkeys(names)))
        if "Did you mean" in message:
            return message
        own = ", ".join(self.declared.get(section, ()))
        return f"there is no run or fact {name!r}. This section declares {own or 'none'}."

    def parts(self) -> list[str]:
        """The heading in the contents that each chosen section is under. One alone is no use."""
        lessons = built_in_article().table["sections"]
        parts: list[str] = []
        for name in self.chosen[1:]:
            # A lesson stays in its part, even where the lesson that begins that part is left out.
            heads = lessons[: lessons.index(name) + 1] if name in lessons else [name]
            fronts = [front.table for head in reversed(heads) for front in self.fronts[head]]
            named = [str(table["part"]) for table in fronts if "part" in table]
            parts.append(next(iter(named or parts[-1:]), ""))
        return parts if len(set(parts) - {""}) > 1 else [""] * len(parts)

    def defaults(self, kind: str) -> dict[str, Any]:
        """The options that a kind of figure declares."""
        fronts = self.library.fronts(f"figures/{kind}.html")
        return {key: value for front in reversed(fronts) for key, value in front.table.items()}

    def _is_own(self, section: str) -> bool:
        return not all(f.file.is_relative_to(BUILT_IN) for f in self.fronts.get(section, ()))


def _declared(
    section: str, fronts: list[Front], others: tuple[str, ...] = ("part",)
) -> dict[str, Declaration]:
    declared = {}
    for front in reversed(fronts):
        for key, table in front.table.items():
            if key in others:
                continue
            if key not in ("runs", "facts"):
                problem = unknown("key", key, ["runs", "facts", *others])
                raise MistakeError(front.place(key), f"{problem} Settings go under [runs.NAME].")
            if not isinstance(table, dict):
                raise MistakeError(front.place(key), f"{key} must be a table, as in [{key}]")
            for name in table:
                if key == "runs" and not isinstance(table[name], dict):
                    problem = f"{name} must stand under the name of a run, as in [runs.NAME]"
                    raise MistakeError(front.place(key, name), problem)
                if key == "facts" and name in front.table.get("runs", ()):
                    raise MistakeError(front.place(key, name), f"{name} is already a run's name")
                declared[name] = Declaration(key, name, section, front)
    return declared
