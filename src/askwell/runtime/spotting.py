"""Spots values and strings of digits in free text, however they are spaced or spoken."""

import re
from collections.abc import Sequence

from askwell.task.values import fold

_NUMBERS = "zero one two three four five six seven eight nine"
_DIGITS = {word: str(digit) for digit, word in enumerate(_NUMBERS.split())} | {
    "oh": "0",
    "o": "0",
    "nought": "0",
}
_TWO_DIGITS = re.compile(r"ten|eleven|twelve|\w+teen|(twen|thir|for|fif|six|seven|eigh|nine)ty|double|triple")
_FILLERS = frozenset({"uh", "um", "er", "erm", "and", "then", "dash", "hundred", "thousand"})
_DATE_OR_TIME = re.compile(r"\b(\d{4}-\d\d-\d\d|\d\d?:\d\d)\b")


def words(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text))


def mentions(text: str, values: Sequence[str]) -> bool:
    if not values or not text:
        return False
    said = words(text)
    spaced, runs = f" {' '.join(said)} ", _digit_runs(said)
    # The start of a long number may differ: a country code takes the place of a leading zero.
    return any(
        value[-7:] in runs if value.isdigit() and len(value) > 3 else f" {' '.join(words(value))} " in spaced
        for value in values
    )


def longest_number(text: str) -> int:
    """How many digits run together, dates and times aside."""
    return max(map(len, _digit_runs(words(_DATE_OR_TIME.sub(" at ", text))).split()), default=0)


def _digit_runs(said: list[str]) -> str:
    """The digits, with a space wherever other words came between. "Twenty" stands for two unknown ones."""
    return "".join(
        word
        if word.isdigit()
        else _DIGITS.get(word) or ("??" if _TWO_DIGITS.fullmatch(word) else re.sub(r"\D+", " ", word))
        for word in said
        if word not in _FILLERS
    )
