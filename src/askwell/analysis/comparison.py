"""Compares strategies on the same fresh simulated callers."""

from collections.abc import Sequence

from askwell.slotfilling.noise import Noise
from askwell.slotfilling.shelf import NAMES, find_strategy
from askwell.slotfilling.simulation import Evaluation, evaluate
from askwell.slotfilling.training import Progress
from askwell.task.model import Task

REAL = ("handcrafted", "tuned", "learnt")  # those that can take a real call


def line_for(strategy: object, noise: Noise) -> Noise:
    """The line that a strategy is tried on. `oracle` meets the same errors, with a perfect confidence."""
    return noise.with_perfect_confidence() if strategy == "oracle" else noise


def compare(
    task: Task,
    noise: Noise,
    strategies: Sequence[str] = NAMES,
    calls: int = 20_000,
    seed: int = 0,
    progress: Progress | None = None,
) -> dict[str, Evaluation]:
    """Strategies are names or files."""
    results = {}
    for name in strategies:
        strategy = find_strategy(task, noise, name, seed, progress)
        results[name] = evaluate(task, strategy, line_for(name, noise), calls, seed)
    return results
