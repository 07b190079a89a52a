"""Finds a sheet's header, and tells a title above it from rows."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any

from askwell.task.editions import Edition, since
from askwell.task.margins import Doubt, texts_in
from askwell.task.spelling import fold_name, spoken
from askwell.task.stacks import COLUMN_NAME
from askwell.task.values import as_text

LONGEST_TITLE = 3  # rows of several cells

_FIGURE = re.compile(r"\W*(?!(19|20)\d\d$)\d")  # a year may name a column
_ABOVE = (
    "is left out, because it is above the header.",
    "If it is a row, move it under the header. If it is the header, name all its columns. If not, remove it.",
)

type Lines = Sequence[Sequence[Any]]


def width(row: Sequence[Any]) -> int:
    return len(texts_in(row))


def count_named(row: Sequence[Any], wanted: Collection[str], key: Callable[[str], str] = fold_name) -> int:
    return len(set(map(key, wanted)) & set(map(key, texts_in(row))))


def find_header(rows: Lines, wanted: Collection[str]) -> int:
    """The first row with the most names that the task uses, or else the first that is as wide as the data."""
    widths = Counter(map(width, rows))
    usual = max(widths, key=lambda each: (widths[each] * each, each))

    def merit(at: int) -> tuple[int, bool]:
        unnamed_index = usual > 2 and not as_text(rows[at][0])
        return count_named(rows[at], wanted), width(rows[at]) + unnamed_index >= usual

    top = max(range(len(rows)), key=merit)
    return top if count_named(rows[top], wanted) or not since(Edition.V0_5) else _by_contents(rows, top)


def _by_contents(rows: Lines, top: int) -> int:
    """Width misleads if the header leaves a column unnamed, or the rows leave one empty."""
    if _is_data(rows, top):
        above = [at for at in range(top) if 2 * width(rows[at]) > width(rows[top]) and not _is_data(rows, at)]
        return max(above, key=lambda at: width(rows[at]), default=top)
    for at in range(top + 1, min(top + 1 + LONGEST_TITLE, len(rows))):
        if _is_data(rows, at):
            break
        if width(rows[at]) > width(rows[top]):
            return at if _usual_names(rows[at]) + (at == top + 1) > _usual_names(rows[top]) else top
    return top


def _usual_names(row: Sequence[Any]) -> int:
    return sum(bool(COLUMN_NAME.fullmatch(spoken(text))) for text in texts_in(row))


def _is_data(rows: Lines, at: int) -> bool:
    """Whether a cell recurs in its column, or is a figure above another."""
    below = [row for row in rows[at + 1 :] if row[0] != rows[at][0] or not row[0]]
    for place, text in enumerate(map(as_text, rows[at])):
        column = [as_text(row[place]) for row in below if place < len(row)]
        if text and (text in column or (column and _FIGURE.match(text) and _form(text) == _form(column[0]))):
            return not _usual_names(rows[at])
    return False


def _form(text: str) -> str:
    """The same for 7.50 and 12, but not for "10 inch" above a price."""
    return re.sub(r"[\d.,]+", "0", text)


def joined_above(rows: Lines, filled: Sequence[int], top: int) -> tuple[Lines, int]:
    """Gives the header to tables above it that have its first column and others of its own.

    Returns the rows, with theirs in its order, and where in `filled` the first of those tables starts.
    """
    header, joined, start = rows[filled[top]], list(rows), top
    names = [fold_name(as_text(cell)) for cell in header]
    places: dict[str, int] = {}
    for n, at in enumerate(filled[:top]):
        own = {fold_name(text): place for place, text in enumerate(map(as_text, rows[at])) if text}
        if len(own) > 1 and next(filter(None, names), "") in own and own.keys() <= set(names):
            places, joined[at], start = own, header, min(start, n)
        elif places:
            cells = dict(enumerate(rows[at]))
            moved = [cells.pop(places.get(name, -1), "") for name in names]
            joined[at] = moved + [cell for cell in cells.values() if as_text(cell)]
    return joined, start


def doubts_above(
    rows: Lines, above: Sequence[int], header: Sequence[Any], wanted: Collection[str]
) -> dict[int, Doubt]:
    """One line of two cells passes for a title, if the task's names vouch for a wider header."""
    lines = [at for at in above if width(rows[at]) > 1 and not texts_in(rows[at])[0].endswith(":")]
    is_title = len(lines) == 1 and width(rows[lines[0]]) == 2 < width(header) and count_named(header, wanted)
    return {} if is_title else dict.fromkeys(lines, _ABOVE)
