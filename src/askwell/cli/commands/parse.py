import sys
from typing import Annotated

import typer

from askwell.cli import options
from askwell.cli.output import print_json


def command(
    task: options.TaskName,
    asked: Annotated[
        str | None, typer.Option(metavar="GOAL.SLOT", help='The question, for turns with no "asked".')
    ] = None,
    today: options.Today = None,
    json: options.Json = False,
) -> None:
    """Understand without replying. Prints the acts of each line read: a turn in JSON, or plain words."""
    from askwell.runtime.parsing import parsed_lines
    from askwell.task.loading import load_task

    for result in parsed_lines(load_task(task), sys.stdin.buffer, asked, today, plain_words=not json):
        print_json(result)
