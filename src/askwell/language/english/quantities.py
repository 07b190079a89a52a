"""Numbers with their units: "a fortnight", "two stone four", "£100 a week"."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from askwell.language.english.numerals import PARTS, SHARES, find_numbers
from askwell.language.english.utterance import Utterance
from askwell.task.units import UNITS, Kind, Unit, unit_called

SYMBOLS = ("£", "$", "€")
SHARE = re.compile(rf"(?<!\S)(?:{'|'.join(SHARES)})n?(?= (?P<unit>[a-z]{{3,}}))")
AND_A_PART = re.compile(rf"and a ({'|'.join(PARTS)})\b")
# What a bare number after a unit counts: "five foot ten".
SMALLER = {
    UNITS[larger][0]: smaller
    for larger, smaller in map(
        str.split, ("£ p", "$ p", "€ p", "kg g", "stone lb", "m cm", "ft inch", "h min")
    )
}


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int  # short of a unit that follows a number, as that may be a slot's cue too
    last: int  # the end of all its words
    parts: tuple[tuple[float, str], ...]  # each number with its unit's name, or ""
    per: Unit | None = None

    @property
    def name(self) -> str:
        return self.parts[0][1]

    def measured(self, kind: Kind | None) -> tuple[float, Unit] | None:
        """How many of its first unit this is, if it is of that kind."""
        for first in UNITS.get(self.name, ()):
            units = [unit for _, name in self.parts if (unit := unit_called(name, first.kind))]
            if kind in (None, first.kind) and len(units) == len(self.parts):
                sizes = (number * unit.size for (number, _), unit in zip(self.parts, units, strict=True))
                return sum(sizes) / first.size, first
        return None


def find_quantities(utterance: Utterance, apart: Collection[Unit] = ()) -> list[Quantity]:
    """Every number, with or without a unit. Two of the units in `apart` are never added up."""
    found: list[Quantity] = []
    for quantity in sorted(_simple(utterance), key=lambda each: (each.start, -each.last)):
        previous = found[-1] if found else None
        if previous and quantity.start < previous.last:
            continue
        if previous and (whole := _added(utterance, previous, quantity, apart)):
            found[-1] = whole
            continue
        if previous and _is_range(utterance, previous, quantity):
            found[-1], quantity = _in_unit_of(previous, quantity), _in_unit_of(quantity, previous)
        found.append(quantity)
    return found


def _simple(utterance: Utterance) -> Iterator[Quantity]:
    for start, end, number in find_numbers(utterance):
        after = end + (utterance.word(end) == "of" and utterance.words[start] == "a")
        if start and _unit_at(utterance, start - 1) in SYMBOLS and not _follows_number(utterance, start - 1):
            if utterance.word(end) in ("m", "mil"):
                end, number = end + 1, number * 1_000_000
            yield _extended(utterance, Quantity(start, end, end, ((number, _unit_at(utterance, start - 1)),)))
        elif utterance.joined(after) and (name := _unit_at(utterance, after)):
            yield _extended(utterance, Quantity(start, after, after + 1, ((number, name),)))
        else:
            yield _extended(utterance, Quantity(start, end, end, ((number, ""),)))
    for match in SHARE.finditer(utterance.line):
        if match["unit"] in UNITS:
            start, end = utterance.place(match)
            part = SHARES[match[0].removesuffix("n")], match["unit"]
            yield _extended(utterance, Quantity(start, end + 1, end + 1, (part,)))


def _unit_at(utterance: Utterance, index: int) -> str:
    if utterance.word(index) not in UNITS:
        return ""
    written = utterance.written(index, index + 1)
    return written if written in SYMBOLS else utterance.words[index]


def _follows_number(utterance: Utterance, index: int) -> bool:
    """As the sign of "25€" does."""
    touches = utterance.tokens[index].end == utterance.tokens[index + 1].start
    return utterance.word(index - 1)[:1].isdigit() and not touches


def _extended(utterance: Utterance, quantity: Quantity) -> Quantity:
    """With the "and a half" or the "per night" that follows it."""
    words, last = utterance.words, quantity.last
    if quantity.name and (part := AND_A_PART.match(" ".join(words[last : last + 3]))):
        last += 3
        parts = ((quantity.parts[0][0] + PARTS[part[1]], quantity.name),)
        quantity = replace(quantity, end=last, last=last, parts=parts)
    rate = utterance.joined(last) and words[last] in ("a", "an", "per", "each")
    if rate and (per := unit_called(utterance.word(last + 1), "time")):
        return replace(quantity, last=last + 2, per=per)
    return quantity


def _added(
    utterance: Utterance, first: Quantity, second: Quantity, apart: Collection[Unit]
) -> Quantity | None:
    """As in "two weeks and three days"."""
    between = utterance.words[first.last : second.start]
    if not first.name or first.per or between not in ([], ["and"]) or not utterance.joined(first.last):
        return None
    number, name = second.parts[0]
    ends = not utterance.joined(second.end) or utterance.words[second.end] == "please"
    for larger in UNITS[first.parts[-1][1]]:
        smaller = name or (SMALLER.get(larger, "") if ends and first.name not in SYMBOLS else "")
        unit = unit_called(smaller, larger.kind)
        if not unit or (unit in apart and larger in apart):
            continue
        if unit.size * (1 if name else number) < larger.size:
            return replace(second, start=first.start, parts=(*first.parts, (number, smaller)))
    return None


def _is_range(utterance: Utterance, first: Quantity, second: Quantity) -> bool:
    """As in "two or three weeks" and "a week or two"."""
    between = utterance.words[first.last : second.start]
    if first.name:
        return between == ["or"] and not utterance.joined(second.end)
    return between in (["or"], ["to"]) or (
        between == ["and"] and utterance.word(first.start - 1) == "between"
    )


def _in_unit_of(quantity: Quantity, other: Quantity) -> Quantity:
    if quantity.name:
        return quantity
    return replace(quantity, parts=((quantity.parts[0][0], other.name),), per=quantity.per or other.per)
