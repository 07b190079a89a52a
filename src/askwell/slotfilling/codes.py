"""Values as the numbers that the kernel holds, and back."""

import itertools
from datetime import date

from askwell.slotfilling.kernel import world
from askwell.task.logic import named_values
from askwell.task.model import ANY, Slot, Task, Value
from askwell.task.values import clock, fold, limit, read_minutes

# Learning must not depend on the day that it is run.
SIMULATED_TODAY = date(2030, 1, 7)
_WORDS = ("amber", "birch", "cedar", "delta", "ember", "flint", "grove", "heath", "ivory", "juniper")
_SAMPLES = 100


class Codes:
    """Numbers the task's words from 0. A conversation numbers the words that are new to it from -1 down."""

    def __init__(self, task: Task) -> None:
        self.slots = [slot for goal in task.goals for slot in goal.slots]
        self.goal_of = [number for number, goal in enumerate(task.goals) for _ in goal.slots]
        self.goal_numbers = {goal.name: number for number, goal in enumerate(task.goals)}
        numbers = itertools.count()
        self.slot_numbers = [{slot.name: next(numbers) for slot in goal.slots} for goal in task.goals]
        self.words: list[str] = []
        self._numbers: dict[str, int] = {}
        # The words that conditions compare text with, by the slot's name and then in any case.
        self._compared: dict[str, dict[str, str]] = {}
        whens = [(slot.when, goal.name) for goal in task.goals for slot in goal.slots if slot.when]
        for when, goal in [*whens, *((rule.when, None) for rule in task.rules)]:
            for slots, word in named_values(when, goal, task):
                if slots[0].type == "text":
                    known = self._compared.get(slots[0].name, {})
                    self._compared[slots[0].name] = {fold(word): word} | known | {word: word}

    def learn(self, slot: Slot, value: Value) -> float:
        """Encode a value of the task's own."""
        if slot.type in ("choice", "text", "digits") and value != ANY and value not in self._numbers:
            self._numbers[str(value)] = len(self.words)
            self.words.append(str(value))
        return self._encode(slot, value, [])

    def encode(self, slot: Slot, value: Value, texts: list[str]) -> float:
        """Text takes the spelling of a condition's word, unless it must match a cell or has a number."""
        words = self._compared.get(slot.name)
        if words and slot.type == "text" and not slot.column and value != ANY and value not in texts:
            value = words.get(str(value)) or words.get(fold(str(value)), value)
        return self._encode(slot, value, texts)

    def _encode(self, slot: Slot, value: Value, texts: list[str]) -> float:
        if value == ANY:
            return world.ANY
        if slot.type == "date":
            return date.fromisoformat(str(value)).toordinal()
        if slot.type == "time":
            return float(read_minutes(str(value)) or 0)
        if slot.type in ("number", "yesno"):
            return float(value)
        if value in self._numbers:
            return self._numbers[str(value)]
        if value not in texts:
            texts.append(str(value))
        return -1 - texts.index(str(value))

    def decode(self, slot: Slot, code: float, texts: list[str]) -> Value:
        whole = int(code)
        if code == world.ANY:
            return ANY
        if slot.type == "date":
            return date.fromordinal(whole).isoformat()
        if slot.type == "time":
            return clock(whole)
        if slot.type == "number":
            return whole if whole == code else float(code)
        if slot.type == "yesno":
            return bool(code)
        return self.words[whole] if whole >= 0 else texts[-1 - whole]


def expires(slot: Slot) -> bool:
    """Whether a row is of no use once its cell for this slot is in the past."""
    return slot.min == "today" and slot.column is not None and slot.match != "at_most"


def simulated_today(task: Task) -> date:
    """No later than the first day in a table, or the simulated callers would find its rows gone."""
    days = [
        date.fromisoformat(str(min(cells.values)))
        for goal in task.goals
        for slot in filter(expires, goal.slots)
        if goal.table and (cells := goal.table.cells[slot.name]).values
    ]
    return min([SIMULATED_TODAY, *days])


def sample_values(slot: Slot, today: date) -> list[Value]:
    """Values for a simulated caller to have in mind, where no table supplies them."""
    low, high = (None if bound is None else limit(bound, today) for bound in (slot.min, slot.max))
    if slot.type == "choice":
        return list(slot.values) or [_WORDS[0]]
    if slot.type == "yesno":
        return [False, True]
    if slot.type == "text":
        return [f"{first} {second}" for first in _WORDS for second in _WORDS]
    if slot.type == "digits":
        length = slot.length or 6
        return [str(pow(7, 101 + i, 10**length + 3)).zfill(length)[-length:] for i in range(_SAMPLES)]
    if slot.type == "time":
        first, last = read_minutes(str(low or "06:00")) or 0, read_minutes(str(high or "23:00")) or 0
        return [clock(minutes) for minutes in range(min(first, last), max(first, last) + 1, 15)]
    if slot.type == "date":
        last = date.fromisoformat(str(high or date.max)).toordinal()
        first = date.fromisoformat(str(low)).toordinal() if low else min(today.toordinal(), last - 59)
        return [
            date.fromordinal(day).isoformat() for day in range(min(first, last), min(first + 59, last) + 1)
        ]
    least = float(low) if low is not None else 1.0 if high is None else min(1.0, float(high))
    most = float(high) if high is not None else least + 19
    step = max(1, int(most - least) // _SAMPLES)
    return [least + i * step for i in range(int(most - least) // step + 1)]
