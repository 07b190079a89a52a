"""Monte Carlo control in epochs: costs follow whole dialogues, and the policy changes between epochs.

An option that has never been tried has no estimate, so only exploration reaches it.
"""

import numpy as np

from askwell.engine.compiling import inlined
from askwell.engine.loop import NONE, Run
from askwell.engine.memory import Record, record
from askwell.engine.running import Learner, Runner
from askwell.learning import tabular
from askwell.learning.choosing import cheapest
from askwell.learning.methods import Method
from askwell.learning.tabular import Table

_POLICY = record(
    tried=int,  # a bit for each option
    option=int,
    until=int,  # the dialogue from which `option` is out of date
)


@inlined
def _best(table: Table, step: Record) -> int:
    tried = table.policy[step.row].tried
    return cheapest(table.costs, step.row, tried) if tried else NONE


def choose(table: Table, run: Run, number: int) -> int:
    step, settings = run.steps[number], table.settings
    if step.row == NONE:
        return tabular.unlearnt(run, step)
    tabular.follow_on(table, run, number)
    policy = table.policy[step.row]
    # A state's costs change only after a visit, so its first visit in an epoch finds the last epoch's.
    if not settings.testing and table.now.dialogues >= policy.until:
        policy.option = _best(table, step)
        policy.until = (table.now.dialogues // settings.epoch + 1) * settings.epoch
    best = _best(table, step) if settings.testing else policy.option
    if best == NONE:
        best = tabular.unlearnt(run, step)
    return tabular.pick(table, run, step, best, table.costs, step.row)


def conclude(table: Table, run: Run) -> None:
    to_end = 0.0
    for number in range(run.now.steps - 1 if tabular.learning(table) else -1, -1, -1):
        step = run.steps[number]
        to_end = step.cost + step.discount * to_end
        if step.row != NONE:
            error = to_end - table.costs[step.row, step.option]
            table.costs[step.row, step.option] += tabular.step_size(table, run, step) * error
            table.policy[step.row].tried |= 1 << step.option
    tabular.count_dialogue(table, run)


def learner(runner: Runner, method: Method) -> Learner:
    table = tabular.new_table(runner, method, policy=np.zeros(len(runner.states.rows), _POLICY))
    return Learner(table, choose, conclude=conclude, gamma=method.gamma, single=True)
