"""HAM+HSMQ that starts from a model's advice, and leaves it only where the evidence is clear.

As in HAM+HSMQ, each subtask learns what its options cost until it ends. But a dialogue's state is only
partly seen and its costs are noisy, so a cost is learnt in two parts:

- a state's *value*: the cost of going on as usual. It is a sum of weights, one for the state and one for each
  of the model's hints, which may draw on what only the simulation knows. It never picks an option.
- an option's *excess* over the advised one. That is sampled whenever the option is explored, and `pooling`
  shares the samples among like states between rounds.
"""

import numpy as np

from askwell.engine.chance import any_bit, chance
from askwell.engine.compiling import inlined
from askwell.engine.loop import NONE, Run
from askwell.engine.memory import Bundle, Record, new, record
from askwell.engine.running import Learner
from askwell.learning.choosing import advised

_STATE = record(visits=int, weight=float, value=float, promising=int)  # the last has a bit for each option
_PAIR = record(count=np.float32, total=np.float32, excess=np.float32)
_WEIGHT = record(value=float, updates=float)
_SETTINGS = record(explore=float, tracing=float, first_hint=int, step=float)


class Table(Bundle):
    """By row, the option that is `chosen`, counting from 1; 0 leaves it to the advice."""


class Evidence(Bundle):
    """What the learner gathers in order to fill its `table`."""


def new_table(rows: int) -> Table:
    return Table(chosen=np.zeros(rows, np.int64), counts=new(record(choices=int, learnt=int)))


def new_evidence(table: Table, width: int, hints: range, hint_values: int, steps: int) -> Evidence:
    """`hints` are places in the view, each holding a number below `hint_values`."""
    return Evidence(
        table=table,
        states=np.zeros(len(table.chosen), _STATE),
        pairs=np.zeros((len(table.chosen), width), _PAIR),
        weights=np.zeros((len(hints), hint_values), _WEIGHT),
        hints=np.zeros((steps, len(hints)), np.int64),
        settings=new(_SETTINGS, explore=0.35, tracing=0.35, first_hint=hints.start, step=0.0005),
    )


@inlined
def _usual(table: Table, step: Record) -> int:
    return table.chosen[step.row] - 1 if step.row != NONE and table.chosen[step.row] else advised(step)


def follow(table: Table, run: Run, number: int) -> int:
    step = run.steps[number]
    if step.allowed & (step.allowed - 1):
        table.counts.choices += 1
        table.counts.learnt += step.row != NONE and table.chosen[step.row] != 0
    return _usual(table, step)


def explore(evidence: Evidence, run: Run, number: int) -> int:
    step = run.steps[number]
    for i in range(len(evidence.weights)):
        evidence.hints[number, i] = run.variables[evidence.settings.first_hint + i]
    usual = _usual(evidence.table, step)
    if step.row != NONE and chance(run.now.stream, evidence.settings.explore):
        others = (evidence.states[step.row].promising or step.allowed) & ~(1 << usual)
        if others:
            return any_bit(run.now.stream, others)
    return usual


@inlined
def _adjust_value(evidence: Evidence, number: int, row: int, target: float, error: float) -> None:
    for i in range(len(evidence.weights)):
        weight = evidence.weights[i, evidence.hints[number, i]]
        weight.updates += 1
        weight.value += error * max(1 / (weight.updates + 2 * len(evidence.weights)), evidence.settings.step)
    if row != NONE:
        state = evidence.states[row]
        state.visits += 1
        state.weight += error * max(1 / (state.visits + 20), evidence.settings.step)
        state.value += (target - state.value) * max(1 / state.visits, evidence.settings.step)


@inlined
def _sample(pair: Record, excess: float) -> None:
    pair.count += 1
    pair.total += excess


def learn(evidence: Evidence, run: Run) -> None:
    """Go back through the dialogue. Each step's `cost` becomes what its predecessor may count on."""
    for number in range(run.now.steps - 1, -1, -1):
        step = run.steps[number]
        target = step.cost + (run.steps[step.successor].cost if step.successor != NONE else 0.0)
        value = evidence.states[step.row].weight if step.row != NONE else 0.0
        for i in range(len(evidence.weights)):
            value += evidence.weights[i, evidence.hints[number, i]].value
        error, usual = target - value, _usual(evidence.table, step)
        step.cost = value
        if step.option == usual:
            step.cost += evidence.settings.tracing * error
            _adjust_value(evidence, number, step.row, target, error)
        elif step.option == step.advice:
            _sample(evidence.pairs[step.row, usual], -error)
        else:
            _sample(evidence.pairs[step.row, step.option], error + evidence.pairs[step.row, usual].excess)


def improver(evidence: Evidence) -> Learner:
    return Learner(evidence, explore, conclude=learn)


def follower(table: Table) -> Learner:
    return Learner(table, follow)
