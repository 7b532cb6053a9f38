"""The article's language: every word of the interface, and how numbers are written."""

import re
from functools import cached_property
from pathlib import Path
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.numbers import format_decimal, format_percent, get_decimal_symbol, get_group_symbol

from jaxboundary.core.checks import InputError
from jaxboundary.site.mistakes import BUILT_IN, MistakeError, unknown
from jaxboundary.site.reading.front import Front, read_text, read_toml

Words = dict[str, Any]
ENGLISH = BUILT_IN / "words" / "en.toml"
PLURALS = {"zero", "one", "two", "few", "many", "other"}


class Language:
    """A tag such as "en" or "pt-BR", its words, and the filters that write numbers as it does."""

    def __init__(self, tag: str, folder: Path | None = None) -> None:
        self.tag, self.folder = tag, folder
        try:
            self.locale = Locale.parse(tag, sep="-")
        except (ValueError, UnknownLocaleError):
            self.locale = Locale("root")
        if self.locale.language == "root" or not re.fullmatch(r"[a-zA-Z]{2,3}(-[a-zA-Z\d]+)*", tag):
            rule = 'lang must be a language tag such as "en", "de" or "pt-BR"'
            raise InputError(f"{rule}, but is {tag!r}.")

    @cached_property
    def translations(self) -> list[Path]:
        """The author's files of words for it, from the most general."""
        names = dict.fromkeys(["en", self.tag.partition("-")[0], self.tag]) if self.folder else {}
        paths = [Path(self.folder or "", "words", f"{name}.toml") for name in names]
        return list(filter(Path.is_file, paths))

    @cached_property
    def words(self) -> Words:
        """The English, with the author's `words/LANG.toml` laid over it."""
        words = read_toml(ENGLISH, read_text(ENGLISH)).table
        for path in self.translations:
            front = read_toml(path, read_text(path))
            words = _translated(words, front.table, front, ())
        return words

    def translate(self, text: str) -> str:
        """One of the English words, a number, or both, as this language has it."""
        found = re.fullmatch(r"(?:(.*) )?([−+]?[\d,]*\.?\d+%?)", text)
        if not found or (found[1] and found[1] not in self._glossary):
            return self._glossary.get(text, text)
        marks = get_group_symbol(self.locale), get_decimal_symbol(self.locale)
        number = found[2].translate(dict(zip(map(ord, ",."), marks, strict=True)))
        return f"{self._glossary[found[1]]} {number}" if found[1] else number

    @cached_property
    def _glossary(self) -> dict[str, str]:
        english = Language("en").words if self.translations else {}
        return {
            word: self.words[table][key]
            for table in english
            for key, word in english[table].items()
            if isinstance(word, str) and word != self.words[table][key] and "{" not in word
            if isinstance(self.words[table][key], str)
        }

    def number(self, value: float, decimals: int | None = None) -> str:
        """With grouped thousands and a true minus sign. By default, 1.0 is 1 and 0.03 is 0.03."""
        value = _checked(value)
        rounded = f"{value:z.{decimals}f}" if decimals is not None else f"{value:z.12g}"
        whole, _, fraction = (
            f"{float(rounded):z.{12 if decimals is None else decimals}f}".partition(".")
        )
        fraction = fraction.rstrip("0") if decimals is None else fraction
        sign, digits = "−" * whole.startswith("-"), whole.lstrip("-")
        point = get_decimal_symbol(self.locale) * bool(fraction)
        return f"{sign}{format_decimal(digits, locale=self.locale)}{point}{fraction}"

    def percent(self, share: float) -> str:
        """To a tenth, since 97.7% is not solved and 99.6% is not all."""
        rounded = f"{100 * _checked(share):.1f}e-2"
        return format_percent(rounded, locale=self.locale, decimal_quantization=False)


def _translated(english: Any, given: Any, front: Front, keys: tuple[str, ...]) -> Any:
    """An author's figures may add whole tables of their own, but a stray key is a misspelling."""
    place, name = front.place(*keys), ".".join(keys)
    forms = _forms(english)
    if forms is None:
        if not isinstance(given, dict):
            raise MistakeError(place, f"{name} must be a table, as it is in the English")
        for key in given.keys() - english.keys() if keys else ():
            raise MistakeError(front.place(*keys, key), unknown("word", key, list(english)))
        shared = given.keys() & english.keys()
        laid = {key: _translated(english[key], given[key], front, (*keys, key)) for key in shared}
        return english | given | laid
    own = _forms(given)
    if own is None:
        raise MistakeError(place, f"{name} must be text in quotes, or plural forms with `other`")
    for blank in sorted(_blanks(own) - _blanks(forms)):
        raise MistakeError(place, unknown(f"blank in {name} called", blank, sorted(_blanks(forms))))
    return {"other": given} if isinstance(english, dict) and isinstance(given, str) else given


def _forms(entry: object) -> list[str] | None:
    """The texts of one word, or None for a table of words."""
    if isinstance(entry, dict):
        plural = "other" in entry and entry.keys() <= PLURALS
        return list(map(str, entry.values())) if plural else None
    return [entry] if isinstance(entry, str) else entry if isinstance(entry, list) else None


def _blanks(texts: list[str]) -> set[str]:
    return set(re.findall(r"\{(\w+)\}", str(texts)))


def _checked(value: Any) -> float:
    if value is None:
        raise InputError("this fact has no value for that run, so it cannot be quoted.")
    return float(value)  # A misspelt variable is reported here, by its name.
