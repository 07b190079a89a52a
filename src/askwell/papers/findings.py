"""What an experiment is given, and what it finds."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import joblib
import numpy as np
from numpy.typing import NDArray

BEATEN = 0.99  # the share of a baseline that a curve must get below, so that a tie is no win


@dataclass(frozen=True)
class Plan:
    seed: int = 0
    quick: bool = False  # fewer seeds, at the same sizes
    progress: Callable[[float], None] = lambda share: None

    def repeat[Condition: Hashable, Result](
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
    cell: tuple[str, str] | None = None  # its row and column, if it is shown in a grid of its own

    def must(self, claim: str, holds: Any) -> Figure:
        return replace(self, claim=claim, holds=bool(holds))

    def within(self, share: float) -> Figure:
        near = self.paper and self.ours is not None and abs(self.ours / self.paper - 1) <= share
        return self.must(f"within {share:.0%}", near)


def mean_of(name: str, paper: float | None, values: Sequence[float] | NDArray[Any]) -> Figure:
    spread = float(np.std(values, ddof=1)) if len(values) > 1 else None
    return Figure(name, paper, float(np.mean(values)), spread)


@dataclass(frozen=True)
class Curve:
    steps: NDArray[Any]  # epochs or dialogues so far
    values: NDArray[Any]  # by seed and step

    def first_below(self, name: str, paper: float | None, level: float) -> Figure:
        """When the mean over seeds first falls below a level, with the spread of the seeds that do."""
        return self._first(name, paper, lambda values: values < level)

    def stays_below(self, name: str, paper: float | None, level: float) -> Figure:
        """The same, for good: a curve that starts at the level may dip below it by chance."""
        return self._first(name, paper, lambda values: np.maximum.accumulate(values[::-1])[::-1] < level)

    def _first(self, name: str, paper: float | None, test: Callable[[Any], Any]) -> Figure:
        reached = test(self.values.mean(0))
        each = [self.steps[row.argmax()] for row in map(test, self.values) if row.any()]
        spread = float(np.std(each, ddof=1)) if len(each) > 1 and reached.any() else None
        return Figure(name, paper, int(self.steps[reached.argmax()]) if reached.any() else None, spread)

    def soonest(self, figure: Figure) -> float:
        """When it happened or, if it never did, the last step: it could only have been later."""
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
