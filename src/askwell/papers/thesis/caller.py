"""The thesis's caller (equation 4.2): the slot-filling model's, held to one kind of act in a turn."""

from askwell.engine.chance import below, chance
from askwell.engine.compiling import compiled, inlined
from askwell.papers.thesis import frames
from askwell.papers.thesis.frames import INBOUND, OUTBOUND
from askwell.slotfilling.kernel import caller, heard, said, simulating
from askwell.slotfilling.kernel.line import carry
from askwell.slotfilling.kernel.wishing import draw_value, take_up
from askwell.slotfilling.kernel.world import NONE, Call


def begin(call: Call, seed: int) -> None:
    simulating.begin(call, seed)
    notes = call.now.notes
    notes.unspoken, notes.greeted, notes.abandoned, notes.returning = 0, False, False, False
    for goal in range(len(call.goals)):
        call.goals[goal].touched = True


@inlined
def _apart(call: Call, frame: int) -> int:
    """The set of slots that are spoken of only when they are asked about: the polar and terminal ones."""
    return frames.polar_of(frame) | 1 << frames.terminal(call, frames.goal_of(frame))


@compiled
def _take_up(call: Call, frame: int) -> None:
    """Every caller says yes to every goal."""
    goal = frames.goal_of(frame)
    take_up(call, goal)
    span = call.task.goals[goal].slots
    for slot in range(span.end - span.first):
        wish = call.wishes[span.first + slot]
        wish.given = bool(_apart(call, frame) >> slot & 1)
        if frames.polar_of(frame) >> slot & 1:
            wish.value = 1.0


@compiled
def _try_something_else(call: Call, goal: int) -> None:
    """Change one value that is more than a choice of two. A return trip may change on its way out."""
    first, end = (
        call.task.goals[OUTBOUND if goal == INBOUND else goal].slots.first,
        call.task.goals[goal].slots.end,
    )
    found, seen, stream = NONE, 0, call.aims[goal].stream
    for slot in range(first, end):
        values = call.task.slots[slot].values
        if call.slots[slot].known and values.end - values.first > 2:
            seen += 1
            found = slot if below(stream, seen) == 0 else found
    if found != NONE:
        before = call.wishes[found].value
        while call.wishes[found].value == before:
            call.wishes[found].value = draw_value(call, found, stream)
        caller.inform(call, found)


@compiled
def _provide(call: Call, goal: int, asked: int) -> None:
    """Table B.1: the slot in focus by `obedience`, and each other that is new by `multiSlotFilling`."""
    habits, span, stream = call.actual.habits, call.task.goals[goal].slots, call.aims[goal].stream
    for slot in range(span.first, span.end):
        share = habits.answers if slot == asked else habits.volunteers * (not call.wishes[slot].given)
        if share and chance(stream, share):
            caller.inform(call, slot)


def take_turn(call: Call) -> float:
    if not call.question.count:
        return 0.0
    frame, question = call.now.notes.frame, call.question.acts[0]
    goal = frames.goal_of(frame)
    if not call.aims[goal].drawn:
        _take_up(call, frame)
    first, apart = call.task.goals[goal].slots.first, _apart(call, frame)
    alone = question.slot != NONE and apart >> (question.slot - first) & 1
    statements = call.statements
    sorry = statements.count and statements.acts[statements.count - 1].kind == said.SORRY

    call.meant.count = 0
    if question.kind == said.OPEN:
        _try_something_else(call, goal)
    elif question.kind == said.CONFIRM:
        caller.answer(call, question, goal)
    else:
        caller.protest(call, goal)
        if not (call.meant.count or sorry or alone):
            _provide(call, goal, question.slot)
        if not call.meant.count:
            caller.inform(call, question.slot)
    carry(call)

    # The recogniser's grammar is that of the frame in focus, so it inserts no value from another.
    for i in range(call.heard.count):
        act = call.heard.acts[i]
        stray = act.kind == heard.INFORM and act.goal == goal and act.slot != question.slot
        if stray and (alone or apart >> (act.slot - first) & 1):
            act.kind = heard.ASIDE
    return 0.0
