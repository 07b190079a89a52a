"""Cells that stand for the one above them, and empty ones that may."""

from collections.abc import Iterable, Sequence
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
    "may be meant for the empty cells under it, which match only a caller who does not mind.",
    "If it is, repeat it or put a ditto mark in them. If not, put - in them.",
)


def without_dittos(cells: list[Any]) -> list[Any]:
    """A column's first mark may have nothing to repeat. Then it is a value, such as inches."""
    if _DITTOS.isdisjoint(cells) or next(cell for cell in cells if cell is not None) in _DITTOS:
        return cells
    written: Iterable[Any] = accumulate(
        cells, lambda above, cell: above if cell is None or cell in _DITTOS else cell
    )
    return [last if cell in _DITTOS else cell for cell, last in zip(cells, written, strict=True)]


def heads_groups(cells: Sequence[Any]) -> bool:
    """Whether a first column names each group of rows once, at its top, as a timetable does its days."""
    if not cells or cells[0] is None or 2 * cells.count(None) < len(cells):
        return False
    names = [cell for cell in cells if cell is not None]
    groups = sum(cell is not None and below is None for cell, below in pairwise(cells))
    return groups > 1 and len(set(names)) == len(names)
