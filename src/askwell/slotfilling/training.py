"""Learns a strategy for a task: tune thresholds, improve on them, and check the result."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from askwell.learning.improving import improver, learnt_costs, revise
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.simulation import CHECKING, LEARNING, Simulator
from askwell.slotfilling.strategy import SIMPLEST, Strategy
from askwell.slotfilling.tuning import tune
from askwell.task.model import Task

Progress = Callable[[str, float], None]

_DECISIONS_PER_GOAL = 2_000_000
_MOST_DECISIONS = 12_000_000
_ROOM = 200_000  # states; any more follow the thresholds
_ROUNDS = 10
EXPLORE, TRACE, MARGIN, MEMORY = 0.2, 0.6, 1.5, 0.7


@dataclass(frozen=True)
class Training:
    strategy: Strategy
    dialogues: int
    decisions: int
    seconds: float


def _usual_dialogues(simulator: Simulator) -> int:
    turns = max(simulator.play(200, CHECKING - 200)["turns"].mean(), 2.0)
    return int(min(_DECISIONS_PER_GOAL * len(simulator.encoded.task.goals), _MOST_DECISIONS) / turns)


def _improve(simulator: Simulator, dialogues: int, seed: int, progress: Callable[[float], None]) -> Any:
    table, runner, calls = simulator.table, simulator.runner, max(1, dialogues // _ROUNDS)
    table.settings["explore"], table.settings["tracing"], table.settings["margin"] = EXPLORE, TRACE, MARGIN
    run, curve = runner.run(improver(table), seed), []
    for done in range(1, _ROUNDS + 1):
        runner.simulate(run, calls, LEARNING + done * calls)
        revise(table, runner.states, MEMORY)
        progress(done / _ROUNDS)
    simulator.run.now["turns"] += run.now["turns"]
    return curve


def train(
    task: Task, noise: Noise, seed: int = 0, dialogues: int | None = None, progress: Progress | None = None
) -> Training:
    report = progress or (lambda what, share: None)
    report("Compiling", 0.0)
    start = Strategy.of("learnt", task, noise, [SIMPLEST] * len(task.goals))
    simulator = Simulator(Encoded(task), start, seed=seed, room=_ROOM)
    simulator.play(1)
    began = time.perf_counter()
    half = dialogues // 2 if dialogues else _usual_dialogues(simulator)
    thresholds, played = tune(simulator, max(half, 1), lambda share: report("Tuning", share / 2))
    curve = _improve(simulator, half, seed, lambda share: report("Learning", 0.5 + share / 2))
    table, states = simulator.table, simulator.runner.states
    rows = np.flatnonzero(table.chosen)
    costs = [
        [
            None if np.isnan(cost) else round(cost, 2)
            for option, cost in enumerate(row)
            if allowed >> option & 1
        ]
        for row, allowed in zip(learnt_costs(table, rows).tolist(), states.rows["allowed"][rows], strict=True)
    ]
    strategy = replace(
        start,
        thresholds=thresholds,
        states=states.rows[rows],
        chosen=table.chosen[rows] - 1,
        costs=costs,
        curve=curve,
    )
    return Training(strategy, played + half, int(simulator.run.now["turns"]), time.perf_counter() - began)
