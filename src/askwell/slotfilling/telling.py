"""Reads the kernel's reply and best guesses out as acts and values."""

from typing import Any

from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.hearing import tellable
from askwell.slotfilling.kernel import said
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.window import window_on
from askwell.task.acts import Act
from askwell.task.model import ANY, Row, Value, Values

NAMES = {kind: name.lower() for name, kind in vars(said).items() if name.isupper()} | {said.OPEN: "request"}
OUTCOMES = (None, "done", "cancelled", "hangup", "handoff")
_HANDOFF_REASONS = ("asked", "attempts", "rule", "failed", "strategy")
_APOLOGIES = {w.NO_MORE: "no_more", w.NO_DETAIL: "no_detail"}


class Telling:
    def __init__(self, encoded: Encoded, call: w.Call, texts: list[str]) -> None:
        self.task, self.codes, self.texts = encoded.task, encoded.codes, texts
        self.window, self._spans = window_on(call), encoded.spans

    def value(self, slot: int, code: float) -> Value:
        return self.codes.decode(self.codes.slots[slot], code, self.texts)

    def goal_values(self, goal: int, confirmed: bool = False) -> dict[str, Value]:
        slots, numbers = self.window.slots, range(*self._spans[goal])
        held, inactive, codes = slots.confirmed if confirmed else slots.known, slots.inactive, slots.value
        return {
            slot.name: self.codes.decode(slot, codes[number], self.texts)
            for number, slot in zip(numbers, self.task.goals[goal].slots, strict=True)
            if held[number] and not inactive[number]
        }

    def values(self) -> Values:
        named = ((goal.name, self.goal_values(number)) for number, goal in enumerate(self.task.goals))
        return {name: held for name, held in named if held}

    def row(self, goal: int, number: int | None = None) -> Row | None:
        """A row of the goal's table: by default the chosen one."""
        table = self.task.goals[goal].table
        number = self.window.goals.chosen[goal] - 1 if number is None else number
        return dict(table.rows[number]) if table and number != w.NONE else None

    def acts(self, question: list[Any]) -> list[Act]:
        """The statements, and then the `question` as it was read from the window."""
        statements = [self._statement(*act[:4]) for act in self.window.statements.read()]
        return statements + self._question(question) if question else statements

    def _act(self, kind: int, goal: int, slot: int = w.NONE, code: float = w.UNSAID) -> Act:
        act: Act = {"act": NAMES[kind]}
        if goal != w.NONE:
            act["goal"] = self.task.goals[goal].name
        if slot != w.NONE:
            act["slot"] = self.codes.slots[slot].name
            if code != w.UNSAID:
                act["value"] = self.value(slot, code)
        return act

    def _statement(self, kind: int, goal: int, slot: int, code: float) -> Act:
        if kind == said.TELL:
            return self._act(kind, goal) | self._detail(goal, slot, int(code))
        act = self._act(kind, goal, slot, code)
        if kind in (said.DONE, said.PENDING):
            act |= {"values": self.goal_values(goal), "row": self.row(goal)}
            return act | {"result": None} if kind == said.DONE else act
        if kind == said.NOMATCH:
            filtering = {each.name for each in self.task.goals[goal].slots if each.column}
            act["values"] = {k: v for k, v in self.goal_values(goal).items() if k in filtering and v != ANY}
        elif kind == said.HANDOFF:
            act["reason"] = _HANDOFF_REASONS[int(code)]
            act["values"] = {} if goal == w.NONE else self.goal_values(goal, confirmed=True)
        elif kind == said.SORRY and code in _APOLOGIES:
            act["reason"] = _APOLOGIES[int(code)]
        return act

    def _detail(self, number: int, row: int, detail: int) -> dict[str, Any]:
        goal, states = self.task.goals[number], self.window.goals
        name = tellable(goal)[detail]
        column = name if detail < len(goal.details) else next(s.column for s in goal.slots if s.name == name)
        told = {"slot": name, "value": (self.row(number, row) or {}).get(str(column))}
        several = [] if states.chosen[number] else states.offered.tolist()[number][: states.offers[number]]
        return told | {"row": several.index(row) + 1} if len(several) > 1 and row in several else told

    def _question(self, parts: list[Any]) -> list[Act]:
        kind, goal, slot, code = parts[0][:4]
        if kind == said.SELECT:
            return [self._act(kind, goal, slot) | {"values": [self.value(slot, part[3]) for part in parts]}]
        if kind == said.WHICH:
            value = {} if code == w.UNSAID else {"value": self.value(slot, code)}
            return [
                self._act(kind, goal) | {"slots": [self.codes.slots[part[2]].name for part in parts]} | value
            ]
        if kind == said.OFFER:
            return [self._act(kind, goal) | {"rows": [self.row(goal, int(part[3])) for part in parts]}]
        if kind == said.MENU:
            return [self._act(kind, goal) | {"goals": [each.name for each in self.task.goals]}]
        return [self._act(*part[:4]) for part in parts]
