"""A task, as the rest of askwell sees it: checked, with every default filled in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from askwell.errors import AskwellError
from askwell.task.spelling import fold, fold_marks

# An ISO date, HH:MM, a number, a string of digits, a boolean, the author's spelling of a choice, or ANY.
type Value = str | int | float | bool
Values = dict[str, dict[str, Value]]  # by goal and slot
type Row = dict[str, Any]
ANY = "any"

SlotType = Literal["choice", "date", "time", "number", "digits", "yesno", "text"]
RuleAction = Literal["open", "request", "echo", "confirm", "select", "accept", "offer", "relax", "handoff"]


@dataclass(frozen=True)
class Variable:
    name: Literal["goal", "slot", "attempts", "belief", "matches", "today"]


@dataclass(frozen=True)
class SlotValue:
    """A slot's current value. With no `goal`, the slot of that name in the goal at hand."""

    goal: str | None
    slot: str


@dataclass(frozen=True)
class Constant:
    """Spelt as the values of whatever it is compared with."""

    value: Value


@dataclass(frozen=True)
class Comparison:
    """False while a slot in it has no value. `in` is written out as `or`; `left` is never a constant."""

    operator: Literal["==", "!=", "<", "<=", ">", ">="]
    left: Variable | SlotValue
    right: Variable | SlotValue | Constant


@dataclass(frozen=True)
class Logic:
    operator: Literal["and", "or", "not"]
    parts: tuple[Condition, ...]


type Condition = Comparison | Logic


@dataclass(frozen=True)
class Slot:
    name: str
    label: str  # the name as it is spoken
    type: SlotType = "choice"
    values: tuple[str, ...] = ()  # of a choice
    listed: bool = True  # False: the values are those of the table's column
    synonyms: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    cues: tuple[str, ...] = ()
    any: bool = False
    relax: bool = False
    min: Value | None = None  # a date's limits may be "today"
    max: Value | None = None
    whole: bool = False  # a number with no fraction
    length: int | None = None
    private: bool = False
    always_confirm: bool = False
    when: Condition | None = None
    column: str | None = None  # None: the slot does not filter
    match: Literal["equal", "at_least", "at_most"] = "equal"
    ask: str | None = None
    prompts: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def spellings(self) -> Mapping[str, str]:
        """A choice's values and synonyms, as they stand and folded, each with the value that it means."""
        meant = {word: value for value, words in self.synonyms.items() for word in words}
        meant |= {value: value for value in self.values}
        return {fold(word): value for word, value in meant.items()} | meant

    @property
    def has_private_cells(self) -> bool:
        """Its column holds other people's values."""
        return self.private and bool(self.column)

    def find(self, text: str) -> str | None:
        """The choice that the text spells, though it may be with other marks."""
        return (
            self.spellings.get(text) or self.spellings.get(fold(text)) or self._unmarked.get(fold_marks(text))
        )

    @cached_property
    def _unmarked(self) -> Mapping[str, str]:
        return {fold_marks(word): value for word, value in self.spellings.items()}


class Cells(NamedTuple):
    """A table's column, read as a slot's values."""

    values: tuple[Value, ...]  # distinct
    codes: NDArray[np.int32]  # for each row, an index into `values`, or -1 for an empty cell


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[str, ...]
    rows: Sequence[Row]  # every column in each; cells are JSON values
    cells: Mapping[str, Cells]  # by the name of each slot that filters
    path: Path | None = None  # if it was read from a file
    doubts: tuple[AskwellError, ...] = field(default=(), compare=False)  # of which lines are rows


@dataclass(frozen=True)
class Goal:
    name: str
    label: str
    slots: tuple[Slot, ...]
    table: Table | None = None
    cues: tuple[str, ...] = ()  # phrases that name the goal
    ask: str | None = None
    offer: str | None = None
    details: tuple[str, ...] = ()
    detail_cues: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # other words for a detail
    optional: bool = False
    commit: bool = False
    webhook: str | None = None
    prompts: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Rule:
    force: Literal["never", "always"]
    action: RuleAction
    when: Condition | None = None
    text: str = ""  # for messages: "never echo when slot == 'phone'"


@dataclass(frozen=True)
class Costs:
    turn: float = 1.0
    value: float = 0.25
    wrong: float = 100.0
    handoff: float = 30.0


@dataclass(frozen=True, eq=False)
class Task:
    name: str
    goals: tuple[Goal, ...]
    order: Literal["sequence", "menu"] = "sequence"
    rules: tuple[Rule, ...] = ()
    costs: Costs = Costs()
    noise: str = "telephone"  # a profile's name, or the full path of a file
    prompts: Mapping[str, str] = field(default_factory=dict)
    path: Path | None = None

    @cached_property
    def slot_names(self) -> Mapping[str | None, frozenset[str]]:
        """By the name of their goal, and under None all of them."""
        names = {goal.name: frozenset(slot.name for slot in goal.slots) for goal in self.goals}
        return {None: frozenset().union(*names.values())} | names

    @property
    def files(self) -> list[Path]:
        """Those that it was read from: its own, its tables' and its noise's."""
        paths = [self.path, *(goal.table.path for goal in self.goals if goal.table), Path(self.noise)]
        return [path for path in paths if path and path.is_file()]
