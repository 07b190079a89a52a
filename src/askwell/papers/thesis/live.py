"""The three strategies of the thesis's study (section 7.2.6), as agents that people can talk to.

They have none of the product's safety rules, and the fully learnt one can loop, as it did in the study.
"""

import functools

import numpy as np

from askwell.errors import AskwellError, suggest
from askwell.papers.thesis import systems
from askwell.papers.thesis.setups import Setup
from askwell.runtime.agent import Agent
from askwell.slotfilling.hierarchy import MODELS
from askwell.slotfilling.strategy import Strategy, Thresholds

STUDIED = {
    "deterministic": Setup("travel", "handcrafted"),
    "fully-learnt": Setup("travel", "free", stalls=True),
    "semi-learnt": Setup("travel", "tight", stalls=True),
}

# A saved strategy or conversation names its model, so these must be known before one is read.
MODELS.update({f"thesis {name}": setup.model for name, setup in STUDIED.items()})


@functools.cache
def strategy(name: str, seed: int = 0) -> Strategy:
    """One of STUDIED, learnt now, which takes a few seconds."""
    if name not in STUDIED:
        raise AskwellError(f"the thesis studied no strategy {name!r}.", suggest(name, STUDIED))
    setup, task = STUDIED[name], systems.task("travel")
    trainer = setup.trainer(seed)
    if setup.machine != "handcrafted":
        trainer.train(setup.dialogues)
    states = trainer.runner.states.rows[: trainer.runner.states.use.count].copy()
    costs = trainer.table.costs[: len(states)]
    allowed = (states["allowed"][:, None] >> np.arange(costs.shape[1]) & 1).astype(bool)
    return Strategy.of(
        name,
        task,
        systems.noise(setup.distribution),
        [Thresholds()] * len(task.goals),
        beliefs=False,
        states=states,
        trusted=1 << np.where(allowed, costs, np.inf).argmin(1),
        costs=[row[mask].tolist() for row, mask in zip(costs.round(2), allowed, strict=True)],
        model_name=f"thesis {name}",
    )


def agent(name: str, seed: int = 0) -> Agent:
    chosen = strategy(name, seed)
    return Agent(systems.task("travel"), chosen.noise, chosen)
