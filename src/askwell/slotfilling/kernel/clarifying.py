"""The question that a value with two meanings calls for. Only the question holds the value meanwhile."""

from askwell.engine.compiling import compiled, inlined
from askwell.slotfilling.kernel import heard, said
from askwell.slotfilling.kernel.listening import asked, has
from askwell.slotfilling.kernel.world import NONE, UNSAID, Call, put

_MOST_ASKINGS = 2


@inlined
def _names(call: Call, slot: int) -> bool:
    found = False
    for i in range(call.question.count):
        found |= call.question.acts[i].slot == slot
    return found


@inlined
def ask(call: Call) -> bool:
    """Make it the next question, if the turn holds such a value."""
    first = NONE
    for i in range(call.heard.count if has(call, heard.WHICH_SLOT) | has(call, heard.WHICH_VALUE) else 0):
        act = call.heard.acts[i]
        if not act.best or not (act.kind == heard.WHICH_SLOT or act.kind == heard.WHICH_VALUE):
            continue
        if first == NONE:
            first, call.question.count = i, 0
        lead = call.heard.acts[first]
        if act.kind == lead.kind == heard.WHICH_SLOT and act.goal == lead.goal:
            if not _names(call, act.slot):
                put(call.question, said.WHICH, act.goal, act.slot, act.value)
        elif act.kind == lead.kind and act.slot == lead.slot:
            put(call.question, said.SELECT, act.goal, act.slot, act.value)
    return first != NONE


@compiled
def settle_by_elimination(call: Call) -> None:
    """To "Is Porto the origin or the destination?", "not the origin" gives the destination."""
    question, act = call.question, call.heard.acts[0]
    lone = call.heard.count == 1 and act.kind == heard.OBJECT
    if lone and asked(call) == said.WHICH and question.count == 2 and _names(call, act.slot):
        other = question.acts[int(question.acts[0].slot == act.slot)]
        if other.value != UNSAID and act.value in (UNSAID, other.value):
            act.kind, act.slot, act.value = heard.INFORM, other.slot, other.value


@compiled
def stands(call: Call, askings: int) -> bool:
    """Whether to ask again: the turn passed the question by, and it has not been asked too often."""
    for i in range(call.heard.count):
        act = call.heard.acts[i]
        if act.best and (act.kind == heard.INFORM or act.kind == heard.OBJECT) and _names(call, act.slot):
            return False
    return askings < _MOST_ASKINGS and not call.turn.no
