"""Values that the caller denies, takes back, or joins to another within one turn."""

import re

from askwell.language.english.phrases import Sense
from askwell.language.english.words import CHANGING, word_set
from askwell.language.parsing.lexicon import HINT, Field
from askwell.language.parsing.mentions import Mention
from askwell.language.parsing.parse import Parse
from askwell.language.parsing.segmenting import Stretch

OUTDOING = re.compile(r"\b(?:better|easier|handier)(?: for \w+)? than(?: on| at| in)?(?: the| an?)?$")
FALLBACK = re.compile(r"\b(?:if not|failing that|otherwise)(?: then)?(?: on| at)?$")
INSISTING = re.compile(r"(?:i think )?(?:yes|yeah|yep)")  # "five, yeah, five"
CONCLUDING = re.compile(r"\bso(?: lets| say| maybe| about| around| on| at)*$")
BESIDE = word_set("on in by near behind beside opposite")


def repaired(parse: Parse, stretches: list[Stretch]) -> list[Stretch]:
    """The stretches that stand, with `denied` set."""
    kept: list[Stretch] = []
    for stretch in stretches:
        previous = kept[-1] if kept else None
        stretch.denied = _is_denied(parse, stretch, previous)
        if previous and not (previous.denied or stretch.denied) and _absorbs(parse, stretch, previous):
            kept.pop()
        # "Monday and Tuesday are out".
        if previous and stretch.denied and parse.words[previous.end : stretch.start] == ["and"]:
            previous.denied |= parse.utterance.word(stretch.end) == "are"
        kept.append(stretch)
    return kept


def _is_denied(parse: Parse, stretch: Stretch, previous: Stretch | None) -> bool:
    if previous and previous.denied:
        between = set(parse.words[previous.end : stretch.start]) - {"the", "in", "a", "on", "at"}
        if between in ({"or"}, {"nor"}):
            return True
    if parse.is_rejected(stretch.end) or (previous and _is_outdone(parse, stretch, previous)):
        return True
    negator = parse.negator(stretch.start)
    if negator is None and _is_refused_by_no(parse, stretch, previous):
        negator = stretch.start - 1
    if negator is None:
        return False
    holders = [phrase for phrase in parse.phrases if phrase.start <= negator < phrase.end]
    # The "not" of "I don't mind Thai" is spoken for.
    if not all(phrase.alone or phrase.sense in (Sense.NO, Sense.REPAIR, Sense.CANCEL) for phrase in holders):
        return False
    parse.forget(holders + [phrase for phrase in parse.said(Sense.ANY) if 0 <= negator - phrase.end <= 2])
    parse.take(negator, negator + 1)
    return True


def _is_outdone(parse: Parse, stretch: Stretch, previous: Stretch) -> bool:
    """As the morning is in "evening would be better than morning"."""
    between = " ".join(parse.words[previous.end : stretch.start])
    return bool(OUTDOING.search(between)) and any(not f.counts for f in previous.fields & stretch.fields)


def _is_refused_by_no(parse: Parse, stretch: Stretch, previous: Stretch | None) -> bool:
    """Without punctuation, "no Thai" is "no, Thai" wherever there is something else to say no to."""
    question, field = parse.question, stretch.mentions[0].field
    if parse.before(stretch.start, 1) != ["no"] or field.slot.type != "choice" or field.counts:
        return False
    if any(question.spoken.get(mention.field) in mention.values for mention in stretch.mentions):
        return parse.utterance.word(stretch.end) != "to"  # "no, Ghent to Porto" turns a journey round
    opens = {"no", "oh", "sorry", "well"}.issuperset(parse.words[: stretch.start])
    answers = question.spoken or question.kind != "request" or any(field.truths for field in question.asked)
    repairs = previous and previous.end == stretch.start - 1 and previous.fields & stretch.fields
    return not (repairs or (opens and answers))


def _absorbs(parse: Parse, stretch: Stretch, previous: Stretch) -> bool:
    """Make one value of two, with the first one's cue: "to Porto, sorry, Ghent", "Porto or Ghent"."""
    own, other = (
        max(each.mentions, key=lambda m: (parse.is_topical(m.field), _has_unit_asked(parse, m), m.evidence))
        for each in (stretch, previous)
    )
    between = parse.words[previous.end : stretch.start]
    if changed := _is_changed_from(parse, between, previous):
        held = parse.question.held | parse.question.spoken
        previous.mentions = [each for each in previous.mentions if held.get(each.field) in each.values]
    elif own.evidence >= HINT and own.field is not other.field:
        return False
    if not previous.fields & stretch.fields or parse.goal_at(previous.start) != parse.goal_at(stretch.start):
        return False
    repairs = [
        each for each in parse.said(Sense.REPAIR, Sense.NO) if previous.end <= each.start < stretch.start
    ]
    either = not (repairs or changed) and _is_either(parse, between, previous, other.field)
    replaces = changed or bool(CONCLUDING.search(" ".join(between)))
    again = own.values == other.values and (
        between in ([], ["the"]) or INSISTING.fullmatch(" ".join(between))
    )
    if not (repairs or replaces or either or again):
        return False
    parse.forget(repairs)
    earlier = {mention.field: mention for mention in previous.mentions}
    stretch.mentions = [each for each in stretch.mentions if each.field in earlier]
    for mention in stretch.mentions:
        first = earlier[mention.field]
        mention.evidence = max(mention.evidence, first.evidence)
        if either:
            mention.values = list(dict.fromkeys(first.values + mention.values))
    return True


def _has_unit_asked(parse: Parse, mention: Mention) -> bool:
    """To a question for a weight, "pounds" is no cue for the price."""
    return mention.field is parse.question.requested and mention.field.counts and mention.fit > 0


def _is_either(parse: Parse, between: list[str], previous: Stretch, field: Field) -> bool:
    """Whether two values are rivals, so that the agent must ask which."""
    if between[:1] in (["or"], ["maybe"]):
        return len(between) <= 3
    if FALLBACK.search(" ".join(between)):
        return True
    if any(other is not field and other.side and field.side for other in previous.fields):
        return False
    ranged = between == ["to"] and (field.slot.type == "time" or field.counts)
    if ranged or (between == ["and"] and "between" in parse.before(previous.start, 2)):
        return field.slot.type != "date" or not field.side
    # "A pepperoni and a margherita" or "the porch by the garage", where there is room for one.
    links = BESIDE | {"and"} if field.slot.values and not field.weekdays else {"and"}
    lone = sum(other.goal == field.goal for other in previous.fields) == 1
    return lone and not field.side and 0 < len(between) <= 2 and between[0] in links


def _is_changed_from(parse: Parse, between: list[str], previous: Stretch) -> bool:
    """As in "move it from Friday to Saturday"."""
    held = parse.question.held | parse.question.spoken
    if between not in (["to"], ["to", "the"]) or CHANGING.isdisjoint(parse.before(previous.start, 5)):
        return False
    return any(held.get(mention.field) in mention.values for mention in previous.mentions)
