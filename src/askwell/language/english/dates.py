"""Dates, resolved on the conversation's clock."""

import re
from calendar import monthrange
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from itertools import islice
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from askwell.language.english.times import DAY_PART
from askwell.language.english.utterance import Utterance
from askwell.language.english.words import ORDINARY
from askwell.task.spelling import WEEKDAYS

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
MONTH = "|".join([*MONTHS, "sept", *(month[:3] for month in MONTHS)])
WEEKDAY = "|".join([*(f"{day}s?" for day in WEEKDAYS), "mon|tues?|weds?|thu|thurs?|fri|sat|sun"])
NTH = r"\d\d?(?:st|nd|rd|th)"
DAY = rf"(?:{NTH}|\d\d?)"
FULL_YEAR = r"(?:19|20)(?:\ ?\d\d|\ (?:oh|o)\ \d)"
# Two figures after a date are its year if nothing follows, and they could be no hour or count.
SHORT_YEAR = r"(?:[3-9]\d|0\d|(?:oh|o)\ \d)(?=$|\ please|\ thank)"
RECENT_YEAR = re.compile(r" ([12]\d)(?=$| please| thank)")
YEAR = rf"(?:\ (?:of\ |in\ )?(?P<year>{FULL_YEAR}|(?:this|next)\ year|{SHORT_YEAR}))?"
ON = rf"(?:(?:this\ |next\ )?(?P<on>{WEEKDAY})\ )?(?:the\ )?"
COUNT = r"(?P<count>\d{1,3}|a\ couple\ of|a)\ (?P<unit>day|week|fortnight)s?"
WEEK = r"(?:this|next)\ week|(?:the\ )?week\ after\ next"
NAMED = {
    "day before yesterday": -2,
    "yesterday": -1,
    "last night": -1,
    "night before last": -2,
    **dict.fromkeys(("today", "tonight", "this morning", "this afternoon", "this evening"), 0),
    **dict.fromkeys(("tomorrow", "tommorow", "tomorow", "tommorrow", "tmrw"), 1),
    "day after tomorrow": 2,
}
HOLIDAYS = {
    "christmas eve": (24, 12),
    "christmas day": (25, 12),
    "boxing day": (26, 12),
    "halloween": (31, 10),
    "new years eve": (31, 12),
    "new years day": (1, 1),
    "valentines day": (14, 2),
}
SPELT = (*WEEKDAYS, *MONTHS, "tomorrow")
UNIT_DAYS = {"day": 1, "week": 7, "fortnight": 14}


def _any_of(phrases: Iterable[str]) -> str:
    return "|".join(map(re.escape, phrases))


FORMS = [
    re.compile(rf"(?<!\S){form}(?!\S)", re.VERBOSE)
    for form in (
        rf"{ON}(?P<day>{DAY})\ (?:of\ )?(?P<month>{MONTH})(?!\ {NTH}){YEAR}",
        rf"{ON}(?P<month>{MONTH})\ (?!19\ \d\d$)(?:the\ )?(?P<day>{DAY})"
        rf"(?!\ (?:[ap]m|oclock|people)\b){YEAR}",
        rf"{ON}(?P<day>{NTH})\ of\ the\ (?P<month>\d\d?)(?:st|nd|rd|th){YEAR}",
        rf"(?:the\ )?(?P<nth>[1-5](?:st|nd|rd|th)|last)\ (?:(?P<weekday>{WEEKDAY})|(?<=last\ )day)\ (?:of|in)"
        rf"\ (?:(?P<month>{MONTH})|(?P<which>this|next|the)\ month)",
        rf"{ON}(?P<day>{NTH})(?:\ (?:day\ )?(?:of\ )?(?P<which>this|next|the)\ month"
        rf"|(?=\ (?:to|until|and|through)\ (?:the\ )?{DAY}\ (?:of\ )?(?P<month>{MONTH})\b))?",
        rf"(?P<which>this|next)\ month\ (?:on\ )?(?:the\ )?(?P<day>{NTH})",
        rf"(?:{COUNT}\ (?:from\ |on\ |after\ |(?<=week\ )|(?<!for\ .\ weeks\ )(?<=weeks\ )))?"
        rf"(?:the\ )?(?P<named>{_any_of(NAMED)})s?"
        r"(?:\ (?P<after>week)(?!\ (?:after|on|of)))?",
        rf"(?:{COUNT}\ (?:from|on|after)\ )?(?:(?P<week>{WEEK})\ (?:on\ )?)?"
        rf"(?:(?P<which>this|next|last|coming|following)\ )?(?:coming\ )?(?P<weekday>{WEEKDAY})"
        rf"(?:\ (?:of\ )?(?P<after>{WEEK}|after\ next|week(?!\ (?:after|on|of)))"
        r"|\ in\ (?P<weeks>\d)\ weeks(?:\ time)?)?",
        rf"(?:in\ |(?=\S+\ \S+\ (?:from\ now|time))){COUNT}(?:\ time|\ from\ now)?",
        rf"(?P<holiday>{_any_of(HOLIDAYS)})",
        r"(?:this|the)\ (?P<weekend>weekend)",
        r"(?P<figures>\d{1,4}(?:[/.-]\d\d?[/.-]\d{1,4}|/\d\d?))",
        rf"(?P<month>{MONTH})\ (?P<day>\d\d?)(?P<year>(?:19|20)\d\d)",
    )
]
AGO = re.compile(rf"(?<!\S){COUNT}\ (?P<ago>ago)(?!\S)", re.VERBOSE)
STEP = re.compile(
    rf"(?<!\S)(?:(?:the\ )?(?:day|(?P<weekday>{WEEKDAY}))|{COUNT})\ (?P<way>after|before)$", re.VERBOSE
)
# With "|" for the weekday. Other words between them may tell of something else that happens next week.
_VAGUELY = r"(?: (?:sometime|some time|maybe|perhaps|say|ideally|preferably|on|the|a|not this week|but|of))*"
WEEK_APART = re.compile(
    rf"(?:^|(?:time|for|in|anything|something|about|do) )next week{_VAGUELY} \||\|{_VAGUELY} next week$"
)
MONTH_APART = re.compile(
    rf"\b(?:(?:in|of|for|during|early|mid|late) (?P<month>{'|'.join(MONTHS)})|(?P<which>next) month)\b"
)
AWAY = re.compile(r"\b(?:away|busy|not|holiday|due|expires|out)\b")  # "I'm away in April, so Friday"
# After a date: "the twentieth, so the day before", "not this Friday, the one after".
THEN_STEP = re.compile(
    rf"""(?:\ (?:so|but|or|no|on|maybe))*
    \ (?P<step>(?:the\ (?:day|(?P<one>1(?=\ after))|(?P<weekday>{WEEKDAY}))|{COUNT})\ (?P<way>after|before))
    (?:\ (?:that|please))*""",
    re.VERBOSE,
)
# A slip in one part, put right at once: "the third of June, sorry, July".
PART_AGAIN = re.compile(
    rf"""(?:\ (?:no|sorry|i\ mean))+
    \ (?:(?:the\ )?(?P<day>{NTH})|(?:of\ )?(?P<month>{MONTH})|(?=\d|o))
    (?:\ ?(?P<year>{FULL_YEAR}|(?<=\ )[3-9]\d))?(?<!\ )(?=$|\ (?:please|thanks?|at|sorry)\b)""",
    re.VERBOSE,
)
# A run of days, which no one date stands for.
PERIOD = re.compile(
    rf"\b(?:(?:in|during|this|next|early|mid|late|of|after|before|from|until) may"
    rf"|{'|'.join(m for m in MONTHS if m != 'may')}"
    r"|(?:in|during) (?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
    r"|(?:this|next) (?:week|month)|week after next|weekends?|weekdays?)\b"
)
THE_ONE = re.compile(rf"the (?:{MONTH}) 1")  # "the February one" is a thing, and no day
ISO_MONTH = re.compile(r"\d{4}-(0[1-9]|1[0-2])-\d\d")
HINT = re.compile(rf"\d|day|night|week|eve|this|hallow|to?m+o?r|\b(?:{WEEKDAY})\b")


class Date(NamedTuple):
    start: int
    end: int
    readings: list[str]  # ISO; an impossible date is kept as it was said, to be refused
    sure: bool  # False where the words often mean something else: "the first", "sat"
    has_year: bool = False


def find_dates(
    utterance: Utterance,
    today: date,
    past: bool = False,
    spoken: date | None = None,
    since: date | None = None,
) -> list[Date]:
    """In "May 28 to the 2nd", the second follows the first. `spoken` is a date the agent has just said.

    "Sunday" and "the 2nd" are counted from `since`, which is today at the earliest.
    """
    if not HINT.search(utterance.line):
        return []
    matches = [match for form in FORMS for match in form.finditer(utterance.line)]
    if past and "ago" in utterance.words:
        matches += AGO.finditer(utterance.line)
    dates: list[Date] = []
    since = earliest = max(today, since) if since and not past else today
    for match in sorted(matches, key=lambda match: (match.start(), -match.end())):
        start, end = utterance.place(match)
        if dates and end <= dates[-1].end:
            continue
        fields = {name: text for name, text in match.groupdict().items() if text}
        if not past and fields.get("named") == "last night":
            continue
        if THE_ONE.fullmatch(match[0]) and utterance.written(end - 1, end) != "1":
            continue
        # "In April, 2 rooms" has no day.
        monthly = utterance.word(start - 1) == "in" and utterance.words[start] in MONTHS and end - start == 2
        if (
            monthly
            and utterance.words[end - 1].isdigit()
            and not utterance.joined(start + 1)
            and utterance.joined(end)
        ):
            continue
        on = fields.pop("on", None)
        if (
            past
            and fields.keys() == {"day", "month"}
            and (year := RECENT_YEAR.match(match.string, match.end()))
        ):
            fields["year"], end = year[1], end + 1
        if "year" in fields and match[0].endswith(f"{fields['day']}{fields['year']}"):
            # "Twenty two thousand" was read as one number.
            fields["day"] += "0" * (len(fields["day"]) == 1 and utterance.written(end - 1, end)[0].isalpha())
        if {"day", "month"} <= fields.keys() and (again := PART_AGAIN.match(match.string, match.end())):
            fields |= {name: text for name, text in again.groupdict().items() if text}
            on, end = None, end + again[0].count(" ")
        if fields.keys() == {"weekday"} and len(matches) == 1 and (week := _week_apart(match)):
            fields["week"] = week
        if fields.keys() in ({"weekday"}, {"day"}) and len(matches) == 1:
            fields |= _month_apart(match)
        days = _resolve(fields, today, since, past)
        if spoken and not dates:
            days = _beside(spoken, fields, today, past) or days
        if on and days and not past and days[0].weekday() != _weekday(on):
            # "Tuesday the 18th", which is a Monday, has a slip in it.
            days = [days[0], days[0] + timedelta((_weekday(on) - days[0].weekday() + 3) % 7 - 3)]
        sure = _is_sure(match, fields)
        if days and (step := STEP.search(utterance.line, 0, max(0, match.start() - 1))):
            start, days, sure = utterance.place(step)[0], [stepped(day, step) for day in days], True
            dates = [each for each in dates if each.end <= start]
        has_year = "year" in fields or len(re.findall(r"\d+", fields.get("figures", ""))) == 3
        dates.append(Date(start, end, [day.isoformat() for day in days] or [match[0]], sure, has_year))
        runs_on = days and not past and utterance.word(end) in ("to", "until", "through", "and")
        since = max(today, days[0]) if runs_on else earliest
        if days and (step := THEN_STEP.fullmatch(utterance.line, match.end())):
            first = len(utterance.words) - utterance.line.count(" ", step.start("step") - 1)
            last = first + step["step"].count(" ") + 1
            days = [day + timedelta(7) if step["one"] else stepped(day, step) for day in days]
            return [*dates, Date(first, last, [day.isoformat() for day in days], True)]
    return dates


def month_of(value: object) -> str:
    """The name of an ISO date's month; "" for any other value."""
    match = ISO_MONTH.match(str(value))
    return MONTHS[int(match[1]) - 1] if match else ""


def _month_apart(day: re.Match[str]) -> dict[str, str]:
    """The month in "a Friday in April" and "sometime next month, maybe the tenth"."""
    months = list(MONTH_APART.finditer(day.string))
    if len(months) != 1 or AWAY.search(day.string, 0, months[0].start() + 1):
        return {}
    found = {name: text for name, text in months[0].groupdict().items() if text}
    return found | ({"nth": "any"} if day.groupdict().get("weekday") else {})


def _week_apart(weekday: re.Match[str]) -> str | None:
    """The week in "sometime next week, maybe Thursday"."""
    rest = f"{weekday.string[: weekday.start()]}|{weekday.string[weekday.end() :]}"
    return "next week" if "next week" in rest and WEEK_APART.search(rest) else None


def stepped(day: date, step: re.Match[str]) -> date:
    """The date that "two days after" or "the Monday before" this one is."""
    sign = 1 if step["way"] in ("after", "later") else -1
    if step["weekday"]:
        return day + sign * timedelta(sign * (_weekday(step["weekday"]) - day.weekday()) % 7 or 7)
    return day + sign * timedelta(_days(step["count"], step["unit"]) if step["count"] else 1)


def _days(count: str, unit: str) -> int:
    return (int(count) if count.isdigit() else 2 if "couple" in count else 1) * UNIT_DAYS[unit]


def _weekday(word: str) -> int:
    return [name[:3] for name in WEEKDAYS].index(word[:3])


def _month(word: str) -> int:
    return int(word) if word.isdigit() else [name[:3] for name in MONTHS].index(word[:3]) + 1


def misspelt_dates(utterance: Utterance, today: date, past: bool) -> list[Date]:
    """The dates that appear once "Fridy" and "Agust" are put right."""
    words = list(utterance.words)
    for index, word in enumerate(words):
        near = len(word) > 4 and process.extractOne(
            word, SPELT, scorer=OSA.distance, score_cutoff=len(word) // 4
        )
        words[index] = near[0] if near and near[0][0] == word[0] and word not in ORDINARY else word
    if words == utterance.words:
        return []
    dates = find_dates(utterance.respelt(words), today, past)
    return [each for each in dates if words[each.start : each.end] != utterance.words[each.start : each.end]]


def on_calendar(day: int, month: int | None, year: int | None, since: date, past: bool = False) -> list[date]:
    """The nearest date with these parts, from `since` on (or back); none if there is no such date."""
    for candidate_year, candidate_month in _months(month, year, since, -1 if past else 1):
        try:
            candidate = date(candidate_year, candidate_month, day)
        except ValueError:
            continue
        if year or (candidate <= since if past else candidate >= since):
            return [candidate]
    return []


def from_digits(groups: list[str], today: date, past: bool) -> list[date]:
    """Every date that bare digits could be. Groups stand if they can; else every cut is tried."""
    digits = "".join(groups)
    if len(digits) <= 2 and len(groups) == 1:
        return on_calendar(int(digits), None, None, today, past)
    if len(digits) > 8:
        return []
    if len(groups) in (2, 3) and (found := _from_figures(groups, today, past)):
        return found
    cuts = [
        [digits[:first], digits[first : first + second], *filter(None, [digits[first + second :]])]
        for first, second in ((2, 2), (1, 2), (2, 1), (1, 1), (4, 2))
        if len(digits) - first - second in ((0,) if len(digits) <= 4 else (2, 4))
    ]
    # Digits that make a date in pairs were meant in pairs.
    found = _from_figures(cuts[0], today, past) if cuts and len(digits) % 2 == 0 else []
    return found or list(dict.fromkeys(day for cut in cuts for day in _from_figures(cut, today, past)))


def _year(digits: str, today: date, past: bool) -> int:
    if len(digits) > 2:
        return int(digits)
    latest = today.year if past else today.year + 20
    return latest - (latest - int(digits)) % 100


def _from_figures(figures: list[str], today: date, past: bool) -> list[date]:
    """Year first, or day and month in either order, with or without a year."""
    numbers = [int(figure) for figure in figures]
    if len(figures[0]) == 4:
        return on_calendar(numbers[2], numbers[1], numbers[0], today) if numbers[2:] and all(numbers) else []
    year = _year(figures[2], today, past) if len(figures) == 3 else None
    orders = dict.fromkeys([(numbers[0], numbers[1]), (numbers[1], numbers[0])])
    return [found for day, month in orders if month for found in on_calendar(day, month, year, today, past)]


def _months(month: int | None, year: int | None, since: date, step: int) -> Iterator[tuple[int, int]]:
    if month and year:
        yield year, month
    elif month:
        # The next 29 February can be eight years off.
        yield from ((since.year + step * years, month) for years in range(9))
    else:
        for months in range(3):
            years, index = divmod(since.month - 1 + step * months, 12)
            yield since.year + years, index + 1


def _resolve(fields: dict[str, str], today: date, since: date, past: bool) -> list[date]:
    if "figures" in fields:
        return _from_figures(re.split(r"\D", fields["figures"]), today, past)
    if "holiday" in fields:
        return on_calendar(*HOLIDAYS[fields["holiday"]], None, today, past)
    if "weekend" in fields and past:
        saturday = today - timedelta((today.weekday() - 5) % 7)
        return [day for day in (saturday, saturday + timedelta(1)) if day <= today]
    if "weekend" in fields:
        return [today + timedelta(day - today.weekday()) for day in (5, 6) if day >= today.weekday()]
    if "nth" in fields:
        return _nth_in_month(fields, today, past)
    if "day" in fields:
        return _day_of_month(fields, today, since, past)
    days = NAMED.get(fields.get("named", ""), 0) + 7 * ("after" in fields)
    if "weekday" in fields:
        days = _days_to_weekday(fields, today, since, past)
    if "count" in fields:
        days += _days(fields["count"], fields["unit"]) * (-1 if "ago" in fields else 1)
    return [today + timedelta(days)]


def _beside(spoken: date, fields: dict[str, str], today: date, past: bool) -> list[date]:
    """To "Friday the seventh of June?", "Friday" is that day, and "the ninth" is in June."""
    if fields.keys() == {"weekday"}:
        return [spoken] if WEEKDAYS[spoken.weekday()].startswith(fields["weekday"][:3]) else []
    # Unless the month was the agent's own guess.
    if fields.keys() == {"day"} and on_calendar(spoken.day, None, None, today, past) != [spoken]:
        return on_calendar(int(fields["day"].rstrip("stndrh")), spoken.month, spoken.year, today)
    return []


def _day_of_month(fields: dict[str, str], today: date, since: date, past: bool) -> list[date]:
    day = int(fields["day"].rstrip("stndrh"))
    if fields.get("which") in ("this", "next"):
        years, index = divmod(today.month - 1 + (fields["which"] == "next"), 12)
        return on_calendar(day, index + 1, today.year + years, today)
    if "month" not in fields:
        return on_calendar(day, None, None, since, past)
    month, year = _month(fields["month"]), fields.get("year", "")
    if not 1 <= month <= 12:
        return []
    if year.endswith("year"):
        return on_calendar(day, month, today.year + year.startswith("next"), today)
    digits = re.sub("oh?", "0", year).replace(" ", "")
    return on_calendar(day, month, _year(digits, today, past) if digits else None, today, past)


def _nth_in_month(fields: dict[str, str], today: date, past: bool) -> list[date]:
    """As in "the first Monday in April" and "the last day of the month". "A Friday in April" is each one."""
    months = _months(_month(fields["month"]) if "month" in fields else None, None, today, -1 if past else 1)
    for year, month in islice(months, fields.get("which") == "next", None):
        days = [date(year, month, day + 1) for day in range(monthrange(year, month)[1])]
        days = [
            day for day in days if "weekday" not in fields or day.weekday() == _weekday(fields["weekday"])
        ]
        if fields["nth"] != "any":
            days = days[-1:] if fields["nth"] == "last" else days[int(fields["nth"][0]) - 1 :][:1]
        found = [day for day in days if (day <= today if past else day >= today)]
        if found or not days:
            return found
    return []


def _days_to_weekday(fields: dict[str, str], today: date, since: date, past: bool) -> int:
    in_this_week = _weekday(fields["weekday"]) - today.weekday()
    which, week = fields.get("which"), fields.get("week") or fields.get("after", "")
    ahead = in_this_week % 7
    if "weeks" in fields:
        return in_this_week + 7 * int(fields["weeks"])
    if week.startswith("next"):
        return in_this_week + 7
    if week.endswith("week after next"):
        return in_this_week + 14
    if week in ("after next", "week"):
        return (ahead or 7) + 7
    if which == "last" or (past and not which):
        return ahead - 7
    if which == "this" or week:
        return ahead
    days = ahead or 7
    if which == "following":
        since, which = since + timedelta(1), None
    return days if which else days + max(0, ((since - today).days - days + 6) // 7 * 7)


def _is_sure(match: re.Match[str], fields: dict[str, str]) -> bool:
    if fields.keys() == {"weekday"}:
        return match[0] not in ("sat", "sun", "wed", "mon") or bool(
            DAY_PART.match(match.string, match.end() + 1)
        )
    return fields.keys() != {"day"} or not re.fullmatch(r"(the )?[1-5]\w\w", match[0])
