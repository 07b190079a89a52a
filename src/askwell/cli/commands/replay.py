from askwell.cli.options import Calls, Json, NoiseName, TaskName, Today
from askwell.cli.output import print_json


def command(
    task: TaskName, calls: Calls, noise: NoiseName = None, today: Today = None, as_json: Json = False
) -> None:
    """Track logged calls under their logged agent acts, and print the values after each turn."""
    from askwell.analysis.logs import read_calls
    from askwell.analysis.replay import replay, worded
    from askwell.slotfilling.noise import load_noise
    from askwell.task.loading import load_task

    loaded = load_task(task)
    line = load_noise(noise or loaded.noise)
    for call in replay(loaded, line, read_calls(loaded, calls), today.date() if today else None):
        if as_json:
            print_json(call)
        else:
            print(worded(call))
