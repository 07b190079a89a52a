"""Values that are given by how far they lie from the one held: "an hour later", "one more person"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from askwell.language.english.dates import COUNT, WEEKDAY, stepped
from askwell.language.english.times import (
    DURATION,
    OFFSETS,
    day_part,
    find_times,
    is_morning,
    minutes_of,
    readings,
)
from askwell.language.parsing.lexicon import WORDING, Field
from askwell.language.parsing.mentions import Mention, of_readings
from askwell.language.parsing.parse import Parse
from askwell.task.model import ANY, Value

HINT = re.compile(r"later|earlier|sooner|after|before|next day|following|same day|more|extra|less|fewer")
TIME_SHIFT = re.compile(rf"(?<!\S){DURATION} (?P<way>later|earlier|sooner)\b")
DAY_SHIFT = re.compile(
    rf"(?<!\S)(?:the\ (?:day|(?P<weekday>{WEEKDAY}))|{COUNT.replace('|a)', '|a|the)')})"
    r"\ (?P<way>later|earlier|after|before)(?:\ that)?(?=$|\ (?:please|instead|then|at|is|would)\b)",
    re.VERBOSE,
)
NEXT_DAY = re.compile(r"\bthe (?:next|following) day\b")
SAME_DAY = re.compile(r"\b(?:the )?same day\b")
COUNT_SHIFT = re.compile(r"(?<!\S)(?P<count>\d\d?) (?P<way>more|extra|less|fewer)\b")
MORNING = re.compile(r"\b(?:no|pm) (a ?m)$")
MINUTES = re.compile(
    r"(?<!\S)(?P<offset>half|quarter|5|10|2[05]) (?P<way>past|to)(?=$| (?:please|not|instead)\b)"
    r"|(?<![\d:])(?<!\d )(?P<new>[1-5]\d) not (?P<old>[1-5]\d)$"
)

type Shift = tuple[re.Match[str], Value]


def shift_mentions(parse: Parse) -> Iterator[Mention]:
    question = parse.question
    hinted = HINT.search(parse.utterance.line)
    known = question.held | question.spoken if hinted or question.spoken else {}
    end = question.requested
    if hinted and end and end not in known and (beginning := question.beginning(end)) is not None:
        # Asked when it ends, "a week later" counts from when it begins.
        known = {each: value for each, value in known.items() if each.slot.type != end.slot.type}
        known[end] = beginning
    for field, value in known.items():
        if value == ANY or field.goal != question.goal:
            continue
        if field.slot.type == "time" and field in question.spoken:
            yield from _other_half_of_day(parse, field, str(value))
            yield from _other_minutes(parse, field, str(value))
        for match, shifted in _shifts(parse, field, value) if hinted else ():
            yield of_readings(parse, *parse.utterance.place(match), field, [shifted], True)


def _shifts(parse: Parse, field: Field, value: Value) -> Iterator[Shift]:
    line = parse.utterance.line
    if field.slot.type == "time" and field.slot.match == "equal":
        hour, minute = map(int, str(value).split(":"))
        for match in TIME_SHIFT.finditer(line):
            minutes = 60 * hour + minute + minutes_of(match) * (1 if match["way"] == "later" else -1)
            # Past midnight the day would change too.
            if 0 <= minutes < 24 * 60:
                yield match, readings(*divmod(minutes, 60), exact=True)[0]
    elif field.slot.type == "date":
        day = date.fromisoformat(str(value))
        yield from ((match, stepped(day, match).isoformat()) for match in DAY_SHIFT.finditer(line))
        yield from ((m, date.fromordinal(day.toordinal() + 1).isoformat()) for m in NEXT_DAY.finditer(line))
        if field is parse.question.requested:
            yield from ((match, value) for match in SAME_DAY.finditer(line))
    elif field.slot.type == "number":
        for match in COUNT_SHIFT.finditer(line):
            start, end = parse.utterance.place(match)
            if parse.evidence(field, start, end) >= WORDING or not parse.utterance.joined(end):
                sign = 1 if match["way"] in ("more", "extra") else -1
                yield match, value + sign * int(match["count"])  # type: ignore[operator]


def _other_half_of_day(parse: Parse, field: Field, time: str) -> Iterator[Mention]:
    """To "At 7 pm?", "no, in the morning"."""
    morning = MORNING.search(parse.utterance.line)
    part = morning[1] if morning else day_part(parse.utterance)
    hour, minute = map(int, time.split(":"))
    if not part or is_morning(part) == (hour < 12) or field.slot.match != "equal":
        return
    rest = [index for index in parse.unexplained() if parse.words[index] != "m"]
    if parse.corrects and not any(find_times(parse.utterance)) and not rest[1:]:
        start = parse.words.index(part.split()[0])
        end = start + len(part.split())
        yield of_readings(parse, start, end, field, readings(hour % 12 or 12, minute, part), True)


def _other_minutes(parse: Parse, field: Field, time: str) -> Iterator[Mention]:
    """To "At 7:15?", "no, half past" and "fifty, not fifteen"."""
    hour, minute = map(int, time.split(":"))
    if parse.has("past", "to", "not") and (match := MINUTES.search(parse.utterance.line)):
        if match["old"] and (int(match["old"]) != minute or minute in parse.question.spoken.values()):
            return
        offset = int(match["new"] or OFFSETS.get(match["offset"]) or match["offset"])
        if match["way"] == "to":
            offset = 60 * (minute >= 30) - offset
        mended = readings(hour, offset, exact=True)
        yield replace(of_readings(parse, *parse.utterance.place(match), field, mended, True), near=True)
