"""Values that were not said exactly: typos, sound-alikes, parts of names, and what is on no list."""

import re
from collections.abc import Iterator

from askwell.language.english.words import EVERYDAY, FRAME, singular, word_set
from askwell.language.parsing.mentions import Mention, of_listed
from askwell.language.parsing.parse import Parse
from askwell.task.acts import Act

MAX_GUESSES = 6  # unexplained words tried in one utterance
MAX_WORDS = 4
MAX_RIVALS = 3  # values that the words may fit equally
MAX_HOLDERS = 200  # a word in more values than this tells none of them apart
COMPARED = re.compile(r"(?<=....)(?:er|est)$")
DERIVED = re.compile(r"(?<=....)(?:er|est|ern|ish|al)$")
SAYABLE = re.compile(r"(?!.*[^aeiouy]{5})(?=.*[aeiouy]).*|\d+")
NUMERAL = re.compile(r"\d+")
CHATTING = word_set("what why who how where you")


def near_mentions(parse: Parse) -> Iterator[Mention]:
    if not (unexplained := parse.unexplained()):
        return
    stock = {index for phrase in parse.phrases for index in range(phrase.start, phrase.end)}
    windows = {
        (start, end)
        for index in unexplained[-MAX_GUESSES:]
        for start in range(max(0, index - MAX_WORDS + 1), index + 1)
        for end in range(index + 1, min(start + MAX_WORDS, len(parse.words)) + 1)
        if parse.words[start] not in FRAME and parse.words[end - 1] not in FRAME
    }
    for start, end in sorted(windows):
        if stock.isdisjoint(range(start, end)) and not EVERYDAY.issuperset(parse.words[start:end]):
            alone = start <= unexplained[0] and unexplained[-1] < end
            mentions = list(_misspelt(parse, start, end)) or _shortened(parse, start, end, alone)
            yield from (mention for mention in mentions if len(mention.values) <= MAX_RIVALS)


def _misspelt(parse: Parse, start: int, end: int) -> Iterator[Mention]:
    words, entries = parse.words[start:end], parse.lexicon.values.entries
    key, letters = "".join(parse.keys[start:end]), sum(map(len, words))
    if letters < 3 or words[0][0].isdigit():
        return
    near = dict(parse.lexicon.neighbours.within(key, 0 if letters < 4 else 1 if letters < 7 else 2))
    if (stem := DERIVED.sub("", key)) != key and stem in entries:
        # "Cheaper" asks for what is cheap, but "western" is seldom about the west.
        near[stem] = 0.5 if COMPARED.search(key) else 1.5
    if not near:
        return
    near = {
        other: distance for other, distance in near.items() if _is_slip(words, key, other, entries[other])
    }
    asked = set(parse.question.asked)
    expected = [other for other in near if any(asked.intersection(each.fields) for _, each in entries[other])]
    distance = min((near[other] for other in expected or near), default=0)
    nearest = [each for other in expected or near if near[other] == distance for _, each in entries[other]]
    for mention in of_listed(parse, start, end, [each for each in nearest if not each.common], near=True):
        # Out of the blue, it takes five letters to excuse one error, and ten for two.
        mention.doubtful = distance * 5 > letters
        yield mention


def _is_slip(words: list[str], key: str, other: str, entries: list) -> bool:
    """A short word more or less is no misspelling, nor is one number another."""
    if (len(words) > 1 and other in key) or NUMERAL.findall(other) != NUMERAL.findall(key):
        return False
    return not any(set(map(singular, words)) < set(map(singular, whole)) for whole, _ in entries)


def _shortened(parse: Parse, start: int, end: int, alone: bool) -> Iterator[Mention]:
    """Part of a value of several words, such as a station without its town."""
    if parse.words[start] not in parse.lexicon.by_word:
        return
    question, words = parse.question, set(parse.words[start:end]) - FRAME
    holders = min((parse.lexicon.by_word.get(word, []) for word in sorted(words)), key=len)
    listed = [each for whole, each in holders if words.issubset(whole)] if len(holders) <= MAX_HOLDERS else []
    telling = alone and question.kind != "offer" and sum(map(len, words)) > 4
    for mention in of_listed(parse, start, end, listed, near=True):
        offered = question.listed if mention.field is question.requested else ()
        mention.values = [value for value in mention.values if value in offered] or mention.values
        expected = parse.corrects or mention.field.side or (not question.asked and not parse.listed)
        mention.doubtful = not (telling and expected and len(mention.values) == 1)
        yield mention


def unlisted(parse: Parse) -> list[Act]:
    """A short, direct answer that is not on the list, for the agent to say what is."""
    field, unexplained = parse.question.requested, parse.unexplained()
    if not field or field.slot.type != "choice" or field.truths or field.numbers or not unexplained:
        return []
    start, end = unexplained[0], unexplained[-1] + 1
    words = parse.words[start:end]
    plain = len(unexplained) == len(words) <= 2 and all(SAYABLE.fullmatch(word) for word in words)
    suggests = not {"about", "have"}.isdisjoint(parse.words[:start])
    chat = EVERYDAY.issuperset(words) or (CHATTING.intersection(parse.words) and not suggests)
    if not plain or chat or parse.negator(start) is not None:
        return []
    span = parse.utterance.span(start, end)
    return [field.act("inform", value=parse.utterance.written(start, end), span=span)]
