"""Spots values in free text, however they are spaced or spoken, and words that look like one."""

import re
from collections.abc import Collection, Sequence
from datetime import date
from itertools import groupby

from askwell.language.english.dates import MONTHS, WEEKDAYS, find_dates
from askwell.language.english.phrases import find_phrases
from askwell.language.english.spelling import spelt
from askwell.language.english.utterance import Utterance, uncoloured
from askwell.language.english.words import ORDINARY, STREET_ENDS, STREETS, TITLES, word_set
from askwell.task.values import fold

GROUP = 4  # digits, which are a part of a known number by more than chance

_WORD = re.compile(r"[^\W_]+")
_NUMBERS = "zero one two three four five six seven eight nine"
_DIGITS = {word: str(digit) for digit, word in enumerate(_NUMBERS.split())} | {
    "oh": "0",
    "o": "0",
    "nought": "0",
}
_TWO_DIGITS = word_set(
    "ten eleven twelve twenty thirty forty fifty sixty seventy eighty ninety double triple"
)
_TIMES = {"double": 2, "triple": 3}
_FILLERS = frozenset({"uh", "um", "er", "erm", "and", "then", "dash", "hundred", "thousand"})
_DATE_OR_TIME = re.compile(r"\b(\d{4}-\d\d-\d\d|[0-2]?\d:[0-5]\d)\b")
_ISO_DATE = re.compile(r"\d{4}-(0[1-9]|1[0-2])-\d\d")
_DATE_PART = re.compile(r"\d+|[a-z]+")
_DATE_FILLERS = word_set("st nd rd th the of")
_MONTH_NAMES = {name: month for month in MONTHS for name in (month, month[:3])} | {"sept": "september"}
_TITLES = (*TITLES, "mister", "miss")
_INTRODUCTION = re.compile(
    rf"\b(?:(?:it|this|name) is(?: for)?|i am|call me|called|under|{'|'.join(_TITLES)})$"
)
_EMAIL = re.compile(r"\S@\S|\bat\b.+\bdot\b")
_POSTCODE = re.compile(r"\b[a-z] ?[a-z]? \d\d?(?: [a-z])? ?\d [a-z] ?[a-z]\b")
_ANY_DAY = date(2000, 12, 31)
_CALENDAR = frozenset({*MONTHS, *WEEKDAYS, "today", "tomorrow", "tonight"})
_COMMON = ORDINARY.union(_CALENDAR, STREET_ENDS, _DIGITS, _TWO_DIGITS, TITLES.values())


def words(text: str) -> list[str]:
    return _WORD.findall(fold(uncoloured(text)))


def mentions(text: str, values: Sequence[str]) -> bool:
    if not values or not text:
        return False
    said = words(text)
    spaced = f" {' '.join(said)} "
    numbers = [value for value in values if value.isdigit() and len(value) >= GROUP]
    runs = _digit_runs(said) if numbers else ""
    groups = [run for run in runs.split() if len(run) >= GROUP]
    # The start of a long number may differ: a country code takes the place of a leading zero.
    return any(group in number for group in groups for number in numbers) or any(
        value[-7:] in runs if value in numbers else f" {' '.join(words(value))} " in spaced
        for value in values
    )


def mentions_date(text: str, values: Sequence[str]) -> bool:
    """Whether one of the values is a date that the text has, in figures or with its month's name."""
    days = list(filter(_ISO_DATE.fullmatch, values))
    if not days:
        return False
    parts = [part for part in _DATE_PART.findall(uncoloured(text).lower()) if part not in _DATE_FILLERS]
    line = f" {' '.join(_MONTH_NAMES.get(part) or part.lstrip('0') or '0' for part in parts)} "
    return any(_has_date(line, *day.split("-")) for day in days)


def name_parts(value: str, is_name: bool) -> list[str]:
    """What gives a name away without the rest of it. A common word does so only after a title.

    Unless the whole value `is_name`, capitals show which of its words are.
    """
    written = _WORD.findall(value)
    if not is_name:
        opens_sentence = not "".join(written[1:2]).istitle()
        written = [word for word in written[opens_sentence:] if word.istitle()]
    parts = []
    for word in words(" ".join(written)):
        if word.isalpha() and len(word) > 1 and word not in _TITLES:
            parts += [f"{title} {word}" for title in _TITLES] if word in _COMMON or len(word) < 3 else [word]
    return parts


def in_numerals(text: str) -> str:
    """The words, with 48 2 2 for forty eight double two."""
    line = " ".join(_DIGITS.get(word, word) for word in Utterance(text, verbatim=True).words)
    return re.sub(r"\b(double|triple) (\d)", lambda said: " ".join(said[2] * _TIMES[said[1]]), line)


def figures_in(text: str) -> list[list[str]]:
    """Each run of numbers that no other word parts. Times by the clock, full dates and ordinals are none."""
    said = [word for word in words(_DATE_OR_TIME.sub(" at ", in_numerals(text))) if word not in _FILLERS]
    return [list(run) for figures, run in groupby(said, str.isdecimal) if figures]


def figures_of(value: object) -> set[int]:
    """The numbers in which a value may be said: 19:30 as 7 and 30, or as 730."""
    if not isinstance(value, str):
        return set(_numbers(f"{value} {value:.2f}" if isinstance(value, float) else str(value)))
    if not _DATE_OR_TIME.fullmatch(value):
        numerals = in_numerals(value)
        return {*_numbers(numerals), *_numbers(" ".join(numerals))}
    first, second, *day = _numbers(value)
    if day:
        return {first, *divmod(first, 100), second, *day}
    hours = (first, first % 12 or 12)
    return {0, second, *hours, *(100 * hour + second for hour in hours)}


def longest_number(text: str) -> int:
    """How many digits run together, dates and times aside."""
    return max(map(len, _digit_runs(words(_DATE_OR_TIME.sub(" at ", text))).split()), default=0)


def looks_personal(text: str, known: Collection[str], understood: bool) -> bool:
    """Whether the words seem to hold a name or an address. Those that are `known` are something else."""
    utterance = Utterance(text)
    said = utterance.words
    if _EMAIL.search(text.lower()) or _POSTCODE.search(utterance.line):
        return True
    if any(spelt(said[index : index + 3])[2:] for index in range(len(said))):
        return True
    stock = {index for phrase in find_phrases(utterance) for index in range(phrase.start, phrase.end)}
    strange = [
        index
        for index, word in enumerate(said)
        if word.isalpha() and index not in stock
        if word not in ORDINARY and word not in _CALENDAR and word not in known
    ]
    alone = not understood and len(strange) == len(said) - len(stock) <= 3
    return any(alone or _is_set_off(utterance, index) for index in strange)


def _is_set_off(utterance: Utterance, index: int) -> bool:
    """Whether this word is introduced, written or followed as a name is."""
    word = utterance.words[index]
    if word in STREETS or utterance.word(index + 1) in ("here", "speaking", "calling"):
        return True
    capital = utterance.written(index, index + 1).istitle() and utterance.joined(index)
    introduced = _INTRODUCTION.search(" ".join(utterance.words[max(0, index - 3) : index]))
    return capital or (bool(introduced) and not word.endswith("ing"))


def dates_in(text: str) -> list[set[str]]:
    """For each date that is given by its number, how its readings end: "-03", or with a year all of it."""
    utterance = Utterance(text)
    return [
        {reading if each.has_year else reading[-3:] for reading in each.readings}
        for each in find_dates(utterance, _ANY_DAY, past=True)
        if each.sure and re.search(r"\d", " ".join(utterance.words[each.start : each.end]))
    ]


def _has_date(line: str, year: str, month: str, day: str) -> bool:
    """`line` has months in full and no leading zeros. With another year, it is another date."""
    name, d, m = MONTHS[int(month) - 1], int(day), int(month)
    forms = [f"{year} {m} {d} ", f"{year} {name} {d} ", f"{year}{month}{day}"]
    for ending in (year, year[2:]):
        forms += [f"{d} {m} {int(ending)} ", f"{m} {d} {int(ending)} "]
        forms += [f"{d}{month}{ending} ", f"{m}{day}{ending} "]
    named = (after for form in (f" {d} {name} ", f" {name} {d} ") for after in line.split(form)[1:])
    return any(f" {form}" in line for form in forms) or any(
        after.startswith(year) or not re.match(r"(19|20)\d\d ", after) for after in named
    )


def _numbers(text: str) -> list[int]:
    return list(map(int, re.findall(r"\d{1,20}", text)))


def _digit_runs(said: list[str]) -> str:
    """The digits, with a space wherever other words came between. "Twenty" stands for two unknown ones."""
    return "".join([_DIGITS.get(word) or _as_digits(word) for word in said if word not in _FILLERS])


def _as_digits(word: str) -> str:
    if word in _TWO_DIGITS or (len(word) > 4 and word.endswith("teen")):
        return "??"
    return word if word.isdigit() else " " if word.isalpha() else re.sub(r"\D+", " ", word)
