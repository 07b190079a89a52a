"""How long a task takes to load, beside the time that Python's csv module takes just to read its table."""

import argparse
import csv
import json
import sqlite3
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

import xlsxwriter
from _measuring import cpu_seconds
from generated import generated_task

from askwell.cli.output import print_table
from askwell.task.checking import check_task
from askwell.task.loading import load_task


def read_tables(task: Path) -> list[list[str]]:
    tables = task.parent.glob(f"{task.stem}-*.csv")
    return [row for table in tables for row in csv.reader(table.read_text().splitlines())]


def saved_as(task: Path, suffix: str) -> Path:
    """The task, with its one table in another format."""
    [source] = task.parent.glob(f"{task.stem}-*.csv")
    header, *rows = read_tables(task)
    table = source.with_suffix(suffix)
    if suffix == ".json":
        table.write_text(json.dumps([dict(zip(header, row, strict=True)) for row in rows]))
    elif suffix == ".xlsx":
        with xlsxwriter.Workbook(table) as book:
            sheet = book.add_worksheet()
            for place, row in enumerate([header, *rows]):
                sheet.write_row(place, 0, row)
    else:
        with closing(sqlite3.connect(table)) as database, database:
            database.execute(f"create table found ({', '.join(header)})")
            database.executemany(f"insert into found values ({', '.join('?' * len(header))})", rows)
    copy = task.with_name(f"as{suffix}.yaml")
    copy.write_text(task.read_text().replace(source.name, table.name))
    return copy


def main(rows: int, seed: int) -> None:
    load_task("restaurant")
    results = []
    with tempfile.TemporaryDirectory() as folder:
        make = partial(generated_task, folder, seed=seed)
        large = make(slots=8, rows=rows)
        cases = [
            (f"{rows // 10:,} rows, 8 slots, CSV", make(slots=8, rows=rows // 10), None),
            (f"{rows:,} rows, 8 slots, CSV", large, None),
            *(
                (f"the same, {kind}", saved_as(large, f".{kind}"), large)
                for kind in ("json", "xlsx", "sqlite")
            ),
            (f"{rows:,} rows, 60 slots", make(slots=60, rows=rows), None),
            (f"{rows:,} rows, 4 slots of 5,000 values", make(rows=rows, values=5000), None),
            ("30 goals of 1,000 rows", make(goals=30, rows=1000), None),
        ]
        for name, task, as_csv in cases:
            floor = cpu_seconds(read_tables, as_csv or task)
            load, check = cpu_seconds(load_task, task), cpu_seconds(check_task, str(task))
            results.append((name, f"{load:.2f}", f"{check:.2f}", f"{floor:.2f}", f"{load / floor:.1f}"))
    print_table(("task", "load s", "check s", "csv module s", "load / csv"), results, "CPU time")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="10,000 rows in place of 100,000")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    main(10_000 if options.quick else 100_000, options.seed)
