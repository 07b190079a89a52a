"""What the caller talks about without giving a value: goals, and the details of a row."""

from collections import defaultdict

from askwell.language.english.words import QUESTION_WORDS
from askwell.language.parsing.lexicon import NAME, WORDING, Topic
from askwell.language.parsing.parse import Parse
from askwell.language.parsing.placing import Stretch
from askwell.task.acts import Act

RETURNING = frozenset({"another", "new", "different", "again", "change", "other"})


def named_goal(parse: Parse) -> tuple[str, bool] | None:
    """The goal that the words name best, and whether they refuse it."""
    question, goals = parse.question, list(parse.lexicon.goals)
    scores: dict[str, float] = defaultdict(float)
    refused: dict[str, bool] = {}
    for start, end, topics in parse.topics:
        for goal, weight in {
            topic.goal: topic.weight for topic in reversed(topics) if not topic.column
        }.items():
            if parse.is_free(start, end) or end - start > 1:
                scores[goal] += weight
                no = parse.utterance.word(start - 1) == "no" and parse.utterance.joined(start)
                refused[goal] = refused.get(goal, False) or no or parse.negator(start) is not None
    if not scores:
        return None
    best = max(scores, key=lambda goal: (not refused[goal], scores[goal], goal == question.goal))
    if question.goal in goals and best != question.goal:
        earlier = parse.lexicon.task.order == "sequence" and goals.index(best) < goals.index(question.goal)
        # In mid-goal a passing word is not enough: "near the hotel" wants no hotel.
        if (
            scores[best] < WORDING
            or (earlier and RETURNING.isdisjoint(parse.words))
            or _in_passing(parse, best)
        ):
            return None
    return best, refused[best]


def _in_passing(parse: Parse, goal: str) -> bool:
    starts = [
        start for start, _, topics in parse.topics if any(t.goal == goal and not t.column for t in topics)
    ]
    word = parse.utterance.word
    return all(
        word(start - 1) in ("the", "my", "our")
        and word(start - 2) in ("near", "at", "from", "to", "by", "of", "in")
        for start in starts
    )


def details(parse: Parse, stretches: list[Stretch]) -> list[Act]:
    """A `request` for each column asked about. A value inside such a question is taken from `stretches`."""
    question = parse.question
    offered = question.kind == "offer"
    acts: list[Act] = []
    for stretch in list(stretches) if offered else ():
        field = stretch.mentions[0].field
        if field.goal == question.goal and field.slot.column and parse.is_asking(stretch.start):
            stretches.remove(stretch)
            acts.append(field.act("request"))
    given = {(mention.field.goal, mention.field.slot.name) for each in stretches for mention in each.mentions}
    columns: dict[tuple[str, str], dict[tuple[int, int], float]] = defaultdict(dict)
    for start, end, topics in parse.topics:
        for topic in topics:
            if topic.column and parse.is_free(start, end) and _is_request(parse, topic, start, given):
                weights = columns[topic.goal, topic.column]
                weights[start, end] = max(topic.weight, weights.get((start, end), 0.0))
    # Each stretch of words asks for the one column that it, with the rest of the turn, names best.
    ranked = sorted(
        (span[0] - span[1], key[0] != question.goal, -sum(weights.values()), span, key)
        for key, weights in columns.items()
        for span in weights
    )
    found: dict[tuple[str, str], int] = {}
    for *_, span, key in ranked:
        beside_value = any(stretch.end == span[0] or span[1] == stretch.start for stretch in stretches)
        if parse.is_free(*span) and not beside_value:
            parse.take(*span)
            found.setdefault(key, span[0])
    acts += [
        {"act": "request", "goal": goal, "slot": column}
        for goal, column in sorted(found, key=found.__getitem__)
    ]
    return [act for index, act in enumerate(acts) if act not in acts[:index]]


def _is_request(parse: Parse, topic: Topic, start: int, given: set[tuple[str, str]]) -> bool:
    question, before = parse.question, parse.words[max(0, start - 6) : start + 1]
    if (
        (topic.goal, topic.column) in given
        or "my" in before[-3:]
        or (parse.utterance.word(start + 1) == "of"
        and parse.words[start] == "number")
    ):
        return False
    asks = parse.is_asking(start) or not QUESTION_WORDS.isdisjoint(before)
    if (
        topic.column not in parse.lexicon.goals[topic.goal].details
        or (topic.goal, topic.column) in parse.lexicon.fields
    ):
        # A slot's name is as often part of an answer.
        brief = len(parse.words) <= 3 and not parse.phrases and not given
        field = parse.lexicon.fields.get((topic.goal, topic.column or ""))
        return (
            question.kind == "offer"
            and topic.goal == question.goal
            and (asks or (brief and not (field and field.truths)))
        )
    if question.kind == "offer" and topic.goal == question.goal:
        return asks or topic.weight > WORDING or not given
    own = any(
        mark.start <= start < mark.end for mark in parse.names() if mark.cue.field.goal == question.goal
    )
    return asks and not given if own else asks or topic.weight == NAME or not (given or parse.unexplained())
