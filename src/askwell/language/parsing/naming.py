"""What is said of a slot by its name: "any area", "the date is wrong", "with parking"."""

import re
from collections import defaultdict

from askwell.language.english.phrases import Phrase, Sense
from askwell.language.english.words import CHANGING, FRAME, word_set
from askwell.language.parsing.lexicon import WORDING, Field
from askwell.language.parsing.parse import Mark, Parse
from askwell.language.parsing.picking import picked
from askwell.task.acts import Act
from askwell.task.model import ANY

REACH = 5  # in words, between "I don't mind" and the name of its slot
BEFORE_EXISTENCE = word_set("there have got find know not without you")  # "is there any", "do you know any"
BEFORE_WISH = word_set("in the with that serves near on at for from")  # "anything in the north"
COMPARATIVES = word_set("earlier later sooner cheaper closer nearer bigger smaller better")
EXCEPTING = re.compile(r"\b(?:except(?: for)?|apart from|not|(?:right|fine|good|correct) but) (?:the|my)$")
REMOVING = re.compile(r"(?<!not )\b(?:drop|lose|skip|(?:take|leave) (?:off|out))(?: the)?$")
PLACEHOLDERS = word_set("there it that please") | {""}


def no_preference(parse: Parse, given: set[Field]) -> list[Act]:
    """`any` for the slots named, or else for the one asked."""
    question = parse.question
    acts: dict[Field, Act] = {}
    for phrase in parse.said(Sense.ANY, *[Sense.ALL] * (question.kind == "request")):
        if _is_any(parse, phrase) and _asks_if_any(parse, phrase):
            continue
        fields = _named_beside(parse, phrase)
        if not fields and len(question.asked) == 1 and not _has_other_subject(parse, phrase):
            fields = question.asked
        for field in fields:
            # "Any day in February" is not any day.
            dated = field.slot.type == "date" or (field.slot.type == "time" and not parse.is_topical(field))
            if dated and parse.has_period():
                continue
            # "I don't mind a shared ride" accepts one, where the slot needs a yes or a no.
            accepts = (
                field.truths and not field.slot.any and parse.utterance.word(phrase.end) in ("a", "an", "if")
            )
            value = (
                field.truths[True] if accepts and question.kind != "relax" and not parse.has("or") else ANY
            )
            act = field.act("inform", value=value, span=parse.utterance.span(phrase.start, phrase.end))
            acts[field] = {"act": "affirm"} if question.kind == "relax" and field in question.asked else act
    return [act for field, act in acts.items() if field not in given]


def _asks_if_any(parse: Parse, phrase: Phrase) -> bool:
    """As in "do you have any" and "if there is any parking"."""
    before = parse.before(phrase.start, 2)
    return not BEFORE_EXISTENCE.isdisjoint(before[-1:]) or before in (["there", "is"], ["there", "are"])


def is_indifferent(parse: Parse) -> bool:
    """Whether the turn says "whichever", and no more."""
    return (
        bool(parse.said(Sense.ANY))
        and not (parse.said(Sense.NO, Sense.WRONG) or parse.has_period())
        and not (parse.unexplained() or parse.names() or parse.has("there", "you", "but", "except"))
    )


def _is_any(parse: Parse, phrase: Phrase) -> bool:
    return parse.words[phrase.start].startswith("any")


def _has_other_subject(parse: Parse, phrase: Phrase) -> bool:
    """As in "any Thai place", "anything later", or "I don't care about the view"."""
    if not parse.utterance.joined(phrase.end):
        return False
    if not _is_any(parse, phrase):
        return parse.words[phrase.end] == "about" and any(index > phrase.end for index in parse.unexplained())
    if parse.words[phrase.end] in COMPARATIVES:
        return True
    index = phrase.end
    while parse.utterance.word(index) in BEFORE_WISH:
        index += 1
    return parse.is_value(index) and parse.words[index] not in FRAME


def _named_beside(parse: Parse, phrase: Phrase) -> list[Field]:
    """The slots named just after the phrase, or else just before it, or in it ("anywhere")."""
    names = [mark for mark in parse.names() if parse.utterance.same_clause(mark.start, phrase.start)]
    reach = 2 if _is_any(parse, phrase) else REACH
    after = [m for m in names if 0 <= m.start - phrase.end <= reach and parse.is_free(phrase.end, m.start)]
    for mark in sorted(names, key=lambda mark: mark.start) if after else ():
        last = max(each.end for each in after)
        if parse.utterance.word(last) in ("or", "and") and 0 < mark.start - last <= 2:
            after += [each for each in names if each.start == mark.start]
    before = [m for m in names if 0 <= phrase.start - m.end <= REACH and not parse.is_value(m.start - 1)]
    inside = [m for field in parse.marks if field.slot.any for m in parse.marks[field] if m[:2] == phrase[:2]]
    # "The area doesn't matter" has its subject first. A stray name does not outweigh the question.
    if len(parse.question.asked) == 1 and not parse.has("does", "is", "for", "about", "as"):
        before = [mark for mark in before if mark.cue.field in parse.question.asked]
    return best_named(parse, after or inside or before)


def best_named(parse: Parse, marks: list[Mark], ties: bool = False) -> list[Field]:
    """The slot that each run of names means. With `ties`, all that it could equally mean."""
    if not marks:
        return []
    runs: list[dict[Field, dict[int, float]]] = []
    end = -1
    for mark in sorted(marks, key=lambda mark: mark.start):
        if not runs or (mark.start > end and parse.words[end : mark.start] != ["of"]):
            runs.append(defaultdict(dict))
        end = max(end, mark.end)
        weights = runs[-1][mark.cue.field]
        for index in range(mark.start, mark.end):
            weights[index] = max(mark.cue.weight, weights.get(index, 0.0))
    question = parse.question
    fields: list[Field] = []
    for run in runs:
        ranks = {
            field: (
                parse.is_topical(field),
                sum(weights.values()),
                field in (*question.asked, *question.echoed),
            )
            for field, weights in run.items()
        }
        best = [field for field in run if ranks[field] == max(ranks.values())]
        fields += [field for field in best if field.goal == best[0].goal] if ties else best[:1]
    return list(dict.fromkeys(fields))


def wrong_slots(parse: Parse, given: set[Field]) -> list[Act]:
    """A `deny` for each slot that the caller calls wrong, or wants to change without saying to what."""
    if not parse.marks:
        return []
    names = [m for m in parse.names() if not _called_right(parse, m) and not parse.is_value(m.start - 1)]
    blamed = [mark for mark in names if _is_blamed(parse, mark, given)]
    return [field.act("deny") for field in best_named(parse, blamed, ties=True) if field not in given]


def _is_blamed(parse: Parse, mark: Mark, given: set[Field]) -> bool:
    field, before = mark.cue.field, parse.before(mark.start, 4)
    if any(parse.utterance.same_clause(phrase.start, mark.start) for phrase in parse.said(Sense.WRONG)):
        return True
    if CHANGING.intersection(before) or {"different", "another"}.intersection(before[-2:]):
        # "Change the day to Friday" may name a second slot's day as well.
        return not any(parse.is_value(index) for index in range(mark.end, mark.end + 3))
    if field.truths or parse.is_asking(mark.start) or parse.has("what", "when", "which", "how"):
        return False
    if before[-2:] == ["not", "that"] or parse.words[mark.end :] == ["is", "not"]:
        return True
    # To a read-back, "no, the time".
    brief = not given and not parse.unexplained() and not parse.said(Sense.YES, Sense.OKAY, Sense.REPEAT)
    question = parse.question
    if field not in question.confirmed:
        return brief and bool(question.confirmed) and field in question.held and field.goal == question.goal
    return brief or bool(EXCEPTING.search(" ".join(before)))


def _called_right(parse: Parse, mark: Mark) -> bool:
    praised = (phrase.start - mark.end for phrase in parse.said(Sense.OKAY, Sense.YES))
    return parse.utterance.joined(mark.end) and any(gap in (0, 1) for gap in praised)


def which_slot(parse: Parse, given: set[Field]) -> list[Act]:
    """The answer to "which?" that names a slot, by name or by cue."""
    question = parse.question
    if question.kind != "which" or not given.isdisjoint(question.asked):
        return []
    marks = [
        mark
        for field in question.asked
        for mark in parse.marks.get(field, ())
        if parse.is_free(mark.start, mark.end) and not _called_right(parse, mark)
        # "I want to leave from there" has a "to" that is no cue.
        if mark.cue.kind != "preposition" or parse.utterance.word(mark.end) in PLACEHOLDERS
    ]
    refused = [mark for mark in marks if parse.negator(mark.start) is not None]
    named = best_named(parse, [mark for mark in marks if mark not in refused], ties="value" in question.act)
    if "value" not in question.act:
        return [field.act("deny") for field in (question.asked if parse.said(Sense.ALL) else named)]
    if not marks and parse.has("going", "heading"):
        named = [field for field in question.asked if field.side and not field.first]
    if named:
        return [picked(question, question.asked.index(named[0]) + 1)] if len(named) == 1 else []
    return [field.act("deny", value=question.act["value"]) for field in best_named(parse, refused)]


def switches(parse: Parse, given: set[Field]) -> list[Act]:
    """Yes/no slots given by name: "with a highchair", "no highchair"."""
    if not any(field.truths for field in parse.marks):
        return []
    spent = {mark.start for mark in parse.names() if mark.cue.field in given}
    names = [
        m for m in parse.names() if m.cue.field.truths and m.cue.weight >= WORDING and m.start not in spent
    ]
    acts = []
    for field in best_named(parse, names) if not parse.said(Sense.UNSURE) else ():
        start, end, _ = min(
            (mark for mark in names if mark.cue.field is field), key=lambda m: (m.start, -m.end)
        )
        if parse.is_asking(start, existence=True) or parse.is_pried_into(start):
            continue
        noes = [phrase for phrase in parse.said(Sense.NO, Sense.CANCEL) if _refuses(parse, phrase, start)]
        after = _refusal_after(parse, end, {mark.start for mark in names})
        removed = REMOVING.search(" ".join(parse.before(start, 4))) or parse.is_rejected(end)
        denied = bool(noes or after or removed) or parse.negator(start) is not None
        if denied or field is not parse.question.requested or not parse.said(Sense.NO):
            parse.forget(noes + [phrase for phrase in parse.said(Sense.NO) if phrase.start in after])
            acts.append(
                field.act("inform", value=field.truths[not denied], span=parse.utterance.span(start, end))
            )
    return acts


def _refusal_after(parse: Parse, end: int, names: set[int]) -> list[int]:
    """Where the "not" of "parking is not needed" is. The "no" of "parking but no wifi" is about the wifi."""
    word = parse.utterance.word
    if not parse.utterance.joined(end) or word(end) in ("and", "but"):
        return []
    return [i for i in (end, end + 1) if word(i) in ("not", "no", "unnecessary") and i + 1 not in names]


def _refuses(parse: Parse, phrase: Phrase, start: int) -> bool:
    """As in "no highchair", and "no need for a highchair"."""
    reach = 2 if phrase.end - phrase.start > 1 else 0
    return 0 <= start - phrase.end <= reach + (phrase.sense is Sense.CANCEL) and parse.utterance.joined(
        phrase.end
    )
