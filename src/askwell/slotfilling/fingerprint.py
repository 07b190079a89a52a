"""What a strategy was learnt for. Wording is no part of it, and sizes count only roughly."""

from typing import Any

from askwell.task.model import Task

Fingerprint = dict[str, Any]
_SLACK = 20  # rows or values, within which any two sizes are alike


def fingerprint(task: Task) -> Fingerprint:
    """The task's parts, by the names that a message can use for them."""
    parts: Fingerprint = {
        "the goals": [goal.name for goal in task.goals],
        "the order of goals": task.order,
        "the rules": sorted(f"{rule.force} {rule.action} {_spell(rule.when)}" for rule in task.rules),
        "the costs": vars(task.costs),
    }
    for goal in task.goals:
        parts[f"the slots of {goal.name}"] = [slot.name for slot in goal.slots]
        parts[f"the kind of goal that {goal.name} is"] = [goal.optional, goal.commit, goal.table is not None]
        for slot in goal.slots:
            kind = [slot.type, slot.any, slot.relax, slot.always_confirm, slot.column is not None, slot.match]
            parts[f"slot {goal.name}.{slot.name}"] = [*kind, _spell(slot.when)]
    return parts


def sizes(task: Task) -> dict[str, int]:
    rows = {f"the number of rows for {goal.name}": len(goal.table.rows) for goal in task.goals if goal.table}
    slots = ((goal, slot) for goal in task.goals for slot in goal.slots if slot.values)
    return rows | {
        f"the number of values of {goal.name}.{slot.name}": len(slot.values) for goal, slot in slots
    }


def difference(parts: Fingerprint, counts: dict[str, int], task: Task) -> str | None:
    """The first thing about the task that is not as it was."""
    for name, part in fingerprint(task).items():
        if parts.get(name) != part:
            return name
    for name, count in sizes(task).items():
        small, large = sorted((count, counts.get(name, 0)))
        if large > 2 * small + _SLACK:
            return name
    return None


def _spell(part: Any) -> str:
    """A condition by its contents alone, so that renaming a class in askwell does not change it."""
    if isinstance(part, tuple):
        return " ".join(map(_spell, part))
    return f"({_spell(tuple(vars(part).values()))})" if hasattr(part, "__dict__") else repr(part)
