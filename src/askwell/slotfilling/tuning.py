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
_READ_BACK = SIMPLEST.model_copy(update={"accept": 0.98, "again": 0.3, "nomatch": 0.8, "rows": 2})
_STARTS = (
    SIMPLEST,
    _READ_BACK,
    _READ_BACK.model_copy(update={"offer_first": 1, "echo": 0.97}),
    _READ_BACK.model_copy(update={"accept": 0.94, "echo": 0.98, "open_from": 3}),
    Thresholds(accept=0.97, echo=0.99, nomatch=0.8, again=0.3, confirm=0.65),
)
_SWEEPS = (1, 2, 3, 4, 6, 8, 12, 16)  # the length of each sweep's races; the budget ends them
_LAPS = (1, 3, 8)
_FIRST_LAP = 1 / 1500  # of the budget
_BLEND = 0.0


def _alternatives(current: NDArray[Any], name: str) -> list[NDArray[Any]]:
    """The settings on either side of each goal's, near and further off."""
    values, found = np.array(GRID[name]), {current.tobytes(): current}
    places = np.abs(current[name][:, None] - values).argmin(axis=1)
    for step in (-1, 1, -3, 3) if len(values) > 3 else (1, 2):
        other = current.copy()
        other[name] = values[
            (places + step).clip(0, len(values) - 1) if len(values) > 3 else (places + step) % len(values)
        ]
        found[other.tobytes()] = other
    return list(found.values())[1:]


class Search:
    def __init__(self, simulator: Simulator) -> None:
        self._simulator, self.dialogues = simulator, 0

    def race(self, holder: NDArray[Any], rivals: list[NDArray[Any]], lap: int) -> NDArray[Any]:
        """The best thresholds for each goal. A rival drops out once it cannot win, and must win by a margin."""
        call, best = self._simulator.call, holder.copy()
        gains: dict[int, NDArray[Any]] = dict.fromkeys(range(len(rivals)), np.zeros((0, len(holder))))
        for length in _LAPS:
            first, risks, costs = TUNING + self.dialogues, call.risks.copy(), []
            for thresholds in (*(rivals[each] for each in gains), holder):
                # Each meets the same estimate of risk, or the later ones would be judged on other terms.
                call.thresholds[:], call.risks[:] = thresholds, risks
                shares = self._simulator.shares(lap * length, first)
                costs.append(shares["steady"] * (1 - _BLEND) + shares["cost"] * _BLEND)
                self.dialogues += lap * length
            gains = {
                each: np.vstack([gains[each], costs[-1] - cost])
                for each, cost in zip(gains, costs, strict=False)
            }
            gains = {each: gain for each, gain in gains.items() if (_bound(gain, 1.0) > 1e-4).any()}
            if not gains:
                return best
        most = np.zeros(len(holder))
        for each, gain in gains.items():
            wins = _bound(gain, -0.7) > most
            best[wins], most[wins] = rivals[each][wins], _bound(gain, -0.7)[wins]
        return best

    def sweep(self, budget: int) -> Iterator[NDArray[Any]]:
        """The best thresholds so far, after each race, until about `budget` dialogues are spent."""
        starts = [as_array([start] * len(self._simulator.call.thresholds)) for start in _STARTS]
        lap = max(2, round(budget * _FIRST_LAP))
        yield (best := self.race(starts[0], starts[1:], 2 * lap))
        for length, name in itertools.product(_SWEEPS, GRID):
            if self.dialogues >= budget:
                return
            yield (best := self.race(best, _alternatives(best, name), length * lap))


def _bound(gains: NDArray[Any], errors: float) -> NDArray[Any]:
    return gains.mean(axis=0) + errors * gains.std(axis=0) / len(gains) ** 0.5
