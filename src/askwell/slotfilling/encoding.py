"""Turns a task and its noise into the arrays that the kernel reads."""

import hashlib
from collections.abc import Mapping
from datetime import date
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from askwell.engine.memory import Bundle, Record, new, record
from askwell.slotfilling.codes import SIMULATED_TODAY, Codes, sample_values
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.kernel.conditions import INSTRUCTION
from askwell.slotfilling.kernel.facts import FACTS, RULE
from askwell.slotfilling.kernel.listening import TURN
from askwell.slotfilling.kernel.observing import MATCH_EDGES
from askwell.slotfilling.kernel.odds import Odds
from askwell.slotfilling.kernel.rows import SEARCH, STRETCH
from askwell.slotfilling.kernel.scoring import GROUNDS, LEDGER, RISK, RISK_BANDS
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.programs import Programs, comparisons, reads
from askwell.task.model import Constant, Goal, Slot, Task, Value
from askwell.task.values import InvalidValue, coerce

_MATCHES = {"equal": w.EQUAL, "at_least": w.AT_LEAST, "at_most": w.AT_MOST}
_CONFUSION = record(value=float, share=float)
_OPTIONS = record(hints=bool, live=bool, beliefs=bool)
_BLANK = record(slot=w.SLOT, goal=w.GOAL, aim=w.AIM)
_SUREST = 1000.0  # no confidence is taken as stronger evidence than this
_KINDS_OF_CALLER = 32


class Arrays(Bundle):
    """A task, for the kernel."""


class Encoded:
    """A task's arrays, with the codes that lead back to its names and values."""

    def __init__(self, task: Task, today: date = SIMULATED_TODAY) -> None:
        self.task, self.today, self.codes = task, today, Codes(task)
        self._programs = Programs(task, self.codes)
        self._values: list[NDArray[np.float64]] = []
        self._columns: dict[int, NDArray[np.float64]] = {}
        goals, slots = np.zeros(len(task.goals), w.GOAL_SPEC), np.zeros(len(self.codes.slots), w.SLOT_SPEC)
        rules: list[Any] = []
        first_slot = first_row = first_value = first_cell = 0
        for number, goal in enumerate(task.goals):
            rows = len(goal.table.rows) if goal.table else 0
            rules += [self._programs.add_rule(rule, number) for rule in task.rules]
            goals[number] = (
                (first_slot, first_slot + len(goal.slots)),
                (len(rules) - len(task.rules), len(rules)),
                goal.table is not None,
                rows,
                first_row,
                len(goal.details),
                _enough_matches(task, rows),
                goal.optional,
                goal.commit,
                any(slot.when for slot in goal.slots),
            )
            for place, slot in enumerate(goal.slots, first_slot):
                spread = self._add_values(goal, slot, place)
                values, first_value = (
                    (first_value, first_value + len(self._values[-1])),
                    first_value + len(self._values[-1]),
                )
                column = first_cell if place in self._columns else w.NONE
                first_cell += rows if place in self._columns else 0
                when = self._programs.add(slot.when, number)
                flags = (slot.any, slot.relax, slot.always_confirm)
                slots[place] = (number, values, *flags, when, column, _MATCHES[slot.match], spread)
            first_slot, first_row = first_slot + len(goal.slots), first_row + rows
        self.spans: list[tuple[int, int]] = goals["slots"].tolist()
        longest = max(len(goal.slots) for goal in task.goals)
        costs = vars(task.costs)
        self.arrays = Arrays(
            settings=new(w.SETTINGS, menu=task.order == "menu", most_turns=40 + 6 * longest, **costs),
            goals=goals,
            slots=slots,
            rules=np.array(rules, RULE),
            program=np.array(self._programs.instructions, INSTRUCTION),
            values=_join(self._values, np.float64),
            cells=_join(list(self._columns.values()), np.float64),
            order=_join([np.argsort(cells, kind="stable") for cells in self._columns.values()], np.int64),
        )

    def digest(self) -> str:
        """Changes with anything that a saved conversation's numbers refer to."""
        names = [(goal.name, [(slot.name, slot.type) for slot in goal.slots]) for goal in self.task.goals]
        digest = hashlib.sha256(repr((names, self.codes.words, self.arrays.goals["rows"].tolist())).encode())
        digest.update(self.arrays.cells.data)
        return digest.hexdigest()[:16]

    def _add_values(self, goal: Goal, slot: Slot, number: int) -> float:
        """Note the values that callers may want, and the slot's column. Returns the column's entropy."""
        values: list[Value] = []
        entropy = 0.0
        if goal.table and slot.name in goal.table.cells:
            cells = goal.table.cells[slot.name]
            codes = np.array([*(self.codes.learn(slot, value) for value in cells.values), w.UNSAID])
            self._columns[number] = codes[cells.codes]
            shares = np.bincount(cells.codes + 1) / max(len(cells.codes), 1)
            entropy = float(-(shares[shares > 0] * np.log(shares[shares > 0])).sum())
            if slot.type != "choice":
                values = [value for value in cells.values if _allowed(slot, value, self.today)]
        self._values.append(
            np.unique([self.codes.learn(slot, v) for v in values or sample_values(slot, self.today)])
        )
        return entropy

    def odds(self, noise: Noise) -> Odds:
        shares, confusions = [], []
        row_weights = [np.ones(rows) for rows in self.arrays.goals["rows"]]
        for number, (slot, values) in enumerate(zip(self.codes.slots, self._values, strict=True)):
            goal = self.codes.goal_of[number]
            name = f"{self.task.goals[goal].name}.{slot.name}"
            weights, rows, places = np.ones(len(values)), np.ones(len(values)), None
            if (cells := self._columns.get(number)) is not None and slot.match == "equal":
                places = np.searchsorted(values, cells).clip(max=len(values) - 1)
                weights = rows = np.bincount(places[values[places] == cells], minlength=len(values)) + 0.5
            if name in noise.popularity:
                weights = self._spread_over(slot, values, noise.popularity[name]) + rows / rows.sum()
                if places is not None:
                    row_weights[goal] *= (weights / weights.sum() / (rows / rows.sum()))[places]
            shares.append(weights / weights.sum())
            confusions.append(self._confusions(slot, values, noise.confusions.get(name, {})))
        right, wrong = (
            np.array(band) / sum(band) for band in (noise.confidence.right, noise.confidence.wrong)
        )
        ratios = ((right + 1e-9) / (wrong + 1e-9)).clip(1 / _SUREST, _SUREST)
        return Odds(
            line=_as_record(noise.line),
            habits=_as_record(noise.habits),
            tracking=_as_record(noise.tracking),
            edges=np.array(noise.confidence.edges, np.float64),
            confidences=np.concatenate([wrong.cumsum(), right.cumsum()]),
            ratios=ratios if noise.line.scored else np.ones(len(ratios)),
            traits=np.array([_factors(noise.line.spread), _factors(noise.habits.spread)]),
            shares=_join(shares, np.float64),
            totals=_join([each.cumsum() for each in shares], np.float64),
            confusions=_join(confusions, _CONFUSION),
            row_totals=_join([each.cumsum() / each.sum() for each in row_weights if len(each)], np.float64),
        )

    def _place(self, slot: Slot, values: NDArray[np.float64], spelling: str) -> int | None:
        try:
            code = self.codes.encode(slot, coerce(slot, spelling, self.today), [])
        except InvalidValue:
            return None
        place = int(np.searchsorted(values, code))
        return place if place < len(values) and values[place] == code else None

    def _spread_over(
        self, slot: Slot, values: NDArray[np.float64], counts: Mapping[str, float]
    ) -> NDArray[Any]:
        weights = np.zeros(len(values))
        for spelling, count in counts.items():
            if (place := self._place(slot, values, spelling)) is not None:
                weights[place] += count
        return weights

    def _confusions(
        self, slot: Slot, values: NDArray[np.float64], counts: Mapping[str, Mapping[str, float]]
    ) -> NDArray[Any]:
        """For each value, the one that it is most often taken for, and that one's share of its confusions."""
        found = np.zeros(len(values), _CONFUSION)
        for spelling, heard in counts.items():
            if (place := self._place(slot, values, spelling)) is not None:
                weights = self._spread_over(slot, values, heard)
                found[place] = values[weights.argmax()], weights.max() / (weights.sum() + 1)
        return found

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
        goals, slots = len(self.task.goals), len(self.codes.slots)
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
            # Worked out afresh in each turn.
            heard=new(w.ACTS),
            turn=new(TURN),
            facts=new(FACTS),
            search=new(SEARCH),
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


def _join(parts: list[Any], dtype: Any) -> NDArray[Any]:
    return np.concatenate([np.zeros(0, dtype), *parts]).astype(dtype, copy=False)


def _as_record(settings: BaseModel) -> Record:
    fields = settings.model_dump()
    return new(
        record(
            **{name: bool if value is True or value is False else float for name, value in fields.items()}
        ),
        **fields,
    )


def _factors(spread: float) -> NDArray[np.float64]:
    """Equally likely factors with a log-normal spread, whose mean is 1."""
    places = (np.arange(_KINDS_OF_CALLER) + 0.5) / _KINDS_OF_CALLER
    factors = np.exp(spread * np.array([NormalDist().inv_cdf(place) for place in places]))
    return factors / factors.mean()


def _allowed(slot: Slot, value: Value, today: date) -> bool:
    try:
        return coerce(slot, value, today) == value
    except InvalidValue:
        return False


def _enough_matches(task: Task, rows: int) -> int:
    limits = [int(MATCH_EDGES[-1])]
    for rule in task.rules:
        for each in comparisons(rule.when):
            if reads(each, "matches"):
                limits.append(int(each.right.value) + 1 if isinstance(each.right, Constant) else rows)
    return min(max(limits), rows + 1)
