"""What the learner sees: a coarse view of the call, and the preconditions that read it."""

import numpy as np

from askwell.engine.compiling import inlined
from askwell.engine.memory import Record, record
from askwell.slotfilling.kernel import moves
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.kernel.advice import advise
from askwell.slotfilling.kernel.facts import assess
from askwell.slotfilling.kernel.goals import next_goal
from askwell.slotfilling.kernel.preconditions import allowed_moves, allowed_questions, stuck
from askwell.slotfilling.kernel.world import NONE, Call, size

CLOSE, WAIT, PURSUE, PROPOSE, MENU = range(5)

BELIEF_EDGES = np.array([0.5, 0.75, 0.9, 0.96, 0.985, 0.995])
REST_EDGES = np.array([0.9, 0.97, 0.99])
MATCH_EDGES = np.array([1.0, 2.0, 4.0, 11.0])

CALL_SEES = {"agenda": 5}
GOAL_SEES = {
    "goal": 64,
    "allowed": 1 << moves.MOVES,  # this carries the truth of the author's conditions
    "advice": moves.MOVES,  # the move that the tuned thresholds make
    "unknown": 4,
    "unconfirmed": 4,
    "belief": len(BELIEF_EDGES) + 1,  # in the weakest value
    "rest": len(REST_EDGES) + 1,  # the belief in all the others together
    "matches": len(MATCH_EDGES) + 1,
    "misses": 3,
    "trouble": 2,  # whether this caller's line has been bad
}
VIEW = record(**dict.fromkeys(CALL_SEES | GOAL_SEES, int))


@inlined
def _band(edges: Record, value: float) -> int:
    band = 0
    for edge in edges:
        band += value >= edge
    return band


def observe_goal(call: Call, view: Record, argument: int) -> None:
    assess(call)
    facts, now = call.facts, call.now
    questions = allowed_questions(call)
    view.goal = now.focus
    view.allowed = allowed_moves(call, questions)
    view.advice = advise(call, questions)
    view.unknown = min(size(facts.unknown), 3)
    view.unconfirmed = min(size(facts.unconfirmed), 3)
    view.belief = _band(BELIEF_EDGES, facts.belief)
    view.rest = _band(REST_EDGES, facts.joint / facts.belief)
    view.matches = _band(MATCH_EDGES, float(call.goals[now.focus].matches))
    view.misses = min(now.misses, 2)
    view.trouble = now.troubles >= 2 and 5 * now.troubles >= 2 * now.turns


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
