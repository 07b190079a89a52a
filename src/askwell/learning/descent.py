"""Gradient descent by RMSProp, with steps that get shorter as training goes on."""

import math

from askwell.engine.compiling import compiled
from askwell.engine.lanes import load, new_rows, root, store
from askwell.engine.memory import Bundle, new, record
from askwell.learning.network import Weights

_FIRST_STEP, _LAST_STEP = 0.005, 0.00025
_KEPT = 0.995  # of the mean square of a gradient, from one step to the next
_DAMPING = 0.1
_LATEST = 0.1  # the share of the steps so far that the average covers
_TINY = 1e-20  # keeps what fades from becoming subnormal, which is slow


class Descent(Bundle):
    """`weights`, with their `gradients` and recent `average`. `now.done` is the share of training done."""


def new_descent(weights: Weights) -> Descent:
    blanks = {name: new_rows(len(weights)) for name in ("gradients", "squares", "average")}
    return Descent(now=new(record(done=float, steps=int)), weights=weights, **blanks)


@compiled
def descend(descent: Descent) -> None:
    """Take a step, and clear the gradients."""
    now = descent.now
    now.steps += 1
    length = (_FIRST_STEP + now.done * (_LAST_STEP - _FIRST_STEP)) * math.sqrt(1 - _KEPT**now.steps)
    share = min(1 / (_LATEST * now.steps), 1.0)
    for row in range(len(descent.weights)):
        gradient = load(descent.gradients, row)
        square = load(descent.squares, row) * _KEPT + gradient * gradient * (1 - _KEPT) + _TINY
        weights = load(descent.weights, row) + gradient * -length / (root(square) + _DAMPING)
        store(descent.gradients, row, gradient * 0.0)
        store(descent.squares, row, square)
        store(descent.weights, row, weights)
        store(descent.average, row, load(descent.average, row) * (1 - share) + weights * share)
