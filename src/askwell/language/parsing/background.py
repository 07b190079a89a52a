"""Values that tell of the caller's circumstances, and may be no wish: "my flight is at two"."""

import re

from askwell.language.english.phrases import Sense
from askwell.language.english.words import BEGINNING, END
from askwell.language.parsing.lexicon import Field
from askwell.language.parsing.parse import Parse
from askwell.language.parsing.segmenting import Stretch

REACH = 9  # in words, before the value
SOME_WORDS = r"(?: (?!(?:but|so|and|now|this|from)\b)\w+){0,4}"
FORMER = re.compile(
    rf"\b(?:last time|used to|originally|usually|normally|(?:was|were) going to|(?:i|we) (?:had|last|paid)"
    r"|i was in|(?:i|we) have (?:already (?:got|paid)|stopped))"
    rf"{SOME_WORDS}$"
)
LEFT_BEHIND = re.compile(r"last (?:time|year)\b|so (?:\w+ ){0,2}(?:before|after) (?:that|then)$")
RESIDING = re.compile(r"\b(?:live|based) in$")  # "I live in York but I'm leaving from Leeds"
# These three come before a day or a time.
BUSY = re.compile(
    r"\b(?:i|we) (?:work|(?:start|finish|get off)(?: work)?|get paid)(?: at| on| from)?$"
    r"|(?:^|\b(?:but|and|because|as) )(?:i|we) have(?: got)? (?!to |time )(?:\w+ ){1,2}(?:at|on)$"
)
EVENT = re.compile(
    r"\b(?:my|our|her|his|their|the) (?:\w+ )??(?P<event>\w+?)"
    r"(?:s| (?:is|are)(?: due| coming)?| (?:leave|goe|start|begin|end|finishe|expire|land)s"
    r"| runs out| gets in) (?:at|on)$"
)
DUE = re.compile(
    r"\b(?:(?:i|we|s?he|they) (?:\w+ ){0,2}(?:to|must|should) be (?:there|home|back|at|in|on)"
    rf"{SOME_WORDS} (?:by|for|before|at)"
    rf"|(?:get (?:me |us )?(?:there|home|to)|arrive|arriving){SOME_WORDS} (?:by|before)|for an?)$"
)
WISHES = ("preference", "choice", "earliest", "latest", "best")
ENGAGEMENTS = ("appointment", "flight", "train", "meeting", "start")  # "for a ten o'clock appointment"
# To "When shall we fetch you?", the time at which the caller is free may well be the answer.
FREE_FROM = re.compile(r"\b(?:gets in|lands|arrives|ends|finishes)\b")


def foreground(parse: Parse, stretches: list[Stretch]) -> list[Stretch]:
    """Such a value gives way to any other for its slot. Alone it is `near`, but seldom a time to set off."""
    kinds = [_circumstance(parse, stretch) for stretch in stretches]
    if not any(kinds):
        return stretches
    wished = {field for each, kind in zip(stretches, kinds, strict=True) if not kind for field in each.fields}
    if parse.question.requested and parse.said(Sense.ANY):
        wished.add(parse.question.requested)
    for stretch, kind in zip(stretches, kinds, strict=True):
        freed = parse.question.requested in stretch.fields and FREE_FROM.search(parse.utterance.line)
        if kind in (EVENT, DUE) and not freed and any(_sets_off(parse, field) for field in stretch.fields):
            stretch.mentions = [each for each in stretch.mentions if _arrives(parse, each.field)]
        elif kind and not (kind is DUE and any(_arrives(parse, field) for field in stretch.fields)):
            stretch.mentions = stretch.mentions if wished.isdisjoint(stretch.fields) else []
            for mention in stretch.mentions:
                mention.near = True
    return [stretch for stretch in stretches if stretch.mentions]


def _circumstance(parse: Parse, stretch: Stretch) -> re.Pattern[str] | None:
    """The pattern that the words around this value fit."""
    if stretch.start < 2:
        return None
    lead = " ".join(parse.before(stretch.start, REACH))
    if FORMER.search(lead) or LEFT_BEHIND.match(" ".join(parse.words[stretch.end :])):
        return FORMER
    if parse.utterance.word(stretch.end) == "but" and RESIDING.search(lead):
        return RESIDING
    if not any(each.field.slot.type in ("date", "time") for each in stretch.mentions):
        return None
    if event := EVENT.search(lead):
        # "The pickup is at nine" is about the booking itself.
        index = stretch.start - 1 - lead.count(" ", event.start("event"))
        return None if index in parse.named or parse.words[index] in WISHES else EVENT
    if DUE.search(lead):
        engaged = parse.utterance.word(stretch.end) in ENGAGEMENTS and stretch.end not in parse.named
        return DUE if engaged or not lead.endswith((" a", " an")) else None
    return BUSY if BUSY.search(lead) else None


def _sets_off(parse: Parse, field: Field) -> bool:
    begins = field.side is BEGINNING or (field.slot.label == "time" and field.slot.match != "at_most")
    return begins and _times_a_journey(parse, field)


def _arrives(parse: Parse, field: Field) -> bool:
    return (field.side is END or field.slot.match == "at_most") and _times_a_journey(parse, field)


def _times_a_journey(parse: Parse, field: Field) -> bool:
    sides = [each.side for each in parse.lexicon.fields.values() if each.goal == field.goal]
    return field.slot.type == "time" and parse.is_topical(field) and BEGINNING in sides and END in sides
