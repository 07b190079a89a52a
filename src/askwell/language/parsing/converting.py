"""A quantity as a number in its slot's unit."""

import re
from typing import NamedTuple

from askwell.language.english.quantities import Quantity
from askwell.language.english.words import word_set
from askwell.language.parsing.lexicon import Field
from askwell.language.parsing.parse import Parse
from askwell.task.units import UNITS, Unit

IN_ALL = re.compile(r"\b(?:total|altogether|overall|all in|in all|for the (?:lot|whole|week|month|stay))\b")
EACH = re.compile(r"(?:each|(?:a|per) (?:head|person))\b")
ANY_MONEY = Unit("money", 1)
SUMS = word_set("amount total")  # slots that may be of money, or of anything else
NO_SUMS = word_set("year mileage floor rating score size number quantity count")


class Amount(NamedTuple):
    number: int | float
    near: bool  # it was rounded, or the caller may mean another unit than the slot's
    suits: bool  # the unit that was said is of the kind that the slot is known to measure


def amount_for(parse: Parse, quantity: Quantity, field: Field) -> Amount | None:
    """None if the slot cannot be given in that unit, as a weight cannot in years, nor euros in dollars."""
    kind, own, per, is_age = field.measure
    said, near = quantity.parts[0][0], False
    number, suits = said, bool(kind and quantity.name)
    if quantity.name:
        if field.is_headcount or not (measured := quantity.measured(kind)):
            return None
        said, unit = measured
        if unit.kind == "money" and not kind and not _may_be_money(parse, quantity, field):
            return None
        suits = suits or (unit.kind == "money" and not SUMS.isdisjoint(field.words))
        own = own or (ANY_MONEY if unit.kind == "money" else None)
        if own and own.currency and unit.currency not in ("", own.currency):
            return None
        number = said * unit.size / own.size if own else said
        near = not own or (unit != own and unit.rough != own.rough) or _is_ambiguous(parse, quantity, field)
    if per and quantity.per:
        # Nobody works every hour of the year, so another period is only a guess.
        number, near = number * per.size / quantity.per.size, near or per != quantity.per
    elif kind == "money" and EACH.match(" ".join(parse.words[quantity.last :])):
        near = near or "per" not in field.words
    elif per and IN_ALL.search(parse.utterance.line):
        near = True
    # What the caller said is never rounded, so that the agent can ask for a whole number.
    digits = 6 if number == said else 0 if field.slot.whole else 2 if abs(number) >= 1 else 3
    rounded = round(number, digits)
    if number and not rounded and not is_age:
        return None
    near = near or abs(rounded - number) > 1e-6
    return Amount(int(rounded) if rounded == int(rounded) else rounded, near, suits)


def _may_be_money(parse: Parse, quantity: Quantity, field: Field) -> bool:
    """Of a slot with no known unit. A plural name may be "doors" or "savings", so it needs a cue."""
    if not SUMS.isdisjoint(field.words):
        return True
    if not NO_SUMS.isdisjoint(field.words):
        return False
    cued = field in parse.question.asked or parse.evidence(field, quantity.start, quantity.end) > 0
    return cued or not field.is_tally


def _is_ambiguous(parse: Parse, quantity: Quantity, field: Field) -> bool:
    """Whether these pounds could be the goal's price or its weight."""
    kinds = {other.measure.kind for other in parse.lexicon.by_type["number"] if other.goal == field.goal}
    senses = kinds.intersection(unit.kind for unit in UNITS[quantity.name])
    return len(senses) > 1 and field is not parse.question.requested
