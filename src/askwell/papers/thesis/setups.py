"""The thesis's learning set-ups, and one run of one."""

import itertools
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from askwell.engine.model import Model
from askwell.learning.methods import Method, StepSize
from askwell.learning.trainer import Batch, Trainer
from askwell.papers.findings import Curve
from askwell.papers.thesis import systems
from askwell.papers.thesis.actions import PENALTY

SEEDS, QUICK_SEEDS, TEST_DIALOGUES = 10, 2, 1000
LAST = 10_000  # the dialogues that a final figure is the mean of


@dataclass(frozen=True)
class Setup:
    system: str
    machine: str
    distribution: str = "d2"
    stalls: bool = False  # equation 5.10: a penalty for an action that leaves the state as it was
    warm: bool = True  # under a machine, start from the hand-crafted strategy
    clock: str = "pair"
    dialogues: int = 100_000

    def under(self, distribution: str) -> Setup:
        return replace(self, distribution=distribution)

    @property
    def model(self) -> Model:
        return systems.model(self.system, self.machine)

    def trainer(self, seed: int) -> Trainer:
        semi_learnt = self.machine in ("loose", "tight")
        warm = semi_learnt and self.warm
        method = Method(
            "ham+hsmq" if semi_learnt else "q-learning" if self.system == "flat" else "hsmq",
            StepSize(scale=100, clock=self.clock),
            epsilon=0.01,
            advised_cost=-1.0 if warm else 0.0,
            frozen_dialogues=100 if warm else 0,
            stall_cost=PENALTY if self.stalls else 0.0,
        )
        world = systems.new_world(self.system, systems.noise(self.distribution))
        return Trainer(self.model, world, method, seed)

    @property
    def steps(self) -> list[int]:
        """Where each stretch of the learning curve ends."""
        return [*range(100, 1000, 100), *range(1000, LAST, 1000), *range(LAST, self.dialogues + 1, LAST)]


class Outcome(NamedTuple):
    curve: list[float]  # turns in each stretch of training
    strict: Batch  # tests of the final policy
    backed_off: Batch

    def test(self, back_off: bool) -> Batch:
        return self.backed_off if back_off else self.strict


def turns(batch: Batch) -> float:
    """The thesis's system turns: every primitive action but `acc`."""
    return sum(batch.uses.values()) - batch.uses["acc"]


def learn(setup: Setup, seed: int) -> Outcome:
    trainer = setup.trainer(seed)
    if setup.machine == "handcrafted":
        curve = [turns(trainer.train(LAST))]
    else:
        curve = [turns(trainer.train(end - start)) for start, end in itertools.pairwise([0, *setup.steps])]
    return Outcome(curve, trainer.test(TEST_DIALOGUES), trainer.test(TEST_DIALOGUES, back_off=True))


def final_turns(outcomes: list[Outcome]) -> np.ndarray:
    return np.array([outcome.curve[-1] for outcome in outcomes])


def curve_of(setup: Setup, outcomes: list[Outcome]) -> Curve:
    return Curve(np.array(setup.steps), np.array([outcome.curve for outcome in outcomes]))
