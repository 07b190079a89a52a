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


@inlined
def _learn(table: Table, run: Run, number: int, ahead: float) -> None:
    if number != NONE and run.steps[number].row != NONE and tabular.learning(table):
        step = run.steps[number]
        error = step.cost + step.discount * ahead - table.costs[step.row, step.option]
        table.costs[step.row, step.option] += tabular.step_size(table, run, step) * error


def choose(table: Table, run: Run, number: int) -> int:
    """SARSA picks, and learns from its pick. The others learn from the best option, and then pick."""
    step, costs = run.steps[number], table.costs
    if step.row == NONE:
        return tabular.unlearnt(run, step)
    tabular.start_rows(table, run)
    before, best = tabular.follow_on(table, run, number), cheapest(costs, step.row, step.allowed)
    if not table.kind.on_policy:
        _learn(table, run, before, costs[step.row, best])
        if tabular.stalled(run, step):
            best = cheapest(costs, step.row, step.allowed)
    option = tabular.pick(table, run, step, best, costs, step.row)
    if table.kind.on_policy:
        _learn(table, run, before, costs[step.row, option])
    return option


def update(table: Table, run: Run, number: int) -> None:
    if run.steps[number].successor == NONE:
        _learn(table, run, number, 0.0)


def learner(runner: Runner, method: Method) -> Learner:
    kind = new(record(on_policy=bool), on_policy=method.algorithm == "sarsa")
    table, single = tabular.new_table(runner, method, kind=kind), "hsmq" not in method.algorithm
    return Learner(table, choose, update, tabular.count_dialogue, method.gamma, single)
