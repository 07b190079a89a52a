"""What the caller talks about without giving a value: goals, and the details of a row."""

from collections import defaultdict

from askwell.language.english import QUESTION_WORDS
from askwell.language.lexicon import NAME, WORDING, Topic
from askwell.language.placing import Stretch
from askwell.language.scene import Scene
from askwell.task.acts import Act

RETURNING = frozenset({"another", "new", "different", "again", "change", "other"})


def named_goal(scene: Scene) -> tuple[str, bool] | None:
    """The goal that the words name best, and whether they refuse it."""
    question, goals = scene.question, list(scene.lexicon.goals)
    scores: dict[str, float] = defaultdict(float)
    refused: dict[str, bool] = {}
    for start, end, topics in scene.topics:
        for goal, weight in {topic.goal: topic.weight for topic in reversed(topics) if not topic.column}.items():
            if scene.is_free(start, end) or end - start > 1:
                scores[goal] += weight
                no = scene.utterance.word(start - 1) == "no" and scene.utterance.joined(start)
                refused[goal] = refused.get(goal, False) or no or scene.negator(start) is not None
    if not scores:
        return None
    best = max(scores, key=lambda goal: (not refused[goal], scores[goal], goal == question.goal))
    if question.goal in goals and best != question.goal:
        earlier = scene.lexicon.task.order == "sequence" and goals.index(best) < goals.index(question.goal)
        # In mid-goal a passing word is not enough: "near the hotel" wants no hotel.
        if scores[best] < WORDING or (earlier and RETURNING.isdisjoint(scene.words)) or _in_passing(scene, best):
            return None
    return best, refused[best]


def _in_passing(scene: Scene, goal: str) -> bool:
    starts = [start for start, _, topics in scene.topics if any(t.goal == goal and not t.column for t in topics)]
    word = scene.utterance.word
    return all(
        word(start - 1) in ("the", "my", "our") and word(start - 2) in ("near", "at", "from", "to", "by", "of", "in")
        for start in starts
    )


def details(scene: Scene, stretches: list[Stretch]) -> list[Act]:
    """A `request` for each column asked about. A value inside such a question is taken from `stretches`."""
    question = scene.question
    offered = question.kind == "offer"
    acts: list[Act] = []
    for stretch in list(stretches) if offered else ():
        field = stretch.mentions[0].field
        if field.goal == question.goal and field.slot.column and scene.is_asking(stretch.start):
            stretches.remove(stretch)
            acts.append(field.act("request"))
    given = {(mention.field.goal, mention.field.slot.name) for each in stretches for mention in each.mentions}
    columns: dict[tuple[str, str], dict[tuple[int, int], float]] = defaultdict(dict)
    for start, end, topics in scene.topics:
        for topic in topics:
            if topic.column and scene.is_free(start, end) and _is_request(scene, topic, start, given):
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
        if scene.is_free(*span) and not beside_value:
            scene.take(*span)
            found.setdefault(key, span[0])
    acts += [{"act": "request", "goal": goal, "slot": column} for goal, column in sorted(found, key=found.__getitem__)]
    return [act for index, act in enumerate(acts) if act not in acts[:index]]


def _is_request(scene: Scene, topic: Topic, start: int, given: set[tuple[str, str]]) -> bool:
    question, before = scene.question, scene.words[max(0, start - 6) : start + 1]
    if (topic.goal, topic.column) in given or "my" in before[-3:] or scene.utterance.word(start + 1) == "of" and scene.words[start] == "number":
        return False
    asks = scene.is_asking(start) or not QUESTION_WORDS.isdisjoint(before)
    if topic.column not in scene.lexicon.goals[topic.goal].details or (topic.goal, topic.column) in scene.lexicon.fields:
        # A slot's name is as often part of an answer.
        brief = len(scene.words) <= 3 and not scene.phrases and not given
        field = scene.lexicon.fields.get((topic.goal, topic.column or ""))
        return question.kind == "offer" and topic.goal == question.goal and (asks or (brief and not (field and field.truths)))
    if question.kind == "offer" and topic.goal == question.goal:
        return asks or topic.weight > WORDING or not given
    own = any(mark.start <= start < mark.end for mark in scene.names() if mark.cue.field.goal == question.goal)
    return asks and not given if own else asks or topic.weight == NAME or not (given or scene.unexplained())
