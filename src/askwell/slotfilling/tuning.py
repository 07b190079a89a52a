"""Searches for each goal's best thresholds: the `tuned` yardstick, and the learner's starting point.

Settings are tried one at a time, each on the same callers as the setting that it would replace. Goals are
searched side by side, since each has its own share of a call's cost.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askwell.slotfilling.kernel.advice import ALL, DOUBTFUL, ONE, THRESHOLDS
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
_STARTS = (
    SIMPLEST,
    SIMPLEST.model_copy(update={"accept": 0.99, "last_grouping": DOUBTFUL, "again": 0.5}),
    SIMPLEST.model_copy(update={"accept": 0.99, "last_grouping": DOUBTFUL, "offer_first": 1}),
    Thresholds(accept=0.97, echo=0.99, nomatch=0.8, again=0.3, confirm=0.65),
)
_SWEEPS = (1, 2, 4)  # each sweep's share of the dialogues for a trial; later ones try only neighbours
_TRIALS = 3 * len(_STARTS) + sum(map(len, GRID.values())) + sum(min(3, len(v)) for v in GRID.values()) * 6


def _alternatives(current: NDArray[Any], name: str, everything: bool) -> Iterator[NDArray[Any]]:
    values = np.array(GRID[name])
    places = np.abs(current[name][:, None] - values).argmin(axis=1)
    steps = range(1, len(values)) if everything or len(values) <= 3 else (-1, 1)
    for step in steps:
        other = current.copy()
        other[name] = values[(places + step) % len(values)]
        yield other


def tune(
    simulator: Simulator, dialogues: int, progress: Callable[[float], None]
) -> tuple[list[Thresholds], int]:
    """The best thresholds found in about so many dialogues, and how many it took."""
    call, unit, played = simulator.call, max(1, dialogues // _TRIALS), 0

    def best_of(candidates: list[NDArray[Any]], calls: int) -> NDArray[Any]:
        nonlocal played
        first, costs, risks = TUNING + played, [], call.risks.copy()
        for candidate in candidates:
            # Each meets the same estimate of risk, or the later ones would be judged on other terms.
            call.thresholds[:], call.ledger[:], call.risks[:] = candidate, 0, risks
            simulator.play(calls, first)
            costs.append(call.ledger["steady"].copy())
            played += calls
        progress(min(played / dialogues, 1.0))
        return np.stack(candidates)[np.argmin(costs, axis=0), np.arange(len(call.thresholds))]

    best = best_of([as_array([start] * len(call.thresholds)) for start in _STARTS], 3 * unit)
    for sweep, share in enumerate(_SWEEPS):
        for name in GRID:
            best = best_of([best, *_alternatives(best, name, sweep == 0)], share * unit)
    call.thresholds[:] = best
    return [
        Thresholds(**dict(zip(THRESHOLDS.names or (), goal, strict=True))) for goal in best.tolist()
    ], played
