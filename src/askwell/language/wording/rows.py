"""Words for a table's rows: to offer one, and to name it afterwards."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from askwell.language.wording import values as ear
from askwell.language.wording.prompts import Prompts
from askwell.language.wording.scene import Scene
from askwell.task.model import Goal, Row, Slot, Value
from askwell.task.prompts import placeholders
from askwell.task.spelling import has_words, spoken
from askwell.task.values import InvalidValue, spell

# Columns that name a row, likeliest first.
_NAMES = [re.compile("name$|title$"), re.compile(".*name$")]
_CODE = re.compile(r"(?!.*(post|zip|phone)).*(id|number|code|[ _]no\.?)$")
_IDENTIFIERS = ("id", "ref", "reference", "key", "sku", "no")  # headings that say nothing of what the row is
_SAMPLE = 50  # rows that show what kind of column this is


class RowWords:
    def __init__(self, prompts: Prompts) -> None:
        self._prompts = prompts
        self._name_columns = {
            name: _name_column(goal, prompts.written("offer", goal)) for name, goal in prompts.goals.items()
        }

    def offer(self, scene: Scene, goal: Goal, row: Row, rows: Sequence[Row]) -> str:
        """One of `rows`. If an empty cell leaves nothing of the author's offer, the default is said."""
        if self._prompts.written("offer", goal) is None:
            return self._prompts.say("offer", scene, goal, row=self._description(scene, goal, row, rows))
        fallback = ear.literal(self._description(scene, goal, row, rows)) if None in row.values() else None
        name = self.name(scene, goal, row)
        return self._prompts.say("offer", scene, goal, cells=row, fallback=fallback, row=name)

    def name(self, scene: Scene, goal: Goal, row: Row) -> str:
        column = self._name_columns[goal.name]
        name = ear.spoken_cell(row.get(column or ""), scene.today)
        if column and name and re.search(r"\d", name) and "name" not in column.lower():
            kind = re.sub(r" (id|no\.?)$", "", spoken(column))
            noun = ear.row_noun(goal) if kind in _IDENTIFIERS else kind
            name = f"the one with {kind} {name}" if " " in name else f"{noun} {name}"
        name = name or self._cells(scene, goal, row, goal.slots) or f"that {goal.label}"
        return self._prompts.say("row", scene, goal, cells=row, row=name)

    def chosen(self, scene: Scene, goal: Goal, whole: bool) -> str:
        """The row that a read-back is about: the goal's own, or the one that a booking follows on from."""
        rows, prompts = scene.rows, self._prompts
        if goal.name not in rows:
            if not (whole and len(rows) == 1 and goal.table is None and prompts.task.order == "sequence"):
                return ""
            goal = prompts.goals[next(iter(rows))]
        row, name = rows[goal.name], self.name(scene, goal, rows[goal.name])
        # The caller asked for "after nine", and must hear what they got.
        inexact = [slot for slot in goal.slots if slot.match != "equal"]
        unsaid = [slot for slot in inexact if self._cells(scene, goal, row, [slot]) not in name]
        if not (words := self._cells(scene, goal, row, unsaid)):
            return name
        return f"{name} {words}" if words.startswith(ear.RUNNING_ON) else f"{name}, {words}"

    def besides(self, scene: Scene, goal: Goal, values: Mapping[str, Value], row: str) -> dict[str, Value]:
        """Without the values that `row`, the words for the chosen row, have just said."""
        column = self._name_columns[goal.name]
        said = {
            slot.name
            for slot in goal.slots
            if slot.name in values and slot.column and slot.match == "equal" and column in (None, slot.column)
            if has_words(row, ear.spoken_value(slot, values[slot.name], scene.today))
        }
        return {name: value for name, value in values.items() if name not in said}

    def _description(self, scene: Scene, goal: Goal, row: Row, rows: Sequence[Row]) -> str:
        """A lone row with all its values; one of several with those that set it apart."""
        name, column = self.name(scene, goal, row), self._name_columns[goal.name]
        if column is None:
            return name
        slots = [
            slot
            for slot in goal.slots
            if slot.column not in (None, column)
            and (len(rows) == 1 or any(other.get(slot.column) != row.get(slot.column) for other in rows))
        ]
        cells = self._cells(scene, goal, row, slots)
        words = f"{name}, {cells}" if cells else name
        return f"I found {words}" if len(rows) == 1 else words

    def _cells(self, scene: Scene, goal: Goal, row: Row, slots: Sequence[Slot]) -> str:
        phrases = []
        for slot in slots:
            cell, heading = row.get(slot.column or ""), spoken(slot.column or "")
            words = ear.spoken_cell(cell, scene.today, heading)
            yes = truth_of(goal, slot, cell) if slot.type == "yesno" else None
            if not words or (slot.type == "yesno" and yes is None):
                continue
            if slot.type == "date" and slot.match != "equal" and heading.endswith((" from", " until", " by")):
                phrases.append(f"{heading} {words}")  # or it would pass for the caller's own date
            else:
                value, words = (cell, words) if yes is None else (yes, ear.spoken_cell(yes, None))
                phrases.append(self._prompts.phrase(goal, as_cell(slot), value, words))  # type: ignore[arg-type]
        return ear.joined(phrases)


def as_cell(slot: Slot) -> Slot:
    """A row's number goes by its column's name: it is a "price" of 7 that fits a "budget" of 10."""
    if slot.match == "equal":
        return slot
    label = spoken(ear.split_unit(slot.column)[0]) if slot.type == "number" and slot.column else slot.label
    return replace(slot, match="equal", label=label)


def truth_of(goal: Goal, slot: Slot, cell: object) -> bool | None:
    """What a cell says, if it is a yes or a no. The class "Y" of a fare is neither, going by its column."""
    if slot.type == "yesno":
        with suppress(InvalidValue):
            return bool(spell(slot, cell))
    if ear.truth(cell) is None:
        return None
    others = (other for other in _sample(goal, slot.column or slot.name) if ear.truth(other) is None)
    return None if any(others) else ear.truth(cell)


def _sample(goal: Goal, column: str) -> list[object]:
    return [row.get(column) for row in goal.table.rows[:_SAMPLE]] if goal.table else []


def _name_column(goal: Goal, offer: str | None) -> str | None:
    """One that is called a name, or else a code, or else a spare one.

    A column that the offer never speaks, or a mere measure, is taken only if the slots leave rows alike.
    """
    columns = goal.table.columns if goal.table else ()
    if named := [column for pattern in _NAMES for column in columns if pattern.match(column.lower())]:
        return named[0]
    taken, heard = {*(slot.column for slot in goal.slots), *goal.details}, placeholders(offer or "{row}")
    codes = [column for column in columns if _CODE.match(column.lower())]
    spare = [column for column in columns if column not in taken]
    apt = [*codes, *(column for column in spare if not _is_measure(goal, column))]
    offered = [column for column in apt if column in heard or "row" in heard]
    if offered:
        return offered[0]
    others = [*apt, *spare]
    return others[0] if others and _has_twins(goal) else None


def _has_twins(goal: Goal) -> bool:
    """Whether two rows have the same cell for every slot."""
    if goal.table is None:
        return False
    different = set(zip(*(cells.codes.tolist() for cells in goal.table.cells.values()), strict=True))
    return len(different) < len(goal.table.rows)


def _is_measure(goal: Goal, column: str) -> bool:
    """Numbers that recur, as a capacity's do, tell no row from another."""
    cells = [str(cell) for cell in _sample(goal, column) if cell is not None]
    return len(set(cells)) < len(cells) and all(re.fullmatch(r"\W?[\d.,]+", cell) for cell in cells)
