"""Finds the rows of a goal's table that fit the best guesses.

Each column is indexed by value. A search walks the narrowest stretch of any index. Beside each entry is its
row's *mark*, with a few bits for each column that must be equal, so few rows need to be looked at.
"""

from typing import Any

from askwell.engine.chance import count_up_to
from askwell.engine.compiling import compiled, inlined
from askwell.engine.memory import Record, record
from askwell.engine.sets import members, several
from askwell.slotfilling.kernel.world import ANY, AT_LEAST, AT_MOST, EQUAL, NONE, UNSAID, Call

MANY_ROWS = 11  # no strategy tells larger numbers apart

STRETCH = record(ready=bool, value=float, first=int, end=int, mark=int)  # of the index, for a slot's value
SEARCH = record(
    first=int,  # the stretch still to walk
    end=int,
    indexed=bool,  # or it is of the table itself
    mark=int,  # that a row must have,
    bits=int,  # in these bits
    filters=int,  # sets of slots: those that filter,
    unmarked=int,  # and those of them that the mark does not settle
)


@inlined
def bounds(match: int, value: float) -> tuple[float, float]:
    """The cells that fit a value. An empty cell is UNSAID, which is below them all."""
    return UNSAID / 2 if match == AT_MOST else value, ANY if match == AT_LEAST else value


@inlined
def filters(call: Call, slot: int) -> bool:
    state = call.slots[slot]
    return state.known and not state.inactive and state.value != ANY and call.task.slots[slot].column != NONE


@inlined
def mark_of(key: Any, bits: int) -> Any:
    """A value's part of a mark, from its place among the keys. It may set these adjacent `bits`."""
    return key * (bits & -bits) & bits


@compiled
def _locate(call: Call, slot: int) -> None:
    """Find the stretch of the slot's index that fits its value."""
    spec, stretch = call.task.slots[slot], call.stretches[slot]
    keys, value = call.task.keys, call.slots[slot].value
    first, count = spec.keys.first, spec.keys.end - spec.keys.first - 1  # the last key only ends the index
    least, most = bounds(spec.match, value)
    low = first + count_up_to(keys, first, count, least, False)
    if spec.match == EQUAL:
        high = low + (keys[low] == value)
    else:
        high = first + count_up_to(keys, first, count, most, True)
    stretch.ready, stretch.value, stretch.mark = True, value, mark_of(low - first, spec.mark_bits)
    stretch.first, stretch.end = call.task.starts[low], call.task.starts[high]


@inlined
def _prepare(call: Call, goal: Record, without: int) -> Record:
    search, among = call.search, 0
    for slot in range(goal.slots.end - 1, goal.slots.first - 1, -1):
        state = call.slots[slot]
        among = 2 * among + ((state.known > state.inactive) & (state.value < ANY))
    among &= goal.filtering & ~without
    first, end, mark, bits = 0, goal.rows, 0, 0
    for place in members(among):
        slot = goal.slots.first + place
        stretch = call.stretches[slot]
        if not stretch.ready or stretch.value != call.slots[slot].value:
            _locate(call, slot)
        mark, bits = mark | stretch.mark, bits | call.task.slots[slot].mark_bits
        if stretch.end - stretch.first < end - first:
            first, end = stretch.first, stretch.end
    search.first, search.end, search.indexed = first, end, end - first < goal.rows
    search.mark, search.bits, search.filters, search.unmarked = mark, bits, among, among & ~goal.marked
    return search


@inlined
def _next_row(call: Call) -> int:
    """The next row of the search that may fit, or NONE."""
    search, marks = call.search, call.task.marks
    place, end, bits, mark = search.first, search.end, search.bits, search.mark
    while search.indexed and place < end and marks[place] & bits != mark:
        place += 1
    search.first = place + 1
    return NONE if place >= end else call.task.order[place] if search.indexed else place


@inlined
def _distance(call: Call, goal: Record, row: int) -> float:
    """How far a row with the right mark is from the values asked for, or NONE if it does not fit them."""
    distance = 0.0
    for place in members(goal.expiring):
        if UNSAID < call.task.cells[call.task.slots[goal.slots.first + place].column + row] < call.now.today:
            return float(NONE)
    for place in members(call.search.unmarked):
        spec, value = call.task.slots[goal.slots.first + place], call.slots[goal.slots.first + place].value
        cell, (low, high) = call.task.cells[spec.column + row], bounds(spec.match, value)
        if cell < low or cell > high:
            return float(NONE)
        distance += abs(cell - value)
    return distance


@compiled
def count_rows(call: Call, number: int, enough: int, without: int) -> int:
    """How many of a goal's rows fit, up to `enough`, if the set of slots `without` is left out."""
    goal, count = call.task.goals[number], 0
    search = _prepare(call, goal, without)
    if not (several(search.filters) or goal.expiring):
        return min(search.end - search.first, enough)
    while count < enough:
        row = _next_row(call)
        if row == NONE:
            break
        count += _distance(call, goal, row) != NONE
    return count


@inlined
def _turned_down(call: Call, goal: Record) -> int:
    """The set of slots about which the caller does not mind, but for a value that they have said no to."""
    slots = 0
    for place in members(goal.filtering & ~goal.ordering & ~call.search.filters):
        state = call.slots[goal.slots.first + place]
        for i in range(state.count):
            slots |= int(state.candidates[i].denied) << place
    return slots


@compiled
def _has_denied(call: Call, goal: Record, slots: int, row: int) -> bool:
    for place in members(slots):
        state = call.slots[goal.slots.first + place]
        cell = call.task.cells[call.task.slots[goal.slots.first + place].column + row]
        for i in range(state.count):
            if state.candidates[i].denied and state.candidates[i].value == cell:
                return True
    return False


@inlined
def is_chosen_cell(call: Call, slot: int, value: float) -> bool:
    spec = call.task.slots[slot]
    row = call.goals[spec.goal].chosen - 1
    return row != NONE and spec.column != NONE and call.task.cells[spec.column + row] == value != UNSAID


@compiled
def refuse_row(call: Call, number: int) -> None:
    """The caller or a commit has refused a cell of the goal's chosen row, so other rows now come first."""
    for i in range(len(call.refused) - 1, 0, -1):
        call.refused[i] = call.refused[i - 1]
    call.refused[0] = call.task.goals[number].first_row + call.goals[number].chosen


@compiled
def _was_refused(call: Call, goal: Record, row: int) -> bool:
    for refused in call.refused:
        if refused == 0 or refused == goal.first_row + row + 1:
            return refused != 0
    return False


@inlined
def _rank(call: Call, goal: Record, doubted: int, row: int) -> tuple[bool, float, int]:
    last = doubted != 0 and _has_denied(call, goal, doubted, row)
    return last or (call.refused[0] != 0 and _was_refused(call, goal, row)), _distance(call, goal, row), row


@inlined
def find_rows(call: Call, number: int, wanted: int) -> None:
    """Put on offer the nearest rows beyond those that the caller has passed over. Refused ones come last."""
    goal, state = call.task.goals[number], call.goals[number]
    ordered, doubted = _prepare(call, goal, 0).filters & goal.ordering, _turned_down(call, goal)
    passed = _rank(call, goal, doubted, state.after - 1) if state.after else (False, -1.0, NONE)
    state.offers = 0
    while state.offers < wanted or ordered or doubted or call.refused[0]:
        row = _next_row(call)
        if row == NONE:
            break
        rank = _rank(call, goal, doubted, row)
        if rank[1] == NONE or rank <= passed:
            continue
        place = state.offers
        while place and rank < _rank(call, goal, doubted, state.offered[place - 1]):
            if place < wanted:
                state.offered[place] = state.offered[place - 1]
            place -= 1
        if place < wanted:
            state.offered[place] = row
            state.offers = min(state.offers + 1, wanted)
