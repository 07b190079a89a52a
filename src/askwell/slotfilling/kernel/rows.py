"""Finds the rows of a goal's table that fit the best guesses.

Each column is indexed by value. A search walks the narrowest stretch of any index. Beside each entry is its
row's *mark*, with a few bits for each column that must be equal, so few rows need to be looked at.
"""

from typing import Any

import numpy as np

from askwell.engine.chance import count_up_to
from askwell.engine.compiling import compiled, inlined
from askwell.engine.memory import Record, record
from askwell.slotfilling.kernel.world import ANY, AT_LEAST, AT_MOST, EQUAL, NONE, UNSAID, Call

MANY_ROWS = 11  # no strategy tells larger numbers apart

FILTER = record(column=int, value=float, low=float, high=float, ordered=bool)
STRETCH = record(ready=bool, value=float, first=int, end=int, mark=int)  # of the index, for a slot's value
SEARCH = record(
    filters=(FILTER, 64), count=int, first=int, end=int, indexed=bool, ordered=bool, mark=int, bits=int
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


@inlined
def _locate(call: Call, slot: int, test: Record) -> None:
    """Find the stretch of the slot's index that passes the test."""
    spec, stretch, keys = call.task.slots[slot], call.stretches[slot], call.task.keys
    first, count = spec.keys.first, spec.keys.end - spec.keys.first - 1  # the last key only ends the index
    low = first + count_up_to(keys, first, count, test.low, False)
    high = (
        first + count_up_to(keys, first, count, test.high, True)
        if test.ordered
        else low + (keys[low] == test.value)
    )
    stretch.ready, stretch.value, stretch.mark = True, test.value, mark_of(low - first, spec.mark_bits)
    stretch.first, stretch.end = call.task.starts[low], call.task.starts[high]


@compiled
def _prepare(call: Call, goal: int, without: int) -> Record:
    spec, search = call.task.goals[goal], call.search
    search.count, search.first, search.end, search.indexed, search.ordered = 0, 0, spec.rows, False, False
    search.mark = search.bits = 0
    for slot in range(spec.slots.first, spec.slots.end):
        if slot == without or not filters(call, slot):
            continue
        test, stretch, match = search.filters[search.count], call.stretches[slot], call.task.slots[slot].match
        search.count, bits = search.count + 1, call.task.slots[slot].mark_bits
        test.column, test.value = call.task.slots[slot].column, call.slots[slot].value
        test.low, test.high = bounds(match, test.value)
        test.ordered = match != EQUAL
        search.ordered |= test.ordered
        if not stretch.ready or stretch.value != test.value:
            _locate(call, slot, test)
        search.mark, search.bits = search.mark | stretch.mark, search.bits | bits
        if stretch.end - stretch.first < search.end - search.first:
            search.first, search.end, search.indexed = stretch.first, stretch.end, True
    return search


@inlined
def _next_row(call: Call) -> int:
    """The next row of the search that may fit, or NONE."""
    search, marks = call.search, call.task.marks
    place, end, bits, mark = search.first, search.end, search.bits, search.mark
    while search.indexed and place < end and marks[np.uint64(place)] & bits != mark:
        place += 1
    search.first = place + 1
    return NONE if place >= end else call.task.order[place] if search.indexed else place


@inlined
def _distance(call: Call, row: int) -> float:
    """How far the row is from the values asked for, or NONE if it does not fit them."""
    distance = 0.0
    for i in range(call.search.count):
        test = call.search.filters[i]
        cell = call.task.cells[test.column + row]
        if cell < test.low or cell > test.high:
            return float(NONE)
        distance += abs(cell - test.value)
    return distance


@compiled
def count_rows(call: Call, goal: int, enough: int, without: int) -> int:
    """How many rows fit, up to `enough`, if the slot `without` is left out."""
    search, count = _prepare(call, goal, without), 0
    if search.count <= 1:
        return min(search.end - search.first, enough)
    while count < enough:
        row = _next_row(call)
        if row == NONE:
            break
        count += _distance(call, row) != NONE
    return count


@inlined
def find_rows(call: Call, goal: int, wanted: int) -> None:
    """Put on offer the nearest rows beyond those that the caller has passed over."""
    state, search = call.goals[goal], _prepare(call, goal, NONE)
    passed = (_distance(call, state.after - 1), state.after - 1) if state.after else (-1.0, NONE)
    state.offers = 0
    while state.offers < wanted or search.ordered:
        row = _next_row(call)
        if row == NONE:
            break
        rank = (_distance(call, row), row)
        if rank[0] == NONE or rank <= passed:
            continue
        place = state.offers
        while place and rank < (_distance(call, state.offered[place - 1]), state.offered[place - 1]):
            if place < wanted:
                state.offered[place] = state.offered[place - 1]
            place -= 1
        if place < wanted:
            state.offered[place] = row
            state.offers = min(state.offers + 1, wanted)
