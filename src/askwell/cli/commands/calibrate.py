from pathlib import Path
from typing import Annotated

import typer

from askwell.cli.options import Calls, Json, NoiseName, TaskName, Today
from askwell.cli.output import print_json, print_table

_REASONS = {
    "too_few_calls": "Too few calls to fit these, so they keep their defaults",
    "not_visible": "These logs cannot show these, so they keep their defaults",
}


def command(
    task: TaskName,
    calls: Calls,
    out: Annotated[
        Path, typer.Option(dir_okay=False, help="The noise file to write, for --noise or a task's noise.")
    ],
    noise: NoiseName = None,
    today: Today = None,
    as_json: Json = False,
) -> None:
    """Fit the noise and callers' habits to logged calls. What they cannot show stays as in --noise."""
    from askwell.analysis.calibration.fitting import DEFAULT, calibrate
    from askwell.analysis.logs import read_calls
    from askwell.files import check_not_input, check_writable
    from askwell.slotfilling.noise import load_noise
    from askwell.task.loading import load_task

    loaded = load_task(task)
    # The noise file may be replaced: that is how a line is fitted again.
    check_not_input(out, calls, *set(loaded.files) - {Path(loaded.noise)})
    check_writable(out)
    base = load_noise(noise or loaded.noise)
    result = calibrate(loaded, base, read_calls(loaded, calls), today.date() if today else None)
    result.noise.save(out)
    if as_json:
        return print_json({"noise": str(out)} | result.as_json())
    rows = [
        (name, "" if value is None else value, source, f"{occasions:,}")
        for name, (value, source, occasions) in result.settings.items()
        if source != DEFAULT
    ]
    print(f"Read {result.calls:,} calls: {result.turns:,} turns, {result.labelled_turns:,} labelled.")
    if rows:
        print_table(("setting", "value", "from", "occasions"), rows)
    if result.auc is not None:
        print(f"Confidence tells right values from wrong with an AUC of {result.auc:.2f}.")
    for reason, names in result.left_at_default().items():
        if names:
            print(f"{_REASONS[reason]}: {', '.join(names)}.")
    print(f"Wrote {out}.")
