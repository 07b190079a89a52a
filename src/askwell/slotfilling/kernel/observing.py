"""What the machines see of a call, and the preconditions that read it."""

from askwell.engine.compiling import inlined
from askwell.engine.memory import Record, record
from askwell.engine.sets import several
from askwell.slotfilling.kernel import moves
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.kernel.advice import advise
from askwell.slotfilling.kernel.facts import assess
from askwell.slotfilling.kernel.goals import next_goal
from askwell.slotfilling.kernel.preconditions import allowed_moves, allowed_questions, stuck
from askwell.slotfilling.kernel.sight import see, tell_secrets
from askwell.slotfilling.kernel.world import NONE, Call

CLOSE, WAIT, PURSUE, PROPOSE, MENU = range(5)

CALL_SEES = {"agenda": 5}
GOAL_SEES = {
    "goal": 64,
    "allowed": 1 << moves.MOVES,  # this carries the truth of the author's conditions
    "advice": moves.MOVES,  # the move that the tuned thresholds make
}
VIEW = record(**dict.fromkeys(CALL_SEES | GOAL_SEES, int))


@inlined
def observe_goal(call: Call, view: Record, argument: int) -> None:
    assess(call)
    questions = allowed_questions(call)
    view.goal, view.allowed = call.now.focus, allowed_moves(call, questions)
    view.advice = advise(call, questions)
    if call.options.sight and several(view.allowed):
        see(call, view.advice)
        if call.options.learning:
            tell_secrets(call)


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
