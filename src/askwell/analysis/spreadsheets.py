"""Writes tables that are safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from askwell.files import write_whole

_FORMULA_STARTS = ("=", "+", "-", "@")


def write_csv(path: Path, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in [header, *rows])
    write_whole(path, text.getvalue())


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell
