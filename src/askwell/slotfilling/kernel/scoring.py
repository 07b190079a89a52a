"""The cost of a simulated call, and each goal's share of it.

Wrong goals are rare and dear, so most of the variance of a cost is theirs. A goal's `steady` share has in
their place how often goals have turned out wrong when finished with the same belief, on the same grounds.
"""

import math
from typing import Any

from askwell.engine.compiling import compiled, inlined
from askwell.engine.memory import record
from askwell.slotfilling.kernel import said
from askwell.slotfilling.kernel.rows import bounds
from askwell.slotfilling.kernel.world import ANY, NONE, Call

RISK_BANDS = 32
GROUNDS = 4  # all confirmed; not all; or not all asked for, with one row matching or with more
RISK = record(goals=float, wrong=float)
LEDGER = record(cost=float, steady=float)  # a goal's share of a call's cost
_FIRST_GUESS = 200.0  # goals' worth of trust in the belief itself


@inlined
def _book(call: Call, goal: int, cost: float, steady: float) -> float:
    call.score.cost += cost
    if goal != NONE:
        call.shares[goal].cost += cost
        call.shares[goal].steady += steady
    return cost


@compiled
def pay_for_reply(call: Call) -> float:
    values = 0
    for i in range(call.statements.count):
        values += call.statements.acts[i].kind == said.ECHO or call.statements.acts[i].kind == said.TELL
    goal, cost = NONE, 0.0
    if call.question.count:
        kind, goal = call.question.acts[0].kind, call.question.acts[0].goal
        values += (
            call.question.count if kind == said.CONFIRM or kind == said.SELECT or kind == said.OFFER else 0
        )
        cost += call.task.settings.turn
        call.score.turns += 1
    cost += values * call.task.settings.value
    return _book(call, goal, cost, cost)


@inlined
def breaks(call: Call, slot: int, row: int) -> bool:
    """Whether the row goes against a preference that the caller has not given up."""
    spec, wish = call.task.slots[slot], call.wishes[slot]
    if spec.column == NONE or wish.value == ANY or wish.relaxed or call.slots[slot].inactive:
        return False
    low, high = bounds(spec.match, wish.value)
    return not low <= call.task.cells[spec.column + row] <= high


@inlined
def mistaken(call: Call, slot: int, value: float) -> bool:
    wish = call.wishes[slot]
    return value != wish.value and not (wish.relaxed and value == ANY)


@inlined
def judge(call: Call, goal: int, belief: float, grounds: int) -> float:
    """Pay for finishing a goal, which the agent believes this much to be right."""
    aim, spec, row = call.aims[goal], call.task.goals[goal], call.goals[goal].chosen - 1
    wrong = not aim.wanted or aim.ended
    for slot in range(spec.slots.first, spec.slots.end if aim.drawn else 0):
        state = call.slots[slot]
        wrong |= state.known and not state.inactive and mistaken(call, slot, state.value)
        wrong |= row != NONE and breaks(call, slot, row)
    aim.ended = True
    call.score.wrong += wrong
    call.score.commits += spec.commit
    call.score.wrong_commits += spec.commit and wrong

    band = call.risks[goal, grounds, min(int(-2 * math.log2(max(1 - belief, 1e-9))), RISK_BANDS - 1)]
    risk = (band.wrong + _FIRST_GUESS * (1 - belief)) / (band.goals + _FIRST_GUESS)
    band.goals += 1
    band.wrong += wrong
    return _book(call, goal, call.task.settings.wrong * wrong, call.task.settings.wrong * risk)


@compiled
def pay_for_unfinished(call: Call, blamed: int) -> float:
    """Pay, once, for each goal that the caller wanted and will now not get."""
    cost, costs = 0.0, call.task.settings
    for goal in range(len(call.aims)):
        aim, span = call.aims[goal], call.task.goals[goal].slots
        if aim.wanted and not aim.ended:
            aim.ended = True
            call.score.unfinished += 1
            cost += costs.handoff + 3 * costs.turn * (span.end - span.first)
    return _book(call, blamed, cost, cost)


@inlined
def succeeded(scores: Any) -> Any:
    """For a SCORE or an array of them, whether every wanted goal ended rightly."""
    return (scores["wrong"] == 0) & (scores["unfinished"] == 0)
