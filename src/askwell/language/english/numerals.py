"""Numbers, and strings of digits."""

import re
from collections.abc import Container, Iterator

from askwell.language.english.utterance import Utterance

SCALE = "k|grand|dozen|100|1000|1000000"
# Before a scale or a unit.
SHARES = {
    "a quarter of a": 0.25,
    "half a": 0.5,
    "3 quarters of a": 0.75,
    "a couple of": 2,
    "a couple": 2,
    "a": 1,
}
# The "a" of "half a million" has become part of its numeral.
OF_SCALE = SHARES | {words.removesuffix(" a"): share for words, share in SHARES.items()}
IDIOMS = {
    **dict.fromkeys(("by myself", "on my own", "alone", "just the 1", "a single"), 1),
    **dict.fromkeys(("a couple", "a pair", "both of us", "both of them"), 2),
    **{"a fiver": 5, "a tenner": 10},
}
NUMBER = re.compile(
    rf"""(?<!\S)(?:
        (?P<minus>(?:minus|negative)\ )?
        (?P<whole>(?:{"|".join(map(re.escape, OF_SCALE))})(?=\ (?:{SCALE})(?!\S))
          | \d{{1,15}}(?:\.\d{{1,6}})?)
        (?:\ and\ a\ (?P<part>half|quarter))?
        (?:\ (?P<scale>{SCALE})(?!\S))?
      | (?:(?:nought|oh)\ )?point\ (?P<decimals>\d\d?(?:\ \d)?)
      | (?P<idiom>{"|".join(map(re.escape, IDIOMS))}
          | (?:just|only)\ (?:for\ )?(?:me|myself|(?:my|our)\ (?:son|daughter)(?!\ and)))
    )(?!\S)""",
    re.VERBOSE,
)
SCALES = {"k": 1000, "grand": 1000, "dozen": 12, "100": 100, "1000": 1000, "1000000": 1_000_000}
PARTS = {"half": 0.5, "quarter": 0.25}
REPEATS = {"double": 2, "triple": 3, "treble": 3}
ZEROS = frozenset({"oh", "o", "nought", "naught"})
SEPARATORS = frozenset({"dash", "hyphen", "minus", "then", "and"})
# What a recogniser writes for a digit. Believed between two others, or alone if a number is asked for.
HOMOPHONES = {"to": "2", "too": "2", "for": "4", "won": "1", "ate": "8"}
GROUP = re.compile(r"\d+(?:[.-]\d+)*")
ORDINAL = re.compile(r"(\d{1,2})(?:st|nd|rd|th)")


def find_numbers(utterance: Utterance) -> Iterator[tuple[int, int, int | float]]:
    for match in NUMBER.finditer(utterance.line):
        start, end = utterance.place(match)
        # A telephone number is no amount.
        if utterance.word(start - 1) not in ("few", "several") and not re.match(r"0\d{4}", match[0]):
            number = round(_amount(match), 6)
            yield start, end, int(number) if number == int(number) else number


def _amount(match: re.Match[str]) -> float:
    if match["idiom"]:
        return IDIOMS.get(match["idiom"], 1)
    if match["decimals"]:
        return float("0." + match["decimals"].replace(" ", ""))
    number = OF_SCALE.get(match["whole"]) or float(match["whole"])
    number = (number + PARTS.get(match["part"], 0)) * SCALES.get(match["scale"], 1)
    return -number if match["minus"] else number


def ordinal(word: str) -> int | None:
    return int(match[1]) if (match := ORDINAL.fullmatch(word)) else None


def find_digits(utterance: Utterance, stops: Container[int] = ()) -> Iterator[tuple[int, int, list[str]]]:
    """Each run of digits, with its readings: "eight hundred five" is 805, or else 8005.

    No run includes the words at `stops`.
    """
    start = 0
    while start < len(utterance.words):
        groups, end = _groups(utterance, start, stops)
        if groups and (len(groups) > 2 or not ZEROS.issuperset(utterance.words[start:end])):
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
        if word in ("zeros", "zeroes", "ohs") and groups and groups[-1][0] in tuple("23456789"):
            groups[-1] = ("0" * int(groups[-1][0]),) * 2
            end = index + 1
        elif digits := _digits(word) or (between and HOMOPHONES.get(word)):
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
    if word.isalpha():
        return "0" if word in ZEROS else ""
    return re.sub(r"\D", "", word) if GROUP.fullmatch(word) else ""
