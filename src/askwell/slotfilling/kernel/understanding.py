"""The understanding rules for a whole turn: commands, goals, offers and verdicts, around the values."""

from askwell.engine.compiling import inlined
from askwell.slotfilling.kernel import clarifying, goals, heard, listening, said, speaking
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.kernel.conditions import reads
from askwell.slotfilling.kernel.listening import PASSING, asked, has
from askwell.slotfilling.kernel.rows import filters
from askwell.slotfilling.kernel.slips import count_slips
from askwell.slotfilling.kernel.world import NONE, UNSAID, Call, put


@inlined
def _settle_commit(call: Call) -> None:
    verdict = call.heard.acts[0]
    if verdict.kind == heard.REJECTED:
        goals.activate(call, verdict.goal)
        span = call.task.goals[verdict.goal].slots
        for slot in range(span.first, span.end):
            call.slots[slot].confirmed = False
            if slot == verdict.slot:
                call.slots[slot].has_preset = False
                listening.strike(call, slot, UNSAID)
        call.goals[verdict.goal].chosen = 0
    elif verdict.kind == heard.FAILED:
        speaking.state(call, said.FAILED, verdict.goal)
        call.goals[verdict.goal].status = w.ACTIVE
        call.now.outcome, call.now.reason = w.HANDED_OVER, w.COMMIT_FAILED
    else:
        speaking.state(call, said.DONE if verdict.kind == heard.COMMITTED else said.PENDING, verdict.goal)
        call.goals[verdict.goal].status = w.FINISHED
        call.now.finished += 1


@inlined
def _anything_open(call: Call) -> bool:
    for goal in range(len(call.goals)):
        state = call.goals[goal]
        due = not call.task.settings.menu and (state.wanted or not call.task.goals[goal].optional)
        if state.status == w.ACTIVE or (state.status == w.WAITING and due):
            return True
    return False


@inlined
def _obey(call: Call) -> bool:
    """Act on a command that sets the rest of the turn aside, if there is one."""
    now, goal = call.now, call.question.acts[0].goal
    if has(call, heard.HUMAN):
        now.outcome, now.reason = w.HANDED_OVER, w.ASKED_FOR
    elif has(call, heard.BYE) and not (asked(call) == said.MENU and has(call, heard.WANT)):
        now.outcome = w.HUNG_UP if _anything_open(call) else w.COMPLETED
    elif has(call, heard.RESTART):
        for each in range(len(call.goals)):
            if not (call.goals[each].status == w.FINISHED and call.task.goals[each].commit):
                goals.empty_goal(call, each)
        now.focus, now.misses = NONE, 0
    elif has(call, heard.CANCEL) and goal != NONE:
        goals.drop(call, goal)
        now.cancelled += asked(call) != said.PROPOSE
        if asked(call) != said.PROPOSE and not call.task.settings.menu and goals.next_goal(call) == NONE:
            now.outcome = w.CANCELLED
    else:
        return False
    return True


@inlined
def _earlier_goal_open(call: Call, goal: int) -> bool:
    """In a sequence a goal waits for those before it, unless they are optional and have not begun."""
    for earlier in range(0 if call.task.settings.menu else goal):
        status = call.goals[earlier].status
        if status == w.ACTIVE or (status == w.WAITING and not call.task.goals[earlier].optional):
            return True
    return False


@inlined
def _reopen(call: Call, changed: int) -> None:
    """Go back to a finished search. Later confirmations, and other goals' `when`, may have rested on it."""
    goal = call.task.slots[changed].goal
    for slot in range(len(call.slots)):
        other = call.task.slots[slot].goal
        ended = call.goals[other].status == w.FINISHED and not call.task.goals[other].commit
        if other != goal and call.goals[other].status <= w.ACTIVE:
            call.slots[slot].confirmed = False
        elif ended and (other == goal or reads(call, call.task.slots[slot].when, changed)):
            call.goals[other].status = w.ACTIVE
            call.now.finished -= 1
    goals.activate(call, goal)


@inlined
def _follow_goals(call: Call) -> bool:
    """Turn to the goal that the caller names, accepts or gives values for. True if they did."""
    followed, question, focus = False, call.question.acts[0], call.now.focus
    # Backwards, so that the goal named first ends up in focus.
    for i in range(call.heard.count - 1 if has(call, heard.WANT) else -1, -1, -1):
        act = call.heard.acts[i]
        if act.kind == heard.WANT and act.best and act.goal != call.now.focus:
            followed = True
            if call.goals[act.goal].status == w.WAITING and _earlier_goal_open(call, act.goal):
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
        if call.now.focus == NONE and invited and act.best:
            goals.activate(call, act.goal)
        elif status >= w.FINISHED:
            differs = (belief.known and belief.value == act.value) == (act.kind == heard.OBJECT)
            changes = act.best and (differs or act.value == UNSAID)
            if changes and status == w.FINISHED and not call.task.goals[act.goal].commit:
                _reopen(call, act.slot)
            else:
                act.kind = NONE
    proposed = question.kind == said.PROPOSE and (call.now.focus == NONE or call.now.focus == question.goal)
    if proposed and (call.turn.yes or call.turn.no):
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


@inlined
def _choose(call: Call, goal: int, choice: int) -> None:
    state, spec = call.goals[goal], call.task.goals[goal]
    state.chosen = state.offered[choice - 1] + 1
    # A choice among several may be misheard, so the read-back before a commit has to come after it.
    state.accepted = state.offers == 1
    for slot in range(spec.slots.first, spec.slots.end):
        call.slots[slot].confirmed &= state.accepted or not spec.commit


@inlined
def _let_offer_pass(call: Call, goal: int) -> None:
    """The caller takes up an offer, or asks about it or for another, so its values are likelier right.

    Not every error shows: one who does not mind takes any row, and one that is later than asked may still do.
    """
    state, spec, habits = call.goals[goal], call.task.goals[goal], call.assumed.habits
    overlooked = max(habits.overlooks, 0.01)
    unnoticed, state.passes = overlooked ** min(state.passes, 2), state.passes + 1
    for slot in range(spec.slots.first, spec.slots.end if state.passes <= 3 else 0):
        kind = call.task.slots[slot]
        if spec.described >> (slot - spec.slots.first) & 1 and filters(call, slot):
            shows = (1 - habits.indifferent * kind.may_be_any) * (1.0 if kind.match == w.EQUAL else 0.5)
            if_wrong = (1 - shows + shows * unnoticed * overlooked) / (1 - shows + shows * unnoticed)
            listening.let_pass(call, slot, call.slots[slot].value, if_wrong)


@inlined
def _answer_offer(call: Call, goal: int) -> bool:
    """An offer stands until a value changes, but a yes or no is about the last question."""
    state, turn, direct = call.goals[goal], call.turn, asked(call) == said.OFFER
    if not state.offers or (direct and turn.objected):
        return False
    choice = 1 if direct and turn.yes and state.offers == 1 else 0
    for i in range(call.heard.count):
        if call.heard.acts[i].kind == heard.CHOOSE and call.heard.acts[i].best:
            choice = int(call.heard.acts[i].value)
    if call.options.beliefs and direct and (choice or has(call, heard.REQUEST) or has(call, heard.MORE)):
        _let_offer_pass(call, goal)
    if has(call, heard.MORE) or (direct and turn.no and not choice):
        state.after, state.offers, state.chosen = state.offered[state.offers - 1] + 1, 0, 0
    elif 1 <= choice <= state.offers and state.chosen != state.offered[choice - 1] + 1:
        _choose(call, goal, choice)
    else:
        return False
    state.disputed = 0
    return True


@inlined
def _tell(call: Call, goal: int, column: float) -> bool:
    """Give a detail of the chosen row, or of each row on offer. The act's slot is the row."""
    if goal != NONE:
        state = call.goals[goal]
        for i in range(1 if state.chosen else state.offers):
            put(
                call.statements,
                said.TELL,
                goal,
                state.chosen - 1 if state.chosen else state.offered[i],
                column,
            )
        if state.chosen or state.offers:
            return True
    speaking.apologise(call, w.NO_DETAIL)
    return False


@inlined
def _respond(call: Call) -> bool:
    """Say what the turn calls for, whatever comes next. True if it asked for something."""
    responded = False
    for i in range(call.heard.count if has(call, heard.REQUEST) | has(call, heard.INVALID) else 0):
        act = call.heard.acts[i]
        if act.kind == heard.REQUEST and act.best:
            responded |= _tell(call, act.goal, act.value)
        elif act.kind == heard.INVALID and act.best:
            put(call.statements, said.INVALID, act.goal, act.slot, UNSAID)
    return responded


def understand(call: Call) -> float:
    now, turn = call.now, call.turn
    unclear, now.unclear, now.again = now.unclear, 0, False
    if unclear:
        clarifying.settle_by_elimination(call)
    listening.survey(call)
    if turn.kinds >> heard.COMMITTED:
        call.statements.count = 0
        _settle_commit(call)
        return 0.0
    now.turns += 1
    now.stalled += turn.kinds != 1 << heard.ASIDE
    if _obey(call):
        call.statements.count = 0
        return 0.0

    goal, focus = call.question.acts[0].goal, now.focus
    useful = _follow_goals(call)
    listening.update_beliefs(call)
    for other in range(len(call.goals) if turn.objected else 0):
        if other != now.focus and call.goals[other].status == w.ACTIVE:
            goals.apply_conditions(call, other)
    useful |= turn.informed
    if goal != NONE and goal == now.focus and _answer_offer(call, goal):
        useful = True
    elif asked(call) == said.WHICH and (turn.yes or turn.no or useful) and call.goals[goal].disputed:
        useful, call.goals[goal].disputed = True, 0  # nothing was wrong after all
    if asked(call) == said.OPEN:
        call.goals[goal].dry += turn.informed and not turn.changed
        useful |= has(call, heard.WANT)

    call.statements.count = 0
    responded = _respond(call) or bool(turn.kinds & PASSING)
    now.unclear = int(clarifying.ask(call))
    now.again = now.unclear > 0 or (responded and not useful)
    if useful:
        now.misses = 0
    elif not now.again:
        now.misses += 1
        if not call.statements.count:
            speaking.apologise(call, w.NOT_UNDERSTOOD)
    count_slips(call, not (useful or now.again))
    if (
        unclear
        and not now.unclear
        and now.focus == focus
        and clarifying.stands(call, 0 if responded else unclear)
    ):
        now.unclear, now.again = unclear + (not responded), True
    return 0.0
