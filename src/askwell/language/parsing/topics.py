"""The details of a row that the caller asks about."""

import re
from collections import defaultdict

from askwell.language.english.phrases import Sense
from askwell.language.english.words import CHANGING, QUESTION_WORDS, word_set
from askwell.language.parsing.goals import RETURNING
from askwell.language.parsing.lexicon import NAME, WORDING, Topic
from askwell.language.parsing.parse import Parse
from askwell.language.parsing.segmenting import Stretch
from askwell.task.acts import Act

REOPENING = RETURNING | CHANGING
VAGUE = word_set("when time")
SUGGESTING = re.compile(r"(?:what|how) about an?\b")

type Column = tuple[str, str]  # with its goal first


def details(parse: Parse, stretches: list[Stretch]) -> list[Act]:
    """A `request` for each column asked about. A value inside such a question leaves `stretches`."""
    columns = _doubted(parse, stretches)
    if not (columns or parse.topics):
        return []
    given = {(mention.field.goal, mention.field.slot.name) for each in stretches for mention in each.mentions}
    named: dict[Column, dict[tuple[int, int], float]] = defaultdict(dict)
    for start, end, topics in parse.topics:
        if not parse.is_free(start, end) or any(each.end == start or each.start == end for each in stretches):
            continue
        for topic in topics:
            if (
                topic.column
                and (topic.goal, topic.column) not in given
                and _asks(parse, topic, start, bool(given))
            ):
                weights = named[topic.goal, topic.column]
                weights[start, end] = max(topic.weight, weights.get((start, end), 0.0))
    # "When does it arrive" asks for the arrival, and not for the day too.
    exact = {
        column: spans for column, spans in named.items() if any(parse.words[s] not in VAGUE for s, _ in spans)
    }
    named = exact if exact and not parse.has("and") else named
    # Each name asks for the one column that it, with the rest of the turn, fits best.
    focus, ranks = parse.question.goal, parse.lexicon.precedence
    for *_, span, _, column in sorted(
        (span[0] - span[1], column[0] != focus, -sum(weights.values()), span, ranks[column], column)
        for column, weights in named.items()
        for span in weights
    ):
        if parse.is_free(*span):
            parse.take(*span)
            columns.setdefault(column, span[0])
    return [
        {"act": "request", "goal": goal, "slot": name}
        for goal, name in sorted(columns, key=columns.__getitem__)
    ]


def _doubted(parse: Parse, stretches: list[Stretch]) -> dict[Column, int]:
    """Of an offered row, "is it cheap?" asks for the price. It states no wish."""
    question, columns = parse.question, {}
    for stretch in list(stretches) if question.kind in ("offer", "confirm") else ():
        field = stretch.mentions[0].field
        if field.goal == question.goal and parse.is_asking(stretch.start):
            stretches.remove(stretch)
            if question.kind == "offer" and field.slot.column:
                columns[field.goal, field.slot.name] = stretch.start
    return columns


def _asks(parse: Parse, topic: Topic, start: int, has_values: bool) -> bool:
    """Whether the name of a column, at `start`, asks for it."""
    question, lead = parse.question, [*parse.before(start, 8), parse.words[start]]
    if "my" in lead[-3:] or re.match(r"number of (?!th)", " ".join(parse.words[start : start + 3])):
        return False
    asks = parse.is_asking(start, existence=True) or not QUESTION_WORDS.isdisjoint(lead)
    offered = question.kind == "offer" and topic.goal == question.goal
    if field := parse.lexicon.fields.get((topic.goal, topic.column or "")):
        # A slot's name is as often part of an answer.
        brief = not (has_values or field.truths or parse.unexplained() or parse.has(*REOPENING))
        brief = brief and all(phrase.sense in (Sense.FILLER, Sense.OKAY) for phrase in parse.phrases)
        wishes = bool(field.truths) and SUGGESTING.match(" ".join(lead)) is not None
        return offered and (asks or brief) and not wishes
    if offered:
        return asks or topic.weight > WORDING or not has_values
    if any(mark.start <= start < mark.end and mark.cue.field.goal == question.goal for mark in parse.names()):
        return asks and not has_values
    named = topic.weight == NAME
    return (asks and named) if has_values else (asks or named or not parse.unexplained())
