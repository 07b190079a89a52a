"""The things that the agent can say, each with its effect on the agent's own state."""

from askwell.engine.compiling import inlined
from askwell.engine.sets import members
from askwell.slotfilling.kernel import said
from askwell.slotfilling.kernel.rows import find_rows
from askwell.slotfilling.kernel.world import NO_MORE, NONE, UNSAID, Call, put


@inlined
def state(call: Call, kind: int, goal: int) -> None:
    put(call.statements, kind, goal, NONE, UNSAID)


@inlined
def apologise(call: Call, reason: int) -> None:
    put(call.statements, said.SORRY, NONE, NONE, float(reason))


@inlined
def ask(call: Call, kind: int, goal: int) -> None:
    """A question about no slot in particular: OPEN, PROPOSE or MENU."""
    call.question.count = 0
    put(call.question, kind, goal, NONE, UNSAID)


@inlined
def ask_about(call: Call, kind: int, goal: int, slots: int) -> None:
    """REQUEST, CONFIRM, SELECT, WHICH or RELAX, for a set of the goal's slots."""
    call.question.count = 0
    for place in members(slots):
        slot = call.task.goals[goal].slots.first + place
        belief = call.slots[slot]
        belief.attempts += kind != said.WHICH
        names_value = kind == said.CONFIRM or kind == said.SELECT
        belief.voiced |= names_value
        put(call.question, kind, goal, slot, belief.value if names_value else UNSAID)
        if kind == said.SELECT:
            put(call.question, kind, goal, slot, belief.rival)


@inlined
def echo(call: Call, goal: int, slots: int) -> None:
    for place in members(slots):
        slot = call.task.goals[goal].slots.first + place
        call.slots[slot].twice, call.slots[slot].voiced = call.slots[slot].voiced, True
        put(call.statements, said.ECHO, goal, slot, call.slots[slot].value)


@inlined
def offer(call: Call, goal: int, rows: int) -> None:
    """Offer up to so many rows. After the last of them, the list starts again."""
    progress = call.goals[goal]
    for _ in range(2):
        find_rows(call, goal, rows)
        if progress.offers:
            break
        apologise(call, NO_MORE)
        progress.after = 0
        progress.nomatches += 1
    call.question.count = 0
    for i in range(progress.offers):
        put(call.question, said.OFFER, goal, NONE, float(progress.offered[i]))
