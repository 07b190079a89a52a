"""Finds the author's or the default prompt, and fills it in."""

import re
from functools import cache
from typing import Any

from askwell.language.wording.scene import Scene
from askwell.language.wording.values import measured, phrase, spoken_cell, spoken_value
from askwell.task.model import Goal, Row, Slot, Task, Value
from askwell.task.prompts import PROMPTS, fill, placeholders
from askwell.task.units import measure_of

_FLAGS = {"0": False, "1": True}


class Prompts:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.goals = {goal.name: goal for goal in task.goals}
        self.slots = {goal.name: {slot.name: slot for slot in goal.slots} for goal in task.goals}
        self.units = {
            (goal.name, slot.name): measure_of(goal, slot).unit
            for goal in task.goals
            for slot in goal.slots
            if slot.type == "number"
        }

    def written(self, name: str, goal: Goal | None, slot: Slot | None = None) -> str | None:
        """The author's own wording, from the slot, else the goal, else the task."""
        if name == "request" and slot and slot.ask:
            return slot.ask
        if goal and (short := goal.ask if name == "open" else name == "offer" and goal.offer):
            return short
        for owner in (slot, goal, self.task):
            if owner and name in owner.prompts:
                return owner.prompts[name]
        return None

    def say(
        self,
        name: str,
        scene: Scene,
        goal: Goal | None = None,
        slot: Slot | None = None,
        *,
        cells: Row | None = None,
        fallback: str | None = None,
        **own: Any,
    ) -> str:
        """One prompt. A sentence that needs something unknown is left out, rather than said with a hole."""
        own = {"goal": goal and goal.label, "slot": slot and slot.label, "task": self.task.name, **own}
        template = self.written(name, goal, slot)
        if template is not None:
            said, own = [], {key: own[key] for key in PROMPTS[name].placeholders}
            for sentence, names in _sentences(template):
                words = {key: self._look_up(key, own, scene, goal, cells) for key in names}
                if all(words.values()):
                    said.append(fill(sentence, words.__getitem__))
            if said or not template.strip():
                return " ".join(said)
        return fill(fallback or PROMPTS[name].default, own.__getitem__)

    def phrase(self, goal: Goal, slot: Slot, value: Value, words: str) -> str:
        """The default for a value, which is said as `words`."""
        return phrase(goal, slot, value, measured(words, slot, self.units.get((goal.name, slot.name))))

    def _look_up(self, key: str, own: Row, scene: Scene, goal: Goal | None, cells: Row | None) -> str:
        if cells and key in cells:
            is_flag = goal and any(slot.column == key and slot.type == "yesno" for slot in goal.slots)
            cell = _FLAGS.get(str(cells[key]), cells[key]) if is_flag else cells[key]
            return spoken_cell(cell, scene.today, key)
        if isinstance(own.get(key), str):
            return own[key]
        start, _, rest = key.partition(".")
        if start == "result" and "result" in own:
            found = own["result"]
            for step in rest.split(".") if rest else ():
                found = found.get(step) if isinstance(found, dict) else None
            return spoken_cell(found, scene.today)
        places = [(goal.name, key)] if goal else [(name, key) for name in self.goals]
        for goal_name, name in [*places, (start, rest)]:
            # The row comes first: a caller who did not mind the area is told the one that they got.
            if (cell := scene.rows.get(goal_name, {}).get(name)) is not None:
                return spoken_cell(cell, scene.today)
            if (value := scene.values.get(goal_name, {}).get(name)) is not None:
                return spoken_value(self.slots[goal_name][name], value, scene.today)
        return ""


@cache
def _sentences(template: str) -> list[tuple[str, list[str]]]:
    parts = re.split(r"(?<=[.?!])\s+(?![^{}]*\})", template.strip())
    return [(part, placeholders(part)) for part in parts]
