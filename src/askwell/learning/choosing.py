"""Ways to pick among a step's allowed options, given their costs."""

import math
from typing import Any

from askwell.engine.compiling import inlined
from askwell.engine.loop import NONE
from askwell.engine.memory import Record
from askwell.engine.sets import lowest, members


@inlined
def cheapest(costs: Any, row: int, allowed: int) -> int:
    """The first of the allowed options with the lowest cost."""
    best, least = lowest(allowed), math.inf
    for option in members(allowed):
        best, least = option if costs[row, option] < least else best, min(costs[row, option], least)
    return best


@inlined
def advised(step: Record) -> int:
    return step.advice if step.advice != NONE else lowest(step.allowed)
