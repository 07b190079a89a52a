"""Mentions of dates, times and digits, and with them numbers: the same words are often several of these."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import pairwise

from askwell.language.english.dates import WEEKDAYS, find_dates, from_digits, misspelt_dates
from askwell.language.english.dialling import as_dialled_at_home
from askwell.language.english.numerals import ZEROS, find_digits, ordinal
from askwell.language.english.times import DAY_PART, SPELL, SPELLS, find_times, times_from_now
from askwell.language.english.words import is_birth_date, word_set
from askwell.language.parsing.amounts import number_mentions
from askwell.language.parsing.lexicon import Field
from askwell.language.parsing.mentions import OUT_OF_RANGE, Mention, allowed, as_day, looks_back, of_readings
from askwell.language.parsing.parse import Parse
from askwell.language.parsing.surroundings import (
    among_figures,
    before_noun,
    bounded,
    counts_another,
    is_age,
    is_pronoun,
    is_spelt_one,
)
from askwell.task.model import Value
from askwell.task.values import read_date

LIFETIME = 125  # in years; bare figures are no date further off
NO_DAYS = word_set("part week weekend time birthday anniversary")  # after "the second"
PAUSE = 2  # words between two groups of a number that was not asked for
AROUND_FIGURES = word_set("it is the on please")
YEAR = re.compile(r"(?<!\S)(?:19 ?\d\d|20[0-2]\d)$")
ENDING = re.compile(r"\b(?:(?:ends|ending|end)(?: in| with)?|last(?: \d)? digits? (?:is|are))$")
PHONES = word_set("phone telephone tel mobile cell")
AFRESH = word_set("no sorry again actually mean meant")


def figure_mentions(parse: Parse) -> Iterator[Mention]:
    for kind, find in (
        ("date", _dates),
        ("time", _times),
        ("number", number_mentions),
        ("digits", _digits),
        ("code", _codes),
    ):
        if fields := parse.lexicon.by_type.get(kind):
            yield from find(parse, fields)


def _dates(parse: Parse, fields: list[Field]) -> Iterator[Mention]:
    question, today = parse.question, parse.question.today
    found = {}
    for field in fields:
        past = looks_back(field, today)
        spoken = read_date(str(question.spoken[field])) if field in question.spoken else None
        key = past, as_day(spoken), as_day(question.beginning(field))
        if key not in found:
            found[key] = find_dates(parse.utterance, today, *key)
        for start, end, readings, sure, has_year in found[key]:
            if _ends_another(parse, start, field) or (
                ordinal(parse.words[end - 1]) and parse.utterance.word(end) in NO_DAYS
            ):
                continue
            # "This afternoon" is a day, and may be a value on a list as well.
            if parse.words[start] == "this" and parse.words[end - 1] in SPELLS:
                end -= any(first == end - 1 for first, _, _ in parse.listed)
            numbered = any(word[0].isdigit() for word in parse.words[start:end])
            if is_birth_date(field.slot) and not has_year and spoken and numbered:
                # To mend the day that was read back leaves its year.
                readings = [spoken[:4] + reading[4:] for reading in readings]
            elif is_birth_date(field.slot) and not has_year:
                # The year cannot be guessed, so the agent must say that it needs one.
                yield Mention(start, end, field, [parse.utterance.written(start, end)], True, OUT_OF_RANGE)
                continue
            bare = not sure and field is not question.requested and parse.words[start][0].isdigit()
            bare = bare or (not sure and bool(field.weekdays) and field is not question.requested)
            if sure or not (before_noun(parse, end) or (bare and parse.before(start, 1) != ["on"])):
                yield from _date(parse, start, end, field, readings, sure or _is_day(parse, start))
        if spoken and is_birth_date(field.slot):
            for year in YEAR.finditer(parse.utterance.line):
                mended = year[0].replace(" ", "") + spoken[4:]
                yield of_readings(parse, *parse.utterance.place(year), field, [mended], parse.corrects)
        if field is question.requested and field.slot.type == "date":
            yield from _bare_date(parse, field)
            for start, end, readings, *_ in misspelt_dates(parse.utterance, today, past):
                yield replace(of_readings(parse, start, end, field, readings, False), near=True, fit=-1.0)


def _ends_another(parse: Parse, start: int, field: Field) -> bool:
    """A stay "until Friday" does not begin then, though one that cannot begin until Friday does."""
    begins = field.first or not (field.side or parse.is_topical(field))
    return begins and parse.before(start, 1) == ["until"] and not parse.has("not")


def _date(
    parse: Parse, start: int, end: int, field: Field, readings: list[str], sure: bool
) -> Iterator[Mention]:
    today = parse.question.today
    days = [date.fromisoformat(day) for day in readings if read_date(day) == day]
    gone = bool(days) and days[0] < today and not looks_back(field, today)
    if field.weekdays:
        if values := [field.weekdays[day.weekday()] for day in days if day.weekday() in field.weekdays]:
            yield Mention(start, end, field, list(values), doubtful=gone or not sure)
        elif days and sure and not gone and field.goal == parse.question.goal:
            # A day with no rows must be answered, or the caller will think that they have it.
            yield Mention(start, end, field, [WEEKDAYS[days[0].weekday()]], fit=OUT_OF_RANGE)
    # A lone "yesterday" after a read-back is far likelier a misheard "yes" than a new date.
    elif not (gone and parse.question.kind == "confirm" and len(parse.words) == end - start):
        yield bounded(parse, of_readings(parse, start, end, field, readings, sure and not gone))


def _is_day(parse: Parse, start: int) -> bool:
    """Whether "the third" is a day, as it is where there is no list to pick from."""
    picks = parse.question.kind in ("offer", "select", "menu", "which") and parse.before(start, 1) != ["on"]
    return parse.words[start] == "the" and not picks


def _bare_date(parse: Parse, field: Field) -> Iterator[Mention]:
    """An answer that is nothing but figures: "23", "eleven twenty seven fifty seven", "060766"."""
    today = parse.question.today
    for start, end, _ in find_digits(parse.utterance):
        if AROUND_FIGURES.issuperset(parse.words[:start] + parse.words[end:]):
            figures = " ".join("0" if word in ZEROS else word for word in parse.words[start:end])
            groups = re.findall(r"\d+", figures)
            if is_birth_date(field.slot) and len(groups) < 3 and len("".join(groups)) < 5:
                continue
            days = from_digits(groups, today, looks_back(field, today))
            if days := [day for day in days if abs(day.year - today.year) <= LIFETIME]:
                yield of_readings(parse, start, end, field, [day.isoformat() for day in days], False)


def _times(parse: Parse, fields: list[Field]) -> Iterator[Mention]:
    question = parse.question
    for start, end, readings, sure in (
        *find_times(parse.utterance),
        *times_from_now(parse.utterance, question.context.now),
    ):
        if not sure and (counts_another(parse, end, None) or is_pronoun(parse, start, end)):
            continue
        if not sure and (among_figures(parse, start, end) or is_age(parse, start, end)):
            continue
        if not sure and end - start == 1 and parse.is_house_number(start) and not _is_hour(parse, start):
            continue
        # "Seven thirty" is hardly anything but a time.
        likely = sure or (end - start > 1 and parse.words[end - 1][-1] in "05" and readings[0] < "24")
        for field in fields:
            offered = question.act.get("values", ()) if field is question.requested else ()
            mention = of_readings(
                parse, start, end, field, [t for t in readings if t in offered] or readings, likely
            )
            mention.values = _nearest(mention.values, str(question.spoken.get(field)))
            mention.fit -= 0 if likely else 0.5
            yield bounded(parse, mention)
    yield from _parts_of_day(parse, fields)


def _is_hour(parse: Parse, index: int) -> bool:
    """As in "tomorrow at 2, Sam Hill", which is no address unless the task takes one."""
    if parse.utterance.joined(index + 1) or parse.before(index, 1) != ["at"]:
        return False
    if any(field.is_place for field in parse.lexicon.by_type.get("text", ())):
        return False
    return any(day.end == index - 1 for day in find_dates(parse.utterance, parse.question.today))


def _parts_of_day(parse: Parse, fields: list[Field]) -> Iterator[Mention]:
    """A guess at "lunchtime". "The morning" is too long to guess at, unless it is only a limit."""
    for match in SPELL.finditer(parse.utterance.line):
        if any(time.sure or not _is_no_time(parse, *time[:2]) for time in find_times(parse.utterance)):
            return
        begins, ends = SPELLS[match[0]]
        for field in fields:
            first, last = max(begins, str(field.slot.min or "")), min(ends, str(field.slot.max or ends))
            if first < last and (field.slot.match != "equal" or not DAY_PART.fullmatch(match[0])):
                guess = last if field.slot.match == "at_most" else first
                for value in allowed(field, [guess], parse.question.today):
                    yield Mention(*parse.utterance.place(match), field, [value], near=True)


def _is_no_time(parse: Parse, start: int, end: int) -> bool:
    return (
        parse.before(start, 1) == ["for"] or counts_another(parse, end, None) or is_pronoun(parse, start, end)
    )


def _nearest(times: list[Value], spoken: str) -> list[Value]:
    """A correction stays in the half of the day that the agent has just said."""
    if ":" not in spoken:
        return times
    return [min(times, key=lambda time: abs(int(str(time).split(":")[0]) - int(spoken.split(":")[0])))]


def _digits(parse: Parse, fields: list[Field]) -> Iterator[Mention]:
    if ZEROS.isdisjoint(parse.words) and all(map(str.isalpha, parse.words)):
        return
    # The 9 of "... 3 3 and 9 people" is no digit.
    counts = {
        i
        for i, word in enumerate(parse.words)
        if len(word) < 3 and (counts_another(parse, i + 1, None) or _counts_digits(parse, i))
    }
    runs = list(find_digits(parse.utterance, counts))
    for field in fields:
        asked = field is parse.question.requested
        so_far, whole = parse.question.context.digits if asked else "", ""
        for (_, last, _), (start, end, readings) in pairwise([(0, 0, []), *runs]):
            so_far = so_far if asked or start - last <= PAUSE else ""
            short = len(readings[0]) < 3
            if is_pronoun(parse, start, end):
                continue
            if is_spelt_one(parse, start, end) and parse.before(start, 1) not in (
                [],
                ["is"],
                ["and"],
                ["then"],
            ):
                continue
            if mended := _new_ending(parse, start, end, field, readings[0]):
                yield mended
                continue
            afresh = not AFRESH.isdisjoint(parse.before(start, 4) + parse.words[:start][:2])
            if afresh and (digits := _end_said_again(whole, readings[0], field.slot.length or 0)):
                yield Mention(start, end, field, [digits], near=True, fit=1)
                continue
            home = _without_country(parse, start, field, readings[0])
            mention = of_digits(
                start, end, field, [home] if home else readings, "" if afresh or home else so_far
            )
            whole = str(mention.values[0]) if asked and (mention.partial or mention.fit > 0) else ""
            mention.near = bool(home)
            # A year or a time that the slot asked for could not take is no PIN.
            other = parse.question.requested
            mention.doubtful |= len(readings[0]) == 4 and bool(other and other.slot.type in ("date", "time"))
            if asked or not (short and mention.partial):
                yield mention
                so_far = str(mention.values[0]) if mention.partial else ""


def _without_country(parse: Parse, start: int, field: Field, digits: str) -> str:
    """A number with a country code, fitted to the slot's length; "" for any other."""
    if not field.slot.length:
        return ""
    plus = parse.utterance.text[: parse.utterance.tokens[start].start].rstrip().endswith("+")
    if plus or parse.before(start, 1) == ["plus"]:
        return as_dialled_at_home(digits, field.slot.length)
    abroad = digits.startswith("00") and not PHONES.isdisjoint(field.words) and digits[2:3] not in "0"
    return as_dialled_at_home(digits[2:], field.slot.length) if abroad else ""


def _end_said_again(first: str, then: str, length: int) -> str:
    """As in "... one two four, no, three". One that broke off must be taken up at a digit that it has."""
    kept = length - len(then)
    resumes = first[kept : kept + 1] == then[0] and first[:2] != then[:2]
    return first[:kept] + then if len(then) <= kept and (len(first) == length or resumes) else ""


def _counts_digits(parse: Parse, index: int) -> bool:
    """As in "the last four are" and "six digits". Nor is the one of "one second" a digit."""
    word = parse.utterance.word
    if word(index + 1) in ("2nd", "digit", "digits"):
        return True
    # In "the last four two one", only a slot of that name shows that four is no digit.
    return word(index - 1) in ("last", "1st") and (index in parse.named or not word(index + 1).isdigit())


def _new_ending(parse: Parse, start: int, end: int, field: Field, digits: str) -> Mention | None:
    """As in "it ends one two four". Of several strings read back it mends the most alike, or the last."""
    old = str(parse.question.spoken.get(field, ""))
    if len(old) <= len(digits) or not ENDING.search(" ".join(parse.before(start, 4))):
        return None
    last = [each for each in parse.question.spoken if each.slot.type == "digits"][-1]
    kept = sum(map(str.__eq__, old[-len(digits) :], digits, strict=True)) + (field is last) / 2
    return Mention(start, end, field, [old[: -len(digits)] + digits], near=True, fit=1.0 + kept)


def _codes(parse: Parse, fields: list[Field]) -> Iterator[Mention]:
    """Values on a list that are strings of digits, said one by one."""
    for start, end, readings in find_digits(parse.utterance):
        for field in fields if end - start > 1 else ():
            yield from (
                Mention(start, end, field, [code]) for code in readings[:1] if code in field.slot.spellings
            )


def of_digits(start: int, end: int, field: Field, readings: list[str], so_far: str) -> Mention:
    """Digits that fit alone replace those given so far. Others go on from them."""
    length = field.slot.length
    whole = [*readings, *(so_far + digits for digits in readings)]
    if fitting := [digits for digits in whole if len(digits) == length]:
        return Mention(start, end, field, [fitting[0]], doubtful=len(fitting[0]) < 4, fit=1.0)
    digits = so_far + readings[0]
    if length is None:
        return Mention(start, end, field, [digits], doubtful=len(digits) < 7, fit=-0.5)
    return Mention(start, end, field, [digits], doubtful=True, fit=-1.0, partial=len(digits) < length)
