"""Ways to pick among a step's allowed options, given their costs."""

from typing import Any

from askwell.engine.compiling import inlined
from askwell.engine.loop import NONE
from askwell.engine.memory import Record
from askwell.engine.sets import lowest


@inlined
def cheapest(costs: Any, row: int, allowed: int) -> int:
    """The first of the allowed options with the lowest cost."""
    best = lowest(allowed)
    for option in range(best + 1, costs.shape[1]):
        if allowed >> option & 1 and costs[row, option] < costs[row, best]:
            best = option
    return best


@inlined
def advised(step: Record) -> int:
    return step.advice if step.advice != NONE else lowest(step.allowed)
