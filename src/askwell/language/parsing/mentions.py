"""Every way in which some words of an utterance could be a value of a slot."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from askwell.language.english.dates import find_dates, on_calendar
from askwell.language.english.numerals import find_digits, find_numbers, ordinal
from askwell.language.english.times import find_times
from askwell.language.english.words import EVERYDAY, FRAME, UNITS, singular
from askwell.language.parsing.lexicon import HINT, Field, Listed
from askwell.language.parsing.parse import Parse
from askwell.task.model import Slot, Value

POINTERS = frozenset(
    {"the", "that", "this", "which", "another", "any", "other", "no", "either", "each", "good"}
)
FEW = 8
UNIT_KEYS = frozenset(map(singular, UNITS))


@dataclass
class Mention:
    start: int
    end: int
    field: Field
    values: list[Value]  # more than one if the words have several readings
    doubtful: bool = False  # it counts only if the slot was asked for or has a cue here
    fit: float = 0.0  # below zero if the words suit the slot badly
    near: bool = False
    partial: bool = False
    evidence: float = 0.0


def find_mentions(parse: Parse) -> list[Mention]:
    found = [
        mention for start, end, listed in parse.listed for mention in of_listed(parse, start, end, listed)
    ]
    for kind, find in (("date", _dates), ("time", _times), ("number", _numbers), ("digits", _digits)):
        if fields := parse.lexicon.by_type.get(kind):
            found += find(parse, fields)
    return credible(parse, found)


def credible(parse: Parse, mentions: list[Mention]) -> list[Mention]:
    for mention in mentions:
        mention.evidence = parse.evidence(mention.field, mention.start, mention.end)
    return [
        mention
        for mention in mentions
        if not mention.doubtful or mention.field in parse.question.asked or mention.evidence >= HINT
    ]


def of_listed(
    parse: Parse, start: int, end: int, listed: list[Listed], near: bool = False
) -> Iterator[Mention]:
    values: dict[Field, list[Value]] = defaultdict(list)
    common = all(each.common for each in listed)
    for each in listed:
        for field in each.fields:
            if each.value not in values[field]:
                values[field].append(each.value)
    for field, readings in values.items():
        if len(readings) > 1:
            # Values that differ only in a sign or an ending: "A+" and "A-", "Mill" and "Mills".
            rest = parse.utterance.text[parse.utterance.tokens[start].start :].casefold()
            written = [value for value in readings if rest.startswith(str(value).casefold())]
            readings = [max(written, key=lambda value: len(str(value)))] if written else readings
        if not common:
            yield Mention(start, end, field, readings, near=near)
        elif _stands_out(parse, start, end, field):
            yield Mention(start, end, field, readings, fit=-1.0, near=near)


def _stands_out(parse: Parse, start: int, end: int, field: Field) -> bool:
    """Whether ordinary words are meant as a value: "to Nice", but not "a nice day" or "to book a room"."""
    words, after = parse.words[start:end], parse.utterance.word(end)
    others = [word for index, word in enumerate(parse.words) if not start <= index < end and word != "please"]
    if FRAME.issuperset(words):
        return not others and field in parse.question.asked
    last = not parse.utterance.joined(end) or after in ("please", "to", "from", "on", "and", "at", "1", "not")
    evidence = parse.evidence(field, start, end)
    if last and (field in parse.question.asked or evidence):
        return True
    if any(mark.start == end and evidence for mark in parse.marks.get(field, ())):
        return True
    # Among a few adjectives ("small", "large") it is one more; among names it is a coincidence.
    adjectives = len(field.slot.values) <= FEW and sum(map(_is_proper, field.slot.values)) * 2 < len(
        field.slot.values
    )
    return not others or (adjectives and field.goal == parse.question.goal)


def _is_proper(value: str) -> bool:
    return value[:1].isupper() and value.lower() not in EVERYDAY


def _in_range(slot: Slot, value: Value, today: date) -> bool:
    low, high = (today.isoformat() if limit == "today" else limit for limit in (slot.min, slot.max))
    return (low is None or value >= low) and (high is None or value <= high)  # type: ignore[operator]


def within_range(start: int, end: int, field: Field, values: list[Value], sure: bool, today: date) -> Mention:
    """Readings out of range are dropped. If all are, one is kept, so that the agent can say what is allowed."""
    if field.slot.type == "choice":
        listed: dict = field.numbers or field.times
        allowed = [listed[value] for value in values if value in listed]
        values = [str(value) for value in values]
    else:
        allowed = [value for value in values if _in_range(field.slot, value, today)]
    if allowed:
        return Mention(start, end, field, allowed, doubtful=not sure)
    return Mention(start, end, field, values[-1:], doubtful=not sure or field.counts, fit=-2.0)


def looks_back(field: Field, today: date) -> bool:
    """Whether the slot's dates lie in the past, as a birthday does."""
    latest = field.slot.max
    return bool({"birth", "born", "dob", "birthdate"} & set(field.words)) or (
        latest is not None and (latest == "today" or str(latest) <= today.isoformat())
    )


def _dates(parse: Parse, fields: list[Field]) -> Iterator[Mention]:
    question, utterance = parse.question, parse.utterance
    today = question.context.now.date()
    found = {}
    for field in fields:
        past = looks_back(field, today)
        spoken = str(question.confirmed.get(field, ""))
        month = date.fromisoformat(spoken) if field.slot.type == "date" and _is_iso(spoken) else None
        if (past, month) not in found:
            found[past, month] = find_dates(utterance, today, past, month)
        for start, end, readings, sure in found[past, month]:
            if not sure and utterance.joined(end) and utterance.word(end) not in FRAME | {"please"}:
                continue
            sure = sure or (utterance.word(start) == "the" and not _picks(parse, start))
            if field.weekdays:
                days = [date.fromisoformat(day).weekday() for day in readings if _is_iso(day)]
                if values := [field.weekdays[day] for day in days if day in field.weekdays]:
                    yield Mention(start, end, field, list(values), doubtful=not sure)
                continue
            gone = not past and readings[0] < today.isoformat() and _is_iso(readings[0])
            if not (gone and question.kind == "confirm" and len(utterance) == end - start):
                yield within_range(start, end, field, list(readings), sure and not gone, today)
        if field is question.requested and len(utterance) <= 2 and field.slot.type == "date":
            for start, end, number in find_numbers(utterance):
                if isinstance(number, int) and 0 < number < 32:
                    days_found = on_calendar(number, None, None, today, past)
                    yield within_range(
                        start, end, field, [day.isoformat() for day in days_found], False, today
                    )


def _picks(parse: Parse, start: int) -> bool:
    return (
        parse.question.kind in ("offer", "select", "menu", "which")
        and parse.utterance.word(start - 1) != "on"
    )


def _is_iso(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def _times(parse: Parse, fields: list[Field]) -> Iterator[Mention]:
    question = parse.question
    for start, end, readings, sure in find_times(parse.utterance):
        if not sure and (_counts_something(parse, end, None) or _is_pronoun(parse, start, end)):
            continue
        # "seven thirty" is hardly anything but a time.
        likely = sure or (end - start > 1 and parse.words[end - 1][-1] in "05")
        for field in fields:
            values: list[Value] = list(readings)
            offered = question.act.get("values", ()) if field is question.requested else ()
            values = [value for value in values if value in offered] or values
            mention = within_range(start, end, field, values, likely, question.context.now.date())
            if len(mention.values) == 2 and ":" in (spoken := str(question.spoken.get(field))):
                hour = int(spoken.split(":")[0])
                mention.values = [
                    min(mention.values, key=lambda time: abs(int(str(time).split(":")[0]) - hour))
                ]
            mention.fit -= 0 if likely else 0.5
            yield mention


def _numbers(parse: Parse, fields: list[Field]) -> Iterator[Mention]:
    utterance, question = parse.utterance, parse.question
    today = question.context.now.date()
    for start, end, number in find_numbers(utterance):
        if _is_pronoun(parse, start, end):
            continue
        before_noun = utterance.joined(end) and utterance.word(end) not in FRAME | {"please"}
        for field in fields:
            if not _counts_something(parse, end, field):
                rivals = sum(other.goal == field.goal for other in fields) > 1 or field.goal != question.goal
                sure = not (before_noun and (rivals or number == 1)) and parse.words[start][0].isdigit()
                mention = within_range(start, end, field, [number], sure, today)
                if parse.words[start][0].isdigit() or _suits_idiom(parse, field, start):
                    yield mention
    for field in fields:
        for mark in parse.marks.get(field, ()):
            if mark.cue.kind == "name" and (position := ordinal(utterance.word(mark.start - 1))):
                yield within_range(mark.start - 1, mark.end, field, [position], True, today)
            article = utterance.word(mark.start - 1)
            if (
                mark.cue.kind == "name"
                and utterance.joined(mark.start)
                and mark.cue.weight > 4
                and article == "no"
            ):
                yield within_range(mark.start - 1, mark.end, field, [0], True, today)
        if field is question.requested and parse.words[0] in ("none", "nobody", "nil"):
            yield within_range(0, 1, field, [0], True, today)


def _suits_idiom(parse: Parse, field: Field, start: int) -> bool:
    """ "A couple" counts anything; "just me" counts only people."""
    return parse.words[start] in ("a", "half") or field is parse.question.requested or field.is_headcount


def _counts_something(parse: Parse, end: int, field: Field | None) -> bool:
    """Whether the next word is a unit, or a slot's name, that is not this slot's."""
    if not parse.utterance.joined(end):
        return False
    named = {other for other in parse.after_number.get(end, ()) if other.counts}
    if named or parse.keys[end] not in UNIT_KEYS:
        return bool(named) and field not in named
    return field is None or field is not parse.question.requested or field.is_headcount


def _is_pronoun(parse: Parse, start: int, end: int) -> bool:
    """As in "that one", "the second one" and "the small one"."""
    if parse.words[start:end] != ["1"] or parse.utterance.written(start, end) == "1":
        return False
    before = parse.utterance.word(start - 1) if parse.utterance.joined(start) else ""
    described = before and before not in FRAME and parse.utterance.word(start - 2) in POINTERS | {"a", "an"}
    counted = end in parse.after_number
    return parse.utterance.word(end) == "way" or (
        not counted and bool(before in POINTERS or ordinal(before) or described)
    )


def _digits(parse: Parse, fields: list[Field]) -> Iterator[Mention]:
    runs = list(find_digits(parse.utterance))
    for field in fields:
        so_far = parse.question.context.digits if field is parse.question.requested else ""
        for start, end, readings in runs:
            if len(readings[0]) < 3 and (
                _counts_something(parse, end, None) or _is_pronoun(parse, start, end)
            ):
                continue
            # "No, it's 555" starts the number again.
            fresh = not {"no", "sorry", "again", "actually", "mean", "meant"}.isdisjoint(parse.words[:start])
            mention = digits_mention(start, end, field, readings, "" if fresh else so_far)
            if field is parse.question.requested or not mention.partial or len(readings[0]) > 2:
                yield mention
                so_far = str(mention.values[0]) if mention.partial else ""


def digits_mention(start: int, end: int, field: Field, readings: list[str], so_far: str) -> Mention:
    length = field.slot.length
    whole = [*readings, *(so_far + digits for digits in readings)]
    if fitting := [digits for digits in whole if len(digits) == length]:
        return Mention(start, end, field, [fitting[0]], doubtful=len(fitting[0]) < 4, fit=1.0)
    digits = so_far + readings[0]
    if length is None:
        return Mention(start, end, field, [digits], doubtful=len(digits) < 7, fit=-0.5)
    return Mention(start, end, field, [digits], doubtful=True, fit=-1.0, partial=len(digits) < length)
