"""Clock times. Words that do not say which half of the day they mean have two readings."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from askwell.language.english.utterance import Utterance

HOUR = r"(?:[01]?\d|2[0-4])"
PART = r"morning|afternoon|evening|night|tonight"
TIME = re.compile(
    rf"""(?<!\S)(?:(?:in\ the\ )?(?P<before>{PART})\ (?:at\ )?)?
    (?:
        (?:a\ )?(?P<offset>quarter|half|[1-5]?\d)(?P<unit>\ minutes?)?
            \ (?P<way>past|after|to|before|until|(?<=quarter\ )of)\ (?P<base>{HOUR}|noon|midday|midnight)
      | half\ (?P<half>{HOUR})
      | (?:12\ )?(?P<named>noon|midday|midnight)
      | (?P<hour>\d\d?)(?:(?P<mark>[:.])(?P<minute>\d\d)(?::\d\d)?|\ (?P<spoken>[0-5]\d|(?:oh|o)\ \d))?
      | (?:(?:oh|o)\ )?(?P<compact>{HOUR}[0-5]\d)
    )
    (?P<clock>\ (?:oclock|hours(?<=\d{{3}}\ hours)))?
    (?:\ (?P<after>[ap]\ ?m|(?:in\ the\ |at\ |this\ )?(?:{PART})))?
    (?!\S)""",
    re.VERBOSE,
)
# "Ten thirty, sorry, forty five".
MINUTES_AGAIN = re.compile(r"(?: (?:no|sorry|i mean))+ (15|25|[3-5][05])(?=$| please)")
HINT = re.compile(r"\d|noon|mid")  # TIME is slow to fail
DAY_PART = re.compile(r"(?<!good )\b(?:morning|afternoon|evening|tonight|(?<!\d )night|p ?m|^a ?m$)\b")
DURATION = (
    r"(?:(?P<share>half an|a half|(?:a )?quarter of an|3 quarters of an) hour"
    r"|(?P<hours>\d{1,2}|an|a couple of)(?P<half> and a half)? hours?"
    r"(?:(?P<half_more> and a half)| (?:and )?(?P<more>\d\d?) min(?:ute)?s?)?"
    r"|(?P<minutes>\d{1,3}|a couple of) min(?:ute)?s?)\b"
)
FROM_NOW = re.compile(rf"(?<!\S)(?P<within>(?:with)?in (?:about )?)?{DURATION}(?P<hence> from now| time)?")
COUNTED_FROM = re.compile(rf"(?<!\S){DURATION} (?P<way>before|after|past)(?: my| our| the)? $")
HOURS_AND = re.compile(r"\bhours?(?: and)? $")
# Each part of the day begins and ends about then.
SPELLS = {
    "1st thing": ("06:00", "10:00"),
    "breakfast time": ("08:00", "10:00"),
    "morning": ("06:00", "12:00"),
    "lunchtime": ("12:00", "14:00"),
    "lunch time": ("12:00", "14:00"),
    "after lunch": ("14:00", "17:00"),
    "afternoon": ("12:00", "17:00"),
    "teatime": ("17:00", "19:00"),
    "tea time": ("17:00", "19:00"),
    "evening": ("17:00", "22:00"),
    "dinnertime": ("19:00", "21:00"),
    "dinner time": ("19:00", "21:00"),
}
SPELL = re.compile(rf"(?<!good )\b(?:{'|'.join(SPELLS)})\b")
NAMED = {"noon": 12, "midday": 12, "midnight": 0}
OFFSETS = {"quarter": 15, "half": 30}
DAY = 24 * 60


class Time(NamedTuple):
    start: int
    end: int
    readings: list[str]  # HH:MM; an impossible time is kept as it was said, to be refused
    sure: bool  # False where the words could as well be a number


def find_times(utterance: Utterance) -> Iterator[Time]:
    if not HINT.search(utterance.line):
        return
    elsewhere = day_part(utterance)
    position = 0
    while match := TIME.search(utterance.line, position):
        start, end = utterance.place(match)
        position = match.end()
        if match["way"] and HOURS_AND.search(utterance.line, 0, match.start()):
            position = match.start("base")  # the offset began earlier
            continue
        if match["way"] and not _is_offset(match):
            # "from 2 to 4" is two times, and the second is found next.
            position = match.end("offset")
            yield Time(start, start + 1, readings(int(match["offset"]), 0, elsewhere), False)
            continue
        if (
            match["before"]
            and match[0].endswith(f"{match['before']} 1")
            and utterance.written(end - 1, end) != "1"
        ):
            continue  # "the morning one"
        if match["spoken"] and (again := MINUTES_AGAIN.match(utterance.line, position)):
            position = again.end()
            mended = readings(
                int(match["hour"]), int(again[1]), match["after"] or match["before"] or elsewhere
            )
            yield Time(start, end + again[0].count(" "), mended, bool(match["after"]))
            continue
        part = match["after"] or match["before"]
        if utterance.words[end:] == ["to"] or utterance.word(end) == "past":
            continue  # the minutes, with no hour
        sure = part or match["mark"] == ":" or any(match[name] for name in ("clock", "way", "half", "named"))
        # "Tonight" and "this evening" are left to be the day as well.
        if match["before"] and (match["before"] == "tonight" or utterance.word(start - 1) == "this"):
            start += 1 + (utterance.word(start + 1) == "at")
        if (after := match["after"] or "").startswith(("tonight", "this")):
            end -= after.count(" ") + 1
            # "A table for two tonight".
            sure = (
                end - start > 1 or not utterance.word(start).isdigit() or utterance.word(start - 1) != "for"
            )
        times = _read(match, part or elsewhere)
        if step := start > 2 and COUNTED_FROM.search(utterance.line, 0, match.start()):
            minutes = minutes_of(step) * (-1 if step["way"] == "before" else 1)
            start, sure = utterance.place(step)[0], True
            # "For an hour after ten" may say how long, and not when.
            lasts = utterance.word(start - 1) in ("for", "have", "got", "need")
            times = [_moved(time, minutes) for time in times] + times * lasts
        yield Time(start, end, times, bool(sure))


def _moved(time: str, minutes: int) -> str:
    """So many minutes later, round the clock. An impossible time stays as it is."""
    hour, minute = map(int, time.split(":"))
    return time if hour > 24 or minute > 59 else _on_clock(60 * hour + minute + minutes)


def times_from_now(utterance: Utterance, now: datetime) -> Iterator[Time]:
    for match in FROM_NOW.finditer(utterance.line):
        sure = bool(match["within"] or match["hence"])
        if sure or match[0] == utterance.line:
            then = now + timedelta(minutes=minutes_of(match))
            yield Time(*utterance.place(match), [f"{then:%H:%M}"], sure)


def minutes_of(duration: re.Match[str]) -> int:
    """The length of a match of `DURATION`."""
    if share := duration["share"]:
        return 30 if "half" in share else 45 if "3" in share else 15
    word = duration["hours"] or duration["minutes"]
    count = int(word) if word.isdigit() else 1 if word == "an" else 2
    if duration["minutes"]:
        return count
    return 60 * count + 30 * bool(duration["half"] or duration["half_more"]) + int(duration["more"] or 0)


def day_part(utterance: Utterance) -> str:
    """The part of the day that the utterance names, if it names only one."""
    parts = set(DAY_PART.findall(utterance.line))
    return parts.pop() if len(parts) == 1 else ""


def is_morning(part: str) -> bool:
    return part.endswith("morning") or part.replace(" ", "") == "am"


def readings(hour: int, minute: int, part: str = "", exact: bool = False) -> list[str]:
    """`minute` may be negative. `exact`: the hour is on the 24-hour clock."""
    if hour > 24 or minute > 59:
        return [f"{hour}:{minute:02}"]
    if hour > 12 or hour == 0 or (exact and not part):
        hours = [hour]
    elif not part:
        hours = [hour % 12, hour % 12 + 12]
    elif is_morning(part) or (part.endswith("night") and hour % 12 < 4):
        hours = [hour % 12]
    else:
        hours = [hour % 12 + 12]
    return [_on_clock(hour * 60 + minute) for hour in hours]


def _on_clock(minutes: int) -> str:
    return "{:02}:{:02}".format(*divmod(minutes % DAY, 60))


def _is_offset(match: re.Match[str]) -> bool:
    if match["unit"] or match["offset"] in OFFSETS or match["way"] == "past":
        return True
    return match["offset"] in ("5", "10", "20", "25") and not match.string.endswith("from ", 0, match.start())


def _read(match: re.Match[str], part: str) -> list[str]:
    if match["named"]:
        return readings(NAMED[match["named"]], 0, exact=True)
    if match["half"]:
        return readings(int(match["half"]), 30, part)
    if match["way"]:
        minutes = OFFSETS.get(match["offset"]) or int(match["offset"])
        minutes *= 1 if match["way"] in ("past", "after") else -1
        if match["base"] in NAMED:
            return readings(NAMED[match["base"]], minutes, exact=True)
        return readings(int(match["base"]), minutes, part)
    hour = match["hour"] or match["compact"][:-2]
    minute = match["minute"] or (match["spoken"] or match["compact"] or "0")[-2:]
    exact = hour.startswith("0") or match[0].startswith("o") or match["clock"] == " hours"
    return readings(int(hour), int(minute), part, exact)
