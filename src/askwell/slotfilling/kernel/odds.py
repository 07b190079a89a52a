"""A noise model as arrays: how popular each value is, and what a confidence means."""

from askwell.engine.chance import count_up_to
from askwell.engine.compiling import inlined
from askwell.engine.memory import Bundle
from askwell.slotfilling.kernel.world import ANY, NONE, UNSCORED, Call


class Odds(Bundle):
    """A call has two: the `actual` one that is simulated, and the one that the agent `assumed`."""


@inlined
def place(call: Call, slot: int, value: float) -> int:
    """Where the value is in `task.values`, or NONE."""
    span = call.task.slots[slot].values
    found = span.first + count_up_to(call.task.values, span.first, span.end - span.first - 1, value, False)
    return found if call.task.values[found] == value else NONE


@inlined
def popularity(call: Call, slot: int, value: float) -> float:
    """How many times as often callers want this value as they do the slot's average one."""
    span, found = call.task.slots[slot].values, place(call, slot, value)
    return 1.0 if found == NONE else call.assumed.shares[found] * (span.end - span.first)


@inlined
def prior(call: Call, slot: int, value: float) -> float:
    """The probability that a caller wants this value, before they have spoken."""
    spec, odds = call.task.slots[slot], call.assumed
    indifferent = max(odds.habits.indifferent, 0.01) if spec.may_be_any else 0.0
    if value == ANY:
        return max(indifferent, 0.01)
    return (1 - indifferent) * popularity(call, slot, value) / (spec.values.end - spec.values.first)


@inlined
def evidence(call: Call, confidence: float) -> float:
    """How many times likelier this confidence is for something heard rightly than wrongly."""
    if confidence == UNSCORED:
        return 1.0
    odds = call.assumed
    return odds.ratios[count_up_to(odds.edges, 0, len(odds.edges) - 1, confidence, True)]
