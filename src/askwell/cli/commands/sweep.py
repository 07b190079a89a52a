from pathlib import Path
from typing import Annotated

import typer

from askwell.cli.options import Json, Seed
from askwell.cli.output import print_json, print_table, progress_bar


def command(
    tasks: Annotated[list[str], typer.Argument(metavar="TASK...", help="Task files, or bundled examples.")],
    noise: Annotated[
        list[str] | None, typer.Option(help="A profile or a file. Repeat for more. Default: each task's own.")
    ] = None,
    costs: Annotated[
        list[str] | None, typer.Option(help="Changes to the task's, as wrong=50,turn=2. Repeat for more.")
    ] = None,
    learner: Annotated[
        list[str] | None,
        typer.Option(
            help="learnt, handcrafted, tuned, oracle (the default: these four), q-learning, sarsa, "
            "monte-carlo, hamq, hsmq, ham+hsmq, maxq-0 or maxq-q; with settings, as sarsa:epsilon=0.1. "
            "Repeat for more."
        ),
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, max=10**9, help="How many, counting up from --seed.")] = 3,
    seed: Seed = 0,
    dialogues: Annotated[
        int | None, typer.Option(min=2, max=10**8, help="To learn from in each run. Default: as train.")
    ] = None,
    calls: Annotated[int, typer.Option(min=1, max=10**7, help="To evaluate each run on.")] = 20_000,
    out: Annotated[Path, typer.Option(help="The folder for results. A sweep resumes from it.")] = Path(
        "sweep"
    ),
    jobs: Annotated[
        int | None, typer.Option(min=1, max=1024, help="Runs at once. Default: all cores.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on a Dask cluster, as tcp://HOST:PORT.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Learn and evaluate over a grid of tasks, noise, costs, learners and seeds."""
    from askwell.analysis.sweep.grid import Grid
    from askwell.analysis.sweep.results import summarise
    from askwell.analysis.sweep.running import sweep

    axes = (tasks, noise or (), costs or (), learner or Grid.learners, range(seed, seed + seeds))
    with progress_bar() as progress:
        rows = sweep(Grid(*axes, dialogues, calls), out, jobs, scheduler, progress)
    if as_json:
        return print_json(rows)
    summary = summarise(rows)
    labels = [name for name in ("task", "noise", "costs", "learner") if any(line[name] for line in summary)]
    lines = [
        (
            *(line[name] for name in labels),
            f"{line['cost']:.2f} ± {line['cost_error']:.2f}",
            f"{line['turns']:.1f}",
            f"{line['success']:.1%}",
        )
        for line in summary
    ]
    print_table((*labels, "cost", "turns", "success"), lines)
    print(f"Each seed's figures are in {out / 'results.csv'}, and the plot is {out / 'results.png'}.")
