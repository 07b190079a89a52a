"""Learners that move a step's cost towards what it spent plus the cost of the next state.

In Q-learning, SARSA and HAMQ the next state is the next choice in any subtask. In HSMQ and HAM+HSMQ it
is the next choice in the same subtask, so each subtask learns what is best for itself.
"""

from askwell.engine.compiling import inlined
from askwell.engine.loop import NONE, Run
from askwell.engine.memory import new, record
from askwell.engine.running import Learner, Runner
from askwell.learning import tabular
from askwell.learning.choosing import cheapest
from askwell.learning.methods import Method
from askwell.learning.tabular import Table


def choose(table: Table, run: Run, number: int) -> int:
    step = run.steps[number]
    if step.row == NONE:
        return tabular.unlearnt(run, step)
    tabular.start_rows(table, run)
    best = cheapest(table.costs, step.row, step.allowed)
    option = tabular.pick(table, run, step, best, table.costs, step.row)
    table.ahead.cost = table.costs[step.row, option if table.ahead.on_policy else best]
    return option


@inlined
def _learn(table: Table, run: Run, number: int) -> None:
    step = run.steps[number]
    if step.row != NONE and tabular.learning(table):
        target = step.cost + (0.0 if step.successor == NONE else step.discount * table.ahead.cost)
        error = target - table.costs[step.row, step.option]
        table.costs[step.row, step.option] += tabular.step_size(table, run, step) * error


def update(table: Table, run: Run, number: int) -> None:
    if not tabular.waits(table, run, number):
        _learn(table, run, number)


def conclude(table: Table, run: Run) -> None:
    last = tabular.release(table, run)
    if last != NONE:
        _learn(table, run, last)
    tabular.count_dialogue(table)


def learner(runner: Runner, method: Method) -> Learner:
    # A step is updated just after its successor is chosen, so the choice leaves its cost in `ahead`.
    ahead = new(record(cost=float, on_policy=bool), on_policy=method.algorithm == "sarsa")
    table = tabular.new_table(runner, method, ahead=ahead)
    return Learner(table, choose, update, conclude, method.gamma, single="hsmq" not in method.algorithm)
