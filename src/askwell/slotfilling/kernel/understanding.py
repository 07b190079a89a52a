"""The understanding rules for a whole turn, in their order, and for the verdict on a commit."""

from askwell.engine.compiling import inlined
from askwell.slotfilling.kernel import clarifying, goals, heard, listening, offers, said, speaking, steering
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.kernel.listening import PASSING, asked, has
from askwell.slotfilling.kernel.rows import refuse_row
from askwell.slotfilling.kernel.slips import count_slips
from askwell.slotfilling.kernel.world import NONE, UNSAID, Call, put


@inlined
def _settle_commit(call: Call) -> None:
    verdict = call.heard.acts[0]
    if verdict.kind == heard.REJECTED:
        goals.activate(call, verdict.goal)
        span = call.task.goals[verdict.goal].slots
        for slot in range(span.first, span.end):
            call.slots[slot].confirmed, call.slots[slot].attempts = False, 0
            if slot == verdict.slot:
                call.slots[slot].has_preset = False
                if call.goals[verdict.goal].chosen and call.task.slots[slot].column != NONE:
                    refuse_row(call, verdict.goal)
                listening.strike(call, slot, UNSAID)
        call.goals[verdict.goal].chosen = 0
    elif verdict.kind == heard.FAILED:
        speaking.state(call, said.FAILED, verdict.goal)
        call.goals[verdict.goal].status = w.ACTIVE
        call.now.outcome, call.now.reason = w.HANDED_OVER, w.COMMIT_FAILED
    else:
        speaking.state(call, said.DONE if verdict.kind == heard.COMMITTED else said.PENDING, verdict.goal)
        call.goals[verdict.goal].status = w.FINISHED
        goals.pass_by(call, verdict.goal)
        call.now.finished, call.now.stalled = call.now.finished + 1, 0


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
    if steering.obey(call):
        return 0.0

    goal, focus = call.question.acts[0].goal, now.focus
    if has(call, heard.MORE) | has(call, heard.CHOOSE):
        goal = offers.go_back(call, goal)
    useful = steering.follow_goals(call)
    listening.update_beliefs(call)
    for other in range(len(call.goals) if turn.objected else 0):
        if other != now.focus and call.goals[other].status == w.ACTIVE:
            goals.apply_conditions(call, other)
    useful |= turn.informed
    if goal != NONE and goal == now.focus and offers.take_answer(call, goal):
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
