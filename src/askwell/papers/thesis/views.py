"""What each subtask sees (tables 5.1, 5.2, B.3 and B.7), and when it ends."""

from typing import Any

from askwell.engine.compiling import compiled, inlined
from askwell.engine.memory import record
from askwell.engine.sets import size
from askwell.papers.thesis import frames
from askwell.papers.thesis.frames import INBOUND, MOST_SLOTS, NO_TUPLES, OUTBOUND, goal_of
from askwell.slotfilling.kernel.world import FINISHED, UNDER_WAY, Call

type View = Any
EMPTY, STARTED, COLLECTED = range(3)  # the status of a frame or goal

VIEW = record(
    needs=(int, MOST_SLOTS),  # C00 and so on, from the frame's first slot
    focus=int,  # SIF
    tuples=int,  # DBT
    presented=int,  # PRE
    acknowledged=int,  # ACK
    end=int,  # END; a subtask that ends makes no more choices, so it only ever sees 0
    initial=int,  # INI
    mandatory=int,  # MAN
    optional=int,  # OPT
    terminal=int,  # TER
    goals=(int, 4),  # G00, G03, G04 and G05 at the root; G01 and G02 for the flights
    goal=int,  # GIF
    salutation=int,  # SAL
)


@inlined
def see_frame(call: Call, view: View, frame: int) -> None:
    notes, slots = call.goals[goal_of(frame)].notes, frames.slots_of(frame)
    first = size((slots & -slots) - 1)
    for slot in range(size(slots)):
        view.needs[slot] = frames.need_of(notes, first + slot)
    view.focus = frames.focus(call, frame) - first
    view.presented = notes.presented


@inlined
def _status(call: Call, frame: int, slots: int) -> int:
    if not frames.due(call, frame, slots):
        return COLLECTED
    notes = call.goals[goal_of(frame)].notes
    return STARTED if (notes.filled | notes.confirmed) & slots else EMPTY


@inlined
def see_goal(call: Call, view: View, frame: int) -> None:
    """A goal's frame holds its mandatory slots."""
    slots = frames.slots_of(frame)
    view.initial = _status(call, frame, (slots & -slots) - 1)
    view.mandatory = _status(call, frame, slots)
    view.optional = _status(call, frame, frames.optional_of(frame))
    if view.mandatory != COLLECTED and not call.goals[goal_of(frame)].notes.confirmed & frames.optional_of(
        frame
    ):
        view.optional = STARTED if view.optional != COLLECTED else EMPTY
    view.terminal = min(_status(call, frame, 1 << frames.terminal(call, goal_of(frame))), STARTED)
    view.tuples = call.goals[goal_of(frame)].notes.tuples


# The flight system has no value for a database that has not been queried: it starts at "none".


def see_booking(call: Call, view: View, frame: int) -> None:
    see_goal(call, view, frame)
    view.tuples = max(view.tuples - NO_TUPLES, 0)


def see_everything(call: Call, view: View, frame: int) -> None:
    see_frame(call, view, frame)
    view.tuples = max(call.goals[goal_of(frame)].notes.tuples - NO_TUPLES, 0)


@compiled
def _goal_status(call: Call, goal: int) -> int:
    if frames.collected(call, goal):
        return COLLECTED
    return STARTED if call.goals[goal].notes.filled | call.goals[goal].notes.confirmed else EMPTY


def see_flights(call: Call, view: View, frame: int) -> None:
    view.goals[0], view.goals[1] = _goal_status(call, OUTBOUND), _goal_status(call, INBOUND)
    view.goal = 2 if view.goals[0] == COLLECTED else 1


def see_trip(call: Call, view: View, frame: int) -> None:
    view.salutation, view.goal = call.now.notes.greeted, 5
    for place in range(3, -1, -1):
        view.goals[place] = _goal_status(call, INBOUND + place)
        if view.goals[place] != COLLECTED:
            view.goal = place + 2 if place else 0
    if view.goals[0] == EMPTY:
        view.goals[0] = min(_goal_status(call, OUTBOUND), STARTED)


def choice_ended(call: Call, frame: int) -> bool:
    return call.now.notes.abandoned or frames.complete(call, frame)


def booking_ended(call: Call, frame: int) -> bool:
    return not frames.due(call, frame, 1 << frames.terminal(call, goal_of(frame)))


def offer_ended(call: Call, frame: int) -> bool:
    notes = call.goals[goal_of(frame)].notes
    # In a live call a value can change during the offer, which then no longer stands.
    withdrawn = call.options.live and notes.tuples != frames.FEW and call.now.notes.frame == frame
    return call.now.notes.abandoned or withdrawn or call.goals[goal_of(frame)].status >= FINISHED


def goal_ended(call: Call, frame: int) -> bool:
    """The flight back ends early when the caller goes back to the flight out (section 5.2.4)."""
    return frames.collected(call, goal_of(frame)) or (
        goal_of(frame) == INBOUND and not call.now.notes.returning
    )


def flights_ended(call: Call, frame: int) -> bool:
    return frames.collected(call, INBOUND)


def trip_ended(call: Call, frame: int) -> bool:
    return call.now.outcome != UNDER_WAY
