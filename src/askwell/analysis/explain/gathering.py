"""A strategy in plain rules, and what each of the author's rules costs."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from askwell.analysis.comparison import line_for
from askwell.analysis.explain.departures import departures, saving
from askwell.analysis.explain.slots import slot_rules
from askwell.analysis.explain.thresholds import in_words
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.shelf import NAMES, find_strategy
from askwell.slotfilling.simulation import evaluate
from askwell.slotfilling.strategy import Strategy
from askwell.slotfilling.training import Progress
from askwell.task.model import Task

type Json = dict[str, Any]

_CALLS = 20_000
_CALLS_BY_SLOTS = 400_000  # a large task gets fewer calls, each of which shows more


def usual_calls(task: Task) -> int:
    return min(_CALLS, _CALLS_BY_SLOTS // max(sum(len(goal.slots) for goal in task.goals), 1))


def explain(
    task: Task,
    noise: Noise,
    name: str = "learnt",
    seed: int = 0,
    rule_costs: bool = True,
    progress: Progress | None = None,
) -> Json:
    """`name` is a strategy's or a file's. Each rule's cost takes a training run, which is then cached."""
    strategy, calls = find_strategy(task, noise, name, seed, progress), usual_calls(task)
    line = line_for(name, noise)
    slots = slot_rules(task, strategy, line, seed)
    goals = {
        goal.name: {
            "thresholds": thresholds.model_dump(),
            "in_words": in_words(thresholds, goal),
            "slots": {slot.name: slots[goal.name, slot.name] for slot in goal.slots},
        }
        for goal, thresholds in zip(task.goals, strategy.thresholds, strict=True)
    }
    # A file cannot be learnt again as it was, so its rules are priced as for `learnt`.
    rules = _rule_costs(task, noise, name if name in NAMES else "learnt", calls, seed, progress)
    return {
        "task": task.name,
        "strategy": name,
        "calls": calls,
        "figures": evaluate(task, strategy, line, calls, seed).figures,
        "goals": goals,
        "departures": departures(task, strategy, line, calls, seed),
        "rules": list(rules) if rule_costs else [],
    }


def _rule_costs(
    task: Task, noise: Noise, name: str, calls: int, seed: int, progress: Progress | None
) -> Iterator[Json]:
    """The luck of a training run can outweigh a rule, so each side takes the better of both strategies."""
    line = line_for(name, noise)

    def costs(variant: Task, strategies: list[Strategy]) -> NDArray[Any]:
        best = min(
            strategies, key=lambda each: evaluate(variant, each, line, calls, seed + 1).figures["cost"]
        )
        return evaluate(variant, best, line, calls, seed).scores["cost"]

    for rule in task.rules:
        without = replace(task, rules=tuple(other for other in task.rules if other is not rule))
        both = [find_strategy(variant, noise, name, seed, progress) for variant in (task, without)]
        yield {"rule": rule.text, "costs": saving(costs(task, both), costs(without, both))}
