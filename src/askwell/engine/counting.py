"""Counts the pairs of a state and an option that a model leaves to the learner."""

from askwell.engine.chart import CHOICE
from askwell.engine.compiling import entry
from askwell.engine.hooks import invoke
from askwell.engine.loop import Run, applicable
from askwell.engine.memory import Bundle, Record, new, record
from askwell.engine.model import Model
from askwell.engine.running import Learner, Runner
from askwell.engine.sets import size


@entry
def _count(run: Run, number: int, states: int) -> int:
    chart, pairs = run.chart, 0
    node = chart.nodes[number]
    sees = chart.subtasks[node.subtask].sees
    for key in range(states):
        for i in range(sees.first, sees.end):
            run.variables[chart.seen[i].variable] = key % chart.seen[i].values
            key //= chart.seen[i].values
        allowed = applicable(run, node)
        for guard in range(node.when.first, node.when.end):
            allowed *= invoke(chart.guards[guard], run.shown_view)
        pairs += size(allowed)
    return pairs


def _never_asked(memory: Record, run: Run, step: int) -> int:
    return 0


def count_pairs(model: Model, world: Bundle | Record) -> int:
    """Over every choice, and every view that meets its preconditions, whether or not it can occur."""
    runner = Runner(model, world)
    run, keys = runner.run(Learner(new(record(unused=int)), _never_asked)), runner.layout.first_keys
    choices = [number for number, node in enumerate(runner.chart.nodes) if node["kind"] == CHOICE]
    return sum(_count(run, number, keys[number + 1] - keys[number]) for number in choices)
