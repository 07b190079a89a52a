from typing import Annotated

import typer

from askwell.cli.options import NoiseName, Seed, StrategyName, TaskName, Today
from askwell.cli.output import progress_bar
from askwell.server import limits
from askwell.server.extra import require_server


def command(
    task: TaskName,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = limits.PORT,
    host: Annotated[str, typer.Option(help="Any address but loopback needs a token.")] = "127.0.0.1",
    db: Annotated[
        str | None,
        typer.Option(
            envvar="ASKWELL_DB", help="A SQLite file, or a PostgreSQL URL. Default: TASK.askwell.db."
        ),
    ] = None,
    token: Annotated[
        str | None, typer.Option(envvar="ASKWELL_TOKEN", help="What clients must send as a Bearer token.")
    ] = None,
    webhook: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Send all commits here, in place of the task's webhooks."),
    ] = None,
    workers: Annotated[
        int, typer.Option(min=1, max=64, help="Processes. Several gain most on PostgreSQL.")
    ] = 1,
    rate: Annotated[float, typer.Option(min=1, help="Requests a second from one address.")] = limits.RATE,
    idle: Annotated[float, typer.Option(min=1, help="Seconds before a silent call is ended.")] = limits.IDLE,
    keep: Annotated[
        int | None, typer.Option(min=1, metavar="DAYS", help="Delete ended calls once they are this old.")
    ] = None,
    speech: Annotated[
        bool, typer.Option("--speech", help="Load the speech models now, not on first use.")
    ] = False,
    strategy: StrategyName = "learnt",
    noise: NoiseName = None,
    seed: Seed = 0,
    today: Today = None,
) -> None:
    """Take calls over HTTP, and serve a page to try the agent on."""
    require_server()
    from askwell.runtime.agent import load
    from askwell.runtime.commits import DEFERRED
    from askwell.runtime.storage.database import default_file
    from askwell.server.running import listen, serve

    with listen(host, port, token) as listener:
        with progress_bar() as progress:
            agent = load(task, strategy=strategy, noise=noise, commit=DEFERRED, seed=seed, progress=progress)
        if unsent := [
            goal.name for goal in agent.task.goals if goal.commit and not (goal.webhook or webhook)
        ]:
            typer.echo(f"With no webhook, commits of {', '.join(unsent)} are only recorded.", err=True)
        options = {"token": token, "webhook": webhook or True, "rate": rate, "idle": idle, "today": today}
        serve(agent, db or default_file(task), listener, workers, speech, keep=keep, **options)
