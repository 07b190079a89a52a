from pathlib import Path
from typing import Annotated

import typer

from askwell.cli import options
from askwell.cli.output import print_json, progress_bar


def command(
    task: options.TaskName,
    file: Annotated[Path, typer.Argument(help="A YAML file of scripted conversations.")],
    strategy: options.StrategyName = "learnt",
    noise: options.NoiseName = None,
    seed: options.Seed = 0,
    today: options.Today = None,
    json: options.Json = False,
) -> None:
    """Run scripted conversations. The exit status is 1 if any fails."""
    from askwell.runtime.scripts.running import run_scripts

    with progress_bar() as progress:
        results = run_scripts(task, file, today, strategy=strategy, noise=noise, seed=seed, progress=progress)
    failed = sum(bool(result.failures) for result in results)
    if json:
        conversations = [result.as_json() for result in results]
        print_json({"passed": len(results) - failed, "failed": failed, "conversations": conversations})
    else:
        print(*(result.as_text(file) for result in results), sep="\n")
        print(f"\n{len(results) - failed} passed, {failed} failed")
    raise typer.Exit(1 if failed else 0)
