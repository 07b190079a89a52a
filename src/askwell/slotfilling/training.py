"""Learns a strategy for a task: tune thresholds, improve on them, and keep the improvement where it holds."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askwell.learning.improving import Evidence, improver, new_evidence
from askwell.learning.pooling import Pool
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.hierarchy import GOAL
from askwell.slotfilling.kernel.hints import HINT_VALUES, HINTS
from askwell.slotfilling.kernel.observing import GOAL_SEES
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.simulation import BATCH, CHECKING, LEARNING, Simulator
from askwell.slotfilling.strategy import SIMPLEST, Strategy, from_array
from askwell.slotfilling.tuning import Search, saving
from askwell.task.model import Task

Progress = Callable[[str, float], None]

# For the search and the learner together, by default.
_FEWEST_DECISIONS, _DECISIONS_PER_GOAL, _MOST_DECISIONS = 6_000_000, 3_000_000, 16_000_000
_ROOM = 300_000  # states; any more follow the thresholds
_ROUNDS = 10
_CHECK, _PROBE = 0.08, 0.002  # of the dialogues: for the last comparison, and for each point of the curve
_GROUPS = ("goal", "advice")


@dataclass(frozen=True)
class Training:
    strategy: Strategy
    dialogues: int
    decisions: int
    seconds: float  # without compiling
    learner_rate: float  # decisions a second, for the part in which each also updates the learner


class _Trainer:
    def __init__(self, task: Task, noise: Noise, seed: int) -> None:
        self.start = Strategy.of("learnt", task, noise, [SIMPLEST] * len(task.goals))
        self.simulator = simulator = Simulator(Encoded(task), self.start, seed=seed, room=_ROOM)
        simulator.runner.states.use["frozen"] = True  # the search needs no table
        layout, steps = simulator.runner.layout, len(simulator.run.steps)
        hints = range(len(layout.variables) - HINTS, len(layout.variables))
        self.evidence = new_evidence(
            simulator.table, layout.width, hints, len(task.goals) * HINT_VALUES, steps
        )
        self.run = simulator.runner.run(improver(self.evidence), seed)
        shared = [name for name in GOAL_SEES if name not in (*_GROUPS, "allowed")]
        self.node = layout.numbers[GOAL, "choose"]
        turn = task.costs.turn + task.costs.value or 1.0
        self.pool = Pool(simulator.runner, self.evidence, self.node, _GROUPS, shared, turn)
        self.pool.revise()  # compiles it
        self.turns_a_call = max(simulator.play(200, CHECKING - 200)["turns"].mean(), 2.0)
        self.dialogues, self.learning_seconds = 0, 0.0

    def tune(self, budget: int) -> Iterator[None]:
        search, before = Search(self.simulator, budget), self.dialogues
        for best in search.sweep():
            self.simulator.call.thresholds[:], self.dialogues = best, before + search.dialogues
            yield

    def improve(self, budget: int) -> Iterator[None]:
        runner, options, first = self.simulator.runner, self.simulator.call.options, self.dialogues
        runner.states.use["frozen"] = False
        for done in range(1, _ROUNDS + 1):
            began, end, options["hints"] = time.perf_counter(), first + budget * done // _ROUNDS, True
            for start in range(self.dialogues, end, BATCH):
                runner.simulate(self.run, min(BATCH, end - start), LEARNING + start)
            self.dialogues, options["hints"] = end, False
            self.pool.revise()
            self.learning_seconds += time.perf_counter() - began
            yield

    def check(self, calls: int) -> None:
        """On fresh callers. A goal that is no cheaper goes back to its thresholds."""
        simulator, chosen = self.simulator, self.simulator.table.chosen
        rows = np.flatnonzero(chosen)
        learnt, states = chosen[rows], simulator.runner.states.rows[rows]
        costs = []
        for choices in (learnt, states["advice"] + 1):
            chosen[rows] = choices
            costs.append(simulator.shares(calls, CHECKING)["cost"])
        better = (saving(costs[1], costs[0]).sum(axis=0) > 0)[self.pool.view(states)["goal"]]
        chosen[rows[better]] = learnt[better]
        self.dialogues += 2 * calls

    def strategy(self, curve: list[tuple[int, float]]) -> Strategy:
        simulator = self.simulator
        rows = np.flatnonzero(simulator.table.chosen)
        states, chosen = simulator.runner.states.rows[rows], simulator.table.chosen[rows] - 1
        thresholds = from_array(simulator.call.thresholds)
        costs = _costs(self.evidence, rows, states["allowed"], chosen)
        return replace(
            self.start, thresholds=thresholds, states=states, chosen=chosen, costs=costs, curve=curve
        )


def _costs(evidence: Evidence, rows: NDArray[Any], allowed: NDArray[Any], chosen: NDArray[Any]) -> list[Any]:
    """For each state, the cost of the rest of the goal after each allowed move."""
    excess = evidence.pairs["excess"][rows].astype(float)
    costs = excess + (evidence.states["value"][rows] - excess[np.arange(len(rows)), chosen])[:, None]
    open_to_it = (allowed[:, None] >> np.arange(excess.shape[1]) & 1).astype(bool)
    return [row[mask].tolist() for row, mask in zip(costs.round(2), open_to_it, strict=True)]


def train(
    task: Task, noise: Noise, seed: int = 0, dialogues: int | None = None, progress: Progress | None = None
) -> Training:
    """Half of the dialogues go to the search for thresholds, and half to the learner."""
    report = progress or (lambda what, share: None)
    report("Preparing", 0.0)
    trainer = _Trainer(task, noise, seed)
    began = time.perf_counter()
    decisions = min(max(_DECISIONS_PER_GOAL * len(task.goals), _FEWEST_DECISIONS), _MOST_DECISIONS)
    budget = dialogues or int(decisions / trainer.turns_a_call)
    checks, curve = int(budget * _CHECK / 2), list[tuple[int, float]]()

    def probe() -> None:
        """The cost of the strategy as it stands, always on the same callers."""
        calls = max(1, int(budget * _PROBE))
        curve.append(
            (trainer.dialogues, round(trainer.simulator.play(calls, CHECKING - 2**32)["cost"].mean(), 3))
        )

    def follow(what: str, stage: Iterator[None]) -> None:
        for _ in stage:
            report(what, trainer.dialogues / budget)
            if trainer.dialogues - curve[-1][0] >= budget / 15:
                probe()

    probe()
    follow("Tuning", trainer.tune(budget // 2 - checks))
    follow("Learning", trainer.improve(budget - 2 * checks - trainer.dialogues))
    trainer.check(checks)
    probe()
    learnt, rest = int(trainer.run.now["turns"]), int(trainer.simulator.run.now["turns"])
    strategy, seconds = trainer.strategy(curve), time.perf_counter() - began
    return Training(strategy, trainer.dialogues, learnt + rest, seconds, learnt / trainer.learning_seconds)
