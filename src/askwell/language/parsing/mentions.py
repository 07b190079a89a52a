"""A way in which some words could be a value of a slot, and the mentions of values on a list."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from askwell.language.english.words import EVERYDAY, FRAME, STREETS, is_birth_date, word_set
from askwell.language.parsing.lexicon import FEW, HINT, WORDING, Field, Listed
from askwell.language.parsing.parse import Parse
from askwell.task.model import Value
from askwell.task.values import InvalidValue, coerce, read_date

OUT_OF_RANGE = -2.0
QUALIFIERS = word_set("north south east west northern southern eastern western x")
AFTER_VALUE = word_set("please to from on and at 1 not")
GREETING = re.compile(r"(?:morning|afternoon|evening) (?:i|we|my|can|could|love|mate|there|this)\b")
# What has happened, with no wish after it: "I missed a parcel this morning".
BYGONE = re.compile(
    r"\b(?:missed|came|rang|phoned|tried|ordered|received)(?: (?!for|to|so|and|but|can|want|need|like)\w+)*"
    r" (?:this \w+|today)$"
)


@dataclass
class Mention:
    start: int
    end: int
    field: Field
    values: list[Value]  # more than one if the words have several readings
    doubtful: bool = False  # it counts only if the slot was asked for, has a cue here, or is being corrected
    fit: float = 0.0  # below zero if the words suit the slot badly
    near: bool = False
    partial: bool = False
    evidence: float = 0.0
    others: Mention | None = None  # the children in a list of people, where they have a slot of their own


def credible(parse: Parse, mentions: Iterable[Mention]) -> Iterator[Mention]:
    """The mentions that count, each with the evidence for its slot."""
    for mention in mentions:
        mention.evidence = parse.evidence(mention.field, mention.start, mention.end)
        if _is_in_passing(parse, mention) or _is_no_wish(parse, mention) or _is_code(parse, mention):
            continue
        if not mention.doubtful or mention.evidence >= HINT or _is_expected(parse, mention):
            yield mention


def _is_code(parse: Parse, mention: Mention) -> bool:
    """Boat F29 has no 29 people."""
    figure = mention.field.slot.type in ("number", "time", "date") and parse.words[mention.start].isdigit()
    return figure and mention.evidence < HINT and parse.is_in_code(mention.start)


def _is_in_passing(parse: Parse, mention: Mention) -> bool:
    """Another goal of a menu may never come up, so it does not get the day in "about Monday's results"."""
    field = mention.field
    if parse.lexicon.task.order != "menu" or parse.question.goal is None or field.slot.type == "choice":
        return False
    if mention.evidence >= WORDING or field.goal in parse.goals_in_play():
        return False
    if field.slot.type == "digits" and any(each.counts for each in parse.question.asked):
        return True
    return (field.counts and parse.question.requested is not None) or any(
        parse.words[index].isalpha() and parse.words[index] not in EVERYDAY
        for index in parse.unexplained()
        if not mention.start <= index < mention.end
    )


def _is_no_wish(parse: Parse, mention: Mention) -> bool:
    """Unless it was asked for, a value is none in a greeting, a street's name or a tale of earlier today."""
    field, end, word = mention.field, mention.end, parse.utterance.word
    if word(mention.start - 1) == "since" and (field.weekdays or field.slot.type == "date"):
        return not looks_back(field, parse.question.today)
    if word(mention.start - 1) == "via" and field.side:
        return True
    if field is parse.question.requested:
        return False
    if end == 1 and not parse.question.spoken and GREETING.match(parse.utterance.line):
        return True
    if word(end) in STREETS and word(end) != "drive" and field.slot.values and parse.utterance.joined(end):
        return not parse.utterance.joined(end + 1) or word(end + 1) in FRAME
    end += word(end - 1) == "this"
    if word(end - 1) != "today" and word(end - 2) != "this":
        return False
    reports = any(slot.max == "today" for slot in parse.lexicon.goals[field.goal].slots)
    return not reports and bool(BYGONE.search(" ".join([*parse.before(end - 1, 7), word(end - 1)])))


def _is_expected(parse: Parse, mention: Mention) -> bool:
    question, field = parse.question, mention.field
    if field in question.asked or (parse.corrects and field in question.held):
        return True
    # A bare "twenty" to the open question should hear what is allowed.
    bare = mention.end - mention.start == len(parse.words) and mention.fit == OUT_OF_RANGE
    is_open = question.kind == "request" and not question.asked and field.goal == question.goal
    return bare and is_open and field not in question.held and field.slot.type != "time"


def as_day(value: Value | None) -> date | None:
    iso = read_date(value) if isinstance(value, str) else None
    return date.fromisoformat(iso) if iso else None


def looks_back(field: Field, today: date) -> bool:
    """Whether the slot's dates lie in the past, as a date of birth does."""
    latest = field.slot.max
    ended = latest is not None and (latest == "today" or str(latest) <= today.isoformat())
    return ended or is_birth_date(field.slot)


def allowed(field: Field, readings: Sequence[Value], today: date) -> list[Value]:
    """The readings of a number, a time or a date that the slot can take, as it spells them."""
    listed: dict = field.numbers or field.times
    values = []
    for reading in readings:
        try:
            values.append(coerce(field.slot, listed.get(reading, reading), today))
        except InvalidValue:
            continue
    return values


def of_readings(
    parse: Parse, start: int, end: int, field: Field, readings: Sequence[Value], sure: bool
) -> Mention:
    """Readings out of range are dropped. If all are, one is kept, for the agent to say what is allowed."""
    if values := allowed(field, readings, parse.question.today):
        return Mention(start, end, field, values, doubtful=not sure)
    return Mention(start, end, field, [readings[-1]], doubtful=not sure or field.counts, fit=OUT_OF_RANGE)


def of_listed(
    parse: Parse, start: int, end: int, listed: list[Listed], near: bool = False
) -> Iterator[Mention]:
    if not listed:
        return
    values: dict[Field, dict[Value, None]] = defaultdict(dict)
    for each in listed:
        for field in each.fields:
            values[field][each.value] = None
    names_slot = start in parse.named and any(
        mark[:2] == (start, end) and mark.cue.field.goal == parse.question.goal for mark in parse.names()
    )
    common = all(each.common for each in listed)
    # "Northern Ireland" may not be Ireland.
    if not QUALIFIERS.isdisjoint(parse.before(start, 1)):
        near = near or all(last != start for _, last, _ in parse.listed)
    for field, readings in values.items():
        # In "the city airport", the airport is a slot of this goal and no value of another.
        if names_slot and field.goal != parse.question.goal and not parse.evidence(field, start, end):
            continue
        if not common or _stands_out(parse, start, end, field):
            yield Mention(
                start, end, field, _as_written(parse, start, list(readings)), fit=-common, near=near
            )


def _as_written(parse: Parse, start: int, values: list[Value]) -> list[Value]:
    """Tell apart values that differ only in a sign or an ending: "A+" and "A-", "Mill" and "Mills"."""
    if len(values) == 1:
        return values
    rest = parse.utterance.text[parse.utterance.tokens[start].start :].casefold()
    written = [str(value) for value in values if rest.startswith(str(value).casefold())]
    return [max(written, key=len)] if written else values


def _stands_out(parse: Parse, start: int, end: int, field: Field) -> bool:
    """Whether ordinary words are meant as a value: "to Nice", but not "a nice day" or "to book a room"."""
    alone = {"please", "the"}.issuperset(parse.words[:start] + parse.words[end:])
    asked = field in parse.question.asked or (parse.corrects and field in parse.question.held)
    evidence = parse.evidence(field, start, end)
    labelled = evidence > 0 and any(mark.start == end for mark in parse.marks[field])
    if FRAME.issuperset(parse.words[start:end]):
        # "Size S" and "class A" have their slot's name beside them.
        named = evidence > 0 and any(m.end == start and m.cue.kind == "name" for m in parse.marks[field])
        ends = not parse.utterance.joined(end) or parse.words[end] == "please"
        named = named or (
            parse.before(start, 1) == ["the"] and field.goal == parse.question.goal
        )  # "the back"
        return (alone and asked) or (ends and (named or field is parse.question.requested))
    last = not parse.utterance.joined(end) or parse.words[end] in AFTER_VALUE
    if alone or labelled or (last and (asked or evidence > 0)):
        return True
    # Among a few adjectives ("small", "large") it is one more; among names it is a coincidence.
    values = field.slot.values
    names = sum(value[:1].isupper() and value.lower() not in EVERYDAY for value in values[:FEW])
    noun = end - start > 1 and parse.before(start, 1) in (["a"], ["an"])  # "a check up"
    return len(values) <= FEW and 2 * names < len(values) and (noun or field.goal == parse.question.goal)
