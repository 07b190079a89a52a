import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from askwell.cli.options import Json
from askwell.cli.output import print_json
from askwell.errors import AskwellError


def command(
    task: Annotated[
        str | None, typer.Argument(metavar="[TASK]", help="The task that was served. Default: all in --db.")
    ] = None,
    db: Annotated[
        str | None, typer.Option(envvar="ASKWELL_DB", help="The server's database. Default: TASK.askwell.db.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Default: standard output.")] = None,
    commits: Annotated[
        bool, typer.Option("--commits", help="The commits and their state, not calls.")
    ] = False,
    garbled: Annotated[
        bool, typer.Option("--garbled", help="Include calls that the page added noise to.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Write the server's calls as a log that calibrate reads, with private values masked."""
    from askwell.files import check_not_input, write_whole
    from askwell.server import exporting

    if out:
        check_not_input(out, task)
    with exporting.opened(task, db) as (database, name):
        if out and database.is_at(out):
            raise AskwellError("this is the database itself.", "Give --out another file.", out)
        entries = exporting.commits(database, name) if commits else exporting.calls(database, name, garbled)
        lines = (json.dumps(entry) + "\n" for entry in entries)
        if out is None:
            sys.stdout.writelines(lines)
            return
        content = "".join(lines)
    write_whole(out, content)
    kind, count = "commits" if commits else "calls", content.count("\n")
    if as_json:
        print_json({"out": str(out), kind: count})
    else:
        print(f"Wrote {count:,} {kind} to {out}.")
