"""Trains and tests a tabular learner on any model."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askwell.engine.loop import Run
from askwell.engine.memory import Bundle, Record
from askwell.engine.model import Model
from askwell.engine.running import Learner, Runner
from askwell.errors import AskwellError
from askwell.learning import maxq, montecarlo, temporal
from askwell.learning.methods import Method

_LEARNERS = {"monte-carlo": montecarlo.learner, "maxq-0": maxq.learner, "maxq-q": maxq.learner}
_FIRST_TEST = 2**40  # test dialogues are numbered apart from training's, so their callers are new


def learner_for(runner: Runner, method: Method) -> Learner:
    """The method's hooks for the engine, with an empty table as their memory."""
    return _LEARNERS.get(method.algorithm, temporal.learner)(runner, method)


@dataclass(frozen=True)
class Batch:
    """What some dialogues came to."""

    costs: NDArray[np.float64]  # of each dialogue
    cut: float  # the share that reached the model's limit
    uses: dict[str, float]  # of each rule, per dialogue

    @property
    def cost(self) -> float:
        return float(self.costs.mean())


@dataclass(frozen=True)
class Entry:
    """A state that training met, and the learnt cost of each option that was tried there."""

    subtask: str
    choice: str
    view: dict[str, int]
    costs: dict[str, float]


class Trainer:
    """One learner in one world. Trainers with worlds of their own may run in different threads."""

    def __init__(
        self, model: Model, world: Bundle | Record, method: Method | str | None = None, seed: int = 0
    ) -> None:
        self.method = Method(method) if isinstance(method, str) else method or Method()
        self.runner = Runner(model, world)
        learner = learner_for(self.runner, self.method)
        self.table = learner.memory
        self._run: Run = self.runner.run(learner, seed)

    def train(self, dialogues: int) -> Batch:
        """Learn from so many more dialogues. The batch's costs include exploration."""
        return self._play(dialogues, self.table.now.dialogues)

    def test(self, dialogues: int, back_off: bool = False) -> Batch:
        """Follow the policy strictly, with callers that training never meets, and change nothing.

        With `back_off`, a choice that left the state as it was is followed by the advised option.
        """
        self.table.settings.back_off = back_off
        self.table.settings.testing = self.runner.states.use.frozen = True
        try:
            return self._play(dialogues, _FIRST_TEST)
        finally:
            self.table.settings.testing = self.runner.states.use.frozen = False

    @property
    def states(self) -> int:
        """How many states the learner has made a choice in."""
        return int(np.count_nonzero(self._tried()))

    @property
    def log_policies(self) -> float:
        """The base 10 logarithm of the number of policies that the options tried so far can form."""
        return math.fsum(np.log10(np.maximum(self._tried(), 1)))

    def entries(self) -> list[Entry]:
        """The table in words. Under MAXQ, a call's cost leaves out what the child spends."""
        layout, found = self.runner.layout, []
        for row in np.flatnonzero(self._tried()):
            node, view = layout.decode(int(self.runner.states.rows[row].key))
            options = enumerate(layout.options(node))
            costs = {
                name: float(self.table.costs[row, i]) for i, name in options if self.table.updates[row, i]
            }
            found.append(Entry(layout.nodes[node][0].name, layout.nodes[node][1], view, costs))
        return found

    def _tried(self) -> Any:
        return np.count_nonzero(self.table.updates[: self.runner.states.use.count], axis=1)

    def _play(self, dialogues: int, first: int) -> Batch:
        if dialogues < 1:
            raise AskwellError(f"cannot play {dialogues} dialogues.", "Ask for one or more.")
        self._run.uses[:] = 0
        results = self.runner.simulate(self._run, dialogues, first)
        uses: dict[str, float] = {}
        for rule, count in zip(self.runner.layout.rules, self._run.uses.tolist(), strict=True):
            uses[rule.name] = uses.get(rule.name, 0.0) + count / dialogues
        return Batch(results["cost"], float(results["cut"].mean()), uses)
