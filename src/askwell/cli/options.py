"""Arguments and options that several commands share."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

TaskName = Annotated[
    str, typer.Argument(metavar="TASK", help="A task file, or the name of a bundled example.")
]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
Seed = Annotated[
    int,
    typer.Option(
        min=0, max=2**32 - 1, help="Settles all chance. A cached strategy is used whatever its seed."
    ),
]
NoiseName = Annotated[
    str | None,
    typer.Option(
        "--noise",
        help="telephone, clean, harsh, unscored, thesis, or a file from calibrate. Default: the task's.",
    ),
]
StrategyName = Annotated[
    str, typer.Option("--strategy", help="learnt, handcrafted, tuned, or a strategy file.")
]
Today = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The date that 'tomorrow' is counted from.")
]
Calls = Annotated[Path, typer.Argument(metavar="CALLS", help="A log of calls: JSON Lines, maybe gzipped.")]
RuleCosts = Annotated[
    bool, typer.Option(help="Price each of the task's rules, which takes a training run for each.")
]
