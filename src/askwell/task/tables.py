"""Joins a goal's slots to the columns of its table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from askwell.errors import AskwellError
from askwell.task.columns import BadCell, choices, is_stamp, read_column, value_key
from askwell.task.definitions import MOST_VALUES
from askwell.task.grids import Grid, map_cells
from askwell.task.model import Cells, Row, Slot, Table, Value
from askwell.task.spelling import fold_name
from askwell.task.values import as_text


class Rows(Sequence[Row]):
    """Rows that are put together from the columns only when they are asked for."""

    def __init__(self, columns: Mapping[str, list[Any]]) -> None:
        self.columns = columns

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self[row] for row in range(len(self))[at]]
        return {name: cells[at] for name, cells in self.columns.items()}

    def __iter__(self) -> Iterator[Row]:
        return (dict(zip(self.columns, row, strict=True)) for row in zip(*self.columns.values(), strict=True))


def respell(grid: Grid, names: Iterable[str]) -> Grid:
    """Gives columns the task's spelling of their names, so that a header's case and spacing do not matter."""
    names = list(names)
    spelling = {fold_name(name): name for name in reversed(names) if name not in grid.columns}
    columns = {
        name if name in names else spelling.pop(fold_name(name), name): cells
        for name, cells in grid.columns.items()
    }
    return replace(grid, columns=columns)


def is_nested(cells: Iterable[Any]) -> bool:
    """Whether a column holds lists or objects, and nothing plain."""
    kinds = set(map(type, cells)) - {type(None)}
    return bool(kinds) and kinds <= {dict, list}


def texts_of(cells: Sequence[Any]) -> list[str]:
    """Each cell as text. A nested cell is a detail only, and counts as empty."""
    return map_cells(as_text, cells)


def with_choices(slot: Slot, grid: Grid) -> Slot:
    """The slot with its column's values added, unless the author listed them."""
    if slot.listed or slot.column is None:
        return slot
    key = value_key()
    known = {key(word) for word in (*slot.values, *(w for words in slot.synonyms.values() for w in words))}
    known -= set(map(key, slot.synonyms)) - set(map(key, slot.values))
    new = tuple(
        value
        for value in choices(texts_of(grid.columns[slot.column]))
        if not known or key(value) not in known
    )
    if len(slot.values) + len(new) > MOST_VALUES:
        cause = f"the column {slot.column} has more than the limit of {MOST_VALUES:,} different values."
        raise AskwellError(cause, "Make the slot `type: text`.", grid.source)
    return replace(slot, values=slot.values + new) if new else slot


def build_table(grid: Grid, slots: Sequence[Slot]) -> Table:
    columns, cells = dict(grid.columns), {}
    for slot in slots:
        if slot.column is None:
            continue
        texts = texts_of(grid.columns[slot.column])
        try:
            meanings = read_column(slot, list(dict.fromkeys(texts)), grid.semicolons)
        except BadCell as bad:
            raise grid.error(texts.index(bad.text), f"column {slot.column}: {bad.cause}", bad.fix) from None
        values = tuple(dict.fromkeys(value for value in meanings.values() if value is not None))
        place = {value: code for code, value in enumerate(values)}
        code = {text: -1 if value is None else place[value] for text, value in meanings.items()}
        cells[slot.name] = Cells(values, np.fromiter(map(code.__getitem__, texts), np.int32, len(texts)))
        if shown := _respelt_cells(slot, meanings):
            pairs = zip(texts, columns[slot.column], strict=True)
            columns[slot.column] = [shown.get(text, cell) for text, cell in pairs]
    path = grid.source if isinstance(grid.source, Path) else None
    return Table(tuple(columns), Rows(columns), cells, path, grid.doubts)


def _respelt_cells(slot: Slot, meanings: Mapping[str, Value | None]) -> dict[str, Value]:
    """Rows show choices, dates and times as they are reported, except where that would say less."""
    if slot.type not in ("choice", "date", "time"):
        return {}
    return {
        text: value
        for text, value in meanings.items()
        if value not in (None, text) and not _says_more(slot, text)
    }


def _says_more(slot: Slot, text: str) -> bool:
    """A timestamp has both a date and a time, and a timetable's 24:08 tells that it is the next day."""
    if slot.type == "date":
        return ":" in text
    next_day = text[:2].isdigit() and text[2:3] == ":" and text >= "24"
    return slot.type == "time" and ("-" in text or next_day or is_stamp(text))
