"""What a strategy does with each slot's new values, as seen in simulated calls.

Thresholds, what was learnt and the author's rules all bear on that, so it is measured rather than read off.
"""

from collections import defaultdict
from itertools import combinations_with_replacement, count
from typing import Any

import numpy as np

from askwell.slotfilling.callers import SimulatedCalls
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.strategy import Strategy
from askwell.slotfilling.tracking import Tracker
from askwell.task.acts import Reading
from askwell.task.model import Task

REACTIONS = ("ask again", "confirm", "echo", "accept")  # from the least belief to the most
CONFIDENCES = (0.2, 0.5, 0.8, 0.95, 0.999, None)
type SlotName = tuple[str, str]
type Sighting = tuple[float, int]  # a belief, and the reaction to it

_REACTION_TO = {"request": 0, "confirm": 1, "select": 1, "echo": 2}
_EDGES = np.array([*range(0, 900, 50), *range(900, 1000, 10), 995, 1001]) / 1000
_CUTS = np.array([(0, *cuts, -1) for cuts in combinations_with_replacement(range(len(_EDGES)), 3)])
_TURNS = 20_000
_FEWEST = 25  # sightings that make a rule
_CLAUSE = 2  # sightings that a clause must put right to be worth its words
_SAMPLED_VALUES = 7


def slot_rules(task: Task, strategy: Strategy, noise: Noise, seed: int) -> dict[SlotName, dict[str, Any]]:
    """A rule for while the goal has `more` to ask, and one for its `last` value. Either may be None."""
    seen, tracker = _watch(task, strategy, noise, seed), Tracker(task, strategy.noise, strategy.beliefs)
    return {
        name: {
            "more": fit_rule(seen[number, False]),
            "last": fit_rule(seen[number, True]),
            "first_hearing": _first_hearing(tracker, name, number),
        }
        for number, name in enumerate(_names(task))
    }


def fit_rule(sightings: list[Sighting]) -> dict[str, Any] | None:
    """The thresholds that foretell most of these reactions, and the share that they do."""
    if len(sightings) < _FEWEST:
        return None
    beliefs, reactions = np.array(sightings).T
    counts = np.histogram2d(beliefs, reactions, [_EDGES, np.arange(len(REACTIONS) + 1)])[0]
    below, places = np.vstack([np.zeros(len(REACTIONS)), counts.cumsum(axis=0)]), np.arange(len(REACTIONS))
    right = below[_CUTS[:, 1:], places] - below[_CUTS[:, :-1], places]
    widths = _EDGES[_CUTS[:, 1:]] - _EDGES[_CUTS[:, :-1]]
    scores = right.sum(axis=1) - _CLAUSE * (widths > 0).sum(axis=1)
    # Where beliefs are sparse several cuts fit alike, and the middle one is nearest the truth.
    tied = np.flatnonzero(scores == scores.max())
    best = tied[len(tied) // 2]
    ends = _EDGES[_CUTS[best, 1:]]
    return {
        "clauses": [
            {"do": reaction, "below": float(end) if end < 1 else None}
            for reaction, end, width in zip(REACTIONS, ends, widths[best], strict=True)
            if width
        ],
        "holds": float(right[best].sum() / len(sightings)),
        "shares": dict(zip(REACTIONS, (below[-1] / len(sightings)).tolist(), strict=True)),
        "values": len(sightings),
    }


def _names(task: Task) -> list[SlotName]:
    return [(goal.name, slot.name) for goal in task.goals for slot in goal.slots]


def _watch(task: Task, strategy: Strategy, noise: Noise, seed: int) -> dict[tuple[int, bool], list[Sighting]]:
    """By slot number, and by whether the goal then had all its values."""
    calls, names, turns = SimulatedCalls(task, strategy, noise, seed), _names(task), 0
    seen: dict[tuple[int, bool], list[Sighting]] = defaultdict(list)
    for number in count():
        step, turns = calls.start(number), turns + 1
        simulator = step.reasons.simulator
        known, value, belief, inactive = (
            simulator.call.slots[field] for field in ("known", "value", "belief", "inactive")
        )
        while step.outcome is None:
            before, goal = np.where(known, value, np.nan), step.reasons.goal
            calls.speak()
            step, turns = calls.hear(), turns + 1
            if goal < 0 or step.outcome not in (None, "done"):
                continue
            span = slice(*simulator.encoded.spans[goal])
            new = np.flatnonzero((known & ~inactive & (value != before))[span]) + span.start
            done = {(act.get("goal"), act.get("slot")): _REACTION_TO.get(act["act"], 3) for act in step.acts}
            for slot in new.tolist():
                complete = bool((known | inactive)[span].all())
                seen[slot, complete].append((float(belief[slot]), done.get(names[slot], 3)))
        if turns >= _TURNS:
            break
    return seen


def _first_hearing(tracker: Tracker, name: SlotName, number: int) -> list[dict[str, Any]]:
    """The median belief in a value that was asked for, and heard once with each confidence."""
    (goal, slot), encoded = name, tracker.encoded
    span = encoded.arrays.slots[number]["values"]
    codes = encoded.arrays.values[span["first"] : span["end"]]
    sample = codes[np.linspace(0, len(codes) - 1, min(len(codes), _SAMPLED_VALUES)).astype(int)]
    values = [encoded.codes.decode(encoded.codes.slots[number], code, []) for code in sample.tolist()]

    def belief(value: object, confidence: float | None) -> float:
        tracker.start(tracker.encoded.today)
        tracker.ask([{"act": "request", "goal": goal, "slot": slot}])
        tracker.read([Reading([{"act": "inform", "goal": goal, "slot": slot, "value": value}], confidence)])
        tracker.update()
        return float(tracker.call.slots["belief"][number])

    return [
        {"confidence": confidence, "belief": float(np.median([belief(v, confidence) for v in values]))}
        for confidence in CONFIDENCES
    ]
