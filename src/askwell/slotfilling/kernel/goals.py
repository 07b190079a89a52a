"""Opens, empties and drops goals, and keeps what depends on their values up to date."""

from askwell.engine.compiling import compiled, inlined
from askwell.engine.sets import members
from askwell.slotfilling.kernel.beliefs import assume
from askwell.slotfilling.kernel.conditions import holds, reads
from askwell.slotfilling.kernel.world import ACTIVE, DROPPED, FINISHED, NONE, WAITING, Call


@compiled
def empty_slot(call: Call, slot: int) -> None:
    """Forget all but a value that was known beforehand."""
    state = call.slots[slot]
    has_preset, preset = state.has_preset, state.preset
    call.slots[slot] = call.blank.slot
    if has_preset:
        state.has_preset, state.preset = True, preset
        assume(state, preset, 1.0)


@compiled
def empty_goal(call: Call, goal: int) -> None:
    call.goals[goal] = call.blank.goal
    call.goals[goal].touched = True
    span = call.task.goals[goal].slots
    for slot in range(span.first, span.end):
        empty_slot(call, slot)


@compiled
def _withdraw_consent(call: Call) -> None:
    """A yes to a goal that is still open may have rested on another, which is now changing."""
    for goal in range(len(call.goals)):
        state, span = call.goals[goal], call.task.goals[goal].slots
        state.accepted &= state.status > ACTIVE
        for slot in range(span.first, span.end if state.status <= ACTIVE else 0):
            call.slots[slot].confirmed = False


@compiled
def activate(call: Call, goal: int) -> None:
    """Bring a goal into focus. One that had ended starts again, empty."""
    if call.goals[goal].status >= FINISHED:
        empty_goal(call, goal)
        if not call.task.settings.menu:
            _withdraw_consent(call)
    call.now.switches += 1
    state = call.goals[goal]
    state.status, state.touched, state.since = ACTIVE, True, call.now.switches
    call.now.focus, call.now.misses = goal, 0


@compiled
def leave(call: Call, goal: int, status: int) -> None:
    call.goals[goal].status, call.goals[goal].touched = status, True
    call.now.focus, call.now.misses = NONE, 0


@compiled
def drop(call: Call, goal: int) -> None:
    if call.goals[goal].status != WAITING and not call.task.settings.menu:
        _withdraw_consent(call)
    empty_goal(call, goal)
    leave(call, goal, DROPPED)


@inlined
def committed(call: Call, goal: int) -> bool:
    return call.goals[goal].status == FINISHED and call.task.goals[goal].commit


@compiled
def stands(call: Call, goal: int) -> bool:
    """Whether a commit holds the goal, past undoing: its own or, in a sequence, one that came after it."""
    state = call.goals[goal]
    for other in range(0 if call.task.settings.menu else len(call.goals)):
        if state.status == FINISHED and committed(call, other) and call.goals[other].since > state.since:
            return True
    return committed(call, goal)


@compiled
def pass_by(call: Call, goal: int) -> None:
    """A search that was skipped is not proposed after the commit that would have held it."""
    for other in range(0 if call.task.settings.menu else goal):
        state = call.goals[other]
        if state.status == WAITING and not (state.wanted or call.task.goals[other].commit):
            state.status, state.touched = DROPPED, True


@compiled
def reopen(call: Call, goal: int) -> None:
    """Go back to a finished search, and to the finished goals whose `when` reads it."""
    _withdraw_consent(call)
    for other in range(len(call.goals)):
        state, span, rests = call.goals[other], call.task.goals[other].slots, other == goal
        for slot in range(span.first, span.end):
            rests |= reads(call, call.task.slots[slot].when, call.task.goals[goal].slots)
        if rests and state.status == FINISHED and not stands(call, other):
            state.status = ACTIVE
            call.now.finished -= 1
    activate(call, goal)


@compiled
def next_goal(call: Call) -> int:
    """In a menu, the goal that was interrupted last.

    In a sequence, the first that is open. One that nobody has asked for waits for any that is under way.
    """
    latest = NONE
    for goal in range(len(call.goals)):
        state = call.goals[goal]
        if state.status == ACTIVE and (latest == NONE or state.since > call.goals[latest].since):
            latest = goal
    for goal in range(0 if call.task.settings.menu else len(call.goals)):
        state = call.goals[goal]
        if state.status == ACTIVE or (state.status == WAITING and (state.wanted or latest == NONE)):
            return goal
    return latest


@compiled
def value_changed(call: Call, goal: int, given_up: bool) -> None:
    """Withdraw the offer and refusals that rested on the old values. To give one up leaves the refusals."""
    state, span = call.goals[goal], call.task.goals[goal].slots
    state.counted, state.offers, state.after, state.chosen, state.nomatches = False, 0, 0, 0, 0
    state.passes = 0
    for slot in range(span.first, span.end):
        call.slots[slot].firm &= given_up


@inlined
def apply_conditions(call: Call, goal: int) -> None:
    """A slot whose `when` has stopped holding loses its value. One given before it holds keeps it."""
    span, changed = call.task.goals[goal].slots, True
    # One slot's condition may read another's value, so go round again, but not for ever.
    for _ in range(span.end - span.first):
        if not changed:
            return
        changed = False
        for place in members(call.task.goals[goal].conditional):
            slot = span.first + place
            state = call.slots[slot]
            inactive = not holds(call, call.task.slots[slot].when, NONE, False)
            if inactive != state.inactive:
                if state.known and call.task.slots[slot].column != NONE:
                    value_changed(call, goal, False)
                if inactive and state.voiced:
                    empty_slot(call, slot)
                state.inactive, changed = inactive, True
