"""Tells a sheet's first table from others under it, each after an empty row and with a header of its own."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import Any

from askwell.task.columns import is_blank
from askwell.task.margins import Doubt, usual_spacing
from askwell.task.spelling import fold_name, spoken
from askwell.task.values import as_text

SAMPLE = 200  # rows that show what a table is like

COLUMN_NAME = re.compile(
    r"names?|items?|types?|codes?|keys?|symbols?|meaning|description|details?|notes?|days?|dates?|times?"
    r"|hours|prices?|costs?|fees?|amount|count|value|contact|phone|email|role|manager|extras?"
)
_FIGURE = re.compile(r"\W*\d")

_OTHER_TABLE = (
    "starts another table, which is left out.",
    "If its rows belong to the first table, give it the same header. If not, give it a sheet of its own.",
)
_RENAMED = (
    "starts a table with the same columns, whose rows are read too.",
    "If they belong to the first table, give it the same header. If not, give it a sheet of its own.",
)
_MAYBE_HEADER = (
    "is read as a row, but may be the header of another table.",
    "If it is a row, remove the empty row above it. If not, give that table a sheet of its own.",
)


class Stack:
    """`filled` are the places of the rows that are not empty, from the header on.

    `kept` are those of the first table, and of later ones with its columns. `rows` has these in its order.
    """

    def __init__(self, rows: Sequence[Sequence[Any]], filled: Sequence[int]) -> None:
        self.rows = list(rows)
        self.doubts: dict[int, Doubt] = {}
        self._names = [fold_name(text) for text in self._cells(filled[0])]
        self.kept, *blocks = self._blocks(filled)
        order: list[int] | None = []  # where the columns are in the table at hand, if they have moved
        for block in blocks:
            titles = self._titles(block)
            header, *body = block[titles:] or block
            if (places := self._places(header)) is not None:
                order, block = places, body
            elif body and self._is_header(header, body):
                order, self.doubts[header] = None, _OTHER_TABLE
            elif order is None and self._is_alike(block):
                order = []
            if order:
                for at in block:
                    self.rows[at] = [rows[at][place] if place < len(rows[at]) else "" for place in order]
            if order is not None:
                self.kept += block

    def _blocks(self, filled: Sequence[int]) -> list[list[int]]:
        """The runs between empty rows. A header or a title that stands alone goes with what follows."""
        spacing = usual_spacing(filled)
        starts = [0]
        for place in [n for n, (a, b) in enumerate(pairwise(filled), 1) if b - a > spacing and n > 1]:
            if self._titles(filled[starts[-1] : place]) < place - starts[-1]:
                starts.append(place)
        return [list(filled[start:end]) for start, end in pairwise([*starts, len(filled)])]

    def _cells(self, at: int) -> list[str]:
        cells = list(map(as_text, self.rows[at]))
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def _titles(self, block: Sequence[int]) -> int:
        """How many lines of one cell it starts with."""
        return next((n for n, at in enumerate(block) if sum(map(bool, self._cells(at))) > 1), len(block))

    def _places(self, at: int) -> list[int] | None:
        """Where this row names each of the first table's columns, if it does. Empty if none has moved."""
        names = [fold_name(text) for text in self._cells(at)]
        if len(names) > 2 and names[1:] == self._names[1:] and names[0] != self._names[0]:
            self.doubts[at] = _RENAMED
        elif names != self._names:
            return list(map(names.index, self._names)) if set(names) >= set(self._names) else None
        return []

    def _is_header(self, at: int, body: Sequence[int]) -> bool:
        """It takes two signs. With one, the row stays with a warning."""
        cells = self._cells(at)
        if any(_FIGURE.match(cell) or cell.endswith(":") for cell in cells):
            return False
        signs = 0
        for cell, *columns in zip_longest(cells, self._first, self._columns(body), fillvalue=()):
            if not cell or is_blank(str(cell), typed=True):
                continue
            if any(cell in column for column in columns):
                return False
            signs += fold_name(str(cell)) in self._names or bool(COLUMN_NAME.fullmatch(spoken(str(cell))))
            signs += any(_is_of_figures(column) for column in columns)
        if signs == 1 and self._is_alike(body):
            self.doubts[at] = _MAYBE_HEADER
            return False
        return signs > 0

    def _is_alike(self, block: Sequence[int]) -> bool:
        """Whether one of these rows has the length of one in the table, and figures where it has."""
        return any(
            len(shape) == len(other)
            and all({a, b} != {True, False} for a, b in zip(shape, other, strict=True))
            for shape in set(map(self._shape, block[:SAMPLE]))
            for other in self._shapes
        )

    def _shape(self, at: int) -> tuple[bool | None, ...]:
        return tuple(bool(_FIGURE.match(cell)) if cell else None for cell in self._cells(at))

    def _columns(self, block: Sequence[int]) -> list[set[str]]:
        return [set(cells) - {""} for cells in zip_longest(*map(self._cells, block[:SAMPLE]), fillvalue="")]

    @cached_property
    def _first(self) -> list[set[str]]:
        return self._columns(self.kept[1:])

    @cached_property
    def _shapes(self) -> set[tuple[bool | None, ...]]:
        return set(map(self._shape, self.kept[1:SAMPLE]))


def _is_of_figures(column: Any) -> bool:
    return bool(column) and all(map(_FIGURE.match, column))
