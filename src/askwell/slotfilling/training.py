"""Learns a strategy for a task: tune thresholds, improve on them, and keep the improvement where it holds."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from askwell.learning.improving import improver, new_evidence, trust
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.simulation import CHECKING, LEARNING, Simulator
from askwell.slotfilling.strategy import SIMPLEST, Strategy, from_array
from askwell.slotfilling.tuning import Search, bound, saving
from askwell.task.model import Task

type Progress = Callable[[str, float], None]

# For the search and the learner together, by default.
_FEWEST_DECISIONS, _DECISIONS_PER_GOAL, _MOST_DECISIONS = 6_000_000, 3_000_000, 16_000_000
_ROOM = 8000  # states for each goal; any more follow the thresholds
_ROUNDS = 10
_STRIDE = 1024  # dialogues, between changes to the length of the learner's steps
_CHECK, _PROBE = 0.08, 0.002  # of the dialogues: for the last comparison, and for each point of the curve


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
        self.simulator = simulator = Simulator(
            Encoded(task), self.start, seed=seed, room=_ROOM * len(task.goals)
        )
        costs = task.costs  # where turns are all but free, the networks must still reach a failure's cost
        self.unit = max(costs.turn + costs.value, min(costs.wrong, costs.handoff) / 100) or 1.0
        self.evidence = new_evidence(
            simulator.policy, simulator.weights, len(simulator.run.steps), self.unit, seed
        )
        self.run = simulator.runner.run(improver(self.evidence), seed)
        simulator.runner.states.use["frozen"] = True  # until the learner starts: it alone needs the states
        self.turns_a_call = max(simulator.play(200, CHECKING - 200)["turns"].mean(), 2.0)
        self.dialogues, self.learning_seconds = 0, 0.0

    def tune(self, budget: int) -> Iterator[None]:
        search, before = Search(self.simulator, budget), self.dialogues
        for best in search.sweep():
            self.simulator.call.thresholds[:], self.dialogues = best, before + search.dialogues
            yield

    def improve(self, budget: int) -> Iterator[None]:
        """Between rounds, the policy stands as it would if training ended there."""
        runner, options, descent = self.simulator.runner, self.simulator.call.options, self.evidence.descent
        first, weights, options["sight"] = self.dialogues, descent.weights.copy(), True
        runner.states.use["frozen"] = False
        for done in range(1, _ROUNDS + 1):
            began, end = time.perf_counter(), first + budget * done // _ROUNDS
            descent.weights[:], options["learning"] = weights, True
            for start in range(self.dialogues, end, _STRIDE):
                descent.now["done"] = (start - first) / budget
                runner.simulate(self.run, min(_STRIDE, end - start), LEARNING + start)
            self.dialogues, weights, options["learning"] = end, descent.weights.copy(), False
            descent.weights[:] = descent.average
            trust(self.evidence, runner.states.rows["advice"][: runner.states.use.count])
            self.learning_seconds += time.perf_counter() - began
            yield

    def check(self, calls: int) -> None:
        """On fresh callers. A goal that is no cheaper goes back to its thresholds.

        Goals share the networks, so where these clearly pay overall, each goal gets the benefit of the doubt.
        """
        simulator, trusted = self.simulator, self.simulator.policy.trusted
        rows = np.flatnonzero(trusted)
        learnt, states = trusted[rows], simulator.runner.states.rows[rows]
        costs = []
        for options in (learnt, 1 << states["advice"]):
            trusted[rows] = options
            costs.append(simulator.shares(calls, CHECKING)["cost"])
        goals = [simulator.runner.layout.decode(key)[1]["goal"] for key in states["key"].tolist()]
        in_all = (costs[1] - costs[0]).sum(axis=1)
        doubt = 1 if bound(in_all, -2) > 0 else -1
        better = (bound(saving(costs[1], costs[0]), doubt) > 0)[goals] & (in_all.sum() > 0)
        trusted[rows[better]] = learnt[better]
        self.dialogues += 2 * calls

    def strategy(self, curve: list[tuple[int, float]]) -> Strategy:
        simulator = self.simulator
        rows = np.flatnonzero(simulator.policy.trusted)
        return replace(
            self.start,
            thresholds=from_array(simulator.call.thresholds),
            states=simulator.runner.states.rows[rows],
            trusted=simulator.policy.trusted[rows],
            weights=simulator.weights,
            unit=self.unit,
            curve=curve,
        )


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
    checks, curve = max(int(budget * _CHECK / 2), 2), list[tuple[int, float]]()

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
