"""What an experiment is given, and what it finds."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import joblib
import numpy as np
from numpy.typing import NDArray

Condition = TypeVar("Condition", bound=Hashable)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Plan:
    seed: int = 0
    quick: bool = False  # fewer seeds, at the same sizes
    progress: Callable[[float], None] = lambda share: None

    def repeat(
        self, run: Callable[[Condition, int], Result], conditions: Iterable[Condition], seeds: int
    ) -> dict[Condition, list[Result]]:
        """Run each condition with the same seeds, on all cores. Compiled code lets threads run at once."""
        drawn = np.random.SeedSequence(self.seed).generate_state(seeds).tolist()
        jobs = [(condition, seed) for condition in conditions for seed in drawn]
        threads = joblib.Parallel(n_jobs=-1, backend="threading", batch_size=1, return_as="generator")
        results: dict[Condition, list[Result]] = {}
        for done, result in enumerate(threads(joblib.delayed(run)(*job) for job in jobs)):
            results.setdefault(jobs[done][0], []).append(result)
            self.progress((done + 1) / len(jobs))
        return results


@dataclass(frozen=True)
class Figure:
    id: str
    paper: float | None  # None: the paper gives no number
    ours: float | None  # None: it never happened within the run
    spread: float | None = None  # the standard deviation over seeds
    claim: str = ""  # what has to be true for the figure to count as reproduced
    holds: bool | None = None

    def must(self, claim: str, holds: Any) -> "Figure":
        return Figure(self.id, self.paper, self.ours, self.spread, claim, bool(holds))


def mean_of(name: str, paper: float | None, values: Sequence[float] | NDArray[Any]) -> Figure:
    spread = float(np.std(values, ddof=1)) if len(values) > 1 else None
    return Figure(name, paper, float(np.mean(values)), spread)


@dataclass(frozen=True)
class Curve:
    steps: NDArray[Any]  # epochs or dialogues so far
    values: NDArray[Any]  # by seed and step

    def first_below(self, name: str, paper: float | None, level: float) -> Figure:
        """When the mean over seeds first falls below a level, with the spread of the seeds that do."""
        below = self.values.mean(0) < level
        each = [self.steps[row.argmax()] for row in self.values < level if row.any()]
        spread = float(np.std(each, ddof=1)) if len(each) > 1 and below.any() else None
        return Figure(name, paper, int(self.steps[below.argmax()]) if below.any() else None, spread)

    def soonest(self, figure: Figure) -> float:
        """What is known of a `first_below`: if it never happened, it would be after the last step."""
        return float(self.steps[-1]) if figure.ours is None else figure.ours


@dataclass(frozen=True)
class Panel:
    title: str
    step: str
    value: str
    curves: dict[str, Curve]
    baseline: float  # the hand-crafted strategy's value


@dataclass(frozen=True)
class Findings:
    figures: list[Figure]
    panels: list[Panel] = field(default_factory=list)
