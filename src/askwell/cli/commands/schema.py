from json import dumps
from typing import Annotated

import typer

from askwell.cli.options import Json


def command(
    task: Annotated[
        str | None, typer.Argument(metavar="[TASK]", help="Describe this task's acts, not the task file.")
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Require every field of an act, as some models' strict modes do.")
    ] = False,
    json: Json = False,
) -> None:
    """Print the JSON Schema of the task file, or of a caller's acts for a language model."""
    from askwell.task.loading import load_task
    from askwell.task.schema import acts_schema, file_schema

    print(dumps(acts_schema(load_task(task), strict) if task else file_schema(), indent=None if json else 2))
