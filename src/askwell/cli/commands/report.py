from pathlib import Path
from typing import Annotated

import typer

from askwell.cli.options import Json, NoiseName, RuleCosts, Seed, TaskName
from askwell.cli.output import print_json, progress_bar


def command(
    task: TaskName,
    out: Annotated[Path, typer.Option(dir_okay=False, help="The HTML file to write.")] = Path("report.html"),
    noise: NoiseName = None,
    seed: Seed = 0,
    rule_costs: RuleCosts = True,
    as_json: Json = False,
) -> None:
    """Write one HTML page: the strategies compared, learning curves, plain rules and sample calls."""
    from askwell.analysis.report.page import page
    from askwell.analysis.report.results import results
    from askwell.files import check_not_input, check_writable, write_whole
    from askwell.slotfilling.noise import load_noise
    from askwell.task.loading import load_task

    loaded = load_task(task)
    check_not_input(out, *loaded.files, noise)
    check_writable(out)
    line = noise or loaded.noise
    with progress_bar() as progress:
        found = results(loaded, load_noise(line), seed, rule_costs, progress)
    write_whole(out, page(loaded, Path(line).name, found))
    if as_json:
        print_json({"report": str(out), **found})
    else:
        print(f"The report is in {out}")
