"""Whether a condition can ever hold. It tries one value from each range that the condition tells apart."""

import math
import operator
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from askwell.task.conditions import ORDERED, Scope
from askwell.task.model import (
    ANY,
    Comparison,
    Condition,
    Constant,
    Logic,
    Slot,
    SlotValue,
    Task,
    Value,
    Variable,
)
from askwell.task.values import clock, read_minutes

ALWAYS = Logic("and", ())
MOST_STEPS = 2000  # past it, a condition is taken to be possible
DEEPEST = 100
MOST_JOINED = 4  # slots whose own conditions are followed

type Term = Variable | SlotValue
_COMPARE = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def all_of(*parts: Condition | None) -> Condition:
    return Logic("and", tuple(part or ALWAYS for part in parts))


def none_of(*parts: Condition | None) -> Condition:
    return Logic("not", (Logic("or", tuple(part or ALWAYS for part in parts)),))


def about(slot: str) -> Condition:
    return Comparison("==", Variable("slot"), Constant(slot))


def comparisons(condition: Condition) -> Iterator[Comparison]:
    if isinstance(condition, Comparison):
        yield condition
    else:
        for part in condition.parts:
            yield from comparisons(part)


def named_values(
    condition: Condition | None, goal: str | None, task: Task
) -> Iterator[tuple[list[Slot], str]]:
    """Each word that a slot is compared with, and the slots that may be meant. A rule has no `goal`."""
    for each in comparisons(condition or ALWAYS):
        if isinstance(each.left, SlotValue) and isinstance(word := getattr(each.right, "value", None), str):
            goals = [other for other in task.goals if (each.left.goal or goal) in (None, other.name)]
            if word != ANY:
                yield [slot for other in goals for slot in other.slots if slot.name == each.left.slot], word


class Solver:
    """Says "impossible" only when that is certain."""

    def __init__(self, task: Task) -> None:
        self.names = {goal.name: tuple(slot.name for slot in goal.slots) for goal in task.goals}
        self.slots = {SlotValue(goal.name, slot.name): slot for goal in task.goals for slot in goal.slots}
        self.variables = Scope({}).variables
        self.whens: dict[Term, Condition] = {
            SlotValue(goal.name, slot.name): _qualified(slot.when, goal.name)
            for goal in task.goals
            for slot in goal.slots
            if slot.when
        }
        self.marks = _marks(all_of(*self.whens.values()))

    def possible(self, condition: Condition | None, goal: str, unset: Collection[SlotValue] = ()) -> bool:
        """Can it hold while `goal` is at hand, and the slots in `unset` have no value?"""
        steps = iter(range(MOST_STEPS))

        def search(condition: Condition, known: dict[Term, Any]) -> bool:
            truth = _truth(condition, known)
            if truth is False:
                return False
            terms = (each.left for each in comparisons(condition) if isinstance(each.right, Constant))
            term = next((term for term in terms if term not in known), None)
            if term is None or len(known) > DEEPEST or next(steps, None) is None:
                return True
            slot = self._slot(term, goal)
            if slot is None or term in unset:
                return search(condition, known | {term: None})
            if isinstance(term, SlotValue) and search(condition, known | {term: None}):
                return True
            # A slot has a value only while its own `when` holds.
            if term in self.whens and len(known) <= MOST_JOINED:
                condition = all_of(condition, self.whens[term])
            return any(
                search(condition, known | {term: value}) for value in self._tries(term, slot, condition)
            )

        return search(_qualified(condition or ALWAYS, goal), {Variable("goal"): goal})

    def possible_in(self, condition: Condition | None, goals: Sequence[str]) -> Iterator[str]:
        """The goals in which it can hold. Goals that it cannot tell apart are tried once."""
        parts = list(comparisons(condition or ALWAYS))
        general = all(isinstance(each.left, Variable) and each.left.name != "goal" for each in parts)
        named = {getattr(each.right, "value", None) for each in parts if each.left == Variable("slot")}
        answers: dict[object, bool] = {}
        for goal in goals:
            slots = set(self.names[goal])
            kind = (frozenset(slots & named), slots <= named) if general else goal
            if kind not in answers:
                answers[kind] = self.possible(condition, goal)
            if answers[kind]:
                yield goal

    def _slot(self, term: Term, goal: str) -> Slot | None:
        if isinstance(term, SlotValue):
            return self.slots.get(term)
        slot = self.variables[term.name]
        if term.name == "slot":
            return replace(slot, values=self.names[goal]) if self.names[goal] else None
        return slot

    def _tries(self, term: Term, slot: Slot, condition: Condition) -> list[Value]:
        # The slots' own conditions may join the search later, so their constants count too.
        marks = [*_marks(condition).get(term, ()), *self.marks.get(term, ())]
        values = _telling_values(slot, [mark for mark in dict.fromkeys(marks) if mark != ANY])
        return [*values, ANY] if slot.any or slot.relax else values


def _marks(condition: Condition) -> dict[Term, list[Value]]:
    """The constants that each term is compared with."""
    marks: dict[Term, list[Value]] = {}
    for each in comparisons(condition):
        if isinstance(each.right, Constant):
            marks.setdefault(each.left, []).append(each.right.value)
    return marks


def _qualified(condition: Condition, goal: str) -> Condition:
    if isinstance(condition, Logic):
        return Logic(condition.operator, tuple(_qualified(part, goal) for part in condition.parts))
    left, right = (
        SlotValue(goal, side.slot) if isinstance(side, SlotValue) and side.goal is None else side
        for side in (condition.left, condition.right)
    )
    return Comparison(condition.operator, left, right)  # type: ignore[arg-type]


def _truth(condition: Condition, known: Mapping[Term, Any]) -> bool | None:
    """None where it cannot be told."""
    if isinstance(condition, Logic):
        truths = {_truth(part, known) for part in condition.parts}
        if condition.operator == "not":
            return None if None in truths else False in truths
        decisive = condition.operator == "or"
        return decisive if decisive in truths else None if None in truths else not decisive
    if condition.left not in known:
        return None
    if (value := known[condition.left]) is None:
        return False
    if not isinstance(condition.right, Constant):
        return None
    if value == ANY and condition.operator not in ("==", "!="):
        return False
    return bool(_COMPARE[condition.operator](value, condition.right.value))


def _telling_values(slot: Slot, marks: list[Any]) -> list[Value]:
    if slot.type == "yesno":
        return [True, False]
    if slot.type == "choice":
        other = next((value for value in slot.values if value not in marks), None)
        return [value for value in (*marks, other) if value and (value in slot.spellings or not slot.listed)]
    if slot.type not in ORDERED:
        return [*(mark for mark in marks if slot.length in (None, len(str(mark)))), ""]
    low, high = (None if bound == "today" else bound for bound in (slot.min, slot.max))
    middle = {"number": 0, "date": "2000-01-01", "time": "12:00"}[slot.type]
    marks = [mark for mark in (*marks, low, high, middle) if mark is not None]
    near = {value: None for mark in marks for value in _around(slot, mark)}
    return [value for value in near if (low is None or value >= low) and (high is None or value <= high)]


def _around(slot: Slot, mark: Any) -> list[Any]:
    if slot.type == "time":
        minutes = read_minutes(mark) or 0
        return [clock(near) for near in (minutes - 1, minutes, minutes + 1) if 0 <= near < 24 * 60]
    if slot.type == "date":
        with suppress(OverflowError):
            return [(date.fromisoformat(mark) + timedelta(days)).isoformat() for days in (-1, 0, 1)]
        return [mark]
    if slot.whole:
        return [math.floor(mark) + step for step in (-1, 0, 1)]
    return [math.nextafter(mark, -math.inf), mark, math.nextafter(mark, math.inf)]
