"""The noisy line: turns what the caller meant into what the agent hears."""

from askwell.engine.chance import below, chance, uniform
from askwell.engine.compiling import compiled, inlined
from askwell.engine.memory import Record
from askwell.slotfilling.kernel import heard
from askwell.slotfilling.kernel.odds import place
from askwell.slotfilling.kernel.wishing import draw_value
from askwell.slotfilling.kernel.world import NONE, Call, put

_WORST = 0.9  # even the worst line lets something through


@inlined
def _pass_on(
    call: Call, stream: Record, kind: int, goal: int, slot: int, value: float, right: bool
) -> Record:
    act, confidences = put(call.heard, kind, goal, slot, value), call.actual.confidences
    act.confidence = confidences[int(right), below(stream, confidences.shape[1])]
    return act


@compiled
def _confuse(call: Call, slot: int, value: float) -> float:
    """A wrong value for this one: often the same as last time, or the one it is known to be taken for."""
    wish, odds = call.wishes[slot], call.actual
    if not (wish.misheard and chance(wish.stream, odds.line.repeats)):
        found = place(call, slot, value)
        if found != NONE and chance(wish.stream, odds.confusions[found].share):
            wish.misheard_as = odds.confusions[found].value
        else:
            for _ in range(8):
                wish.misheard_as = draw_value(call, slot, wish.stream)
                if wish.misheard_as != value:
                    break
    wish.misheard = True
    return wish.misheard_as


@inlined
def _carry_value(call: Call, act: Record) -> None:
    line, quality, stream = call.actual.line, call.caller.line, call.wishes[act.slot].stream
    errs = min((line.lost + line.swapped) * quality, _WORST)
    wrong = chance(stream, errs)
    if wrong and uniform(stream) * (line.lost + line.swapped) < line.lost:
        return
    value = _confuse(call, act.slot, act.value) if wrong else act.value
    first = _pass_on(call, stream, act.kind, act.goal, act.slot, value, not wrong)
    seconded = line.runners_up if wrong else line.rivals * quality
    if seconded > 0 and chance(stream, seconded):
        # The second value of an n-best list has a part of the probability that the first leaves over.
        rival, share = act.value if wrong else _confuse(call, act.slot, act.value), uniform(stream)
        if rival != value:
            second = put(call.heard, act.kind, act.goal, act.slot, rival)
            second.best = False
            if line.scored:
                second.confidence = share * min(first.confidence, 1 - first.confidence)


@inlined
def _carry_other(call: Call, act: Record, stream: Record) -> None:
    line, quality, kind, goal = call.actual.line, call.caller.line, act.kind, act.goal
    if chance(stream, min(line.missed * quality, _WORST)):
        return
    if (kind == heard.AFFIRM or kind == heard.DENY) and chance(stream, line.flipped * quality):
        kind = heard.AFFIRM + heard.DENY - kind
    elif kind == heard.WANT and chance(stream, line.swapped * quality):
        goal = below(stream, len(call.aims))
    _pass_on(call, stream, kind, goal, act.slot, act.value, kind == act.kind and goal == act.goal)


@inlined
def carry(call: Call) -> None:
    call.heard.count = 0
    goal = call.question.acts[0].goal
    under_way = goal != NONE and call.aims[goal].drawn
    stream = call.aims[goal].stream if under_way else call.caller.stream
    for i in range(call.meant.count):
        act = call.meant.acts[i]
        if act.kind == heard.INFORM:
            _carry_value(call, act)
        else:
            _carry_other(call, act, stream)
    if under_way and chance(stream, call.actual.line.inserted * call.caller.line):
        span = call.task.goals[goal].slots
        slot = span.first + below(stream, span.end - span.first)
        for i in range(call.heard.count):
            if call.heard.acts[i].slot == slot:
                return
        if span.first < span.end:
            value = draw_value(call, slot, stream)
            _pass_on(call, stream, heard.INFORM, goal, slot, value, value == call.wishes[slot].value)
