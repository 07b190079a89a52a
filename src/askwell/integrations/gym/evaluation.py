"""Scores an outside policy as `askwell eval` scores a strategy."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from askwell.errors import AskwellError
from askwell.integrations.gym.calls import ENDED, REPLACED, Name, PausedCalls
from askwell.slotfilling.kernel.world import SCORE
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.simulation import EVALUATION, Evaluation
from askwell.task.model import Task

# From observations and masks, with a row for each call, to an action for each.
type Policy = Callable[[NDArray[np.int64], NDArray[np.int8]], ArrayLike]

_SCORED_AT_ONCE = 256


def evaluate(
    policy: Policy,
    task: Task | Name,
    noise: Noise | Name | None = None,
    advice: Name = "tuned",
    calls: int = 20_000,
    seed: int = 0,
) -> Evaluation:
    """Score a policy on the callers that `askwell eval` gives every strategy with this seed.

    The policy is asked about many calls at once. `fallback` is the share of its actions outside the mask.
    """
    if calls < 1:
        raise AskwellError(f"cannot play {calls} calls.", "Ask for one or more.")
    batch = PausedCalls(min(calls, _SCORED_AT_ONCE), task, noise, advice)
    seats, scores, choices, replaced = batch.seats, np.zeros(calls, SCORE), 0, 0
    for first in range(0, calls, len(seats)):
        seats["seed"], seats["number"] = seed, EVALUATION + first + np.arange(len(seats))
        batch.begin(skip=False)
        count = min(len(seats), calls - first)
        while len(waiting := np.flatnonzero(~batch.flags[:count, ENDED])):
            actions = np.asarray(policy(batch.observations[waiting], batch.masks[waiting]))
            if actions.shape != waiting.shape:
                raise AskwellError(
                    f"the policy was asked about {len(waiting)} calls, and gave the shape {actions.shape}.",
                    "Return one action for each row of the observations.",
                )
            chosen = np.zeros(len(seats), actions.dtype)
            chosen[waiting] = actions
            batch.choose(chosen)
            batch.step(restart=False)
            choices, replaced = choices + len(waiting), replaced + int(batch.flags[:count, REPLACED].sum())
        scores[first : first + count] = batch.scores[:count]
    return Evaluation(scores, replaced / max(choices, 1))
