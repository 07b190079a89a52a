"""Values that were not said exactly: typos, sound-alikes, parts of names, and what is on no list."""

import re
from collections.abc import Iterator

from askwell.language.english.words import EVERYDAY, FRAME
from askwell.language.parsing.lexicon import Listed
from askwell.language.parsing.mentions import Mention, credible, of_listed
from askwell.language.parsing.parse import Parse
from askwell.task.acts import Act

MAX_GUESSES = 6  # unexplained words tried in one utterance
MAX_WORDS = 3
MAX_RIVALS = 3
DERIVED = re.compile(r"(?<=....)(?:er|est|ern|ish|al)$")


def near_mentions(parse: Parse) -> list[Mention]:
    unexplained = parse.unexplained()
    stock = {index for phrase in parse.phrases for index in range(phrase.start, phrase.end)}
    windows = {
        (start, end)
        for index in unexplained[-MAX_GUESSES:]
        for start in range(max(0, index - MAX_WORDS + 1), index + 1)
        for end in range(index + 1, min(start + MAX_WORDS, len(parse.words)) + 1)
        if parse.words[start] not in FRAME and parse.words[end - 1] not in FRAME
    }
    found: list[Mention] = []
    for start, end in sorted(windows):
        words = parse.words[start:end]
        if stock.isdisjoint(range(start, end)) and not EVERYDAY.issuperset(words):
            alone = start <= unexplained[0] and unexplained[-1] < end
            found += list(_misspelt(parse, start, end)) or _shortened(parse, start, end, alone)
    return credible(parse, found)


def _misspelt(parse: Parse, start: int, end: int) -> Iterator[Mention]:
    key, entries = "".join(parse.keys[start:end]), parse.lexicon.values.entries
    letters = sum(map(len, parse.words[start:end]))
    if letters < 3 or parse.words[start][0].isdigit():
        return
    near = parse.lexicon.neighbours.within(key, 0 if letters < 4 else 1 if letters < 7 else 2)
    stem = DERIVED.sub("", key)
    near |= {other: 0.5 for other in (stem, stem.removesuffix("e")) if stem != key and other in entries}
    # A short word more or less is not a misspelling, nor is one number another.
    numerals = re.findall(r"\d+", key)
    near = {
        other: distance
        for other, distance in near.items()
        if (end - start == 1 or other not in key)
        and re.findall(r"\d+", other) == numerals
        and not any(set(parse.words[start:end]) < set(words) for words, _ in entries[other])
    }
    asked = set(parse.question.asked)
    expected = {other: near[other] for other in near if any(asked & set(e.fields) for _, e in entries[other])}
    near = expected or near
    if not near:
        return
    distance = min(near.values())
    listed = [
        each for other in near if near[other] == distance for _, each in entries[other] if not each.common
    ]
    for mention in of_listed(parse, start, end, listed, near=True):
        mention.doubtful = distance * 5 > letters or (distance > 1 and letters < 9 and distance != 1.5)
        if len(mention.values) <= MAX_RIVALS:
            yield mention


def _shortened(parse: Parse, start: int, end: int, alone: bool) -> Iterator[Mention]:
    """Part of a value of several words, such as a station without its town."""
    words = parse.words[start:end]
    holders = min((parse.lexicon.by_word.get(word, []) for word in words if word not in FRAME), key=len)
    if len(holders) > 200:
        return
    phrase = f" {' '.join(words)} "
    listed: list[Listed] = [each for whole, each in holders if phrase in f" {' '.join(whole)} "]
    for mention in of_listed(parse, start, end, listed, near=True):
        offered = parse.question.act.get("values", ()) if mention.field is parse.question.requested else ()
        mention.values = [value for value in mention.values if value in offered] or mention.values
        mention.doubtful = not (alone and len(mention.values) == 1 and len(phrase) > 6)
        if len(mention.values) <= MAX_RIVALS:
            yield mention


def unlisted(parse: Parse) -> list[Act]:
    """A short, direct answer that is not on the list, for the agent to say what is."""
    field, unexplained = parse.question.requested, parse.unexplained()
    if not field or field.slot.type != "choice" or field.truths or field.numbers or not unexplained:
        return []
    start, end = unexplained[0], unexplained[-1] + 1
    words = parse.words[start:end]
    plain = len(unexplained) == len(words) <= 2 and all(re.search(r"[aeiouy\d]", word) for word in words)
    chat = EVERYDAY.issuperset(words) or not {"what", "why", "who", "how", "where", "you"}.isdisjoint(
        set(parse.words[:start]) - ({"what", "how", "you"} if {"about", "have"} & set(parse.words) else set())
    )
    if not plain or chat or parse.negator(start) is not None:
        return []
    return [
        field.act("inform", value=parse.utterance.written(start, end), span=parse.utterance.span(start, end))
    ]
