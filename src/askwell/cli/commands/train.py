from pathlib import Path
from typing import Annotated

import typer

from askwell.cli.options import Json, NoiseName, Seed, TaskName
from askwell.cli.output import print_json, progress_bar


def command(
    task: TaskName,
    out: Annotated[Path | None, typer.Option(dir_okay=False, help="Also write the strategy here.")] = None,
    dialogues: Annotated[
        int | None,
        typer.Option(min=1, max=10**8, help="How many calls to simulate. Default: by the task's size."),
    ] = None,
    noise: NoiseName = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Learn a strategy. Other commands then use it as `learnt`."""
    from askwell.files import check_not_input, check_writable
    from askwell.slotfilling.noise import load_noise
    from askwell.slotfilling.shelf import shelf_path
    from askwell.slotfilling.training import train
    from askwell.task.loading import load_task

    loaded = load_task(task)
    line = load_noise(noise or loaded.noise)
    paths = [shelf_path(loaded, line), *([out] if out else [])]
    for path in paths:
        check_not_input(path, *loaded.files, noise)
        check_writable(path)
    with progress_bar() as progress:
        result = train(loaded, line, seed, dialogues, progress)
    for path in paths:
        result.strategy.save(path)
    if as_json:
        counts = {"dialogues": result.dialogues, "decisions": result.decisions}
        print_json({"strategy": str(path), **counts, "seconds": result.seconds})
    else:
        effort = f"{result.dialogues:,} calls ({result.decisions:,} decisions)"
        print(f"Learnt from {effort} in {result.seconds:.1f} s.")
        print(f"The strategy is in {path}")
