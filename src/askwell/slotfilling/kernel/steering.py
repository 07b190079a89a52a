"""The understanding rules for where a call goes: its commands, and the goals that the caller turns to."""

from askwell.engine.compiling import compiled, inlined
from askwell.slotfilling.kernel import goals, heard, said, speaking
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.kernel.listening import asked, has
from askwell.slotfilling.kernel.rows import is_chosen_cell
from askwell.slotfilling.kernel.world import NONE, UNSAID, Call


@inlined
def _anything_open(call: Call) -> bool:
    for goal in range(len(call.goals)):
        state = call.goals[goal]
        due = not call.task.settings.menu and (state.wanted or not call.task.goals[goal].optional)
        if state.status == w.ACTIVE or (state.status == w.WAITING and due):
            return True
    return False


@inlined
def _named(call: Call, kind: int, besides: int) -> int:
    """The goal of an act of this kind, or NONE."""
    for i in range(call.heard.count):
        act = call.heard.acts[i]
        if act.kind == kind and act.best and act.goal != besides:
            return act.goal
    return NONE


@compiled
def _cancel(call: Call, goal: int) -> bool:
    """Returns whether the caller wants another goal in its place."""
    now, instead = call.now, _named(call, heard.WANT, goal) != NONE
    ahead = not (call.goals[goal].touched or call.task.goals[goal].optional or call.task.settings.menu)
    if ahead or goals.stands(call, goal):
        return instead
    declined = asked(call) == said.PROPOSE and goal == call.question.acts[0].goal
    now.finished -= call.goals[goal].status == w.FINISHED
    now.cancelled += not declined
    goals.drop(call, goal)
    if not (declined or instead or call.task.settings.menu) and goals.next_goal(call) == NONE:
        now.outcome = w.CANCELLED
    return instead


@inlined
def obey(call: Call) -> bool:
    """Act on a command, if there is one. True if that sets the rest of the turn aside."""
    now, turn, goes_on = call.now, call.turn, False
    goal = call.question.acts[0].goal
    if has(call, heard.HUMAN):
        now.outcome, now.reason = w.HANDED_OVER, w.ASKED_FOR
    elif has(call, heard.BYE) and not (asked(call) == said.MENU and has(call, heard.WANT)):
        now.outcome = w.HUNG_UP if _anything_open(call) else w.COMPLETED
    elif has(call, heard.RESTART):
        for each in range(len(call.goals)):
            if not goals.committed(call, each):
                goals.empty_goal(call, each)
        now.focus, now.misses, goes_on = NONE, 0, has(call, heard.WANT) or has(call, heard.INFORM)
    elif has(call, heard.CANCEL) and (goal != NONE or _named(call, heard.CANCEL, NONE) != NONE):
        for i in range(call.heard.count):
            act = call.heard.acts[i]
            if act.kind == heard.CANCEL and act.best and max(goal, act.goal) != NONE:
                goes_on = _cancel(call, goal if act.goal == NONE else act.goal)
                goes_on |= NONE != act.goal != goal != NONE and has(call, heard.INFORM)
    else:
        return False
    call.statements.count = 0
    if goes_on:  # as if the rest had been said at the start of a call
        goal = NONE if call.task.settings.menu else goals.next_goal(call)
        speaking.ask(call, said.MENU if goal == NONE else said.OPEN, goal)
        turn.yes = turn.no = False
        turn.kinds &= ~(1 << heard.CANCEL)
    return not goes_on


@inlined
def _earlier_goal_open(call: Call, goal: int) -> bool:
    """In a sequence a goal waits for those before it, unless they are optional and have not begun."""
    for earlier in range(0 if call.task.settings.menu else goal):
        status = call.goals[earlier].status
        if status == w.ACTIVE or (status == w.WAITING and not call.task.goals[earlier].optional):
            return True
    return False


@inlined
def follow_goals(call: Call) -> bool:
    """Turn to the goal that the caller names, accepts or gives values for. True if they did."""
    followed, question, focus = False, call.question.acts[0], call.now.focus
    answered = question.kind == said.PROPOSE and (call.turn.yes or call.turn.no)
    menu = call.task.settings.menu
    # Backwards, so that the goal named first ends up in focus.
    for i in range(call.heard.count - 1 if has(call, heard.WANT) else -1, -1, -1):
        act = call.heard.acts[i]
        if act.kind == heard.WANT and act.best and act.goal != call.now.focus:
            followed = True
            waits = _earlier_goal_open(call, act.goal) or (answered and not menu and act.goal > question.goal)
            if waits:
                if call.goals[act.goal].status >= w.FINISHED:
                    goals.empty_goal(call, act.goal)
                call.goals[act.goal].wanted = call.goals[act.goal].touched = True
            else:
                goals.activate(call, act.goal)
    agrees = call.turn.yes and (question.kind == said.CONFIRM or question.kind == said.OFFER)
    if followed and focus != NONE and (agrees or has(call, heard.CHOOSE)):
        goals.activate(call, focus)  # "yes, and I need a car too": the car comes next
    for i in range(call.heard.count):
        act = call.heard.acts[i]
        if not (act.kind == heard.INFORM or act.kind == heard.OBJECT or act.kind == heard.WHICH_VALUE):
            continue
        status, belief = call.goals[act.goal].status, call.slots[act.slot]
        invited = question.kind == said.MENU or (question.goal == act.goal and not call.turn.no)
        amends = has(call, heard.OBJECT) and goals.stands(call, act.goal)
        if call.now.focus == NONE and invited and act.best and not amends:
            goals.activate(call, act.goal)
        elif status >= w.FINISHED:
            differs = (belief.known and belief.value == act.value) == (act.kind == heard.OBJECT)
            faults_row = act.kind == heard.OBJECT and is_chosen_cell(call, act.slot, act.value)
            changes = act.best and (differs or faults_row or act.value == UNSAID)
            if changes and status == w.FINISHED and not goals.stands(call, act.goal):
                goals.reopen(call, act.goal)
                call.turn.yes = False  # it was to a reply that rested on the old values
            else:
                act.kind = NONE
    if answered and (menu or call.now.focus == NONE or call.now.focus == question.goal):
        followed = True
        if call.turn.yes:
            goals.activate(call, question.goal)
            call.goals[question.goal].accepted = True
        else:
            goals.drop(call, question.goal)
    elif call.now.focus == NONE and question.kind == said.MENU and (call.turn.no or has(call, heard.CANCEL)):
        followed, call.now.outcome = True, w.COMPLETED
    if followed and call.now.focus != question.goal:
        call.turn.yes = call.turn.no = False
    return followed
