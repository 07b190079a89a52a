"""Slots that take any words, such as a name or a message."""

import re

from askwell.language.english.phrases import Sense
from askwell.language.english.words import FRAME
from askwell.language.parsing.lexicon import NAME_WORD, WORDING, Field
from askwell.language.parsing.parse import Parse
from askwell.language.parsing.placing import Stretch
from askwell.task.acts import Act

MAX_NAME_WORDS = 8
LEAD_IN = re.compile(
    r"((and|so|just|you can|can you|could you) )*"
    r"((it|that|this) (is|will be|would be|should be) |i am |call me |(put|book|make) (it|that|me) (down )?)?"
    r"((under|in) (the name (of )?|(?=\S))|for |as |called |spelt |spelled )?"
)
COPULA = re.compile(r"(?:(?:is|will be|would be|should be|was|to|of|as) )")
OPENERS = (Sense.FILLER, Sense.YES, Sense.OKAY, Sense.NO, Sense.REPAIR, Sense.WRONG, Sense.WAIT)
NAMELESS = frozenset(
    {"what", "why", "how", "which", "where", "who", "you", "not", "i", "want", "need", "is", "are"}
)


def free_text(parse: Parse, stretches: list[Stretch]) -> list[Act]:
    """Informs for text slots. Their words are taken, and whatever else was seen in them is forgotten."""
    question = parse.question
    acts = []
    for field in sorted(parse.lexicon.by_type.get("text", ()), key=lambda field: field.goal != question.goal):
        corrected = (
            question.kind == "confirm" and question.asked == [field] and parse.said(Sense.NO, Sense.REPAIR)
        )
        span = _introduced(parse, field, stretches)
        if not span and (corrected or (field is question.requested and question.kind == "request")):
            span = _answer(parse, field, stretches, bool(corrected))
        if span and not any(
            act["span"][0] < parse.utterance.span(*span)[1]
            and parse.utterance.span(*span)[0] < act["span"][1]
            for act in acts
        ):
            start, end = span
            stretches[:] = [each for each in stretches if each.end <= start or end <= each.start]
            parse.phrases = [each for each in parse.phrases if each.end <= start or end <= each.start]
            parse.take(start, end)
            acts.append(
                field.act("inform", value=_written(parse, start, end), span=parse.utterance.span(start, end))
            )
    return acts


def _introduced(parse: Parse, field: Field, stretches: list[Stretch]) -> tuple[int, int] | None:
    """ "My name is ...", or a value after one of the author's cues."""
    utterance = parse.utterance
    for mark in sorted(parse.marks.get(field, ()), key=lambda mark: (-mark.cue.weight, -mark.end)):
        words = " ".join(parse.words[mark.start : mark.end])
        copula = COPULA.match(" ".join(parse.words[mark.end : mark.end + 3]))
        leads = words in map(str.lower, field.slot.cues) or words in ("called", "named", "titled")
        leads = leads or (words == "name" and "under" in parse.words[: mark.start][-2:])
        asks = not {"what", "which"}.isdisjoint(parse.words[: mark.start][-3:])
        if asks or not (leads or (copula and mark.cue.kind == "name" and mark.cue.weight >= NAME_WORD)):
            continue
        start = mark.end + (copula[0].count(" ") if copula else 0)
        end = _end(
            parse,
            field,
            start,
            stretches,
            first_clause=field.is_name or field is not parse.question.requested,
        )
        stock = any(phrase.start <= start < phrase.end and phrase.end >= end for phrase in parse.phrases)
        other = not copula and any(each.start == start for each in stretches)
        if start < end and not stock and not other and _is_plausible(parse, field, start, end):
            return start, end
    named = field.is_name and field.words in (["name"], ["customer", "name"], ["full", "name"])
    if named and field is not parse.question.requested and "under" in parse.words:
        start = parse.words.index("under") + 1
        end = _end(parse, field, start, stretches, first_clause=True)
        if start < end and start in parse.unexplained() and utterance.word(start).isalpha():
            return start, end
    return None


def _answer(parse: Parse, field: Field, stretches: list[Stretch], corrected: bool) -> tuple[int, int] | None:
    """The whole answer to a question for this slot, without what is said around it."""
    repairs = parse.said(Sense.REPAIR, Sense.WRONG, Sense.NO)
    cued = [each for each in stretches if repairs or _is_cued(each)]
    meant_otherwise = [p for p in parse.phrases if p.sense not in OPENERS] or cued or parse.said(Sense.WRONG)
    if meant_otherwise and not parse.unexplained():
        return None
    if field.is_name and parse.said(Sense.UNSURE, Sense.HUMAN, Sense.REPEAT, Sense.CANCEL, Sense.RESTART):
        return None
    start = 0
    for phrase in parse.said(*OPENERS):
        # "No onions" and "Good Times" begin with words of their own.
        own = parse.utterance.joined(phrase.end) and phrase.sense in (
            Sense.OKAY,
            Sense.NO,
            Sense.WRONG,
            Sense.WAIT,
        )
        own = (
            own
            and not corrected
            and parse.words[phrase.start] != "ok"
            and parse.words[phrase.end] not in FRAME
        )
        if phrase.start == start and not own:
            start = phrase.end
    if field.is_name or parse.words[start : start + 2] == ["it", "is"]:
        lead_in = LEAD_IN.match(" ".join(parse.words[start:]))
        start += lead_in[0].count(" ") if lead_in else 0
    end = _end(parse, field, start, stretches, first_clause=False)
    return (start, end) if start < end and _is_plausible(parse, field, start, end) else None


def _is_cued(stretch: Stretch) -> bool:
    return any(
        mention.evidence >= WORDING or (mention.evidence and mention.field.counts)
        for mention in stretch.mentions
    )


def _end(parse: Parse, field: Field, start: int, stretches: list[Stretch], first_clause: bool) -> int:
    end = len(parse.words)
    if first_clause:
        for index in range(start + 1, end):
            joins = parse.words[index] in ("and", "but") and parse.utterance.word(index + 1) in FRAME
            if joins or not parse.utterance.joined(index):
                end = index
                break
    for stretch in stretches if first_clause or field.is_name else ():
        led = parse.words[stretch.start - 1] in FRAME or parse.words[stretch.start] in ("the", "next")
        if start < stretch.start < end and (
            led or _is_cued(stretch) or not parse.utterance.joined(stretch.start)
        ):
            end = stretch.start
            while end > start + 1 and (parse.words[end - 1] in FRAME or end - 1 in parse.named):
                end -= 1
    for phrase in reversed(parse.said(Sense.FILLER, Sense.FINISHED)):
        if phrase.end == end and parse.words[phrase.start] not in ("well", "oh"):
            end = phrase.start
    return end


def _is_plausible(parse: Parse, field: Field, start: int, end: int) -> bool:
    words = parse.words[start:end]
    spelt = all(len(word) == 1 for word in words)
    if (
        field.is_name
        and not spelt
        and (len(words) > MAX_NAME_WORDS or (not NAMELESS.isdisjoint(words) and field.words == ["name"]))
    ):
        return False
    return not FRAME.issuperset(words) or (field.is_name and words in (["will"], ["may"], ["an"], ["love"]))


def _written(parse: Parse, start: int, end: int) -> str:
    """As the caller wrote it, but for hesitations, and with spelt letters joined."""
    tokens = list(dict.fromkeys(token[1:3] for token in parse.utterance.tokens[start:end]))
    text = parse.utterance.text
    if len(tokens) > 2 and all(
        last - first <= 2
        and text[first:last].rstrip(".").isalpha()
        and len(text[first:last].rstrip(".")) == 1
        for first, last in tokens
    ):
        return "".join(text[first] for first, _ in tokens).capitalize()
    written = re.sub(r"(?i),? \b(?:u[hm]+|erm?)\b,?(?= )", "", parse.utterance.written(start, end))
    return " ".join(written.split())
