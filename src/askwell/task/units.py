"""Units of measure, and the one that a slot's numbers are in."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from askwell.task.model import Goal, Slot
from askwell.task.spelling import spoken

Kind = Literal["money", "weight", "length", "volume", "time"]
SAMPLED_ROWS = 20


class Unit(NamedTuple):
    kind: Kind
    size: float  # in the kind's base unit
    currency: str = ""
    rough: bool = False  # its size varies, as a month's does
    name: str = ""  # to say after a number


def _sized(kind: Kind, sizes: dict[str, float], rough: bool = False) -> dict[str, Unit]:
    """The first of a unit's names is the one to say."""
    return {names: Unit(kind, size, rough=rough, name=names.split()[0]) for names, size in sizes.items()}


_NAMED = {
    "£ pound quid gbp": Unit("money", 1, "£"),
    "$ dollar buck usd": Unit("money", 1, "$"),
    "€ euro eur": Unit("money", 1, "€"),
    "cent pence p": Unit("money", 0.01),
    **_sized("weight", {"gram g gramme": 1, "kilo kg kilogram kilogramme": 1000, "tonne": 1e6}),
    **_sized("weight", {"ounce oz": 28.349523125, "pound lb": 453.59237, "stone": 6350.29318}),
    **_sized("weight", {"ton": 1e6}, rough=True),
    **_sized("length", {"millimetre mm millimeter": 1, "centimetre cm centimeter": 10}),
    **_sized("length", {"metre m meter": 1000, "kilometre km kilometer": 1e6}),
    **_sized("length", {"inch inches": 25.4, "foot ft feet": 304.8, "yard": 914.4, "mile": 1_609_344}),
    **_sized("volume", {"millilitre ml milliliter": 1, "litre l liter": 1000}),
    **_sized("volume", {"pint": 568.26125, "gallon": 4546.09}, rough=True),
    **_sized("time", {"second sec": 1, "minute min": 60, "hour h hr": 3600, "day night": 86_400}),
    **_sized("time", {"week": 604_800, "fortnight": 1_209_600}),
    **_sized("time", {"month": 2_629_800, "year yr": 31_557_600}, rough=True),
}
# A pound is money first, and then a weight.
UNITS: dict[str, list[Unit]] = {}
for _names, _unit in _NAMED.items():
    for _name in _names.split():
        for _form in (_name, _name + "s")[: 1 + (len(_name) > 1)]:
            UNITS.setdefault(_form, []).append(_unit)

_KINDS: dict[Kind, str] = {
    "money": "price|cost|fare|fee|rent|budget|salary|deposit",
    "weight": "weight|weigh",
    "length": "distance|height|width|depth|radius|mileage",
    "volume": "volume",
    "time": "duration|age|old",
}
_WORD = re.compile(r"[a-z]+|[£$€/]")
POWER = re.compile(r"([ck]?m|ft)([23²³])(?!\w)")
_PER = ("per", "a", "an", "each", "/")


class Measure(NamedTuple):
    """What is known of a slot's numbers."""

    kind: Kind | None = None
    unit: Unit | None = None
    per: Unit | None = None  # the period of a rate
    is_age: bool = False


def unit_called(word: str, kind: Kind | None) -> Unit | None:
    return next((unit for unit in UNITS.get(word, ()) if kind in (None, unit.kind)), None)


def with_powers_spelt(text: str) -> str:
    """Writes 45 m² as 45 sqm, which has one number and is no length."""
    return POWER.sub(lambda found: ("sq" if found[2] in "2²" else "cu") + found[1], text)


def measure_of(goal: Goal, slot: Slot) -> Measure:
    """From the slot's name, label and column, or else its question, or else its cells."""
    names = [_WORD.findall(spoken(name)) for name in (slot.name, slot.label, slot.column or "")]
    ask = _WORD.findall((slot.ask or "").lower())
    # "How many bags are over the weight limit?" asks for no weight.
    subjects = names if "many" in ask else [*names, ask]
    kinds = (
        kind
        for words in subjects
        for kind, pattern in _KINDS.items()
        if any(re.fullmatch(pattern, word) for word in words)
    )
    kind = next(kinds, None)
    is_age = kind == "time" and any(word in ("age", "old") for words in subjects for word in words)
    rows = goal.table.rows[:SAMPLED_ROWS] if goal.table else ()
    cells = [_WORD.findall(with_powers_spelt(str(row[slot.column]).lower())) for row in rows if slot.column]
    words = [
        *(word for name in names for word in _in_name(name, kind)),
        *(word for before, word in pairwise(ask) if before in ("in", "many")),
        *(cell[0] for cell in cells if cell),
        *["years"] * is_age,
    ]
    unit = next(filter(None, (unit_called(word, kind) for word in words)), None)
    periods = (
        unit_called(word, "time")
        for text in (*names, ask)
        for before, word in pairwise(text)
        if before in _PER
    )
    return Measure(unit.kind if unit else kind, unit, next(filter(None, periods), None), is_age)


def _in_name(name: list[str], kind: Kind | None) -> Iterator[str]:
    """The words that may be a unit: not those of `day_tickets`, `price_per_night`, `year` or `age_min`."""
    for before, word, after in zip(["", *name], name, [*name[1:], ""], strict=False):
        unit = unit_called(word, kind)
        if unit and before not in _PER and not (word == "min" and "duration" not in name):
            plain = unit.kind != "time" and (kind or (len(word) > 1 and not after))
            if plain or word.endswith("s") or after == "count" or "duration" in name or word in "£$€":
                yield word
