"""Turns a task into the arrays that the kernel reads."""

import hashlib
from collections.abc import Callable
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askwell.engine.memory import Bundle, new, record
from askwell.slotfilling.codes import Codes, expires, sample_values, simulated_today
from askwell.slotfilling.indexing import index_rows
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.kernel.conditions import INSTRUCTION
from askwell.slotfilling.kernel.facts import EVERY, FACTS, NAMED, RULE
from askwell.slotfilling.kernel.listening import TURN
from askwell.slotfilling.kernel.odds import Odds
from askwell.slotfilling.kernel.rows import MANY_ROWS, SEARCH, STRETCH
from askwell.slotfilling.kernel.scoring import GROUNDS, LEDGER, RISK, RISK_BANDS
from askwell.slotfilling.kernel.sight import SEEN, SIGHT
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.priors import Domain, encode_noise, join
from askwell.slotfilling.programs import Programs, reads
from askwell.task.logic import comparisons
from askwell.task.model import Constant, Goal, Slot, Task, Value
from askwell.task.prompts import placeholders
from askwell.task.values import InvalidValue, coerce

_MATCHES = {"equal": w.EQUAL, "at_least": w.AT_LEAST, "at_most": w.AT_MOST}
_OPTIONS = record(sight=bool, learning=bool, live=bool, beliefs=bool)
_BLANK = record(slot=w.SLOT, goal=w.GOAL, aim=w.AIM)


class Arrays(Bundle):
    """A task, for the kernel."""


class Encoded:
    """A task's arrays, with the codes that lead back to its names and values."""

    def __init__(self, task: Task, today: date | None = None) -> None:
        self.task, self.today, self.codes = task, today or simulated_today(task), Codes(task)
        self.spans = _spans([len(goal.slots) for goal in task.goals])
        self._rows = [len(goal.table.rows) if goal.table else 0 for goal in task.goals]
        self._domains = [self._domain(n, slot) for n, goal in enumerate(task.goals) for slot in goal.slots]
        programs = Programs(task, self.codes)
        rules = [programs.add_rule(rule, goal) for goal in range(len(task.goals)) for rule in task.rules]
        goals, slots = self._goals(), self._slots(programs)
        most_turns = 40 + 6 * max(len(goal.slots) for goal in task.goals)
        self.arrays = Arrays(
            settings=new(w.SETTINGS, menu=task.order == "menu", most_turns=most_turns, **vars(task.costs)),
            goals=goals,
            slots=slots,
            rules=np.array(rules, RULE),
            program=np.array(programs.instructions, INSTRUCTION),
            values=join([domain.values for domain in self._domains], np.float64),
            **index_rows(goals, slots, [domain.cells for domain in self._domains]),
        )

    def _domain(self, number: int, slot: Slot) -> Domain:
        goal, cells, values = self.task.goals[number], None, list[Value]()
        if goal.table and slot.name in goal.table.cells:
            column = goal.table.cells[slot.name]
            cells = np.array([*(self.codes.learn(slot, value) for value in column.values), w.UNSAID])[
                column.codes
            ]
            if slot.type != "choice":
                values = [value for value in column.values if _allowed(slot, value, self.today)]
        codes = [self.codes.learn(slot, value) for value in values or sample_values(slot, self.today)]
        return Domain(number, f"{goal.name}.{slot.name}", slot, np.unique(codes).astype(float), cells)

    def _slots(self, programs: Programs) -> NDArray[Any]:
        domains, slots = self._domains, np.zeros(len(self._domains), w.SLOT_SPEC)
        values = _spans([len(domain.values) for domain in domains])
        cells = _spans([0 if domain.cells is None else len(domain.cells) for domain in domains])
        for spec, domain, span, (first_cell, _) in zip(slots, domains, values, cells, strict=True):
            spec["goal"], spec["values"], spec["may_be_any"] = domain.goal, span, domain.slot.any
            spec["when"] = programs.add(domain.slot.when, domain.goal)
            spec["match"] = _MATCHES[domain.slot.match]
            spec["column"] = w.NONE if domain.cells is None else first_cell
        return slots

    def _goals(self) -> NDArray[Any]:
        goals, rules = np.zeros(len(self.task.goals), w.GOAL_SPEC), len(self.task.rules)
        for number, (spec, goal) in enumerate(zip(goals, self.task.goals, strict=True)):
            spec["slots"], spec["rules"] = self.spans[number], (number * rules, (number + 1) * rules)
            spec["has_table"], spec["details"] = goal.table is not None, len(goal.details)
            spec["rows"], spec["first_row"] = self._rows[number], sum(self._rows[:number])
            spec["enough_matches"] = _enough_matches(self.task, self._rows[number])
            spec["optional"], spec["commit"] = goal.optional, goal.commit
            spec["conditional"] = _set_of(goal, lambda slot: slot.when is not None)
            spec["binding"] = EVERY if goal.commit else _set_of(goal, lambda slot: slot.always_confirm)
            spec["filtering"] = _set_of(goal, lambda slot: slot.column is not None)
            spec["described"] = _described(goal, self.task) & spec["filtering"]
            spec["ordering"] = _set_of(goal, lambda slot: slot.match != "equal")
            spec["expiring"] = _set_of(goal, expires)
            spec["relaxable"] = _set_of(goal, lambda slot: slot.relax) & spec["filtering"]
            spec["particular"] = _set_of(goal, lambda slot: not slot.any)
        return goals

    def digest(self) -> str:
        """Changes with anything that a saved conversation's numbers refer to."""
        names = [(goal.name, [(slot.name, slot.type) for slot in goal.slots]) for goal in self.task.goals]
        digest = hashlib.sha256(repr((names, self.codes.words, self._rows)).encode())
        digest.update(self.arrays.cells.data)
        return digest.hexdigest()[:16]

    def odds(self, noise: Noise) -> Odds:
        return encode_noise(noise, self._domains, self._rows, self.codes, self.today)

    def new_call(
        self,
        assumed: Odds,
        actual: Odds,
        thresholds: NDArray[Any],
        *,
        beliefs: bool,
        live: bool,
        batch: int = 1,
    ) -> w.Call:
        goals, slots, sight = len(self.task.goals), len(self.codes.slots), new(SIGHT)
        return w.Call(
            task=self.arrays,
            assumed=assumed,
            actual=actual,
            thresholds=thresholds,
            options=new(_OPTIONS, beliefs=beliefs, live=live),
            blank=new(_BLANK),
            # The agent's state, which is all that a live conversation saves.
            now=new(w.NOW, today=self.today.toordinal(), focus=w.NONE),
            goals=np.zeros(goals, w.GOAL),
            slots=np.zeros(slots, w.SLOT),
            statements=new(w.ACTS),
            question=new(w.ACTS),
            refused=np.zeros(w.MOST_REFUSED, int),
            # Worked out afresh in each turn.
            heard=new(w.ACTS),
            turn=new(TURN),
            facts=new(FACTS),
            sight=sight,
            seen=sight["numbers"].view(SEEN)[0],
            search=new(SEARCH),
            named=np.zeros(len(self.arrays.rules), NAMED),
            stretches=np.zeros(slots, STRETCH),
            # The simulation's.
            caller=new(w.CALLER),
            aims=np.zeros(goals, w.AIM),
            wishes=np.zeros(slots, w.WISH),
            meant=new(w.ACTS),
            score=new(w.SCORE),
            scores=np.zeros(batch, w.SCORE),
            shares=np.zeros(goals, LEDGER),
            ledger=np.zeros((batch, goals), LEDGER),
            risks=np.zeros((goals, GROUNDS, RISK_BANDS), RISK),
        )


def _spans(lengths: list[int]) -> list[tuple[int, int]]:
    ends = np.cumsum(lengths, dtype=int).tolist()
    return [(end - length, end) for length, end in zip(lengths, ends, strict=True)]


def _set_of(goal: Goal, belongs: Callable[[Slot], bool]) -> int:
    return sum(1 << place for place, slot in enumerate(goal.slots) if belongs(slot))


def _described(goal: Goal, task: Task) -> int:
    """The default offer says every value, and the author's those that it names."""
    template = goal.prompts.get("offer") or goal.offer or task.prompts.get("offer")
    names = placeholders(template or "")
    return _set_of(goal, lambda slot: template is None or slot.name in names or slot.column in names)


def _allowed(slot: Slot, value: Value, today: date) -> bool:
    try:
        return coerce(slot, value, today) == value
    except InvalidValue:
        return False


def _enough_matches(task: Task, rows: int) -> int:
    limits = [MANY_ROWS]
    for rule in task.rules:
        for each in comparisons(rule.when) if rule.when else ():
            if reads(each, "matches"):
                limits.append(int(each.right.value) + 1 if isinstance(each.right, Constant) else rows)
    return min(max(limits), rows + 1)
