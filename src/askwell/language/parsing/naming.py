"""What is said of a slot by its name: "any area", "the date is wrong", "with parking"."""

from collections import defaultdict

from askwell.language.english.phrases import Phrase, Sense
from askwell.language.english.words import FRAME
from askwell.language.parsing.lexicon import WORDING, Field
from askwell.language.parsing.parse import CHANGING, Mark, Parse
from askwell.language.parsing.picking import picked
from askwell.task.acts import Act
from askwell.task.model import ANY

NAME_REACH = 5
# After these, "any" and its kin do not say that the caller has no preference.
EXISTENCE = frozenset({"there", "have", "got", "find", "know", "not", "without", "you"})


def no_preference(parse: Parse, given: set[Field]) -> list[Act]:
    question, utterance = parse.question, parse.utterance
    fields: dict[Field, Phrase] = {}
    for phrase in parse.said(Sense.ANY):
        single = parse.words[phrase.start].startswith("any") and phrase.end - phrase.start == 1
        named = [field for field in _named_near(parse, phrase, single) if field not in given]
        if (
            single
            and utterance.joined(phrase.start)
            and utterance.word(phrase.start - 1) in EXISTENCE
            and not named
        ):
            continue
        describes = single and utterance.joined(phrase.end) and _describes(parse, phrase.end)
        if not named and not describes and len(question.asked) == 1 and question.asked[0] not in given:
            named = question.asked
        fields |= dict.fromkeys(named, phrase)
    return [
        {"act": "affirm"}
        if question.kind == "relax" and field in question.asked
        else field.act("inform", value=ANY, span=utterance.span(phrase.start, phrase.end))
        for field, phrase in fields.items()
    ]


def _describes(parse: Parse, index: int) -> bool:
    """Whether "any" is followed by what the caller does want: "any Thai place", "anything in the north"."""
    while parse.utterance.word(index) in (
        "in",
        "the",
        "with",
        "that",
        "serves",
        "near",
        "on",
        "at",
        "for",
        "from",
    ):
        index += 1
    word = parse.utterance.word(index)
    stock = any(phrase.start <= index < phrase.end for phrase in parse.phrases)
    return index in parse.taken and not stock and word not in FRAME


def _named_near(parse: Parse, phrase: Phrase, single: bool) -> list[Field]:
    """The slots named just after the phrase, or else just before it, or in it ("anywhere")."""
    tokens = parse.utterance.tokens
    names = [mark for mark in parse.names() if tokens[mark.start].clause == tokens[phrase.start].clause]
    reach = 2 if single else NAME_REACH
    after = [m for m in names if 0 <= m.start - phrase.end <= reach and parse.is_free(phrase.end, m.start)]
    before = [m for m in names if 0 <= phrase.start - m.end <= NAME_REACH and not _labels_value(parse, m)]
    inside = [
        mark
        for field, marks in parse.marks.items()
        for mark in marks
        if (mark.start, mark.end) == (phrase.start, phrase.end) and field.slot.any
    ]
    marks = after or before or inside
    if after:
        last = max(mark.end for mark in after)
        marks += [m for m in names if parse.utterance.word(last) in ("or", "and") and 0 < m.start - last <= 2]
    return best_named(parse, marks)


def _labels_value(parse: Parse, mark: Mark) -> bool:
    stock = any(phrase.end == mark.start for phrase in parse.phrases)
    return mark.start - 1 in parse.taken and not stock


def best_named(parse: Parse, marks: list[Mark], ties: bool = False) -> list[Field]:
    """The slot that each run of names means. With `ties`, all that it could equally mean."""
    question = parse.question
    runs: list[dict[Field, dict[int, float]]] = []
    end = -1
    for mark in sorted(marks, key=lambda mark: mark.start):
        if mark.start > end and not (mark.start == end + 1 and parse.words[end] == "of"):
            runs.append(defaultdict(dict))
        end = max(end, mark.end)
        weights = runs[-1][mark.cue.field]
        for index in range(mark.start, mark.end):
            weights[index] = max(mark.cue.weight, weights.get(index, 0.0))
    fields: list[Field] = []
    for run in runs:
        ranks = {
            field: (
                field.goal in (question.goal, parse.wanted),
                sum(weights.values()),
                field in question.asked or field in question.echoed,
            )
            for field, weights in run.items()
        }
        best = [field for field in run if ranks[field] == max(ranks.values())]
        fields += best if ties else best[:1]
    return list(dict.fromkeys(fields))


def wrong_slots(parse: Parse, given: set[Field]) -> list[Act]:
    """A `deny` for each slot that the caller calls wrong, or wants to change without saying to what."""
    question = parse.question
    names = parse.names()
    changes = not CHANGING.isdisjoint(
        parse.words[index] for index in range(len(parse.words)) if index not in parse.taken
    )
    changes = (
        changes or "different" in parse.words or any(parse.words[p.start] == "another" for p in parse.phrases)
    )
    bare = (
        question.kind == "confirm"
        and not given
        and not parse.unexplained()
        and not parse.said(Sense.YES, Sense.OKAY)
    )
    if not (parse.said(Sense.WRONG) or changes):
        names = [
            m
            for m in names
            if not m.cue.field.truths and ((bare and m.cue.field in question.asked) or _is_negated(parse, m))
        ]
    names = [mark for mark in names if not _called_right(parse, mark) and not _labels_value(parse, mark)]
    fields = best_named(parse, names, ties=True)
    if len({field.goal for field in fields}) > 1:
        fields = [field for field in fields if field.goal == fields[0].goal]
    return [field.act("deny") for field in fields if field not in given]


def _is_negated(parse: Parse, mark: Mark) -> bool:
    return parse.words[max(0, mark.start - 2) : mark.start] == ["not", "that"]


def _called_right(parse: Parse, mark: Mark) -> bool:
    return any(
        0 <= phrase.start - mark.end <= 1 and parse.utterance.joined(mark.end)
        for phrase in parse.said(Sense.OKAY, Sense.YES)
    )


def which_slot(parse: Parse, given: set[Field]) -> list[Act]:
    """The answer to "which?" that names a slot, by name or by cue."""
    question = parse.question
    if question.kind != "which" or not given.isdisjoint(question.asked):
        return []
    marks = [mark for field in question.asked for mark in parse.marks.get(field, ())]
    # "I want to leave from there" has a "to" that is no cue.
    marks = [
        mark
        for mark in marks
        if parse.is_free(mark.start, mark.end)
        and not _called_right(parse, mark)
        and (
            mark.cue.kind != "preposition"
            or parse.utterance.word(mark.end) in ("", "there", "it", "that", "please")
        )
    ]
    refused = [mark for mark in marks if parse.negator(mark.start) is not None]
    if "value" not in question.act:
        fields = (
            question.asked
            if parse.said(Sense.ALL)
            else best_named(parse, [m for m in marks if m not in refused])
        )
        return [field.act("deny") for field in fields]
    if fields := best_named(parse, [mark for mark in marks if mark not in refused], ties=True):
        return [picked(question, question.asked.index(fields[0]) + 1)] if len(fields) == 1 else []
    return [field.act("deny", value=question.act["value"]) for field in best_named(parse, refused)]


def switches(parse: Parse, given: set[Field]) -> list[Act]:
    """Yes/no slots given by name: "with a highchair", "no highchair"."""
    names = [mark for mark in parse.names() if mark.cue.field.truths and mark.cue.weight >= WORDING]
    others = {mark.start for mark in parse.names() if not mark.cue.field.truths and mark.cue.field in given}
    acts = []
    for field in best_named(parse, [mark for mark in names if mark.start not in others]):
        marks = [mark for mark in names if mark.cue.field is field]
        start, end = min(mark.start for mark in marks), max(mark.end for mark in marks)
        if field in given or parse.is_asking(start) or parse.said(Sense.UNSURE):
            continue
        before = [
            p
            for p in parse.said(Sense.NO)
            if 0 <= start - p.end <= 2 * (p.end - p.start > 1) and parse.utterance.joined(p.end)
        ]
        after = parse.utterance.joined(end) and {"not", "no", "unnecessary"} & set(parse.words[end : end + 2])
        denied = bool(before or after) or parse.negator(start) is not None
        if field is parse.question.requested and not denied and parse.said(Sense.NO):
            continue
        parse.phrases = [
            p for p in parse.phrases if p not in before and not (p.sense is Sense.NO and p.alone)
        ]
        acts.append(
            field.act("inform", value=field.truths[not denied], span=parse.utterance.span(start, end))
        )
    return acts
