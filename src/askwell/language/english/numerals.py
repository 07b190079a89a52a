"""Numbers, amounts of money, and strings of digits."""

import re
from collections.abc import Container, Iterator

from askwell.language.english.utterance import Utterance

CURRENCY = "dollars?|pounds?|euros?|bucks|quid"
NUMBER = re.compile(
    rf"""(?<!\S)(?:
        (?P<minus>(?:minus|negative)\ )?(?P<whole>\d{{1,15}}(?:\.\d{{1,6}})?)
        (?:\ and\ a\ (?P<half>half))?
        (?:\ (?P<scale>k|grand|100|1000|1000000)(?!\S))?
        (?:\ (?:{CURRENCY})(?:\ and)?\ (?P<cents>\d\d?)(?:\ (?:cents?|pence|p)|$))?
      | (?P<idiom>half\ a\ dozen|a\ dozen|a\ couple|a\ pair|(?:just|only)\ (?:for\ )?(?:me|myself)
          | by\ myself|alone|just\ the\ 1|a\ single|both\ of\ us|my\ [a-z]+\ and\ (?:i|me|myself)
          | (?:me|myself)\ (?:and|plus)\ (?:(?:my\ )?(?P<others>\d\d?)|my|a)(?:\ [a-z]+)?)
    )(?!\S)""",
    re.VERBOSE,
)
SCALES = {"k": 1000, "grand": 1000, "100": 100, "1000": 1000, "1000000": 1_000_000}
REPEATS = {"double": 2, "triple": 3, "treble": 3}
ZEROS = frozenset({"oh", "o", "nought", "naught"})
SEPARATORS = frozenset({"dash", "hyphen", "minus", "then", "and"})
# What a recogniser writes for a digit. Believed between two others, or alone if a number is asked for.
HOMOPHONES = {"to": "2", "too": "2", "for": "4", "won": "1", "ate": "8"}
GROUP = re.compile(r"\d+(?:[.-]\d+)*")
ORDINAL = re.compile(r"(\d{1,2})(?:st|nd|rd|th)")


def find_numbers(utterance: Utterance) -> Iterator[tuple[int, int, int | float]]:
    for match in NUMBER.finditer(utterance.line):
        yield *utterance.place(match), _idiom(match) if match["idiom"] else _amount(match)


def _amount(match: re.Match[str]) -> int | float:
    number = (float(match["whole"]) + 0.5 * bool(match["half"])) * SCALES.get(match["scale"], 1)
    number = round(number + int(match["cents"] or 0) / 100, 6) * (-1 if match["minus"] else 1)
    return int(number) if number == int(number) else number


def _idiom(match: re.Match[str]) -> int:
    words = match["idiom"]
    if match["others"]:
        return int(match["others"]) + 1
    if words.endswith("dozen"):
        return 6 if words.startswith("half") else 12
    return 2 if re.search(" and | plus |couple|pair|both", words) else 1


def ordinal(word: str) -> int | None:
    return int(match[1]) if (match := ORDINAL.fullmatch(word)) else None


def find_digits(utterance: Utterance, stops: Container[int] = ()) -> Iterator[tuple[int, int, list[str]]]:
    """Each run of digits, with its readings: "eight hundred five" is 805, or else 8005.

    No run includes the words at `stops`.
    """
    start = 0
    while start < len(utterance.words):
        groups, end = _groups(utterance, start, stops)
        if groups and any(word not in ZEROS for word in utterance.words[start:end]):
            yield start, end, ["".join(reading) for reading in zip(*groups, strict=True)]
        start = max(end, start + 1)


def _groups(utterance: Utterance, start: int, stops: Container[int]) -> tuple[list[tuple[str, str]], int]:
    groups: list[tuple[str, str]] = []
    end, times = start, 1
    for index in range(start, len(utterance.words)):
        if index in stops:
            break
        word = utterance.words[index]
        between = bool(groups) and index + 1 not in stops and _digits(utterance.word(index + 1))
        if digits := _digits(word) or (between and HOMOPHONES.get(word)):
            digits = digits[0] * (times - 1) + digits
            apart = digits
            if (
                len(word) == 3
                and word[1:] != "00"
                and "hundred" in utterance.written(index, index + 1).lower()
            ):
                apart = f"{word[0]}00{int(word[1:])}"
            groups.append((digits, apart))
            end, times = index + 1, 1
        elif word in REPEATS:
            times = REPEATS[word]
        elif not (between and word in SEPARATORS):
            break
    return groups, end


def _digits(word: str) -> str:
    return "0" if word in ZEROS else re.sub(r"\D", "", word) if GROUP.fullmatch(word) else ""
