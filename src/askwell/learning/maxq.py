"""MAXQ-0 and MAXQ-Q: the cost of calling a subtask is read from that subtask's own table.

Q(i, s, a) = V(a, s) + C(i, s, a). For a call, the table holds C, and V is worked out from the child's
view of the present state. For a primitive action it holds V + C, which are learnt at the same rate.
`costs` include the subtask's pseudo-costs and settle its policy; `true_costs` are what its parent reads.
With no pseudo-costs the two are equal, and that is MAXQ-0.
"""

import graphlib
from typing import Any

import numpy as np

from askwell.engine.chart import CALL, CHOICE
from askwell.engine.compiling import compiled
from askwell.engine.hooks import hook, invoke
from askwell.engine.loop import NONE, Run, look
from askwell.engine.memory import Record, record
from askwell.engine.running import Learner, Runner
from askwell.engine.sets import members
from askwell.errors import AskwellError, suggest
from askwell.learning import tabular
from askwell.learning.choosing import cheapest
from askwell.learning.methods import Method
from askwell.learning.tabular import Table

_STATE = record(row=int, node=int, allowed=int, wanted=bool, value=float)  # a subtask's, at present


@compiled
def _child(run: Run, node: int, option: int) -> int:
    """The subtask that an option calls, if it begins with a choice and so has a value to read."""
    chart = run.chart
    taken = chart.nodes[chart.edges[chart.nodes[node].then.first + option]]
    if taken.kind != CALL:
        return NONE
    first = chart.nodes[chart.subtasks[taken.target].start].next
    return taken.target if first != NONE and chart.nodes[first].kind == CHOICE else NONE


@compiled
def _want_children(table: Table, run: Run, state: Record) -> None:
    for option in members(state.allowed):
        if _child(run, state.node, option) != NONE:
            table.present[_child(run, state.node, option)].wanted = True


@compiled
def _weigh(table: Table, run: Run, state: Record) -> int:
    """Put each option's Q in `weighed[0]`, and the best one's true Q in the state. Returns the best."""
    for option in members(state.allowed):
        child = _child(run, state.node, option)
        below = 0.0 if child == NONE else table.present[child].value
        table.weighed[0, option] = below + table.costs[state.row, option]
        table.weighed[1, option] = below + table.true_costs[state.row, option]
    best = cheapest(table.weighed, 0, state.allowed)
    state.value = table.weighed[1, best]
    return best


@compiled
def _evaluate(table: Table, run: Run, step: Record) -> int:
    """Look down the hierarchy from this choice, then add values up from the leaves."""
    chart, top = run.chart, run.chart.nodes[step.node].subtask
    for number in table.order:
        table.present[number].wanted, table.present[number].value = False, 0.0
    here = table.present[top]
    here.row, here.node, here.allowed = step.row, step.node, step.allowed
    _want_children(table, run, here)
    for number in table.order:
        state, subtask = table.present[number], chart.subtasks[number]
        if state.wanted and not invoke(chart.ended[number], run.world, subtask.argument):
            state.node = chart.nodes[subtask.start].next
            state.row, state.allowed, _ = look(run, state.node)
            state.wanted = state.row != NONE and state.allowed != 0
            _want_children(table, run, state)
        else:
            state.wanted = False
    tabular.start_rows(table, run)
    for place in range(len(table.order) - 1, -1, -1):
        if table.present[table.order[place]].wanted:
            _weigh(table, run, table.present[table.order[place]])
    return _weigh(table, run, here)


def choose(table: Table, run: Run, number: int) -> int:
    step = run.steps[number]
    if step.row == NONE:
        return tabular.unlearnt(run, step)
    before, best = tabular.follow_on(table, run, number), _evaluate(table, run, step)
    if before != NONE:
        _learn(table, run, before, table.weighed[0, best], table.weighed[1, best])
        best = _weigh(table, run, table.present[run.chart.nodes[step.node].subtask])
    option = tabular.pick(table, run, step, best, table.weighed, 0)
    child = _child(run, step.node, option)
    table.foreseen[number] = (
        table.present[child].row if child != NONE and table.present[child].wanted else NONE
    )
    return option


@compiled
def _spent_by_child(table: Table, run: Run, number: int) -> float:
    """What V stood for. If the child began elsewhere, as a call's effect can make it, its cost stays in C."""
    foreseen, inner = table.foreseen[number], number + 1
    if foreseen == NONE or inner == run.now.steps or run.steps[inner].row != foreseen:
        return 0.0
    total, discount = 0.0, 1.0
    while inner != NONE:
        step = run.steps[inner]
        total, discount, inner = total + discount * step.cost, discount * step.discount, step.successor
    return total


@compiled
def _learn(table: Table, run: Run, number: int, ahead: float, truly_ahead: float) -> None:
    step = run.steps[number]
    if step.row == NONE or not tabular.learning(table):
        return
    own, alpha = step.cost - _spent_by_child(table, run, number), tabular.step_size(table, run, step)
    pair = step.row, step.option
    table.costs[pair] += alpha * (own + step.discount * ahead - table.costs[pair])
    table.true_costs[pair] += alpha * (own + step.discount * truly_ahead - table.true_costs[pair])


def update(table: Table, run: Run, number: int) -> None:
    step = run.steps[number]
    if step.successor == NONE:
        subtask = run.chart.nodes[step.node].subtask
        pseudo_cost = invoke(table.pseudo_costs[subtask], run.world, run.chart.subtasks[subtask].argument)
        _learn(table, run, number, pseudo_cost, 0.0)


def _free(world: Any, argument: int) -> float:
    return 0.0


def learner(runner: Runner, method: Method) -> Learner:
    subtasks, width = runner.layout.subtasks, runner.layout.width
    names = [subtask.name for subtask in subtasks]
    for name in method.pseudo_costs:
        if name not in names:
            raise AskwellError(f"there is no subtask {name!r} to give a pseudo-cost.", suggest(name, names))
    leaves_first = graphlib.TopologicalSorter({each: each.children.values() for each in subtasks})
    table = tabular.new_table(
        runner,
        method,
        true_costs=np.zeros((len(runner.states.rows), width)),
        pseudo_costs=[hook(method.pseudo_costs.get(name, _free), float, runner.world, 0) for name in names],
        order=np.array([subtasks.index(each) for each in leaves_first.static_order()][::-1]),
        present=np.zeros(len(subtasks), _STATE),
        foreseen=np.zeros(runner.most_steps, np.int64),  # by step: the row that V was read from
        weighed=np.zeros((2, width)),
    )
    return Learner(table, choose, update, tabular.count_dialogue, method.gamma)
