"""Part of a text that the agent has just said, put right: "Jean, not Joan", "no, P Y K E"."""

from collections.abc import Iterator

from rapidfuzz.distance import Indel

from askwell.language.english.spelling import spelt
from askwell.language.english.utterance import Utterance
from askwell.language.english.words import FRAME, word_set
from askwell.language.parsing.parse import Parse
from askwell.language.parsing.segmenting import Stretch, take_for_text
from askwell.language.parsing.writing import ALIKE, BEFORE_LETTERS, letters_from
from askwell.task.acts import Act

MAX_WORDS = 3  # that are replaced
AROUND = BEFORE_LETTERS | word_set("no nope sorry actually i said meant my the name 1st last surname please")

# Where the words lie in the old text, what takes their place, and where the turn says so.
type Mend = tuple[list[int], str, tuple[int, int]]


def mended_text(parse: Parse, stretches: list[Stretch]) -> list[Act]:
    """An `inform` of the whole text, if the turn is about just one. Its words are then no other value."""
    spoken = parse.question.spoken
    spells = parse.has("no", "nope", "spelt", "spelled") and sum(len(word) == 1 for word in parse.words) > 1
    if not spoken or not (spells or parse.has("not")):
        return []
    olds = {field: Utterance(str(value)) for field, value in spoken.items() if field.slot.type == "text"}
    mends = [
        (field, old.text, mend)
        for field, old in olds.items()
        for mend in [*_swaps(parse, old)][:1] or _respellings(parse, old)
    ]
    if len(mends) != 1:
        return []
    [(field, text, ((first, last), new, (start, end)))] = mends
    take_for_text(parse, stretches, start, end)
    new = new.title() if text[first:last].istitle() and new.islower() else new
    value = text[:first] + new + text[last:]
    return [field.act("inform", value=value, near=True, span=parse.utterance.span(start, end))]


def _swaps(parse: Parse, old: Utterance) -> Iterator[Mend]:
    """As in "Jean not Joan" and "not Joan, it's Jean": so many words for as many."""
    words = parse.words
    if "not" not in words:
        return
    cut = words.index("not")
    for count in range(min(MAX_WORDS, len(old.words)), 0, -1):
        after = cut + 1 + count
        wrong = words[cut + 1 : after]
        places = [index for index in range(len(old.words)) if old.words[index : index + count] == wrong]
        if len(places) != 1 or len(wrong) != count or _is_another_value(parse, wrong):
            continue
        for start in (cut - count, len(words) - count):
            end, new = start + count, words[start : start + count]
            rest = words[: min(start, cut)] + words[after : start if start > cut else None]
            if start < 0 or cut < end <= after + count - 1:
                continue
            plain = (FRAME | AROUND).isdisjoint(new[new[:1] == wrong[:1] == ["the"] :])
            # "Definitely not Joan" and "tomorrow, not Joan" name nobody.
            plain = plain and all(i not in parse.taken or words[i].isdigit() for i in range(start, end))
            if plain and AROUND.issuperset(rest) and new != wrong:
                place = old.span(places[0], places[0] + count)
                yield place, parse.utterance.written(start, end), (min(start, cut), max(end, after))


def _is_another_value(parse: Parse, words: list[str]) -> bool:
    """As the two of "three, not two" may be the number of people, and not the house."""
    return words[0].isdigit() and any(
        words[0] == str(value) or (field.slot.type == "time" and _is_hour(words[0], str(value)))
        for field, value in parse.question.spoken.items()
    )


def _is_hour(number: str, time: str) -> bool:
    return time[:2].isdigit() and number in (str(int(time[:2])), str(int(time[:2]) % 12 or 12))


def _respellings(parse: Parse, old: Utterance) -> Iterator[Mend]:
    """Letters replace the one word that they are like."""
    end = len(parse.words)
    if len(old.words) < 2 or (start := letters_from(parse, 0, end)) is None:
        return
    letters = spelt(parse.words[start:])
    # The word may be said before it is spelt.
    said = [index for index in range(start) if parse.words[index] not in AROUND]
    if said[1:] or not all(_is_like(parse.words[index], letters) for index in said):
        return
    if Indel.normalized_similarity("".join(old.words), letters) >= max(
        Indel.normalized_similarity(word, letters) for word in old.words
    ):
        return  # all of it is spelt
    for index, word in enumerate(old.words):
        if word != letters and _is_like(word, letters):
            yield old.span(index, index + 1), letters, (min([start, *said]), end)


def _is_like(word: str, letters: str) -> bool:
    return Indel.normalized_similarity(word, letters) >= ALIKE
