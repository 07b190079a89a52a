"""The settings of the tabular learners. Values are costs: rewards with the sign changed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from askwell.errors import AskwellError, suggest

# HAMQ is Q-learning, and HAM+HSMQ is HSMQ, on a model whose machines leave only some choices open.
ALGORITHMS = ("q-learning", "sarsa", "monte-carlo", "hamq", "hsmq", "ham+hsmq", "maxq-0", "maxq-q")
CLOCKS = ("pair", "subtask", "call")


def _require(holds: bool, cause: str, fix: str = "") -> None:
    if not holds:
        raise AskwellError(cause, fix)


@dataclass(frozen=True)
class StepSize:
    """alpha = (scale / (scale + tau)) ** power, where the clock says what tau counts.

    "pair": earlier updates of this state and option. "subtask": all earlier updates in this subtask.
    "call": earlier updates since this subtask was last called.
    """

    scale: float = 100.0
    power: float = 1.0
    clock: str = "pair"

    def __post_init__(self) -> None:
        _require(self.clock in CLOCKS, f"there is no clock {self.clock!r}.", suggest(self.clock, CLOCKS))
        _require(self.scale > 0 and self.power >= 0, "a step size needs scale > 0 and power >= 0.")


@dataclass(frozen=True)
class Method:
    algorithm: str = "ham+hsmq"
    step_size: StepSize = StepSize()
    gamma: float = 1.0
    epsilon: float = 0.01  # how often a random option is taken
    explore_others: bool = False  # the random option is never the best one
    temperature: float = 0.0  # above 0, softmax takes the place of epsilon-greedy
    cooling: float = 1.0  # multiplies the temperature after each dialogue
    epoch: int = 100  # Monte Carlo's dialogues between changes of policy
    advised_cost: float = 0.0  # where advised options start; below 0 is a warm start
    frozen_dialogues: int = 0  # at the start, played without learning
    stall_cost: float = 0.0  # the least that a choice costs if it leaves the state as it was
    # MAXQ-Q: by subtask, (world, argument) -> what its ending costs in its own eyes, but not its parent's.
    pseudo_costs: Mapping[str, Callable[[Any, int], float]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        name = self.algorithm
        _require(name in ALGORITHMS, f"there is no learner {name!r}.", suggest(name, ALGORITHMS))
        for share in ("gamma", "epsilon", "cooling"):
            _require(0 <= getattr(self, share) <= 1, f"{share} is {getattr(self, share)}, not from 0 to 1.")
        _require(self.temperature >= 0, f"the temperature is {self.temperature}, which is below 0.")
        _require(self.epoch >= 1, f"an epoch of {self.epoch} dialogues is too short.")
        _require(
            name == "maxq-q" or not self.pseudo_costs, f"{name} has no use for pseudo-costs.", "Use maxq-q."
        )
