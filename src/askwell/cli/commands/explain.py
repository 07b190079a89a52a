import shutil

from askwell.cli.options import Json, NoiseName, RuleCosts, Seed, StrategyName, TaskName
from askwell.cli.output import print_json, progress_bar


def command(
    task: TaskName,
    strategy: StrategyName = "learnt",
    noise: NoiseName = None,
    seed: Seed = 0,
    rule_costs: RuleCosts = True,
    as_json: Json = False,
) -> None:
    """Put a strategy into plain rules, and say what each of your own rules costs."""
    from askwell.analysis.explain.gathering import explain
    from askwell.analysis.explain.text import page
    from askwell.slotfilling.noise import load_noise
    from askwell.task.loading import load_task

    loaded = load_task(task)
    with progress_bar() as progress:
        explanation = explain(loaded, load_noise(noise or loaded.noise), strategy, seed, rule_costs, progress)
    if as_json:
        print_json(explanation)
    else:
        print(page(explanation, min(shutil.get_terminal_size((110, 0)).columns, 120)))
