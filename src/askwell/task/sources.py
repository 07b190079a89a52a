"""Reads a table from a file or a database."""

import csv
import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import quote

from askwell.errors import AskwellError, require, suggest
from askwell.task.documents import check_file, read_text
from askwell.task.editions import Edition, since
from askwell.task.grids import (
    HEADER_WITHIN,
    MOST_ROWS,
    Grid,
    check_size,
    from_lines,
    from_records,
    sheet_merit,
)
from askwell.task.spelling import fold

LARGEST_FILE = 200_000_000  # bytes
LARGEST_WORKBOOK = 500_000_000  # bytes, unpacked
CONNECT_SECONDS = 5

_SEPARATORS = ",;\t|"
_SAMPLE = 50_000  # characters


def read_file(path: Path, name: str | None = None, wanted: Collection[str] = ()) -> Grid:
    """`name` picks a sheet or an SQLite table. `wanted` are likely names of columns."""
    kind = path.suffix.lower()
    if kind in (".xlsx", ".xlsm", ".xls"):
        return _read_workbook(path, name, wanted)
    if kind in (".db", ".db3", ".sqlite", ".sqlite3"):
        return read_database(f"sqlite:///{quote(path.name)}", name, path.parent)
    if kind in (".json", ".jsonl", ".ndjson"):
        return _read_json(path)
    if kind in (".csv", ".tsv", ".tab", ".txt", ""):
        return _read_separated(path, wanted)
    raise AskwellError(
        f"{kind} is not a kind of table.", "Use CSV, TSV, JSON, JSON Lines, xlsx or SQLite.", path
    )


def _read_separated(path: Path, wanted: Collection[str]) -> Grid:
    text = read_text(path, LARGEST_FILE)
    if "\0" in text:
        raise AskwellError("this is not UTF-8 text.", "Save the file as CSV UTF-8.", path)
    if declared := re.match(r'"?sep=(.)"?\n', text):
        separator, text = declared[1], text[declared.end() - 1 :]
    else:
        separator = max(_SEPARATORS, key=lambda separator: _evenness(text[:_SAMPLE], separator))
    text = _with_dittos_quoted(text, separator)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows, lines = [], [1]
    try:
        for row in islice(reader, MOST_ROWS + HEADER_WITHIN + 1):
            rows.append(row)
            lines.append(reader.line_num + 1)
    except csv.Error as error:
        fix = 'Close each quote just before the separator, and write a quote inside a cell as "".'
        raise AskwellError(f"this row cannot be read: {error}.", fix, path, lines[-1]) from None
    return replace(from_lines(rows, lines, path, wanted), semicolons=separator == ";")


def _with_dittos_quoted(text: str, separator: str) -> str:
    """A ditto mark that was typed into the file would open a quoted cell, and run its rows together."""
    quote = partial(
        re.compile(rf'(?<![^\n{re.escape(separator)}]) *" *(?![^\n{re.escape(separator)}])').sub, '""""'
    )
    sample = text[:_SAMPLE]
    if (
        '"' in sample
        and since(Edition.V0_4)
        and _evenness(quote(sample), separator) > _evenness(sample, separator)
    ):
        return quote(text)
    return text


def _evenness(sample: str, separator: str) -> tuple[int, int]:
    """How many rows the separator cuts into the same number of cells, and that number."""
    rows = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
    widths = Counter(len(row) for row in islice(rows, 200) if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _read_json(path: Path) -> Grid:
    text = read_text(path, LARGEST_FILE)
    if not text.strip():
        raise AskwellError("the table is empty.", "Give it at least one row.", path)
    # Either kind is often saved under the other's extension.
    if re.match(r"\s*\{.*\}[ \t]*\n\s*\{", text):
        lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
        return from_records(
            [decode_json(line, path, number) for number, line in lines.items()], path, list(lines)
        )
    content = decode_json(text, path)
    if isinstance(content, dict):
        lists = [part for part in content.values() if isinstance(part, list) and part]
        lists = [part for part in lists if isinstance(part[0], dict)]
        if path.suffix.lower() != ".json":
            content = [content]
        elif len(lists) == 1:
            content = lists[0]
    if not isinstance(content, list):
        raise AskwellError("this is not a list of rows.", 'Write it as [{"column": "value"}, ...].', path, 1)
    return from_records(content, path)


def decode_json(text: str | bytes, path: Path, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        fix = f"Check the commas, quotes and brackets near character {error.colno} of the line."
        cause = f"this is not valid JSON: {error.msg}."
        raise AskwellError(cause, fix, path, first_line + error.lineno - 1) from None
    except UnicodeDecodeError:
        raise AskwellError("this is not UTF-8 text.", "Save the file as UTF-8.", path) from None
    except RecursionError, ValueError:
        cause = "a value is nested too deeply, or a number is too long."
        raise AskwellError(cause, "Simplify it.", path, first_line) from None


def _read_workbook(path: Path, name: str | None, wanted: Collection[str]) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    check_file(path)
    sheets = []
    try:
        _check_unpacked_size(path)
        with CalamineWorkbook.from_path(path) as book:
            visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
            for each in [_pick(name, book.sheet_names, "sheet", path)] if name else visible:
                sheet = book.get_sheet_by_name(each, load_merged_cells=True)
                check_size(sheet.total_height - HEADER_WITHIN, sheet.total_width, path)
                if rows := sheet.to_python(skip_empty_area=False):
                    _fill_down(rows, sheet.merged_cell_ranges)
                    sheets.append(rows)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise AskwellError(
            f"this workbook cannot be read: {error}.", "Save it again as xlsx.", path
        ) from None
    # A cover sheet may come first. Of the sheets with the task's columns, the first is meant.
    rows = max(sheets, key=lambda rows: sheet_merit(rows, wanted), default=[])
    if since(Edition.V0_5):  # a spreadsheet keeps 15 digits, so a formula's 53.550000000000004 is 53.55
        rows = [[float(f"{c:.15g}") if type(c) is float and c % 1 else c for c in row] for row in rows]
    return from_lines(rows, range(1, len(rows) + 1), path, wanted)


def _fill_down(rows: list[list[Any]], merged: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A cell that is merged down a column holds for each of its rows. One across columns is a title."""
    for (top, left), (bottom, right) in merged:
        if left == right < len(rows[0]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]


def _check_unpacked_size(path: Path) -> None:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > LARGEST_WORKBOOK:
                cause = f"the workbook unpacks to more than the limit of {LARGEST_WORKBOOK // 10**6} MB."
                raise AskwellError(cause, "Save the sheet alone, as CSV.", path)


def read_database(address: str, name: str | None, folder: Path) -> Grid:
    """Only ever selects. An SQLite file is found from `folder`, and opened read-only."""
    import sqlalchemy as sql

    try:
        url = sql.make_url(address)
    except sql.exc.ArgumentError, ValueError:
        raise AskwellError("this is not a database URL.", "Write it as sqlite:///food.db.") from None
    source: str | Path = url.set(query={}).render_as_string(hide_password=True)
    if url.get_backend_name() == "sqlite":
        source = folder / (url.database or "")
        check_file(source)
        url = sql.URL.create(
            "sqlite", database=source.resolve().as_uri(), query={"mode": "ro", "uri": "true"}
        )
    elif url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        require("psycopg", "postgres")
        query = {"connect_timeout": str(CONNECT_SECONDS), **url.query}
        url = url.set(drivername="postgresql+psycopg", query=query)
    try:
        with sql.create_engine(url, poolclass=sql.NullPool).connect() as connection:
            inspector = sql.inspect(connection)
            schema, _, short = (name or "").rpartition(".")
            if schema not in inspector.get_schema_names():
                schema, short = "", name or ""
            names = inspector.get_table_names(schema or None) + inspector.get_view_names(schema or None)
            table = sql.table(_pick(short, names, "table", source), schema=schema or None)
            found = connection.execute(sql.select(sql.text("*")).select_from(table).limit(MOST_ROWS + 1))
            return from_records(found.mappings().all(), source)
    except (sql.exc.SQLAlchemyError, ImportError) as error:
        reason = str(getattr(error, "orig", error)).partition("\n")[0]
        fix = "Check the URL, that the database is running, and that its driver is installed."
        raise AskwellError(f"the database cannot be read: {reason}.", fix, source) from None


def _pick(name: str | None, names: list[str], what: str, source: str | Path) -> str:
    found = [each for each in names if not name or fold(each) == fold(name)]
    if name in names or len(found) == 1:
        return name if name in names else found[0]
    if not names:
        raise AskwellError(f"there are no {what}s in it.", "Check that it is the right one.", source)
    if name:
        raise AskwellError(f"there is no {what} called {name}.", suggest(name, names), source)
    fix = f"Pick one with the table's name key, or with --name for init. {suggest('', names)}"
    raise AskwellError(f"there are {len(names)} {what}s, and no name.", fix, source)
