"""Searches for each goal's best thresholds: the `tuned` yardstick, and the learner's starting point.

Settings are tried one at a time, each on the same callers as the setting that it would replace. Goals are
searched side by side, since each has its own share of a call's cost.
"""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askwell.slotfilling.kernel.advice import ALL, DOUBTFUL, ONE
from askwell.slotfilling.kernel.preconditions import MOST_ATTEMPTS, MOST_MISSES
from askwell.slotfilling.simulation import TUNING, Simulator
from askwell.slotfilling.strategy import SIMPLEST, Thresholds, as_array

_BELIEFS = (0.0, 0.3, 0.5, 0.65, 0.8, 0.9, 0.94, 0.97, 0.98, 0.99, 0.995, 0.998, 1.0)
GRID: dict[str, tuple[float, ...]] = {
    "accept": _BELIEFS[4:],
    "echo": (0.0, *_BELIEFS[4:]),
    "echo_again": (0.0, *_BELIEFS[4:]),
    "offer_first": (0, 1),
    "last_grouping": (ONE, DOUBTFUL, ALL),
    "open_from": (2, 3, 4),
    "opens": (0, 1, 2, 3, 5, 64),
    "confirm": _BELIEFS[:8],
    "again": _BELIEFS[:8],
    "grouping": (ONE, DOUBTFUL, ALL),
    "nomatch": (0.0, 0.5, 0.8, 0.94, 0.98),
    "select": (0.2, 0.5, 2.0),
    "rows": (1, 2, 3),
    "narrow": (0, 1),
    "early": (0, 1, 3, 10),
    "relax_useful": (0, 1),
    "which": (0, 1),
    "misses": (4, MOST_MISSES),
    "attempts": (6, MOST_ATTEMPTS),
}
_READ_BACK = SIMPLEST.model_copy(
    update={
        "accept": 0.98,
        "again": 0.3,
        "echo": 0.8,
        "echo_again": 0.8,
        "nomatch": 0.8,
        "rows": 2,
        "open_from": 3,
    }
)
_STARTS = (
    _READ_BACK,
    SIMPLEST,
    _READ_BACK.model_copy(update={"accept": 0.97, "offer_first": 1}),
    _READ_BACK.model_copy(update={"accept": 0.94, "echo": 0.97}),
    Thresholds(accept=0.97, echo=0.99, nomatch=0.8, again=0.3, confirm=0.65),
)
_SWEEPS = (1, 2, 3, 4, 6, 8, 12, 16)  # the length of each sweep's races; the budget ends them
_LAPS = (1, 3, 8)
_FIRST_LAP = 1 / 1500  # of the budget
_SHORTEST_LAP = 20
_NOTHING = 1e-5  # of a goal's cost: a saving that is not worth another lap
_HOPE, _MARGIN = 1.0, 1.0  # standard errors: within which a rival races on, and by which it must win


def _alternatives(current: NDArray[Any], name: str) -> list[NDArray[Any]]:
    """The settings on either side of each goal's, near and further off; or all, where there are few."""
    values, found = np.array(GRID[name]), {current.tobytes(): current}
    places, few = np.abs(current[name][:, None] - values).argmin(axis=1), len(values) <= 3
    for step in (1, 2) if few else (-1, 1, -3, 3):
        other = current.copy()
        other[name] = values.take(places + step, mode="wrap" if few else "clip")
        found[other.tobytes()] = other
    return list(found.values())[1:]


def saving(before: NDArray[Any], after: NDArray[Any]) -> NDArray[Any]:
    """By call and goal. A goal that one of the two calls never reached says nothing about its strategy."""
    return (before - after) * ((before > 0) & (after > 0))


def bound(savings: NDArray[Any], errors: float) -> NDArray[Any]:
    """The mean over calls, plus so many standard errors."""
    return savings.mean(axis=0) + errors * savings.std(axis=0) / len(savings) ** 0.5


class Search:
    def __init__(self, simulator: Simulator, budget: int) -> None:
        self._simulator, self._budget, self.dialogues = simulator, budget, 0

    def _lap(self, runners: list[NDArray[Any]], calls: int) -> list[NDArray[Any]]:
        call, first, costs = self._simulator.call, TUNING + self.dialogues, []
        risks = call.risks.copy()
        for thresholds in runners:
            # Each meets the same estimate of risk, or the later ones would be judged on other terms.
            call.thresholds[:], call.risks[:] = thresholds, risks
            costs.append(self._simulator.shares(calls, first)["steady"])
            self.dialogues += calls
        return costs

    def race(self, holder: NDArray[Any], rivals: list[NDArray[Any]], lap: int) -> NDArray[Any]:
        """The best thresholds for each goal. A rival drops out once it is unlikely to win for any."""
        field = [(rival, np.zeros((0, len(holder)))) for rival in rivals]
        for length in _LAPS:
            if self.dialogues + (len(field) + 1) * lap * length > self._budget:
                return holder
            *costs, held = self._lap([*(rival for rival, _ in field), holder], lap * length)
            field = [
                (rival, np.vstack([saved, saving(held, cost)]))
                for (rival, saved), cost in zip(field, costs, strict=True)
            ]
            least = _NOTHING * held.mean()
            field = [(rival, saved) for rival, saved in field if (bound(saved, _HOPE) > least).any()]
            if not field:
                return holder
        scores = [np.zeros(len(holder)), *(bound(saved, -_MARGIN) for _, saved in field)]
        runners = np.stack([holder, *(rival for rival, _ in field)])
        return runners[np.argmax(scores, axis=0), np.arange(len(holder))]

    def sweep(self) -> Iterator[NDArray[Any]]:
        """The best thresholds so far, after each race. Races that the budget cannot cover change nothing."""
        starts = [as_array([start] * len(self._simulator.call.thresholds)) for start in _STARTS]
        lap = max(_SHORTEST_LAP, round(self._budget * _FIRST_LAP))
        yield (best := self.race(starts[0], starts[1:], 2 * lap))
        for length, name in itertools.product(_SWEEPS, GRID):
            yield (best := self.race(best, _alternatives(best, name), length * lap))
