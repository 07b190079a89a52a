"""What the tabular learners share: the table, the step size, and the way an option is picked."""

import math
from typing import Any

import numpy as np

from askwell.engine.chance import any_bit, chance, uniform
from askwell.engine.compiling import compiled, inlined
from askwell.engine.loop import NONE, Run, charge
from askwell.engine.memory import Bundle, Record, new, record
from askwell.engine.running import Runner
from askwell.engine.sets import members
from askwell.learning.choosing import cheapest
from askwell.learning.methods import CLOCKS, Method

_BY_PAIR, _BY_CALL = CLOCKS.index("pair"), CLOCKS.index("call")
_COLDEST = 1e-9
_COPIED = {
    "epsilon": float,
    "explore_others": bool,
    "temperature": float,
    "cooling": float,
    "epoch": int,
    "advised_cost": float,
    "frozen_dialogues": int,
    "stall_cost": float,
}
_SETTINGS = record(**_COPIED, scale=float, power=float, clock=int, testing=bool, back_off=bool)
_NOW = record(
    rows=int,  # that have their first costs
    dialogues=int,  # of training
)


class Table(Bundle):
    """`costs[row, option]`, and how many `updates` each has had."""


def new_table(runner: Runner, method: Method, **more: Any) -> Table:
    shape = len(runner.states.rows), runner.layout.width
    size = method.step_size
    settings = {name: getattr(method, name) for name in _COPIED}
    return Table(
        costs=np.zeros(shape),
        updates=np.zeros(shape, np.uint32),
        elapsed=np.zeros(len(runner.layout.subtasks), np.int64),
        settings=new(
            _SETTINGS, **settings, scale=size.scale, power=size.power, clock=CLOCKS.index(size.clock)
        ),
        now=new(_NOW),
        **more,
    )


@inlined
def start_rows(table: Table, run: Run) -> None:
    while table.now.rows < run.states.use.count:
        advice = run.states.rows[table.now.rows].advice
        if advice != NONE:
            table.costs[table.now.rows, advice] = table.settings.advised_cost
        table.now.rows += 1


@inlined
def learning(table: Table) -> bool:
    return not table.settings.testing and table.now.dialogues >= table.settings.frozen_dialogues


@inlined
def step_size(table: Table, run: Run, step: Record) -> float:
    """Alpha for an update of this step, which is counted."""
    settings, subtask = table.settings, run.chart.nodes[step.node].subtask
    tau = table.updates[step.row, step.option] if settings.clock == _BY_PAIR else table.elapsed[subtask]
    table.updates[step.row, step.option] += 1
    table.elapsed[subtask] += 1
    if settings.clock == _BY_CALL and step.successor == NONE:
        table.elapsed[subtask] = 0
    alpha = settings.scale / (settings.scale + tau)
    if settings.power == 0.5:  # the usual powers are far quicker without pow
        return math.sqrt(alpha)
    return alpha if settings.power == 1.0 else alpha**settings.power


@compiled
def _softmax(stream: Record, costs: Any, row: int, allowed: int, temperature: float) -> int:
    lowest, total, drawn = costs[row, cheapest(costs, row, allowed)], 0.0, NONE
    for option in members(allowed):
        weight = math.exp((lowest - costs[row, option]) / temperature)
        total += weight
        if uniform(stream) * total < weight:
            drawn = option
    return drawn


@compiled
def unlearnt(run: Run, step: Record) -> int:
    return step.advice if step.advice != NONE else any_bit(run.now.stream, step.allowed)


@inlined
def _before(run: Run, step: Record) -> int:
    return run.frames[0 if run.learner.settings.single else step.depth].step


@inlined
def follow_on(table: Table, run: Run, number: int) -> int:
    """The step that this one follows, or NONE. Its cost is now whole, so it can be learnt from."""
    step = run.steps[number]
    before = _before(run, step)
    if before != NONE:
        earlier, least = run.steps[before], table.settings.stall_cost
        earlier.successor = number
        if stalled(run, step) and not table.settings.testing and least > max(0.0, earlier.cost):
            charge(run, least - earlier.cost, 1.0)
    return before


@inlined
def stalled(run: Run, step: Record) -> bool:
    """Whether the last choice left the state as it was."""
    before = _before(run, step)
    return before != NONE and run.steps[before].row == step.row


@inlined
def pick(table: Table, run: Run, step: Record, best: int, costs: Any, row: int) -> int:
    """The option to take, given the best one and the costs of all in `costs[row]`."""
    settings, stream = table.settings, run.now.stream
    if settings.testing:
        return unlearnt(run, step) if settings.back_off and stalled(run, step) else best
    if settings.temperature > 0:
        return _softmax(stream, costs, row, step.allowed, settings.temperature)
    if not chance(stream, settings.epsilon):
        return best
    others = step.allowed & ~(1 << best)
    return any_bit(stream, others if settings.explore_others and others else step.allowed)


@inlined
def count_dialogue(table: Table, run: Run) -> None:
    settings = table.settings
    if not settings.testing:
        table.now.dialogues += 1
        if settings.temperature > 0:
            settings.temperature = max(_COLDEST, settings.temperature * settings.cooling)
