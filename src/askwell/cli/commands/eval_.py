from typing import Annotated

import typer

from askwell.cli.options import Json, NoiseName, Seed, TaskName
from askwell.cli.output import print_json, print_table, progress_bar


def command(
    task: TaskName,
    strategy: Annotated[
        list[str] | None,
        typer.Option(
            help="learnt, handcrafted, tuned, oracle, or a file. Repeat to compare. Default: all four."
        ),
    ] = None,
    calls: Annotated[
        int | None, typer.Option(min=1, max=10**7, help="For each strategy. Default: 20,000.")
    ] = None,
    noise: NoiseName = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Compare strategies on the same fresh simulated callers."""
    from askwell.analysis.comparison import compare
    from askwell.slotfilling.noise import load_noise
    from askwell.slotfilling.shelf import NAMES
    from askwell.task.loading import load_task

    loaded = load_task(task)
    line = load_noise(noise or loaded.noise)
    with progress_bar() as progress:
        results = compare(loaded, line, strategy or NAMES, calls or 20_000, seed, progress)
    figures = {name: result.figures for name, result in results.items()}
    if as_json:
        return print_json(figures)
    rows = [
        (
            name,
            f"{f['cost']:.2f} ± {f['cost_error']:.2f}",
            f"{f['turns']:.1f}",
            *(f"{f[k]:.1%}" for k in _SHARES),
        )
        for name, f in figures.items()
    ]
    print_table(
        ("strategy", "cost", "turns", *_SHARES), rows, f"{loaded.name}, {noise or loaded.noise} noise"
    )


_SHARES = ("success", "wrong", "handoff")
