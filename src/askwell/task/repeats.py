"""Fills in the cells that stand for the one above them."""

from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any

_DITTOS = frozenset(
    spelling
    for mark in (
        *('"', "''", "\u2019\u2019", "\u201c", "\u201d", "\u201e", "\u2033", "\u3003", '-"-', '- " -'),
        *("ditto", "ditto.", "do.", "-do-", "as above", "same as above"),
    )
    for spelling in (mark, mark.capitalize(), mark.upper())
)

HEADS_A_GROUP = (
    "is taken to hold for the empty cells under it, and so is each value in its column.",
    "If it does, repeat it or put a ditto mark in them. If not, put - in them.",
)


def without_dittos(cells: list[Any]) -> list[Any]:
    """A column's first mark may have nothing to repeat. Then it is a value, such as inches."""
    if _DITTOS.isdisjoint(cells) or next(cell for cell in cells if cell is not None) in _DITTOS:
        return cells
    return filled_down(cells, _DITTOS)


def heads_groups(cells: Sequence[Any]) -> bool:
    """Whether a first column names each group of rows once, at its top, as a timetable does its days."""
    if not cells or cells[0] is None or 2 * cells.count(None) < len(cells):
        return False
    names = [cell for cell in cells if cell is not None]
    groups = sum(cell is not None and below is None for cell, below in pairwise(cells))
    return groups > 1 and len(set(names)) == len(names)


def filled_down(cells: Sequence[Any], marks: Collection[Any]) -> list[Any]:
    """With the last cell that was written out in place of each mark."""
    written: Iterable[Any] = accumulate(
        cells, lambda above, cell: above if cell is None or cell in marks else cell
    )
    return [last if cell in marks else cell for cell, last in zip(cells, written, strict=True)]
