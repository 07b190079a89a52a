"""Judges how bad this caller's line is, from the errors that it seems to have made."""

from askwell.engine.compiling import inlined
from askwell.slotfilling.kernel import heard
from askwell.slotfilling.kernel.odds import evidence
from askwell.slotfilling.kernel.world import Call

_PRIOR = 1.5  # slips' worth of belief that the line is an average one


@inlined
def count_slips(call: Call, missed: bool) -> None:
    """An error in a value shows twice, in its confidence and in the objection to it, so each counts half."""
    line, wrong = call.assumed.line, 1.0 if call.turn.objected else 0.0
    errors = line.swapped + line.inserted / 2
    for i in range(call.heard.count):
        act = call.heard.acts[i]
        if act.kind == heard.INFORM and act.best:
            wrong += errors / (errors + evidence(call, act.confidence))
    call.now.slips += missed + wrong / 2


@inlined
def line_quality(call: Call) -> float:
    """The factor on the usual rates of error."""
    line = call.assumed.line
    return (_PRIOR + call.now.slips) / (_PRIOR + call.now.turns * (line.lost + line.swapped))
