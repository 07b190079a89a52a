"""Loads the author's conditions and rules as programs for the kernel."""

from typing import Any, get_args

from askwell.slotfilling.codes import Codes
from askwell.slotfilling.kernel import conditions as op
from askwell.slotfilling.kernel.world import UNSAID
from askwell.task.logic import comparisons
from askwell.task.model import (
    Comparison,
    Condition,
    Constant,
    Rule,
    RuleAction,
    Slot,
    SlotValue,
    Task,
    Variable,
)

_OPERATORS = {"==": op.IS, "!=": op.IS_NOT, "<": op.LESS, "<=": op.NOT_MORE, ">": op.MORE, ">=": op.NOT_LESS}
_VARIABLES = {"slot": op.SLOT, "attempts": op.ATTEMPTS, "belief": op.BELIEF, "today": op.TODAY}
_NOTHING = (op.CONSTANT, UNSAID)
_A_DATE, _A_NUMBER = Slot("", "", "date"), Slot("", "", "number")


def reads(condition: Condition | None, *names: str) -> bool:
    sides = (
        side for each in (comparisons(condition) if condition else ()) for side in (each.left, each.right)
    )
    return any(isinstance(side, Variable) and side.name in names for side in sides)


class Programs:
    """Each goal gets its own copy of a rule, with the goal's name and slots filled in."""

    def __init__(self, task: Task, codes: Codes) -> None:
        self.task, self.codes = task, codes
        self.instructions: list[Any] = []

    def add(self, condition: Condition | None, goal: int) -> tuple[int, int]:
        first = len(self.instructions)
        if condition is not None:
            self._emit(condition, goal)
        return first, len(self.instructions)

    def add_rule(self, rule: Rule, goal: int) -> tuple[Any, ...]:
        action, when = get_args(RuleAction).index(rule.action), rule.when
        about_slot = reads(when, "slot", "attempts", "belief")
        span, steps = self.add(when, goal), self.instructions
        constant = all(kind in (op.CONSTANT, op.SLOT) for _, *sides in steps[span[0] :] for kind, _ in sides)
        read = about_slot, reads(when, "belief"), reads(when, "attempts")
        return rule.force == "never", action, span, *read, constant

    def _emit(self, condition: Condition, goal: int) -> None:
        if isinstance(condition, Comparison):
            left = self._operand(condition.left, condition.right, goal)
            right = self._operand(condition.right, condition.left, goal)
            self.instructions.append((_OPERATORS[condition.operator], left, right))
            return
        for place, part in enumerate(condition.parts):
            self._emit(part, goal)
            if place or condition.operator == "not":
                joint = {"and": op.AND, "or": op.OR, "not": op.NOT}[condition.operator]
                self.instructions.append((joint, _NOTHING, _NOTHING))

    def _slot(self, value: SlotValue, goal: int) -> int | None:
        owner = goal if value.goal is None else self.codes.goal_numbers[value.goal]
        return self.codes.slot_numbers[owner].get(value.slot)

    def _operand(self, side: Variable | SlotValue | Constant, other: object, goal: int) -> tuple[int, float]:
        if isinstance(side, SlotValue):
            slot = self._slot(side, goal)
            return _NOTHING if slot is None else (op.VALUE, slot)
        if isinstance(side, Constant):
            return op.CONSTANT, self._constant(side, other, goal)
        if side.name == "matches":
            return (op.MATCHES, 0) if self.task.goals[goal].table else _NOTHING
        return (op.CONSTANT, goal) if side.name == "goal" else (_VARIABLES[side.name], 0)

    def _constant(self, constant: Constant, other: object, goal: int) -> float:
        if isinstance(other, SlotValue):
            slot = self._slot(other, goal)
            try:
                return UNSAID if slot is None else self.codes.learn(self.codes.slots[slot], constant.value)
            except ValueError:  # this goal's slot of that name is of another type
                return UNSAID
        assert isinstance(other, Variable)
        if other.name in ("goal", "slot"):
            numbers = self.codes.goal_numbers if other.name == "goal" else self.codes.slot_numbers[goal]
            return numbers.get(str(constant.value), -1)
        return self.codes.learn(_A_DATE if other.name == "today" else _A_NUMBER, constant.value)
