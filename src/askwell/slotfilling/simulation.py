"""Runs a strategy on the engine: live, or against batches of simulated callers."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askwell.engine.chart import Layout
from askwell.engine.running import Runner
from askwell.engine.states import new_states, restore
from askwell.learning.following import follower, new_policy
from askwell.learning.network import as_network, blank_weights
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.kernel.scoring import succeeded
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.strategy import Strategy, as_array, network_parts
from askwell.task.model import Task

# Each purpose numbers its calls in a range of its own, so no seed evaluates on calls that were learnt from.
EVALUATION, TUNING, LEARNING, CHECKING = (purpose << 40 for purpose in range(4))
BATCH = 4096


class Simulator:
    """One strategy on one task, with the world and the run that play it. `noise` is the line's."""

    def __init__(
        self,
        encoded: Encoded,
        strategy: Strategy,
        noise: Noise | None = None,
        *,
        seed: int = 0,
        live: bool = False,
        room: int = 1024,
    ) -> None:
        self.encoded, self.strategy = encoded, strategy
        assumed = encoded.odds(strategy.noise)
        actual = assumed if noise in (None, strategy.noise) else encoded.odds(noise or strategy.noise)
        thresholds = as_array(strategy.thresholds)
        self.call = encoded.new_call(
            assumed, actual, thresholds, beliefs=strategy.beliefs, live=live, batch=BATCH
        )
        model = strategy.model
        turns = (encoded.arrays.settings["most_turns"] + 4) * (len(encoded.task.goals) + 2)
        model = replace(model, limit=min(model.limit, int(turns)))
        layout = Layout(model)
        states = new_states(layout.size, layout.width, len(strategy.states) + room)
        restore(states, strategy.states)
        self.runner = Runner(model, self.call, states)
        parts = network_parts(len(encoded.task.goals))
        self.weights = blank_weights(parts)
        self.weights[: len(strategy.weights)] = strategy.weights
        self.call.options["sight"] = len(strategy.weights) > 0
        network = as_network(self.weights, parts)
        self.policy = new_policy(len(states.rows), layout.width, network, self.call.sight)
        self.policy.trusted[: len(strategy.trusted)] = strategy.trusted
        self.run = self.runner.run(follower(self.policy), seed)

    def play(self, calls: int, first: int = EVALUATION) -> NDArray[Any]:
        """A SCORE for each call. The same seed and numbers give every strategy the same callers."""
        return self._collect(self.call.scores, calls, first)

    def shares(self, calls: int, first: int) -> NDArray[Any]:
        """For each call, a LEDGER for each goal."""
        return self._collect(self.call.ledger, calls, first)

    def _collect(self, results: NDArray[Any], calls: int, first: int) -> NDArray[Any]:
        collected = np.zeros((calls, *results.shape[1:]), results.dtype)
        for start in range(0, calls, BATCH):
            count = min(BATCH, calls - start)
            self.runner.simulate(self.run, count, first + start)
            collected[start : start + count] = results[:count]
        return collected


@dataclass(frozen=True, eq=False)
class Evaluation:
    scores: NDArray[Any]
    fallback: float = 0.0  # the share of choices that were left to the thresholds

    @property
    def figures(self) -> dict[str, float]:
        scores = self.scores
        return {
            "cost": float(scores["cost"].mean()),
            "cost_error": standard_error(scores["cost"]),
            "turns": float(scores["turns"].mean()),
            "success": float(succeeded(scores).mean()),
            "wrong": float((scores["wrong"] > 0).mean()),
            "handoff": float(scores["handoff"].mean()),
        }


def standard_error(samples: NDArray[Any]) -> float:
    return float(samples.std(ddof=1) / len(samples) ** 0.5) if len(samples) > 1 else 0.0


def evaluate(task: Task, strategy: Strategy, noise: Noise, calls: int = 20_000, seed: int = 0) -> Evaluation:
    simulator = Simulator(Encoded(task), strategy, noise, seed=seed)
    scores, counts = simulator.play(calls), simulator.policy.counts
    return Evaluation(scores, 1 - counts["learnt"] / max(counts["choices"], 1))
