from pathlib import Path
from typing import Annotated

import typer

from askwell.cli.options import Json, Seed
from askwell.cli.output import print_json, print_table, progress_bar


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="heeman, flight, travel or sensitivity. Default: all."),
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="The same sizes, with fewer seeds.")] = False,
    seed: Seed = 0,
    out: Annotated[Path, typer.Option(help="The folder for the learning curves.")] = Path("curves"),
    page: Annotated[Path | None, typer.Option(help="A Markdown page to keep the tables in.")] = None,
    json: Json = False,
) -> None:
    """Rerun the experiments of Heeman (2007) and Cuayáhuitl (2009), and compare the figures."""
    from askwell.papers import reproduction

    for name in reproduction.select(names or []):
        with progress_bar() as progress:
            findings = reproduction.reproduce(name, seed, quick, progress)
        if json:
            for figure in findings.figures:
                print_json(reproduction.as_json(figure))
        else:
            title = f"{name} (curves in {out / name}.png)" if findings.panels else name
            for header, *rows in reproduction.tables(findings.figures):
                print_table(header, rows, title)
                title = ""
        if findings.panels:
            reproduction.draw(findings.panels, out / f"{name}.png")
        if page:
            reproduction.update_page(page, name, findings.figures)
