"""Deciding which slot each value goes to: by its cue, else by the question, else the agent must ask."""

import re

from askwell.language.english.phrases import Sense
from askwell.language.parsing.lexicon import HINT, TIE_BREAK, WORDING, Field
from askwell.language.parsing.mentions import OUT_OF_RANGE, Mention
from askwell.language.parsing.parse import Parse
from askwell.language.parsing.segmenting import Stretch
from askwell.task.acts import Act

# What counts for a slot besides its cues. A cue outweighs the question, and a slot's name the goal in focus.
ASKED, SPOKEN, IN_FOCUS, OUTRIGHT, WANTED = 2.5, 3.0, 5.0, 7.0, 9.0
LATEST, LATER, TIE = 0.75, 0.5, 0.01
WAKING = re.compile(r"(?:0[89]|1\d):\d\d")  # the likelier half of the day
GOING_ON = [[link, who] for link in ("and", "but") for who in ("i", "we")]

type Scores = dict[Field, float]


def place(parse: Parse, stretches: list[Stretch]) -> list[Act]:
    """An `inform` or a `deny` for each value. The clearest go first, and one mention fills one slot."""
    if not stretches:
        return []
    scores = [_scores(parse, stretch) for stretch in stretches]
    _add_neighbours(parse, stretches, scores)
    acts: dict[int, list[Act]] = {}
    filled: Scores = {}
    best = {index: _best(parse, stretch, scores[index], filled) for index, stretch in enumerate(stretches)}
    while best:
        index = max(best, key=lambda index: (len(best[index]) == 1, scores[index][best[index][0].field]))
        mentions = best.pop(index)
        field = mentions[0].field
        if stretches[index].denied:
            acts[index] = [m.field.act("deny", value=v) for m in mentions if not m.partial for v in m.values]
            continue
        # The number in "four people, in two cars" does not replace the one that has a cue.
        if scores[index][field] < filled.get(field, -99) - HINT:
            continue
        rivals = [other for other in best if field in stretches[other].fields and not stretches[other].denied]
        # Two values for the same two slots go in the order said.
        mentions = mentions[:1] if any(best[other][0].field is field for other in rivals) else mentions
        acts[index] = [_inform(parse, mentions)]
        if others := mentions[0].others:
            acts[index].append(_inform(parse, [others]))
        if len(mentions) == 1 and field not in filled:
            filled[field] = scores[index][field]
            best |= {other: _best(parse, stretches[other], scores[other], filled) for other in rivals}
    return _with_one_open(_doubting_rivals([act for index in sorted(acts) for act in acts[index]]))


def _with_one_open(acts: list[Act]) -> list[Act]:
    """The agent asks one "which" a turn. For any other open value a reading stands in, to be confirmed."""
    unsure = [act for act in acts if "slots" in act] + [act for act in acts if "values" in act]
    for act in unsure[1:]:
        act["near"] = True
        if readings := act.pop("values", None):
            act["value"] = next(filter(WAKING.fullmatch, map(str, readings)), readings[0])
        else:
            act["slot"] = act.pop("slots")[0]
    return acts


def _doubting_rivals(acts: list[Act]) -> list[Act]:
    """Of two values for one slot the last wins. Nothing showed it to be a correction, so it is checked."""
    values: dict[tuple[str, str], object] = {}
    for act in (act for act in acts if act["act"] == "inform" and "slot" in act and "value" in act):
        if values.setdefault((act["goal"], act["slot"]), act["value"]) != act["value"]:
            act["near"] = True
    return acts


def _scores(parse: Parse, stretch: Stretch) -> Scores:
    question, order = parse.question, parse.lexicon.order
    # "I meant" is about an earlier answer, so the question at hand decides nothing.
    asked = () if question.kind == "request" and parse.has("meant") else question.asked
    objects = parse.said(Sense.NO, Sense.WRONG, Sense.REPAIR)
    # "Eight, and I'll collect it at five" has answered before it goes on.
    outright = stretch.start == 0 and parse.words[stretch.end : stretch.end + 2] in GOING_ON
    wanted = parse.goal_at(stretch.start)
    scores: Scores = {}
    for mention in stretch.mentions:
        field = mention.field
        score = mention.evidence + mention.fit - mention.near + ASKED * (field in asked)
        score += IN_FOCUS * (field.goal == question.goal) + OUTRIGHT * (
            outright and field is question.requested
        )
        score += WANTED * (field.goal == wanted)
        # Of other goals, the next one is the likeliest.
        distance = (order[field.goal] - order.get(question.goal or "", 0)) % len(order)
        score -= LATER * min(distance, 2) + 2 * TIE * distance
        if question.spoken.get(field) in mention.values:
            # "And a large drink" does not repeat the size that was read back.
            score += SPOKEN * (stretch.denied or (field in question.confirmed and not wanted))
        elif objects and field in question.echoed:
            score += SPOKEN
        elif field in question.held and question.kind not in ("confirm", "select", "which"):
            score += _held_score(parse, stretch, mention)
        scores[field] = max(score, scores.get(field, score))
    return scores


def _held_score(parse: Parse, stretch: Stretch, mention: Mention) -> float:
    """A denial is of the slot with that value, and a correction of one with any, best the latest.

    Other values prefer a slot that is still empty.
    """
    held = parse.question.held
    if stretch.denied:
        return SPOKEN * (held[mention.field] in mention.values)
    # With a "no" that answers the question, the value after it corrects nothing.
    answered = any(field.truths for field in parse.question.asked) or parse.question.kind in (
        "propose",
        "relax",
    )
    if not parse.corrects or (answered and parse.words[0] == "no") or mention.fit <= OUT_OF_RANGE:
        return -TIE_BREAK / 2
    return SPOKEN + LATEST * (mention.field is next(reversed(held)))


def _add_neighbours(parse: Parse, stretches: list[Stretch], scores: list[Scores]) -> None:
    for index in range(1, len(stretches)):
        first, second = stretches[index - 1 : index + 1]
        between = parse.words[first.end : second.start]
        if first.denied != second.denied:
            # "Ghent, not Porto": the new value takes the old one's place.
            old, new = (scores[index - 1], scores[index])[:: 1 if first.denied else -1]
            if (replaced := max(old, key=old.__getitem__)) in new and first.mentions[
                0
            ].values != second.mentions[0].values:
                new[replaced] += SPOKEN
        elif _describes(parse, first, second):
            for field in first.fields:
                scores[index - 1][field] += 2 * WANTED * (field.goal == second.mentions[0].field.goal)
        elif between in (["to"], ["until"]):
            for field in first.fields & second.fields:
                scores[index - 1][field] += WORDING * field.first
        elif {"at", "around", "after"}.issuperset(between):
            # "Back on Sunday at six": the time belongs with the date.
            days = {
                (m.field.goal, m.field.side): m.evidence
                for m in first.mentions
                if m.field.slot.type == "date"
            }
            for field in second.fields:
                scores[index][field] += (
                    2 * days.get((field.goal, field.side), 0) * (field.slot.type == "time")
                )


def _describes(parse: Parse, first: Stretch, second: Stretch) -> bool:
    """In "a small cola", the size is for the goal that has cola."""
    if first.end != second.start or parse.before(first.start, 1) not in (["a"], ["an"]):
        return False
    listed = all(field.slot.values for field in first.fields | second.fields)
    return listed and parse.utterance.joined(first.end) and len({field.goal for field in second.fields}) == 1


def _best(parse: Parse, stretch: Stretch, scores: Scores, filled: Scores) -> list[Mention]:
    """The best slots for a value. If its first choice is filled, it goes to another goal only with a cue."""
    first = max(stretch.mentions, key=lambda mention: scores[mention.field])
    open_to_it = [
        mention
        for mention in stretch.mentions
        if stretch.denied or mention.field not in filled
        if mention.field.goal == first.field.goal or (mention.evidence >= HINT and _is_due(parse, mention))
    ]
    best = max(open_to_it, key=lambda mention: (scores[mention.field], mention.fit), default=first)
    tied = {best.field: best}
    for mention in open_to_it:
        if scores[mention.field] > scores[best.field] - TIE and _says_same(mention, best):
            tied.setdefault(mention.field, mention)
    return list(tied.values())


def _is_due(parse: Parse, mention: Mention) -> bool:
    """A goal on a menu may never come up."""
    return parse.lexicon.task.order != "menu" or mention.field.goal in parse.goals_in_play()


def _says_same(first: Mention, second: Mention) -> bool:
    return first.field.goal == second.field.goal and [*map(str, first.values)] == [*map(str, second.values)]


def _inform(parse: Parse, mentions: list[Mention]) -> Act:
    mention = mentions[0]
    act = mention.field.act("inform", span=parse.utterance.span(mention.start, mention.end))
    if mention.partial:
        return act | {"partial": mention.values[0]}
    if len(mentions) > 1:
        del act["slot"]
        act["slots"] = [each.field.slot.name for each in mentions]
    elif len(mention.values) > 1:
        return act | {"values": mention.values}
    # The agent asks one "which" at a time, so with the slot in doubt one reading stands in, to be confirmed.
    unsure = mention.near or len(mention.values) > 1
    unsure = unsure or (mention.field is parse.question.requested and parse.is_pried_into(mention.start))
    return act | {"value": mention.values[-1]} | ({"near": True} if unsure else {})
