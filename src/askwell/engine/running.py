"""Puts a model, a world and a learner together, and runs dialogues."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askwell.engine import loop
from askwell.engine.chance import STREAM
from askwell.engine.chart import MAX_DEPTH, Layout
from askwell.engine.hooks import blank, hook
from askwell.engine.memory import Bundle, Record, new, opaque, record
from askwell.engine.model import Model
from askwell.engine.states import States, new_states
from askwell.errors import AskwellError

RESULT = record(cost=float, actions=int, cut=bool)
_SETTINGS = record(gamma=float, single=bool)
_NOW = record(
    seed=int,
    stream=STREAM,  # the learner's own, so that exploring does not change the caller
    limit=int,
    cost=float,
    depth=int,
    steps=int,
    actions=int,
    visits=int,  # to machine states, which stops a machine that goes round without acting
    turns=int,  # of the caller, over all dialogues
    cut=bool,
    fault=int,
)
_VISITS_PER_ACTION = 8


def _no_update(memory: Any, run: loop.Run, step: int) -> None:
    pass


def _no_conclusion(memory: Any, run: loop.Run) -> None:
    pass


@dataclass(frozen=True, eq=False)
class Learner:
    """What the loop asks at a choice, and whom it tells what followed. Steps index `run.steps`."""

    memory: Bundle | Record
    choose: Callable[[Any, loop.Run, int], int]  # gives an allowed option, or PAUSE
    update: Callable[[Any, loop.Run, int], None] = _no_update  # once a step's successor is known
    conclude: Callable[[Any, loop.Run], None] = _no_conclusion  # after each simulated dialogue
    gamma: float = 1.0
    single: bool = False  # one process, as in HAMQ: a step lasts until the next choice in any subtask


class Runner:
    """A model compiled for a world, with the states that it has met."""

    def __init__(self, model: Model, world: Bundle | Record, states: States | None = None) -> None:
        if model.owns and not model.owns(world):
            raise AskwellError("this world was not made for this model.", "Use the model's own new_world().")
        self.model, self.world = model, world
        self.layout = Layout(model)
        self.most_steps = model.limit * _VISITS_PER_ACTION + 1
        self.states = states or new_states(self.layout.size, self.layout.width)
        self.chart = self.layout.chart(world)

    def run(self, learner: Learner, seed: int = 0, world: Bundle | Record | None = None) -> loop.Run:
        """A run of its own, in the runner's world or in another of the same kind."""
        view, shown = np.zeros(1, self.model.view), np.zeros(1, self.model.view)
        fields = {
            "chart": self.chart,
            "states": self.states,
            "world": opaque(self.world if world is None else world),
            "derived": opaque(view[0]),
            "variables": view.view(np.int64),
            "shown_view": opaque(shown[0]),
            "shown": shown.view(np.int64),
            "now": new(_NOW, seed=seed, limit=self.model.limit),
            "frames": np.zeros(MAX_DEPTH, loop.FRAME),
            "steps": np.zeros(self.most_steps, loop.STEP),
            "uses": np.zeros(len(self.layout.rules), np.int64),
        }

        def with_hooks(make: Callable[..., Any], example: loop.Run | None) -> loop.Run:
            hooks = Bundle(
                memory=opaque(learner.memory),
                settings=new(_SETTINGS, gamma=learner.gamma, single=learner.single),
                choose=make(learner.choose, int, learner.memory, example, 0),
                update=make(learner.update, None, learner.memory, example, 0),
                conclude=make(learner.conclude, None, learner.memory, example),
            )
            return loop.Run(learner=hooks, **fields)

        # The learner's hooks take the run that holds them, so a run with blank hooks is their example.
        return with_hooks(hook, with_hooks(lambda function, result, *examples: blank(result), None))

    def simulate(self, run: loop.Run, dialogues: int, first: int = 0) -> NDArray[Any]:
        """Play dialogues numbered from `first`, and return a RESULT for each."""
        results = np.zeros(dialogues, RESULT)
        try:
            loop.simulate(run, first, results)
        except loop.OutOfRange:
            variable, values = self.chart.seen[run.now.fault]
            raise AskwellError(
                f"{self.layout.variables[variable]} is {run.variables[variable]}, "
                f"but its subtask sees only 0 to {values - 1}.",
                "Give the variable more values, or keep it within them.",
            ) from None
        return results
