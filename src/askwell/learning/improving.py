"""HAM+HSMQ that starts from a model's advice, and leaves it only where the evidence is clear.

Each subtask learns the cost of its options until it ends, as in HAM+HSMQ. Three things differ, because a
dialogue's state is only partly seen and its costs are noisy: a step's target mixes the costs that followed
with the table's estimates (a trace); estimates are means, whose errors are known; and the choices change
between rounds, when another option is cheaper by a margin of those errors.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askwell.engine.chance import chance
from askwell.engine.compiling import entry, inlined
from askwell.engine.loop import NONE, Run
from askwell.engine.memory import Bundle, Record, new, record
from askwell.engine.running import Learner
from askwell.engine.states import States
from askwell.learning.choosing import advised, any_option

_ESTIMATE = record(count=float, cost=float, square=float)  # running means of the targets and their squares
_SETTINGS = record(explore=float, tracing=float, margin=float, learnt=int, choices=int)
_TRUSTED = 30.0  # targets, before an estimate stands in for what followed
_SPREAD = 4.0  # the variance that a handful of targets is taken to have


class Table(Bundle):
    """By row: the option `chosen`, counting from 1 with 0 for none yet, and the options `ruled_out`."""


def new_table(rows: int, width: int, explore: float = 0.0, trace: float = 0.0, margin: float = 0.0) -> Table:
    return Table(
        chosen=np.zeros(rows, np.int64),
        ruled_out=np.zeros(rows, np.int64),
        estimates=np.zeros((rows, width), _ESTIMATE),
        settings=new(_SETTINGS, explore=explore, tracing=trace, margin=margin),
    )


@inlined
def _usual(table: Table, step: Record) -> int:
    return table.chosen[step.row] - 1 if step.row != NONE and table.chosen[step.row] else advised(step)


def follow(table: Table, run: Run, number: int) -> int:
    step = run.steps[number]
    if step.allowed & (step.allowed - 1):
        table.settings.choices += 1
        table.settings.learnt += step.row != NONE and table.chosen[step.row] != 0
    return _usual(table, step)


def explore(table: Table, run: Run, number: int) -> int:
    step = run.steps[number]
    usual = _usual(table, step)
    if step.row != NONE and chance(run.now.stream, table.settings.explore):
        others = step.allowed & ~table.ruled_out[step.row] & ~(1 << usual)
        if others:
            return any_option(run.now.stream, others)
    return usual


def learn(table: Table, run: Run) -> None:
    """Go back through the dialogue. Each step's `cost` becomes what its predecessor may count on."""
    for number in range(run.now.steps - 1, -1, -1):
        step = run.steps[number]
        target = step.cost + (run.steps[step.successor].cost if step.successor != NONE else 0.0)
        step.cost = target
        if step.row == NONE:
            continue
        usual = _usual(table, step)
        expected = table.estimates[step.row, usual]
        if step.option != usual and expected.count:
            step.cost = expected.cost
        elif expected.count >= _TRUSTED:
            step.cost += (1 - table.settings.tracing) * (expected.cost - target)
        estimate = table.estimates[step.row, step.option]
        estimate.count += 1
        estimate.cost += (target - estimate.cost) / estimate.count
        estimate.square += (target * target - estimate.square) / estimate.count


@inlined
def _variance(estimate: Record) -> float:
    return (max(estimate.square - estimate.cost**2, 0.0) * estimate.count + 5 * _SPREAD) / (
        estimate.count + 5
    )


@entry
def revise(table: Table, states: States, memory: float) -> None:
    """End a round: switch to clearly cheaper options, stop trying clearly dearer ones, and fade the evidence."""
    for row in range(states.use.count):
        state = states.rows[row]
        usual = table.chosen[row] - 1 if table.chosen[row] else state.advice
        if usual == NONE or table.estimates[row, usual].count < _TRUSTED:
            continue
        present, best, most = table.estimates[row, usual], usual, 0.0
        table.ruled_out[row] = 0
        for option in range(table.estimates.shape[1]):
            other = table.estimates[row, option]
            if option != usual and other.count >= 5:
                # A rare, dear outcome may not have shown up yet in the option that was tried less.
                variance = max(_variance(other), _variance(present))
                error = math.sqrt(variance / other.count + _variance(present) / present.count)
                gain = present.cost - other.cost
                if gain - table.settings.margin * error > most:
                    best, most = option, gain - table.settings.margin * error
                elif gain < -2 * error:
                    table.ruled_out[row] |= 1 << option
        table.chosen[row] = best + 1
        for option in range(table.estimates.shape[1]):
            table.estimates[row, option].count *= memory


def improver(table: Table) -> Learner:
    return Learner(table, explore, conclude=learn)


def follower(table: Table) -> Learner:
    return Learner(table, follow)


def learnt_costs(table: Table, rows: NDArray[Any]) -> NDArray[np.float64]:
    """Each option's cost in these rows, or NaN where it was hardly tried."""
    estimates = table.estimates[rows]
    return np.where(estimates["count"] >= 1, estimates["cost"], np.nan)
