"""One run of a sweep: learn, then evaluate. A run holds all that it needs, so any machine can make it."""

import hashlib
import json
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from askwell.analysis.comparison import line_for
from askwell.engine.compiling import source_hash
from askwell.errors import AskwellError
from askwell.learning.methods import Method
from askwell.learning.trainer import learner_for
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.simulation import LEARNING, Evaluation, Simulator, evaluate
from askwell.slotfilling.strategy import Strategy, handcrafted
from askwell.slotfilling.training import train
from askwell.task.model import Costs, Task
from askwell.task.snapshots import from_json

VERSION = 1
_ROOM = 200_000  # states; any more follow the thresholds

type Result = dict[str, Any]


def code() -> str:
    """Changes with any source that a result depends on."""
    return source_hash(__name__)


@dataclass(frozen=True)
class Run:
    snapshot: str  # of the task
    costs: Costs
    noise: Noise
    learner: str | Method  # the run of `learnt` also gives `tuned`, which is its first half
    seed: int
    dialogues: int | None
    calls: int
    code: str

    @cached_property
    def key(self) -> str:
        parts = [self.snapshot, self.noise.model_dump_json(), self.costs, self.learner]
        text = json.dumps([*map(str, parts), self.seed, self.dialogues, self.calls, self.code])
        return hashlib.sha256(text.encode()).hexdigest()[:24]


def perform(run: Run, start: Result | None) -> tuple[str, Result]:
    """The run's key and result. A `Method` needs `start`: the result of `learnt` on the same terms."""
    if run.code != code():
        raise AskwellError(
            "a worker has other versions of askwell, NumPy or Numba, so its results could differ.",
            "Install the same versions on every worker.",
        )
    task = replace(from_json(run.snapshot), costs=run.costs)
    noise = line_for(run.learner, run.noise)

    def figures(strategy: Strategy) -> dict[str, float]:
        return evaluate(task, strategy, noise, run.calls, run.seed).figures

    if start is not None:
        result = {"dialogues": start["dialogues"], "figures": _learn_by_method(task, run, start).figures}
    elif run.learner == "handcrafted":
        result = {"dialogues": 0, "figures": figures(handcrafted(task, noise))}
    else:
        training = train(task, noise, run.seed, run.dialogues)
        result = {"dialogues": training.dialogues, "figures": figures(training.strategy)}
        if run.learner == "learnt":
            tuned = training.strategy.thresholds_only("tuned")
            result |= {"tuned": figures(tuned), "thresholds": tuned.to_bytes().decode()}
    return run.key, {"version": VERSION, **result}


def _learn_by_method(task: Task, run: Run, start: Result) -> Evaluation:
    """On the default learner's terms: the same tuned thresholds, and half of the dialogues."""
    assert isinstance(run.learner, Method)
    tuned = Strategy.from_bytes(start["thresholds"].encode())
    simulator = Simulator(Encoded(task), tuned.in_bands(), seed=run.seed, room=_ROOM)
    runner = simulator.runner
    learner = learner_for(runner, run.learner)
    simulator.run = runner.run(learner, run.seed)
    simulator.play(start["dialogues"] // 2, LEARNING)
    learner.memory.settings.testing = runner.states.use.frozen = True
    return Evaluation(simulator.play(run.calls))
