"""A table's cells, before anything is known of their meaning."""

import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from askwell.errors import AskwellError
from askwell.task.editions import Edition, since
from askwell.task.headers import count_named, doubts_above, find_header, joined_above, width
from askwell.task.margins import Doubt, Sheet, rows_before_0_3, texts_in
from askwell.task.repeats import HEADS_A_GROUP, heads_groups, without_dittos
from askwell.task.spelling import fold, fold_name, tidy
from askwell.task.stacks import Stack
from askwell.task.values import as_text, clock

MOST_ROWS = 1_000_000
MOST_COLUMNS = 1000
MOST_CELLS = 20_000_000
DEEPEST = 32
HEADER_WITHIN = 50  # rows that are not empty

_KEPT_AS_TEXT = re.compile(r'="([\d +-]*)"')  # how an export keeps a spreadsheet from dropping leading zeros


@dataclass(frozen=True)
class Grid:
    columns: dict[str, list[Any]]  # JSON values, with None for an empty cell
    source: str | Path
    lines: Sequence[int] | None = None  # of each row, where the source has lines
    semicolons: bool = False  # a sign that a comma may be the decimal mark
    doubts: tuple[AskwellError, ...] = ()  # about rows that may be notes, and notes that may be rows

    def error(self, row: int, cause: str, fix: str) -> AskwellError:
        if self.lines is None:
            return AskwellError(f"row {row + 1}: {cause}", fix, self.source)
        return AskwellError(cause, fix, self.source, self.lines[row])


def check_size(rows: int, columns: int, source: str | Path) -> None:
    for count, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise AskwellError(f"the table has more than the limit of {most:,} {what}.", "Use fewer.", source)


def clean(cell: Any, depth: int = 0) -> Any:
    """A cell as a JSON value, without stray spaces."""
    if isinstance(cell, str):
        kept = cell.startswith("=") and since(Edition.V0_3) and _KEPT_AS_TEXT.fullmatch(cell)
        return tidy(kept[1] if kept else cell) or None
    if cell is None or isinstance(cell, int):
        return cell
    if isinstance(cell, float | Decimal):
        return None if not math.isfinite(cell) else int(cell) if cell == int(cell) else float(cell)
    if isinstance(cell, Mapping | list | tuple):
        if depth > DEEPEST:
            raise AskwellError(f"a cell is nested more than {DEEPEST} deep.", "Flatten it.")
        if isinstance(cell, Mapping):
            return {str(key): clean(part, depth + 1) for key, part in cell.items()}
        return [clean(part, depth + 1) for part in cell]
    if isinstance(cell, timedelta):
        return clock(round(cell.total_seconds() / 60))
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    if isinstance(cell, time) and not cell.second:
        return cell.isoformat("minutes")
    if isinstance(cell, bytes | memoryview):
        return None
    return as_text(cell) or clean(cell.item() if hasattr(cell, "item") else str(cell))


def map_cells(convert: Callable[[Any], Any], cells: Sequence[Any]) -> list[Any]:
    """Converts each distinct text once, which saves most of a large table's time and memory."""
    if not set(map(type, cells)) <= {str, type(None)}:  # True and 1 are one key, and a list is none
        return list(map(convert, cells))
    converted = {cell: convert(cell) for cell in set(cells)}
    return list(map(converted.__getitem__, cells))


def from_records(records: Sequence[Any], source: str | Path, lines: Sequence[int] | None = None) -> Grid:
    """From objects, which need not all have the same keys, nor spell them alike."""
    keys: dict[Any, None] = {}
    for row, record in enumerate(records):
        if not isinstance(record, Mapping):
            fix = 'Write each row as {"column": "value"}.'
            raise Grid({}, source, lines).error(row, "this row is not an object.", fix)
        if not record.keys() <= keys.keys():
            keys |= dict.fromkeys(record)
    check_size(len(records), len(keys), source)
    columns: dict[str, list[Any]] = {}
    names: dict[str, str] = {}
    for key in keys:
        cells = map_cells(clean, [record.get(key) for record in records])
        name = names.setdefault(fold_name(str(key)), as_text(key))
        pairs = list(zip(columns.get(name, ()), cells, strict=False))
        if pairs and all(old is None or new is None for old, new in pairs):
            columns[name] = [new if old is None else old for old, new in pairs]
        else:
            columns[as_text(key)] = cells
    return _without(_empty_rows(columns), Grid(columns, source, lines))


def from_lines(
    rows: Sequence[Sequence[Any]], lines: Sequence[int], source: Path, wanted: Collection[str]
) -> Grid:
    """From the rows of a sheet, whose header may lie below a title. `wanted` are likely names of columns."""
    check_size(len(rows) - HEADER_WITHIN, 0, source)
    filled = [at for at, row in enumerate(rows) if row and (str(row[0]).strip() or _has_text(row))]
    if not filled:
        raise AskwellError("the table is empty.", "Give it a header and at least one row.", source)
    top = find_header([rows[at] for at in filled[:HEADER_WITHIN]], wanted)
    if top and since(Edition.V0_5):
        rows, top = joined_above(rows, filled, top)
    header, header_line = rows[filled[top]], lines[filled[top]]
    rows, body, doubts = _body(rows, filled[top:])
    doubts = doubts_above(rows, filled[:top], header, wanted) | doubts
    check_size(len(body), max(map(len, map(rows.__getitem__, filled))), source)
    grid = Grid({}, source, [lines[at] for at in body])
    for place, (title, *raw) in enumerate(zip_longest(header, *map(rows.__getitem__, body))):
        name, cells = as_text(title), map_cells(clean, raw)
        if since(Edition.V0_4):
            cells = without_dittos(cells)
        if not grid.columns and heads_groups(cells):
            doubts[body[0]] = HEADS_A_GROUP
        used = next((row for row, cell in enumerate(cells) if cell is not None), None)
        if place >= len(header) and used is not None:
            fix = "Put quotes around a cell that holds the separator, or name the column."
            raise grid.error(used, f"this row has more cells than the header on line {header_line}.", fix)
        if name in grid.columns:
            raise AskwellError(f"two columns are called {name}.", "Rename one.", source, header_line)
        if name or used is not None:
            grid.columns[name or f"column {place + 1}"] = cells
    return replace(grid, doubts=tuple(_warnings(doubts, rows, lines, source)))


def _has_text(row: Sequence[Any]) -> bool:
    return any(cell != "" and str(cell).strip() for cell in row)


def _body(
    rows: Sequence[Sequence[Any]], filled: Sequence[int]
) -> tuple[Sequence[Sequence[Any]], list[int], dict[int, Doubt]]:
    """The rows, the places of those that are the table's own, and the doubts about that."""
    if not since(Edition.V0_3):
        return rows, rows_before_0_3(rows, filled), {}
    doubts: dict[int, Doubt] = {}
    if since(Edition.V0_4) and filled[-1] - filled[0] >= len(filled):
        stack = Stack(rows, filled)
        rows, filled, doubts = stack.rows, stack.kept, stack.doubts
    sheet = Sheet(rows, filled)
    return rows, sheet.kept, doubts | sheet.doubts


def sheet_merit(rows: Sequence[Sequence[Any]], wanted: Collection[str]) -> tuple[int, bool]:
    """How many of the names a sheet's header has, and whether it has several columns."""
    if not (top := list(islice(filter(width, rows), HEADER_WITHIN))):
        return -1, False
    header = top[find_header(top, wanted)]
    return count_named(header, wanted, fold_name if since(Edition.V0_3) else fold), width(header) > 1


def _warnings(
    doubts: Mapping[int, Doubt], rows: Sequence[Sequence[Any]], lines: Sequence[int], source: Path
) -> Iterator[AskwellError]:
    for cause, fix in dict.fromkeys(doubts.values()):
        first, *others = (at for at, doubt in doubts.items() if doubt == (cause, fix))
        more = ", ".join(str(lines[at]) for at in others[:10]) + ", ..." * (len(others) > 10)
        also = f" The same goes for line{'s' * (len(others) > 1)} {more}." if others else ""
        yield AskwellError(f"{texts_in(rows[first])[0][:60]!r} {cause}{also}", fix, source, lines[first])


def _empty_rows(columns: Mapping[str, list[Any]]) -> set[int]:
    empty = set(range(len(next(iter(columns.values()), ()))))
    for cells in columns.values():
        empty = {row for row in empty if cells[row] is None}
    return empty


def _without(rows: set[int], grid: Grid) -> Grid:
    if not rows:
        return grid

    def kept(cells: Sequence[Any]) -> list[Any]:
        return [cell for row, cell in enumerate(cells) if row not in rows]

    columns = {name: kept(cells) for name, cells in grid.columns.items()}
    return Grid(columns, grid.source, kept(grid.lines) if grid.lines else None)
