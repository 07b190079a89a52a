"""Corrections that come once their goal has been committed: "sorry, I meant small", at the menu."""

import re

from askwell.language.parsing.parse import Parse
from askwell.task.acts import GOAL_ENDS, Act

AMENDING = re.compile(r"\b(?:meant|i said|(?:make|change) (?:it|that)|instead|should (?:be|have been))\b")
AFRESH = ("another", "also", "too", "again")


def too_late(parse: Parse, acts: list[Act]) -> list[Act]:
    """The new value would begin a second order, so the caller only says that the slot was wrong."""
    if parse.question.kind != "menu" or parse.has(*AFRESH) or not AMENDING.search(parse.utterance.line):
        return acts
    context = parse.question.context
    replies = (*(turn["agent"] for turn in context.turns), context.said)
    ended = [act["goal"] for said in replies for act in said if act["act"] in GOAL_ENDS]
    if not ended or not parse.lexicon.goals[goal := ended[-1]].commit:
        return acts
    slots = [
        act["slot"] for act in acts if act.get("goal") == goal and act["act"] != "request" and "slot" in act
    ]
    if not slots or set(parse.wanted) - {goal}:
        return acts
    parse.wanted.clear()
    return [{"act": "deny", "goal": goal, "slot": slot} for slot in slots]
