from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askwell.cli.options import Json
from askwell.cli.output import print_json

if TYPE_CHECKING:
    from askwell.integrations.imported import Imported

command = typer.Typer(no_args_is_help=True, help="Make a task file from another product's files.")

Out = Annotated[Path, typer.Option(help="The folder to write task.yaml in.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a task.yaml that differs.")]


@command.command()
def rasa(
    folder: Annotated[Path, typer.Argument(help="The assistant's folder, with its domain and data.")],
    out: Out,
    force: Force = False,
    json: Json = False,
) -> None:
    """Import a Rasa assistant's forms and flows."""
    from askwell.integrations.rasa.goals import import_rasa

    _report(import_rasa(folder, out, force), json)


@command.command()
def sgd(
    schema: Annotated[Path, typer.Argument(help="A schema.json of the Schema-Guided Dialogue format.")],
    out: Out,
    service: Annotated[str | None, typer.Option(help="The service, if the schema has several.")] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Import a Schema-Guided Dialogue service. Each intent becomes a goal."""
    from askwell.integrations.sgd import import_sgd

    _report(import_sgd(schema, service, out, force), json)


@command.command()
def dstc2(
    calls: Annotated[Path, typer.Argument(help="The DSTC2 calls.")],
    ontology: Annotated[Path, typer.Option(help="The corpus's ontology.json.")],
    out: Annotated[Path, typer.Option(help="The folder to write task.yaml and calls.jsonl in.")],
    acts: Annotated[
        bool, typer.Option("--acts", help="Keep the corpus's parses, not the recogniser's words.")
    ] = False,
    force: Force = False,
    json: Json = False,
) -> None:
    """Import DSTC2 calls as a task and a log of calls."""
    from askwell.integrations.dstc2 import import_dstc2

    summary = import_dstc2(calls, ontology, out, acts, force)
    if json:
        print_json(summary)
    else:
        for key, value in summary.items():
            print(f"{key.replace('_', ' ')}: {value}")


def _report(imported: Imported, json: bool) -> None:
    if json:
        print_json(imported._asdict() | {"task": str(imported.task)})
        return
    print(f"Wrote {imported.task}, with the goals: {', '.join(imported.goals)}.")
    if imported.not_carried_over:
        print("\nNot carried over:", *imported.not_carried_over, sep="\n- ")
