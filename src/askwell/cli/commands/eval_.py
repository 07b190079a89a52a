from pathlib import Path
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
        int | None, typer.Option(min=1, max=10**7, help="For each strategy. Default: 20,000, or 20 spoken.")
    ] = None,
    noise: NoiseName = None,
    seed: Seed = 0,
    spoken: Annotated[
        bool, typer.Option("--spoken", help="Callers speak through a voice, noise and the real recogniser.")
    ] = False,
    snr: Annotated[
        float | None, typer.Option(help="With --spoken: speech over noise, in decibels. Default: 10.")
    ] = None,
    log: Annotated[
        Path | None, typer.Option(dir_okay=False, help="With --spoken: write the calls here, for calibrate.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Compare strategies on the same fresh simulated callers."""
    from askwell.analysis.comparison import compare
    from askwell.errors import AskwellError
    from askwell.files import check_not_input
    from askwell.slotfilling.noise import load_noise
    from askwell.slotfilling.shelf import NAMES
    from askwell.task.loading import load_task

    if not spoken and (log or snr is not None):
        raise AskwellError("--snr and --log are for spoken calls.", "Add --spoken.")
    loaded = load_task(task)
    if log:
        check_not_input(log, *loaded.files, noise, *(strategy or ()))
    line = load_noise(noise or loaded.noise)
    with progress_bar() as progress:
        if spoken:
            from askwell.analysis.spoken import CALLS, SNR, evaluate_spoken

            snr = SNR if snr is None else snr
            figures = evaluate_spoken(loaded, line, strategy, calls or CALLS, seed, snr, log, progress)
        else:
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
    setting = f"spoken at {snr:g} dB" if spoken else f"{noise or loaded.noise} noise"
    print_table(("strategy", "cost", "turns", *_SHARES), rows, f"{loaded.name}, {setting}")


_SHARES = ("success", "wrong", "handoff")
