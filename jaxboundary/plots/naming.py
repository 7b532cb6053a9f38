"""Words for settings, metrics and runs."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from jaxboundary.experiments.outcomes import percent
from jaxboundary.experiments.settings import SETTINGS
from jaxboundary.plots.courses import Course
from jaxboundary.plots.ticks import plain

SEEDS = ("seed", "data_seed")
WORDS = {
    "n": "points",
    "optimizer": "optimiser",
    "init_scale": "starting scale",
    "l1": "L1",
    "loss": "training loss",
    "accuracy": "training accuracy",
    "balanced_accuracy": "balanced training accuracy",
}
VALUES = {
    "relu": "ReLU", "gelu": "GELU", "silu": "SiLU", "leaky_relu": "leaky ReLU",
    "gd": "plain descent", "adam": "Adam", "cosine_adam": "cosine Adam", "newton": "Newton",
}  # fmt: skip
NOTHING = {
    "batch_size": "full batch",
    "feature_map": "plain features",
    "class_weight": "unweighted",
}


def spell(name: str) -> str:
    """A setting's or metric's name, for an axis."""
    return WORDS.get(name, name.replace("_", " "))


def spell_value(setting: str, value: Any) -> str:
    """A setting's value alone, for a tick."""
    if value is None:
        return NOTHING.get(setting, "default")
    if isinstance(value, tuple | list):
        if setting == "class_weight":
            return ", ".join(f"{label}: {weight:g}" for label, weight in value)
        return ("×" if setting == "width" else " ").join(map(str, value))
    if isinstance(value, float):
        return plain(value)
    return str(value) if setting == "dataset" else VALUES.get(str(value), str(value))


def describe(setting: str, value: Any) -> str:
    """One setting and its value in a few words."""
    text = spell_value(setting, value)
    if setting == "width" and not value:
        return "neuron"
    if setting in ("dataset", "activation", "optimizer") or (value is None and setting in NOTHING):
        return text
    if setting in ("n", "classes"):
        return f"{text} {spell(setting)}"
    short = {"learning_rate": "rate", "feature_map": "features"}
    return f"{short.get(setting) or spell(setting)} {text}"


def describe_score(metric: str, value: float) -> str:
    """One metric and its value in a few words, which say whose accuracy it is."""
    short = {"accuracy": "train", "test_accuracy": "test", "balanced_accuracy": "balanced"}
    if metric in short:
        return f"{short[metric]} {percent(value)}"
    return f"{metric.replace('_', ' ')} {plain(float(f'{value:.3g}'))}"


def settings_of(courses: Sequence[Course]) -> list[dict[str, Any]]:
    """How each was trained, which only a Model remembers. Numbers keep the digits that differ."""
    records = [course.model.settings.record() if course.model else {} for course in courses]
    for name in SETTINGS:
        short = shortened([record.get(name) for record in records])
        for record, value in zip(records, short, strict=True):
            record.update({name: value} if record else {})
    return records


def shortened(values: list[Any]) -> list[Any]:
    """With floats rounded to three digits, or as many more as keep them apart."""
    floats = {value for value in values if isinstance(value, float)}
    digits = next((n for n in range(3, 7) if len({f"{v:.{n}g}" for v in floats}) == len(floats)), 7)
    return [float(f"{v:.{digits}g}") if isinstance(v, float) else v for v in values]


def follows(records: Sequence[dict[str, Any]], name: str, leader: str) -> bool:
    """Whether the runs that agree on `leader` agree on `name` too."""
    pairs = {(repr(record.get(leader)), repr(record.get(name))) for record in records}
    return len(pairs) == len({lead for lead, _ in pairs})


def varying(records: Sequence[dict[str, Any]]) -> list[str]:
    """The settings that differ between the runs that have them, but for a dataset's own numbers."""
    known = [record for record in records if record]
    differ = [name for name in SETTINGS if len({repr(record[name]) for record in known}) > 1]
    implied = [
        n for n in differ if n != "dataset" and SETTINGS[n].of_data and follows(known, n, "dataset")
    ]
    return [name for name in differ if name not in implied]


def describe_all(record: dict[str, Any], names: Sequence[str]) -> list[str]:
    """Those settings that apply: Newton's method has no rate, and the user's points no noise."""
    known = [name for name in names if name in record]
    return [describe(n, record[n]) for n in known if record[n] is not None or n in NOTHING]


def name_courses(
    courses: Sequence[Course],
    separator: str = ", ",
    without: Sequence[str] = (),
    *,
    numbered: bool = True,
) -> list[str]:
    """Each by the user's name for it, or else by the settings that differ, but for `without`.

    Those that are still alike, in `without` too, are `numbered`.
    """
    records = settings_of(courses)
    shown = [name for name in varying(records) if name not in without]
    kinds = [
        type(course.checkpoints[0]).__name__ if course.checkpoints else "" for course in courses
    ]
    names, places = [], []
    for course, record, kind in zip(courses, records, kinds, strict=True):
        words = describe_all(record, shown)
        names.append([course.name] if course.name else words or [kind] * (len(set(kinds)) > 1))
        places.append(repr([names[-1], *map(record.get, without)]))
    seen, totals = Counter[str](), Counter(places)
    for course, words, place in zip(courses, names, places, strict=True):
        seen[place] += 1
        if numbered and (totals[place] > 1 or not (any(words) or without)):
            words.append(f"{'run' if course.run else 'model'} {seen[place]}")
    return [separator.join(filter(None, words)) for words in names]
