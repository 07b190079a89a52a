"""Where a learnt strategy leaves its thresholds: in what cases, how often, and what that saves."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askwell.analysis.explain.choices import watch
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.kernel import moves
from askwell.slotfilling.kernel.bands import BANDS, describe
from askwell.slotfilling.kernel.facts import EVERY
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.simulation import EVALUATION, Simulator, standard_error
from askwell.slotfilling.strategy import Strategy
from askwell.task.model import Task

MOST_DEPARTURES = 5
_MOST_CONDITIONS = 3
_WORTH_SAYING = 1.05  # the factor by which a condition must improve the fit
_BAND = re.compile(r"below (?P<below>[\d.]+)|above (?P<above>[\d.]+)|(?P<low>[\d.]+) to (?P<high>[\d.]+)")


def saving(dearer: NDArray[Any], cheaper: NDArray[Any]) -> dict[str, float]:
    """From the costs of paired calls."""
    return {"mean": float((dearer - cheaper).mean()), "error": standard_error(dearer - cheaper)}


def departures(task: Task, strategy: Strategy, noise: Noise, calls: int, seed: int) -> dict[str, Any]:
    """The share of choices that depart, what they save in all, and the kinds that matter `most`."""
    if strategy.model_name != "default" or not (strategy.trusted & ~(1 << strategy.states["advice"])).any():
        return {"share": 0.0, "saves": {"mean": 0.0, "error": 0.0}, "most": []}
    simulator = Simulator(Encoded(task), strategy, noise, seed=seed)
    choices, trusted = watch(simulator, calls), simulator.policy.trusted
    costs = simulator.play(calls, EVALUATION)["cost"]

    def saved_by(rows: NDArray[Any], options: int) -> dict[str, float]:
        kept = trusted.copy()
        trusted[rows] &= ~options
        without = simulator.play(calls, EVALUATION)["cost"]
        trusted[:] = kept
        return saving(without, costs)

    departing = choices[choices["option"] != choices["advice"]]
    kinds = Counter[tuple[int, int, int]]()
    for *kind, gain in departing[["goal", "advice", "option", "gain"]].tolist():
        kinds[tuple(kind)] += gain  # by the learner's own estimate, which serves only to rank
    most = []
    for (goal, usual, instead), _ in kinds.most_common(MOST_DEPARTURES):
        like = choices[(choices["goal"] == goal) & (choices["advice"] == usual)]
        departs = like["option"] == instead
        when, holds = conditions({name: like[name] for name in BANDS}, departs)
        most.append(
            {
                "goal": task.goals[goal].name,
                "when": when,
                "do": moves.NAMES[instead],
                "instead_of": moves.NAMES[usual],
                "holds": holds,
                "times_a_call": float(departs.sum() / calls),
                "saves": saved_by(like["row"][departs], 1 << instead),
            }
        )
    return {
        "share": len(departing) / max(len(choices), 1),
        "saves": saved_by(np.flatnonzero(trusted), EVERY),
        "most": sorted(most, key=lambda each: -each["saves"]["mean"]),
    }


def conditions(columns: dict[str, NDArray[Any]], departs: NDArray[Any]) -> tuple[list[str], float]:
    """A few conditions that pick out the choices that depart, and the share of such choices that do."""

    def fit(inside: NDArray[Any]) -> float:
        return float((inside & departs).sum() / (inside.sum() + departs.sum()))

    inside, said = np.ones(len(departs), bool), list[str]()
    while columns and len(said) < _MOST_CONDITIONS:
        name, low, high, narrower = max(_ranges(columns, inside), key=lambda each: fit(each[3]))
        if fit(narrower) < _WORTH_SAYING * fit(inside):
            break
        said.append(either([describe(name, value) for value in range(low, high + 1)]))
        inside = narrower
        del columns[name]
    return said, float(departs[inside].mean())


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
