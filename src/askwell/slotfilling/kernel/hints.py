"""What the simulation knows of how a goal is going, which steadies the learner's estimates.

A hint numbers one combination of a few such facts. No move depends on one.
"""

from askwell.engine.compiling import inlined
from askwell.engine.memory import Record
from askwell.engine.sets import size
from askwell.slotfilling.kernel.scoring import breaks, mistaken
from askwell.slotfilling.kernel.world import ANY, NONE, Call, usual_turns

HINTS = 6
HINT_VALUES = 512  # for each goal


@inlined
def _and(number: int, value: int, values: int) -> int:
    return number * values + min(value, values - 1)


@inlined
def _errors(call: Call, goal: int) -> tuple[int, int]:
    """Nothing is wrong (0), an offer may yet show it (1), or none will (2); and the values still to give."""
    span, row, wrong, unsaid = call.task.goals[goal].slots, call.goals[goal].chosen - 1, 0, 0
    for slot in range(span.first, span.end if call.aims[goal].drawn else 0):
        state, wish = call.slots[slot], call.wishes[slot]
        unsaid += (not wish.given) & (wish.value != ANY)
        if state.known & mistaken(call, slot, state.value):
            shows = wish.value != ANY and row == NONE and call.task.slots[slot].column != NONE
            wrong = max(wrong, 1 if shows else 2)
        elif row != NONE and not state.known and breaks(call, slot, row):
            wrong = 2
    return wrong, unsaid


@inlined
def give_hints(call: Call, view: Record) -> None:
    now, facts = call.now, call.facts
    goal, aim = call.goals[now.focus], call.aims[now.focus]
    wrong, unsaid = _errors(call, now.focus)
    line = min(int(call.caller.line * 2), 5)
    patience = max(int(call.caller.patience * usual_turns(call.task.goals[now.focus])) - aim.turns, 0)
    ending = 0 if facts.unknown else 1 + (goal.chosen > 0) + 2 * (facts.unconfirmed == 0)
    stage = 3 + ending if ending else view.unknown
    search = _and(_and(_and(view.matches, view.unknown, 4), size(facts.relaxable), 4), goal.after, 2)
    hints, first = view.hints, now.focus * HINT_VALUES
    hints[0] = first + _and(_and(line, now.misses, 7), stage, 8)
    hints[1] = first + _and(_and(line // 2, patience // 2, 12), stage, 8)
    hints[2] = first + _and(_and(_and(wrong, view.joint, 8), ending, 5), view.unconfirmed, 4)
    hints[3] = first + _and(_and(_and(min(size(facts.unknown), 20), unsaid, 4), view.opens, 3), now.misses, 2)
    hints[4] = first + _and(search, 2 if aim.ended or not aim.wanted else int(wrong > 0), 3)
    hints[5] = first + _and(_and(view.advice, wrong, 3), max(view.belief - 2, 0), 5)
