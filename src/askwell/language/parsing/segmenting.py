"""Sharing an utterance's words among values and stock phrases."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from askwell.language.english.phrases import Phrase, Sense, find_phrases
from askwell.language.english.words import FRAME, OWNING
from askwell.language.parsing.figures import figure_mentions
from askwell.language.parsing.guessing import near_mentions
from askwell.language.parsing.lexicon import WORDING, Field
from askwell.language.parsing.mentions import Mention, credible, of_listed
from askwell.language.parsing.parse import Parse
from askwell.language.parsing.shifts import shift_mentions
from askwell.language.parsing.stays import stay_mentions

DROPPING = re.compile(
    r"(?<!\bi )\b(?:(?:forget|never mind|do not (?:worry|bother))(?: about| with)?|scrap|drop|skip|ditch"
    r"|no longer (?:need|want)) \w+$"
)
UNWANTED = re.compile(r"\bdo not (?:need|want) \w+$")
ANY_MORE = re.compile(r"(?:any ?more|after all)\b")


@dataclass
class Stretch:
    """Words that are a value, with each slot that they could fill."""

    start: int
    end: int
    mentions: list[Mention]
    denied: bool = False

    @property
    def fields(self) -> set[Field]:
        return {mention.field for mention in self.mentions}


def segment(parse: Parse) -> list[Stretch]:
    """The values, in the order said. The phrases are left in the parse."""
    listed = (each for start, end, values in parse.listed for each in of_listed(parse, start, end, values))
    found = (*listed, *figure_mentions(parse), *shift_mentions(parse), *stay_mentions(parse))
    mentions = list(credible(parse, found))
    phrases = [phrase for phrase in find_phrases(parse.utterance) if not _names_goal(parse, phrase)]
    # Nor is "customer support" a wish for a person, if Support is among the answers.
    answers = {m.end for m in mentions if m.field is parse.question.requested and m.field.slot.values}
    phrases = [phrase for phrase in phrases if phrase.sense is not Sense.HUMAN or phrase.end not in answers]
    phrases = [phrase for phrase in phrases if not _is_second_of_something(parse, phrase)]
    phrases = [*_called_off(parse), *phrases]
    taken = set(parse.taken)
    stretches = _longest_first(parse, mentions, phrases)
    if parse.lexicon.values.entries and (near := list(credible(parse, near_mentions(parse)))):
        parse.taken = taken
        stretches = _longest_first(parse, mentions + near, phrases)
    return stretches


def take_for_text(parse: Parse, stretches: list[Stretch], start: int, end: int) -> None:
    """These words are a text's, so no value that was seen in them stands."""
    stretches[:] = [each for each in stretches if each.end <= start or end <= each.start]
    parse.take(start, end)


def _names_goal(parse: Parse, phrase: Phrase) -> bool:
    """A goal such as "cancel a booking" is no command. At the menu, "cancel" alone names it."""
    goals = [(start, end) for start, end, topics in parse.topics if not topics[0].column]
    if parse.question.kind == "menu" and phrase.sense is Sense.CANCEL:
        return any(start == phrase.start for start, _ in goals)
    return any(end - start > 1 and start <= phrase.start and phrase.end <= end for start, end in goals)


def _called_off(parse: Parse) -> Iterator[Phrase]:
    """Words that mean "cancel" only before the name of a goal: "forget the refill"."""
    for start, end, topics in parse.topics if parse.question.kind != "propose" else ():
        if parse.utterance.word(start - 1) not in OWNING:
            continue
        named = any(not t.column and (t.weight >= WORDING or t.goal == parse.question.goal) for t in topics)
        ends = not parse.utterance.joined(end) or parse.words[end] in FRAME - {"off"}
        lead, tail = " ".join(parse.before(start, 6)), ANY_MORE.match(" ".join(parse.words[end:]))
        if named and (match := (ends and DROPPING.search(lead)) or (tail and UNWANTED.search(lead))):
            yield Phrase(start - 1 - match[0].count(" "), start, Sense.CANCEL, False)
            if tail:
                yield Phrase(end, end + 1 + tail[0].count(" "), Sense.FILLER, False)


def _is_second_of_something(parse: Parse, phrase: Phrase) -> bool:
    """As in "one second class ticket", which asks nobody to wait."""
    return phrase.sense is Sense.WAIT and parse.words[phrase.end - 1] == "2nd" and phrase.end in parse.named


def _longest_first(parse: Parse, mentions: list[Mention], phrases: list[Phrase]) -> list[Stretch]:
    spans: dict[tuple[int, int], list[Mention]] = defaultdict(list)
    for mention in mentions:
        spans[mention.start, mention.end].append(mention)

    def rank(item: Stretch | Phrase) -> tuple[bool, int, int, int]:
        if isinstance(item, Stretch):
            return False, item.start - item.end, 1, item.start
        # A value wins a tie, but "no" and "right" answer a read-back even where they are values too.
        answers = parse.question.kind == "confirm" and item.sense in (Sense.YES, Sense.OKAY, Sense.NO)
        whole = item.end - item.start == len(parse.words) > 2  # "we don't have any" is no "any"
        return (
            item.alone and not whole,
            item.start - item.end,
            0 if answers and item.start == 0 else 2,
            item.start,
        )

    items: list[Stretch | Phrase] = [*(Stretch(*span, found) for span, found in spans.items()), *phrases]
    kept = []
    for item in sorted(items, key=rank):
        if parse.is_free(item.start, item.end):
            parse.take(item.start, item.end)
            kept.append(item)
    kept.sort(key=lambda item: item.start)
    parse.phrases = [item for item in kept if isinstance(item, Phrase)]
    return [item for item in kept if isinstance(item, Stretch)]
