"""The text that Whisper is shown before it listens, so that it expects the task's words.

The agent's own prompt is never part of it: a value read back would be heard again more readily than
its correction, and the second hearing would then be no new evidence.
"""

from rapidfuzz import fuzz, process, utils

from askwell.language.context import Context
from askwell.task.model import Slot, Task

_BUDGET = 480  # characters; Whisper reads about 220 tokens, and each one costs time
_SHORTLIST = 5
_DIGITS = "four, nine, zero, six, two, eight, one, five, three, seven."  # in order, it would go on counting
_YES_OR_NO = ("confirm", "relax", "propose", "offer")


class Bias:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._lists = {
            (goal.name, slot.name): "a.m. or p.m." if slot.type == "time" else _listed(slot.values)
            for goal in task.goals
            for slot in goal.slots
        }

    def text(self, context: Context, heard: str = "") -> str:
        """Of a slot with too many values to list, only those that resemble `heard` are given."""
        goals = [goal for goal in self._task.goals if context.goal in (goal.name, None)]
        question = context.question
        slots = [(goal.name, slot) for goal in goals for slot in goal.slots]
        asked = next((slot for _, slot in slots if slot.name == question.get("slot")), None)
        parts = [] if context.goal else [_listed(tuple(goal.label for goal in goals))]
        room = _BUDGET
        for goal, slot in sorted(slots, key=lambda pair: pair[1] is not asked):
            listed = self._lists[goal, slot.name]
            if listed in parts:
                continue
            if len(listed) > room:
                listed = _listed(_resembling(heard, slot.values))
            if 0 < len(listed) <= room:
                parts.append(listed)
                room -= len(listed)
        # The words nearest the speech count most.
        return " ".join([*reversed(parts), _question(question.get("act"), asked)]).strip()


def _question(act: str | None, slot: Slot | None) -> str:
    if act in _YES_OR_NO or (slot and slot.type == "yesno"):
        return "Is that right, yes or no?"
    if slot is None:
        return "How can I help?"
    if slot.type == "number" or (slot.type == "digits" and slot.length == 1):
        return f"Please say the {slot.label}. {_DIGITS}"
    return f"What is the {slot.label}?"


def _listed(values: tuple[str, ...]) -> str:
    """Leaves out a value whose words have all come before, as "oat milk" after "oat" and "milk"."""
    seen: set[str] = set()
    kept = []
    for value in values:
        if not seen.issuperset(words := value.lower().split()):
            seen.update(words)
            kept.append(value)
    return ", ".join(kept) + "." if kept else ""


def _resembling(heard: str, values: tuple[str, ...]) -> tuple[str, ...]:
    if not heard:
        return ()
    matches = process.extract(
        heard, values, scorer=fuzz.partial_ratio, processor=utils.default_process, score_cutoff=65, limit=50
    )
    # A short value lies within many words by chance.
    matches.sort(key=lambda match: -(match[1] - 50) * len(match[0]) ** 0.5)
    return tuple(match[0] for match in matches[:_SHORTLIST])
