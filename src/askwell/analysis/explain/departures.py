"""Where a learnt strategy leaves its thresholds: in what cases, how often, and what that saves."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.kernel.observing import describe
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.simulation import CHECKING, EVALUATION, Simulator, standard_error
from askwell.slotfilling.strategy import Strategy
from askwell.task.model import Task

MOST_DEPARTURES = 5
_MOST_CONDITIONS = 3
_WORTH_SAYING = 1.05  # the factor by which a condition must improve the fit
_WATCHED = CHECKING + 2**36  # departures are picked on other calls than those that measure them
_UNWORDED = ("goal", "allowed", "advice")
_ROOM = 200_000
_BAND = re.compile(r"below (?P<below>[\d.]+)|above (?P<above>[\d.]+)|(?P<low>[\d.]+) to (?P<high>[\d.]+)")


def saving(dearer: NDArray[Any], cheaper: NDArray[Any]) -> dict[str, float]:
    """From the costs of paired calls."""
    return {"mean": float((dearer - cheaper).mean()), "error": standard_error(dearer - cheaper)}


def departures(task: Task, strategy: Strategy, noise: Noise, calls: int, seed: int) -> dict[str, Any]:
    """The share of choices that depart, what they save in all, and the kinds that matter `most`."""
    if not (strategy.chosen != strategy.states["advice"]).any():
        return {"share": 0.0, "saves": {"mean": 0.0, "error": 0.0}, "most": []}
    simulator = Simulator(Encoded(task), strategy, noise, seed=seed, room=_ROOM)
    visits = _visits(simulator, calls)
    rows = np.flatnonzero(visits)
    states, table, layout = (
        simulator.runner.states.rows[rows],
        simulator.table.chosen,
        simulator.runner.layout,
    )
    visits, advice = visits[rows], states["advice"]
    chosen = np.where(table[rows], table[rows] - 1, advice)
    views = [layout.decode(key)[1] for key in states["key"].tolist()]
    goals = np.array([view.get("goal", 0) for view in views])
    costs = simulator.play(calls, EVALUATION)["cost"]

    def saved_by(departing: NDArray[Any]) -> dict[str, float]:
        kept, table[departing] = table[departing], 0
        without = simulator.play(calls, EVALUATION)["cost"]
        table[departing] = kept
        return saving(without, costs)

    kinds: dict[tuple[int, ...], float] = {}
    for i in np.flatnonzero(chosen != advice).tolist():
        kind = (states["node"][i], goals[i], advice[i], chosen[i])
        kinds[kind] = kinds.get(kind, 0.0) + visits[i] * _expected_saving(strategy, rows[i])
    most = []
    for node, goal, usual, instead in sorted(kinds, key=lambda kind: -kinds[kind])[:MOST_DEPARTURES]:
        like = np.flatnonzero((states["node"] == node) & (goals == goal) & (advice == usual))
        departs, names = chosen[like] == instead, layout.options(node)
        when, holds = conditions([views[i] for i in like], visits[like], departs)
        most.append(
            {
                "goal": task.goals[goal].name,
                "when": when,
                "do": names[instead],
                "instead_of": names[usual],
                "holds": holds,
                "times_a_call": float(visits[like][departs].sum() / calls),
                "saves": saved_by(rows[like[departs]]),
            }
        )
    return {
        "share": float(visits[chosen != advice].sum() / max(visits.sum(), 1)),
        "saves": saved_by(np.flatnonzero(table)),
        "most": sorted(most, key=lambda each: -each["saves"]["mean"]),
    }


def conditions(
    views: list[dict[str, int]], visits: NDArray[Any], departs: NDArray[Any]
) -> tuple[list[str], float]:
    """A few conditions that pick out the departing states, and the share of their visits that depart."""
    columns = {name: np.array([view[name] for view in views]) for name in views[0] if name not in _UNWORDED}

    def fit(inside: NDArray[Any]) -> float:
        return float(visits[inside & departs].sum() / (visits[inside].sum() + visits[departs].sum()))

    inside, said = np.ones(len(views), bool), list[str]()
    while columns and len(said) < _MOST_CONDITIONS:
        name, low, high, narrower = max(_ranges(columns, inside), key=lambda each: fit(each[3]))
        if fit(narrower) < _WORTH_SAYING * fit(inside):
            break
        said.append(either([describe(name, value) for value in range(low, high + 1)]))
        inside = narrower
        del columns[name]
    return said, float(visits[inside & departs].sum() / visits[inside].sum())


def either(phrases: list[str]) -> str:
    """Neighbouring values of a variable as one phrase. Bands of a number become one band."""
    first, last = _BAND.search(phrases[0]), _BAND.search(phrases[-1])
    if first and last:
        low, high = first["low"] or first["above"], last["high"] or last["below"]
        band = f"{low} to {high}" if low and high else f"above {low}" if low else f"below {high}"
        return _BAND.sub(band, phrases[0])
    return " or ".join(phrases) if len(phrases) <= 2 else f"from {phrases[0]} to {phrases[-1]}"


def _ranges(columns: dict[str, NDArray[Any]], inside: NDArray[Any]) -> Iterator[tuple[str, int, int, Any]]:
    for name, column in columns.items():
        values = np.unique(column[inside]).tolist()
        for place, low in enumerate(values):
            for high in values[place:]:
                yield name, low, high, inside & (low <= column) & (column <= high)


def _visits(simulator: Simulator, calls: int) -> NDArray[Any]:
    """How often each state offered a choice."""
    run, met = simulator.run, []
    rows, allowed = run.steps["row"], run.steps["allowed"]
    for call in range(calls):
        simulator.runner.simulate(run, 1, _WATCHED + call)
        steps = run.now["steps"]
        met.append((rows[:steps].copy(), allowed[:steps].copy()))
    rows, allowed = map(np.concatenate, zip(*met, strict=True))
    return np.bincount(rows[(rows >= 0) & (allowed & (allowed - 1) != 0)])


def _expected_saving(strategy: Strategy, row: int) -> float:
    """By the learner's own estimate, which is hopeful, and so serves only to rank."""
    allowed = int(strategy.states["allowed"][row])
    usual, instead = (
        strategy.costs[row][(allowed & (1 << int(option)) - 1).bit_count()]
        for option in (strategy.states["advice"][row], strategy.chosen[row])
    )
    return 0.0 if usual is None or instead is None else usual - instead
