"""The thesis's reading of the slot-filling state: frames of slots, five statuses, and a slot in focus.

A frame is a subtask's argument: its goal and three sets of that goal's slots, packed in one number. A
goal's last slot is its terminal one. As in the slot-filling model, a set has a bit for each slot.
"""

from collections.abc import Iterable

import numpy as np

from askwell.engine.compiling import compiled, inlined
from askwell.engine.memory import Record
from askwell.slotfilling.kernel.world import FINISHED, Call

# What a slot still needs. This is the thesis's status reversed, so that a slot out of view needs nothing.
CONFIRMED, HIGH, MEDIUM, LOW, UNFILLED = range(5)
NULL, NO_TUPLES, FEW, MANY = range(4)  # what the database last returned
OUTBOUND, INBOUND = 0, 1  # the travel system's first two goals
MOST_SLOTS = 8
_FLIGHT_SLOTS, _TICKET = 0b111111, 5  # of the outbound flight: those that are mandatory, and single or return


def frame(goal: int, slots: Iterable[int], optional: Iterable[int] = (), polar: Iterable[int] = ()) -> int:
    """`optional` slots matter only once they are mentioned. A confirmed no to a `polar` one ends the goal."""
    sets = (sum(1 << slot for slot in each) for each in (slots, optional, polar))
    return goal + sum(each << MOST_SLOTS * place for place, each in enumerate(sets, 1))


@inlined
def _part(frame: int, place: int) -> int:
    return frame >> MOST_SLOTS * place & (1 << MOST_SLOTS) - 1


@inlined
def goal_of(frame: int) -> int:
    return _part(frame, 0)


@inlined
def slots_of(frame: int) -> int:
    return _part(frame, 1)


@inlined
def optional_of(frame: int) -> int:
    return _part(frame, 2)


@inlined
def polar_of(frame: int) -> int:
    return _part(frame, 3)


@inlined
def need_of(notes: Record, slot: int) -> int:
    return UNFILLED - int(np.int64(notes.statuses[slot]))


@inlined
def terminal(call: Call, goal: int) -> int:
    span = call.task.goals[goal].slots
    return span.end - span.first - 1


@inlined
def due(call: Call, frame: int, slots: int) -> int:
    """Those of these slots that are still to be confirmed."""
    notes = call.goals[goal_of(frame)].notes
    unmentioned = optional_of(frame) & ~notes.filled & ~(1 << notes.focus)
    return slots & ~notes.confirmed & ~unmentioned


@inlined
def complete(call: Call, frame: int) -> bool:
    return not due(call, frame, slots_of(frame))


@inlined
def ready(call: Call, frame: int) -> bool:
    """Whether the goal's non-terminal slots are confirmed."""
    return not due(call, frame, (1 << terminal(call, goal_of(frame))) - 1)


@inlined
def open_slots(call: Call, frame: int) -> int:
    """The frame's slots that may have the focus. The terminal slot waits for the rest."""
    slots = due(call, frame, slots_of(frame))
    rest = slots & ~(1 << terminal(call, goal_of(frame)))
    return rest if rest else slots


@inlined
def neediest(call: Call, frame: int) -> int:
    """Of the open slots with the lowest status, the next from the one in focus."""
    notes, slots = call.goals[goal_of(frame)].notes, open_slots(call, frame)
    found, need = notes.focus, CONFIRMED
    for ahead in range(MOST_SLOTS):
        slot = (notes.focus + ahead) & (MOST_SLOTS - 1)
        if slots >> slot & 1 and need_of(notes, slot) > need:
            found, need = slot, need_of(notes, slot)
    return found


@inlined
def focus(call: Call, frame: int) -> int:
    """The focus stays on a slot until it is confirmed or accepted."""
    slot = call.goals[goal_of(frame)].notes.focus
    return slot if open_slots(call, frame) >> slot & 1 else neediest(call, frame)


@inlined
def collected(call: Call, goal: int) -> bool:
    """A return trip is searched and offered as a whole, under the flight back. A single has none."""
    if call.goals[goal].status >= FINISHED:
        return True
    if goal == OUTBOUND:
        return call.now.notes.returning
    return goal == INBOUND and call.goals[OUTBOUND].status >= FINISHED


@compiled
def note_slot(call: Call, goal: int, slot: int) -> None:
    """Work a slot's status out from the tracker, which holds a confirmed value to be certain."""
    notes, state = call.goals[goal].notes, call.slots[call.task.goals[goal].slots.first + slot]
    if not state.known:
        need = UNFILLED
    elif state.belief == 1.0:
        need = CONFIRMED
    else:
        need = LOW - (state.belief >= 1 / 3) - (state.belief >= 2 / 3)
    notes.statuses[slot] = UNFILLED - need
    notes.filled = notes.filled & ~(1 << slot) | (CONFIRMED < need < UNFILLED) << slot
    notes.confirmed = notes.confirmed & ~(1 << slot) | (need == CONFIRMED) << slot
    if goal == OUTBOUND and len(call.goals) > INBOUND:
        last_kind = call.task.values[call.task.slots[_TICKET].values.end - 1]
        settled = notes.confirmed & _FLIGHT_SLOTS == _FLIGHT_SLOTS
        call.now.notes.returning = settled and call.slots[_TICKET].value == last_kind
