"""The length of a stay, given by the day that it ends: "until Monday", "Friday to Sunday"."""

from collections.abc import Iterator
from datetime import timedelta

from askwell.language.english.dates import Date, find_dates
from askwell.language.english.words import word_set
from askwell.language.parsing.mentions import Mention, as_day, of_readings
from askwell.language.parsing.parse import Parse

ENDING = word_set("until leaving leave departing out to")


def stay_mentions(parse: Parse) -> Iterator[Mention]:
    """For a goal that has a day of arrival and a number of nights, but no day of leaving."""
    for arrival, nights in parse.lexicon.stays:
        if ENDING.isdisjoint(parse.words) or arrival.goal not in parse.goals_in_play():
            continue
        held = as_day(parse.question.held.get(arrival))
        dates = find_dates(parse.utterance, parse.question.today, since=held and held + timedelta(1))
        if not dates or (start := _lead(parse, dates)) is None:
            continue
        if dates[1:]:
            dates = find_dates(parse.utterance, parse.question.today)
        first, last = as_day(dates[0].readings[0]) if dates[1:] else held, as_day(dates[-1].readings[0])
        if first and last:
            yield of_readings(parse, start, dates[-1].end, nights, [(last - first).days], True)


def _lead(parse: Parse, dates: list[Date]) -> int | None:
    """Where the word is that makes the last date an end. "Change it to Monday" has none."""
    index = dates[-1].start - 1
    index -= parse.utterance.word(index) == "on"
    word = parse.utterance.word(index)
    if word == "to":
        return index if dates[1:] and dates[-2].end == index and not parse.has("change", "move") else None
    return index if word in ENDING and not parse.has("not") else None
