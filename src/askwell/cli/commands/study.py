from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from askwell.cli.options import Json, NoiseName, Seed, Today
from askwell.cli.output import print_json, print_table, progress_bar
from askwell.errors import AskwellError
from askwell.server import limits
from askwell.server.extra import require_server


class Preset(StrEnum):
    thesis = "thesis"


def command(
    task: Annotated[
        str | None, typer.Argument(metavar="[TASK]", help="Leave it out to carry on the study in --out.")
    ] = None,
    strategy: Annotated[
        list[str] | None,
        typer.Option(help="A name or a file. Repeat. Default: handcrafted, tuned and learnt."),
    ] = None,
    preset: Annotated[Preset | None, typer.Option(help="The thesis's own study, in place of a task.")] = None,
    order: Annotated[
        list[str] | None,
        typer.Option(help="Names with commas, or initials as in HLLH. Repeat. Default: counterbalanced."),
    ] = None,
    cards: Annotated[
        Path | None, typer.Option(help="A YAML file of cards. Default: drawn from the task.")
    ] = None,
    spoken: Annotated[bool, typer.Option("--spoken", help="Participants speak, and hear the agent.")] = False,
    record: Annotated[bool, typer.Option("--record", help="Keep the recordings, to transcribe.")] = False,
    garble: Annotated[float, typer.Option(min=0, max=1, help="How badly typed turns are misheard.")] = 0,
    stop_after: Annotated[
        int | None, typer.Option(min=2, help="End a call after so many identical replies in a row.")
    ] = None,
    simulate: Annotated[
        int | None, typer.Option(min=1, max=10_000, metavar="N", help="Try it on simulated participants.")
    ] = None,
    report: Annotated[bool, typer.Option("--report", help="Report on the study so far.")] = False,
    out: Annotated[
        Path | None, typer.Option(help="The study's folder. Default: study, or study-simulated.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = limits.PORT,
    host: Annotated[str, typer.Option(help="Any address but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[str | None, typer.Option(envvar="ASKWELL_TOKEN", help="Given to participants.")] = None,
    noise: NoiseName = None,
    today: Today = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Compare strategies with people, on a web page, and report what they found."""
    from askwell.analysis.study.folder import Folder

    folder = Folder(out or ("study-simulated" if simulate else "study"))
    if report and not simulate:
        return _report(folder, as_json)
    require_server()
    from askwell.analysis.study.design import Request, Setting, find_strategies, plan
    from askwell.papers.thesis.study import thesis_study  # also makes its models known, for a stored study
    from askwell.server import running
    from askwell.server.study import app, simulation

    setting = Setting(
        spoken=spoken, record=record, garble=garble, stop_after=stop_after, simulated=bool(simulate)
    )
    request = Request(
        task=task,
        preset=preset,
        strategies=strategy or [],
        orders=order or [],
        cards=cards,
        noise=noise,
        today=today and today.date(),
        seed=seed,
        setting=setting,
    )

    def prepare() -> None:
        if folder.begun:
            typer.echo(f"{folder.path} holds a study, with the task and strategies it began with.", err=True)
        with progress_bar() as progress:
            folder.begin(
                request,
                lambda: (
                    thesis_study(request) if preset else plan(request, *find_strategies(request, progress))
                ),
            )

    if simulate:
        prepare()
        with progress_bar() as progress:
            simulation.simulate(folder, simulate, seed, progress)
        return _report(folder, as_json)
    with running.listen(host, port, token) as listener:
        prepare()
        if folder.design().setting.simulated:
            raise AskwellError(
                "this study's participants are simulated.", "Give people another --out.", folder.path
            )
        typer.echo(
            f"The study is kept in {folder.path}. For its results, run it again with --report.", err=True
        )
        running.run(app.create_study_app(folder, token), listener)


def _report(folder: Any, as_json: bool) -> None:
    from askwell.analysis.study.page import SIMULATED, publish, summary, tables

    results = publish(folder)
    if as_json:
        return print_json(results)
    for title, header, groups in tables(results):
        rows = [row for group in groups.values() for row in group]
        print_table(header, rows, "Simulated. " * results["simulated"] + title)
    print(summary(results), *[SIMULATED] * results["simulated"], sep="\n")
    print(f"The report is {folder.path / 'report.html'}, and each call's figures are in calls.csv beside it.")
