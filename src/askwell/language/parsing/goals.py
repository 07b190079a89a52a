"""The goals that a turn asks for, and those that it calls off."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from askwell.language.english.phrases import Sense
from askwell.language.english.words import FRAME, OWNING, word_set
from askwell.language.parsing.commands import is_meant
from askwell.language.parsing.lexicon import NAME, WORDING, Topic
from askwell.language.parsing.parse import Parse
from askwell.language.parsing.segmenting import Stretch

RETURNING = word_set("another new different again change other")
MAKING = word_set("place make take book order reserve buy do get like want need in you")
IN_PASSING = word_set("near at from to by of in")
ADDING = word_set("and also plus")
LINKS = ADDING | {"but", "then"}
ENDING = word_set("cancel block stop close freeze end")  # in a goal's name
WISH = re.compile(r"\b(?:an?|another|some|\d+|need|want|like|book|order)\b")
NO_WISH = re.compile(r"\b(?:had|got|was|were|did|(?<!can )(?<!could )(?<!will )(?:i|we) (?:already )?have)\b")
OUTRIGHT = re.compile(r"\b(?:need|want|like|book|add|about)\b|^(?:yes |no )?an? \w+$")
A_NEW_ONE = re.compile(r"(?:(?:i|we) (?:also )?(?:need|want|would like) )?an? ")
ONE_MORE = re.compile(r"\b(?:another|1 more|a 2nd)\b")
# Second thoughts, which may take back the rest of the turn.
DOUBTS = (Sense.NO, Sense.WRONG, Sense.REPAIR, Sense.UNSURE, Sense.CANCEL, Sense.RESTART)

type Naming = tuple[int, int, list[Topic]]  # words, and the goals that they may name


class NamedGoal(NamedTuple):
    name: str
    refused: bool
    start: int  # of the part of the turn that is about it


def follow_goals(parse: Parse, stretches: list[Stretch]) -> NamedGoal | None:
    """Note in the parse what is cancelled and wanted, and return the goal that is named best.

    Values of what is called off, or of a second order, leave `stretches`: they would count as corrections.
    """
    if not (_namings(parse) or parse.has("instead", *ADDING)):
        return None
    _cancel_by_name(parse)
    goal = named_goal(parse)
    several = _wished_for(parse, stretches)
    if len({each.name for each in several}) < 2 and goal:
        several = [goal] * (not goal.refused) + [each for each in several if each.name != goal.name]
    parse.parts = {each.start: each.name for each in sorted(several, key=lambda each: each.start)}
    afresh = bool(parse.said(Sense.RESTART))
    parse.wanted = [name for name in parse.parts.values() if afresh or name != parse.question.goal]
    if parse.wanted and parse.question.goal and _is_instead(parse):
        parse.cancelled.append(None)
    _second_order(parse, stretches)
    stretches[:] = [each for each in stretches if not _is_stray(parse, each, stretches)]
    return goal


def _namings(parse: Parse) -> list[Naming]:
    namings = ((s, e, [each for each in topics if not each.column]) for s, e, topics in parse.topics)
    return [naming for naming in namings if naming[2]]


def named_goal(parse: Parse, namings: Sequence[Naming] | None = None) -> NamedGoal | None:
    """The goal that the words name best, and whether they refuse it."""
    question, namings = parse.question, _namings(parse) if namings is None else namings
    scores: dict[str, float] = defaultdict(float)
    refused: set[str] = set()
    firsts: dict[str, int] = {}
    for start, end, topics in namings:
        weights = {topic.goal: topic.weight for topic in reversed(topics)}
        firsts = dict.fromkeys(weights, start) | firsts
        cued = question.kind == "menu" and parse.is_value(start) and NAME in weights.values()
        if start in parse.set_aside or (not parse.is_free(start, end) and end - start == 1 and not cued):
            continue
        for goal, weight in weights.items():
            if question.kind == "menu" and _is_made_already(parse, goal, start):
                continue
            if question.goal in (None, goal) or not _in_passing(parse, start):
                # In "make a transfer", the goal's verb is its name.
                scores[goal] += max(weight, WORDING * (parse.before(start, 2) == ["make", "a"]))
            if _is_refused(parse, start):
                refused.add(goal)
    if not scores:
        return None
    for goal in scores if question.kind == "menu" else ():
        # "Cancel my dog's appointment" has every word of that goal's name, if not in a row.
        words = parse.lexicon.goal_words[goal]
        scores[goal] += NAME * (len(words) > 1 and words.issubset(parse.words))
    best = max(scores, key=lambda goal: (goal not in refused, scores[goal], goal == question.goal))
    # "My parcel" could be one to track or one to send.
    if best != question.goal and [scores[goal] for goal in scores.keys() - refused].count(scores[best]) > 1:
        return None
    # "My order was cold" is for the goal that knows "cold".
    holders = {field.goal for *_, listed in parse.listed for each in listed for field in each.fields}
    if question.kind == "menu" and scores[best] < WORDING and holders and best not in holders:
        return None
    if question.goal in parse.lexicon.goals and best != question.goal:
        lead = _lead(parse, firsts[best])
        remark = NO_WISH.search(lead) or (parse.said(Sense.YES, Sense.NO) and not OUTRIGHT.search(lead))
        done = parse.is_earlier(best) and (_holds_values(parse, best) or remark)
        if scores[best] < WORDING or (done and not (parse.has(*RETURNING) or parse.said(Sense.RESTART))):
            return None
    return NamedGoal(best, best in refused, _part_start(parse, firsts[best]))


def _is_refused(parse: Parse, start: int) -> bool:
    negator = parse.negator(start)
    # "Cancel that" has its object already.
    spent = any(each.start == negator and each.end > negator + 1 for each in parse.said(Sense.CANCEL))
    return parse.before(start, 1) == ["no"] or (negator is not None and not spent)


def _holds_values(parse: Parse, goal: str) -> bool:
    return any(field.goal == goal for field in parse.question.held)


def _part_start(parse: Parse, start: int) -> int:
    while parse.utterance.joined(start) and parse.words[start - 1] not in LINKS:
        start -= 1
    return start


def _lead(parse: Parse, start: int) -> str:
    """The part of the turn that leads up to this word, and the word."""
    return " ".join(parse.words[_part_start(parse, start) : start + 1])


def _is_wish(parse: Parse, start: int) -> bool:
    """As in "I need a refill", but not "I had a refill"."""
    lead = _lead(parse, start)
    return bool(WISH.search(lead)) and not NO_WISH.search(lead)


def _is_made_already(parse: Parse, goal: str, start: int) -> bool:
    """To ask after "my order" is not to order, unless it is to "place my order"."""
    word = parse.utterance.word
    owned = word(start - 1) in ("my", "our") and word(start - 2) not in MAKING
    return owned and parse.lexicon.goals[goal].label.partition(" ")[0] in ("book", "order", "reserve", "buy")


def _in_passing(parse: Parse, start: int) -> bool:
    """A car "at the hotel" is no wish for a hotel."""
    word = parse.utterance.word
    return word(start - 1) in ("the", "my", "our") and word(start - 2) in IN_PASSING


def _wished_for(parse: Parse, stretches: list[Stretch]) -> list[NamedGoal]:
    """A goal for each part of "a refill and an appointment". In a menu, a value will do: "and a cola"."""
    if len(parse.lexicon.goals) < 2 or not parse.has(*ADDING, "then", "instead"):
        return []
    parts: dict[int, list[Naming]] = defaultdict(list)
    for naming in _namings(parse):
        parts[_part_start(parse, naming[0])].append(naming)
    goals: dict[str, NamedGoal] = {}
    for namings in parts.values():
        nouns = [start for start, _, topics in namings if any(each.weight >= WORDING for each in topics)]
        goal = named_goal(parse, namings) if any(_is_wish(parse, start) for start in nouns) else None
        if goal and not goal.refused:
            goals.setdefault(goal.name, goal)
    for stretch in stretches if parse.lexicon.task.order == "menu" and parse.question.goal else ():
        owners, start = {field.goal for field in stretch.fields}, _part_start(parse, stretch.start)
        listed = all(mention.field.slot.values and not mention.near for mention in stretch.mentions)
        if listed and len(owners) == 1 and start not in parts and parse.question.goal not in owners:
            added = (
                parse.utterance.word(start - 1) in ADDING or parse.utterance.word(stretch.end) == "instead"
            )
            if added and _is_wish(parse, stretch.start) and not _is_refused(parse, stretch.start):
                goals.setdefault(name := owners.pop(), NamedGoal(name, False, start))
    return list(goals.values())


def _is_stray(parse: Parse, stretch: Stretch, stretches: list[Stretch]) -> bool:
    """Whether it describes what is set aside, or a thing with no such slot: "two colas" are no two pizzas."""
    if stretch.start in parse.set_aside:
        return True
    goal, goals = parse.goal_at(stretch.start), {field.goal for field in stretch.fields}
    if goal is None or goal in goals or parse.question.goal not in goals:
        return False
    if parse.before(stretch.start, 1) in (["to"], ["from"]):
        return False
    beside = [each.start for each in stretches if any(field.goal == goal for field in each.fields)]
    return parse.utterance.joined(stretch.end) and stretch.end in (*beside, *(s for s, *_ in _namings(parse)))


def _cancel_by_name(parse: Parse) -> None:
    """As in "cancel the refill and the appointment", and "the refill, cancel it"."""
    phrases = parse.said(Sense.CANCEL)
    reach = {phrase.end: is_meant(parse, phrase) for phrase in phrases}
    for start, end, topics in (
        sorted(_namings(parse), key=lambda each: (each[0], -each[1])) if phrases else ()
    ):
        if not parse.is_free(start, end) or start in parse.set_aside:
            continue
        begins = next((index for index in reach if _is_object(parse, index, start)), None)
        if begins is None and not (end <= phrases[0].start and not _is_asked_for(parse, start)):
            continue
        # "Cancel the hotel parking" is about a slot.
        if parse.utterance.joined(end) and any(mark.start == end for mark in parse.names()):
            continue
        if goal := _to_cancel(parse, topics):
            meant = reach[phrases[0].end if begins is None else begins]
            parse.cancelled += [goal] * meant
            last = end
            while parse.utterance.joined(last) and parse.words[last] not in LINKS | {"i", "we"}:
                last += 1
            parse.set_aside.update(range(start if begins is None else begins, last))
            if parse.utterance.word(last) == "and" and parse.utterance.word(last + 1) in OWNING:
                reach[last + 1] = meant


def _is_asked_for(parse: Parse, start: int) -> bool:
    return _is_wish(parse, start) and not _is_refused(parse, start) and "not" not in parse.before(start, 4)


def _is_object(parse: Parse, index: int, start: int) -> bool:
    """Whether only a determiner and a word or two lie between "cancel" and the name at `start`."""
    between = parse.words[index:start]
    if index > start or not parse.utterance.same_clause(index - 1, start):
        return False
    owned = between[:1] and between[0] in OWNING
    some = between[:1] in (["a"], ["an"]) and parse.words[index - 1] == "cancel"
    between = between[bool(owned or some) :]
    return len(between) <= 2 and FRAME.isdisjoint(between)


def _to_cancel(parse: Parse, topics: list[Topic]) -> str | None:
    """A loose word, such as "booking", names only a goal that is under way."""
    focus = parse.question.goal
    best = max(topics, key=lambda each: (each.weight, each.goal == focus, _holds_values(parse, each.goal)))
    # "Cancel my card" asks for the goal that blocks one.
    if best.goal != focus and not ENDING.isdisjoint(parse.lexicon.goal_words[best.goal]):
        return None
    named = best.weight >= WORDING or best.goal == focus or _holds_values(parse, best.goal)
    return best.goal if named else None


def _is_instead(parse: Parse) -> bool:
    """Whether the goal that is wanted takes the place of the one in focus: "no, a drink instead"."""
    question, wanted = parse.question, parse.wanted[0]
    if "instead" not in parse.words or question.kind == "propose" or parse.said(Sense.YES, Sense.RESTART):
        return False
    # In a sequence, "book for Friday instead" gives up no search.
    optional = parse.lexicon.goals[question.goal or wanted].optional
    if parse.lexicon.task.order == "sequence" and (not optional or _holds_values(parse, wanted)):
        return False
    index = parse.words.index("instead")
    if parse.utterance.word(index + 1) == "of":
        return any(
            _is_object(parse, index + 2 + (parse.utterance.word(index + 2) in ("a", "an")), start)
            for start, _, topics in _namings(parse)
            if any(each.goal == question.goal for each in topics)
        )
    return not parse.cancelled and wanted in (parse.goal_at(index), parse.goal_at(index + 1))


def _second_order(parse: Parse, stretches: list[Stretch]) -> None:
    """As in "yes, and another pizza with olive", at the read-back of a pizza."""
    focus, word = parse.question.goal, parse.utterance.word
    if parse.question.kind != "confirm" or not focus or not parse.said(Sense.YES, Sense.OKAY):
        return
    if not parse.lexicon.goals[focus].commit or parse.said(*DOUBTS):
        return
    namings = [(s, e) for s, e, topics in _namings(parse) if any(each.goal == focus for each in topics)]
    # "Another one" is an order, and "another thing" none.
    namings += [
        (each.end - 1, each.end)
        for each in parse.said(Sense.MORE)
        if word(each.start) == "another" and word(each.start + 1) in ("", "1", "with", "please")
    ]
    for start, end in sorted(namings):
        first, lead = _part_start(parse, start), _lead(parse, start)
        last = min((index for index in parse.parts if index > start), default=len(parse.words))
        added = word(first - 1) in ADDING
        again = ONE_MORE.search(lead) and (added or (word(end - 1) not in ("another", "1") and first > 0))
        # "And a large pizza" only adds a size, unless another was read back.
        differs = any(
            parse.question.confirmed.get(mention.field, mention.values[0]) not in mention.values
            for stretch in stretches
            if first <= stretch.start < last
            for mention in stretch.mentions
        )
        if not (again or (added and differs and A_NEW_ONE.match(lead))):
            continue
        if _is_refused(parse, start) or any(mark.start == end for mark in parse.names()):
            continue
        parse.wanted.insert(0, focus)
        parse.forget([each for each in parse.said(Sense.MORE) if first <= each.start < last])
        parse.set_aside.update(range(first, last))
        parse.take(first, end)
        parse.taken.update(index for index in parse.named if first <= index < last)
        return
