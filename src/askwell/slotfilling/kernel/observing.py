"""What the learner sees: a coarse view of the call, and the preconditions that read it."""

from typing import Any

import numpy as np

from askwell.engine.compiling import inlined
from askwell.engine.memory import Record, record
from askwell.engine.sets import size
from askwell.slotfilling.kernel import moves
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.kernel.advice import advise
from askwell.slotfilling.kernel.facts import assess
from askwell.slotfilling.kernel.goals import next_goal
from askwell.slotfilling.kernel.hints import HINTS, give_hints
from askwell.slotfilling.kernel.preconditions import allowed_moves, allowed_questions, stuck
from askwell.slotfilling.kernel.world import NONE, Call

CLOSE, WAIT, PURSUE, PROPOSE, MENU = range(5)

BELIEF_EDGES = np.array([0.5, 0.75, 0.9, 0.96, 0.985, 0.995])
JOINT_EDGES = np.array([0.7, 0.85, 0.93, 0.96, 0.975, 0.985, 0.993])
MATCH_EDGES = np.array([1.0, 2.0, 4.0, 11.0])

CALL_SEES = {"agenda": 5}
GOAL_SEES = {
    "goal": 64,
    "allowed": 1 << moves.MOVES,  # this carries the truth of the author's conditions
    "advice": moves.MOVES,  # the move that the tuned thresholds make
    "unknown": 4,
    "unconfirmed": 4,
    "belief": len(BELIEF_EDGES) + 1,  # in the weakest value
    "joint": len(JOINT_EDGES) + 1,  # the belief in all the values together
    "matches": len(MATCH_EDGES) + 1,
    "misses": 4,
    "opens": 3,
    "length": 3,
    "trouble": 2,  # whether this caller's line has been bad
}
VIEW = record(**dict.fromkeys(CALL_SEES | GOAL_SEES, int), hints=(int, HINTS))


@inlined
def _band(edges: Record, value: float) -> int:
    band = 0
    for edge in edges:
        band += value >= edge
    return band


def observe_goal(call: Call, view: Record, argument: int) -> None:
    assess(call)
    facts, now = call.facts, call.now
    questions, usual_length = allowed_questions(call), w.usual_turns(call.task.goals[now.focus])
    view.goal = now.focus
    view.allowed = allowed_moves(call, questions)
    view.advice = advise(call, questions)
    view.unknown = min(size(facts.unknown), 3)
    view.unconfirmed = min(size(facts.unconfirmed), 3)
    view.belief = _band(BELIEF_EDGES, facts.belief)
    view.joint = _band(JOINT_EDGES, facts.joint)
    view.matches = _band(MATCH_EDGES, float(call.goals[now.focus].matches))
    view.misses = (now.misses > 0) + (now.misses > 1) + (now.misses > 3)
    view.opens = min(call.goals[now.focus].opens, 2)
    view.length = (2 * now.stalled >= 3 * usual_length) + (now.stalled > 2 * usual_length)
    view.trouble = now.troubles >= 2 and 5 * now.troubles >= 2 * now.turns
    if call.options.hints:
        give_hints(call, view)


def describe(variable: str, value: int) -> str:
    """A variable's value in words."""

    def between(edges: Any) -> str:
        low, high = [0, *edges, 1][value : value + 2]
        return f"below {high:g}" if not low else f"above {low:g}" if high == 1 else f"{low:g} to {high:g}"

    count = ("no", "one", "two", "three or more")[min(value, 3)]
    if variable in ("unknown", "unconfirmed"):
        return f"{count} {variable}"
    if variable == "belief":
        return f"the weakest belief {between(BELIEF_EDGES)}"
    if variable == "joint":
        return f"belief in all the values together {between(JOINT_EDGES)}"
    return {
        "matches": ("no rows", "one row", "two or three rows", "four to ten rows", "over ten rows"),
        "misses": ("the last turn heard", "one turn missed", "two or three missed", "four or more missed"),
        "opens": ("no open question yet", "one open question asked", "several open questions asked"),
        "length": ("early in the goal", "the goal taking long", "the goal taking very long"),
        "trouble": ("a fair line", "a bad line"),
    }[variable][value]


def goal_ended(call: Call, argument: int) -> bool:
    return call.now.focus == NONE or call.now.outcome != w.UNDER_WAY


def observe_call(call: Call, view: Record, argument: int) -> None:
    now, goal, committing = call.now, next_goal(call), False
    for each in range(len(call.goals) if call.options.live else 0):
        committing |= call.goals[each].status == w.COMMITTING
    if now.outcome != w.UNDER_WAY or (now.focus == NONE and stuck(call)):
        view.agenda = CLOSE
    elif committing or (now.again and now.focus == NONE):
        view.agenda = WAIT
    elif goal == NONE:
        view.agenda = MENU if call.task.settings.menu else CLOSE
    else:
        state = call.goals[goal]
        unasked = state.status == w.WAITING and call.task.goals[goal].optional and not state.wanted
        view.agenda = PROPOSE if unasked else PURSUE


def time_to_wait(view: Record) -> bool:
    return view.agenda == WAIT


def time_to_pursue(view: Record) -> bool:
    return view.agenda == PURSUE


def time_to_propose(view: Record) -> bool:
    return view.agenda == PROPOSE


def time_for_menu(view: Record) -> bool:
    return view.agenda == MENU
