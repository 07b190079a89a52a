"""Ways to pick among a step's allowed options, given their costs."""

from typing import Any

from askwell.engine.chance import below
from askwell.engine.compiling import compiled, inlined
from askwell.engine.loop import NONE, first_option
from askwell.engine.memory import Record


@inlined
def cheapest(costs: Any, row: int, allowed: int) -> int:
    """The first of the allowed options with the lowest cost."""
    best = first_option(allowed)
    for option in range(best + 1, costs.shape[1]):
        if allowed >> option & 1 and costs[row, option] < costs[row, best]:
            best = option
    return best


@compiled
def any_option(stream: Record, allowed: int) -> int:
    count, rest = 0, allowed
    while rest:
        count, rest = count + 1, rest & (rest - 1)
    for _ in range(below(stream, count)):
        allowed &= allowed - 1
    return first_option(allowed)


@compiled
def advised(step: Record) -> int:
    return step.advice if step.advice != NONE else first_option(step.allowed)
