"""The beginning, the caller's turns and the end of a call, as the engine asks for them."""

from askwell.engine.compiling import compiled
from askwell.slotfilling.kernel import heard, scoring
from askwell.slotfilling.kernel.caller import speak
from askwell.slotfilling.kernel.line import carry
from askwell.slotfilling.kernel.wishing import draw_caller
from askwell.slotfilling.kernel.world import HANDED_OVER, NONE, UNSAID, Call, put


@compiled
def begin(call: Call, seed: int) -> None:
    for goal in range(len(call.goals)):
        call.shares[goal].cost = call.shares[goal].steady = 0.0
        if call.goals[goal].touched:
            call.goals[goal] = call.blank.goal
            span = call.task.goals[goal].slots
            for slot in range(span.first, span.end):
                call.slots[slot] = call.blank.slot
    now = call.now
    now.outcome = now.misses = now.stalled = now.turns = now.finished = now.cancelled = 0
    now.focus, now.again, now.switches, now.unclear = NONE, False, 0, 0
    score = call.score
    score.turns = score.commits = score.wrong_commits = score.wrong = score.unfinished = 0
    score.cost = now.slips = 0.0
    call.statements.count = call.question.count = call.meant.count = 0
    draw_caller(call, seed)


def take_turn(call: Call) -> float:
    cost = scoring.pay_for_reply(call)
    speak(call)
    if not call.caller.hung_up:
        carry(call)
        return cost
    call.heard.count = 0
    put(call.heard, heard.BYE, NONE, NONE, UNSAID)
    return cost + scoring.pay_for_unfinished(call, call.now.focus)


def finish(call: Call, place: int) -> float:
    cost = scoring.pay_for_reply(call) + scoring.pay_for_unfinished(call, NONE)
    call.score.handoff = call.now.outcome == HANDED_OVER
    place %= len(call.scores)
    call.scores[place] = call.score
    for goal in range(len(call.shares)):
        call.ledger[place, goal] = call.shares[goal]
    return cost
