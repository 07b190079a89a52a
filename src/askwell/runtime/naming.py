"""The ways in which hosts and scripts name slots: nested under a goal, as "goal.slot", or bare."""

from collections.abc import Mapping
from typing import Any

from askwell.task.model import Slot, Task


def slots_by_name(task: Task) -> dict[str, list[tuple[str, Slot]]]:
    """The goals and slots that "goal.slot", or a bare "slot", may mean."""
    named: dict[str, list[tuple[str, Slot]]] = {}
    for goal in task.goals:
        for slot in goal.slots:
            for name in (slot.name, f"{goal.name}.{slot.name}"):
                named.setdefault(name, []).append((goal.name, slot))
    return named


def flat_values(values: Mapping[str, Any]) -> dict[str, Any]:
    """{goal: {slot: value}} as {"goal.slot": value}. Other entries stay as they are."""
    flat: dict[str, Any] = {}
    for name, held in values.items():
        inside = isinstance(held, Mapping)
        flat |= {f"{name}.{slot}": raw for slot, raw in held.items()} if inside else {str(name): held}
    return flat
