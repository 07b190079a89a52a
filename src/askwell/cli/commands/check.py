import sys

import typer

from askwell.cli.options import Json, TaskName
from askwell.cli.output import print_json, print_table
from askwell.errors import AskwellError


def command(task: TaskName, json: Json = False) -> None:
    """Validate a task, and find unreachable goals and slots, and contradictory rules."""
    from askwell.task.checking import check_task

    loaded, errors, warnings = check_task(task)
    goals = {
        goal.name: {"slots": len(goal.slots), "rows": len(goal.table.rows) if goal.table else None}
        for goal in loaded.goals
    }
    for error in errors:
        print(error, file=sys.stderr)
    if json:
        found = {"errors": list(map(_as_json, errors)), "warnings": list(map(_as_json, warnings))}
        print_json({"ok": not errors, "name": loaded.name, "goals": goals, **found})
    else:
        for warning in warnings:
            print(f"Warning: {warning}", file=sys.stderr)
        if not errors:
            rows = [(name, size["slots"], size["rows"] or "-") for name, size in goals.items()]
            print(f"{loaded.name} is valid.")
            print_table(("goal", "slots", "rows"), rows)
    if errors:
        raise typer.Exit(1)


def _as_json(error: AskwellError) -> dict[str, object]:
    return {"file": str(error.file), "line": error.line, "cause": error.cause, "fix": error.fix}
