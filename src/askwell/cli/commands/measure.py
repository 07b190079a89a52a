from askwell.cli.options import Calls, Json, NoiseName, Seed, TaskName, Today
from askwell.cli.output import print_json, print_table


def command(
    task: TaskName,
    calls: Calls,
    noise: NoiseName = None,
    seed: Seed = 0,
    today: Today = None,
    as_json: Json = False,
) -> None:
    """Measure how like the logged callers the simulated ones are, and five confirmation baselines."""
    from askwell.analysis.logs import read_calls
    from askwell.analysis.measures.events import EVENTS
    from askwell.analysis.measures.report import measure
    from askwell.slotfilling.noise import load_noise
    from askwell.task.loading import load_task

    loaded = load_task(task)
    line = load_noise(noise or loaded.noise)
    found = measure(loaded, line, read_calls(loaded, calls), seed, today.date() if today else None)
    if as_json:
        return print_json(found)
    print(
        "Read {calls:,} calls, with {turns:,} turns, {labelled_turns:,} of them labelled.\n".format(**found)
    )
    rows = [
        (
            name.replace("_", " against "),
            *(f"{x:.3f}" for x in (f["lenient"]["f"], f["strict"]["f"], f["divergence"])),
        )
        for name, f in found["realism"].items()
    ]
    print_table(("callers", "F, lenient", "F, strict", "KL, bits"), rows, "Likeness of callers' responses")
    print_table(
        ("callers", "coherence error"), [(n, f"{e:.1%}") for n, e in found["coherence_error"].items()]
    )
    if not found["baselines"]:
        return print("No value has both a confidence and a label or confirmation, so there are no baselines.")
    rows = [(name, *(f"{100 * share:.1f}" for share in f.values())) for name, f in found["baselines"].items()]
    print_table(
        ("baseline", *EVENTS, "event error"), rows, f"Events, in % of {found['values']:,} values heard"
    )
    print("c: correct, f: false; then a: acceptance, c: confirmation, r: rejection.")
