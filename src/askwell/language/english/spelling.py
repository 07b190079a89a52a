"""Letters and figures said one by one: "B for bravo, double L, one"."""

from collections.abc import Container, Iterator, Sequence

from askwell.language.english.numerals import REPEATS, ZEROS
from askwell.language.english.words import word_set

ALPHABET = word_set("""
    alpha alfa bravo charlie delta echo foxtrot golf hotel india juliet juliett kilo lima mike november oscar
    papa quebec romeo sierra tango uniform victor whiskey whisky xray yankee zulu
""")
MARKS = {"apostrophe": "'", "hyphen": "-", "dash": "-", "space": " ", "capital": ""}


def spelt(words: Sequence[str], figures: bool = False) -> str:
    """What all of these words spell, or "" if they are anything else."""
    signs, index = "", 0
    while index < len(words):
        if not figures and words[index] in MARKS and 0 < index < len(words) - 1:
            signs, index = signs + MARKS[words[index]], index + 1
            continue
        times = REPEATS.get(words[index], 1)
        index += times > 1
        word, *rest = words[index:] or [""]
        word = (
            word[0] if word in ALPHABET and (figures or (words[3:] and ALPHABET.issuperset(words))) else word
        )
        if word == "oh":
            word = "0" if figures else "o"
        if not ((len(word) == 1 and word.isalpha()) or (figures and word.isdigit())):
            return ""
        signs += word[0] * (times - 1) + word
        index += 1 + _example(word, rest)
    return signs


def find_codes(words: Sequence[str], openings: Container[str]) -> Iterator[tuple[int, int, str]]:
    """Runs of words such as "b p two forty" whose signs are in `openings`, each with those signs."""
    for start in range(len(words)):
        signs, times = "", 1
        for end, word in enumerate(words[start:], start + 1):
            if word in REPEATS and signs:
                times = REPEATS[word]
                continue
            sign = word[0] if word in ALPHABET else "0" if word in ZEROS and signs + "0" in openings else word
            signs, times = signs + sign[0] * (times - 1) + sign, 1
            if signs not in openings:
                break
            yield start, end, signs


def _example(letter: str, rest: list[str]) -> int:
    """How many words illustrate the letter: "for sugar", "as in bravo"."""
    for link in (["for"], ["as", "in"], ["like"]):
        if rest[: len(link)] == link and "".join(rest[len(link) :][:1]).startswith(letter):
            return len(link) + 1
    return 0
