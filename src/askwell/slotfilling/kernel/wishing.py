"""Who is calling, and what they want."""

from askwell.engine.chance import below, chance, derive, reseed, weighted
from askwell.engine.compiling import compiled, inlined
from askwell.engine.memory import Record
from askwell.slotfilling.kernel.odds import place
from askwell.slotfilling.kernel.world import ANY, AT_LEAST, EQUAL, NONE, Call

_SLACK = 4  # "after nine" is up to this many values short of the row that the caller would take


@inlined
def draw_value(call: Call, slot: int, stream: Record) -> float:
    span = call.task.slots[slot].values
    return call.task.values[
        span.first + weighted(stream, call.actual.totals, span.first, span.end - span.first)
    ]


@compiled
def draw_wishes(call: Call, goal: int, satisfiable: bool) -> None:
    """Most callers want something that the table has; the rest pick each value by itself."""
    spec, stream, row = call.task.goals[goal], call.aims[goal].stream, NONE
    if spec.rows and satisfiable:
        row = weighted(stream, call.actual.row_totals, spec.first_row, spec.rows)
    for slot in range(spec.slots.first, spec.slots.end):
        kind, wish, found = call.task.slots[slot], call.wishes[slot], NONE
        from_row = row != NONE and kind.column != NONE
        if from_row:
            found = place(call, slot, call.task.cells[kind.column + row])
        if kind.may_be_any and (
            chance(stream, call.actual.habits.indifferent) or (from_row and found == NONE)
        ):
            wish.value = ANY
        elif found == NONE:
            wish.value = draw_value(call, slot, stream)
        else:
            if kind.match != EQUAL:
                found += below(stream, _SLACK) * (-1 if kind.match == AT_LEAST else 1)
            wish.value = call.task.values[min(max(found, kind.values.first), kind.values.end - 1)]
        wish.given = wish.relaxed = wish.firm = wish.pressing = wish.misheard = False


@inlined
def take_up(call: Call, goal: int) -> None:
    """Settle the caller's wishes for a goal, the first time that it comes up."""
    aim, span, habits = call.aims[goal], call.task.goals[goal].slots, call.actual.habits
    aim.drawn = True
    seed = derive(call.caller.seed, goal + 1)
    reseed(aim.stream, seed, 0)
    for slot in range(span.first, span.end):
        call.wishes[slot].stream.position, call.wishes[slot].spoken = derive(seed, slot + 1), False
    draw_wishes(call, goal, not chance(aim.stream, habits.unsatisfiable))
    aim.change_at = 2 + below(aim.stream, 3) if chance(aim.stream, habits.changes) else NONE


@inlined
def _trait(call: Call, kind: int) -> float:
    traits = call.actual.traits
    return traits[kind, below(call.caller.stream, traits.shape[1])]


@inlined
def draw_caller(call: Call, seed: int) -> None:
    caller, habits = call.caller, call.actual.habits
    caller.seed, caller.hung_up = seed, False
    reseed(caller.stream, seed, 0)
    caller.line, caller.talk, caller.inattention = _trait(call, 0), _trait(call, 1), _trait(call, 1)
    caller.patience = habits.patience * _trait(call, 1)
    for goal in range(len(call.aims)):
        call.aims[goal] = call.blank.aim
        if not call.task.settings.menu:
            call.aims[goal].wanted = not call.task.goals[goal].optional or chance(caller.stream, habits.wants)
    if call.task.settings.menu:
        for _ in range(1 + chance(caller.stream, habits.second_goal)):
            call.aims[below(caller.stream, len(call.aims))].wanted = True
