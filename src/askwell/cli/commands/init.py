from pathlib import Path
from typing import Annotated

import typer

from askwell.cli.options import Json
from askwell.cli.output import print_json


def command(
    table: Annotated[
        str, typer.Argument(help="CSV, TSV, JSON, JSON Lines, xlsx, SQLite, or a database's URL.")
    ],
    out: Annotated[Path, typer.Option(help="The task file to write.")] = Path("task.yaml"),
    name: Annotated[str | None, typer.Option(help="The sheet, or the database's table.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a task file that exists.")] = False,
    json: Json = False,
) -> None:
    """Draft a task file from a table."""
    from askwell.task.drafting import draft_task, write_task

    document = draft_task(table, out, name)
    note = "A draft. Remove slots that callers will not care about, and reword the offer."
    write_task(document, out, [note], replace=force)
    [goal] = document["goals"].values()
    if json:
        print_json({"task": str(out), "slots": list(goal["slots"]), "details": goal["details"]})
    else:
        print(f"Wrote {out}, which asks for: {', '.join(goal['slots'])}.\nTry it: askwell chat {out}")
