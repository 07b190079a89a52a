"""One call at a time, or a batch of them, behind Gymnasium's `reset` and `step`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from askwell.errors import AskwellError, require
from askwell.integrations.gym.calls import Name, PausedCalls
from askwell.slotfilling.kernel import moves
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.simulation import LEARNING
from askwell.slotfilling.telling import OUTCOMES
from askwell.task.model import Task

if TYPE_CHECKING:
    import gymnasium
else:
    gymnasium = require("gymnasium", "gym")

ACTIONS = moves.NAMES
type Info = dict[str, Any]

_OUTCOMES = np.array(OUTCOMES)


def _spaces(calls: PausedCalls) -> tuple[Any, Any]:
    return gymnasium.spaces.MultiDiscrete(list(calls.sizes.values())), gymnasium.spaces.Discrete(len(ACTIONS))


def _seed(calls: PausedCalls, seeds: Sequence[int]) -> None:
    """Episodes are numbered as askwell's own training calls are, so none is a call of an evaluation."""
    calls.seats["seed"], calls.seats["number"] = [seed % 2**63 for seed in seeds], LEARNING


class DialogueEnv(gymnasium.Env):
    """`advice` names the strategy whose thresholds give the advised move, and say what is doubtful."""

    def __init__(
        self,
        task: Task | Name,
        noise: Noise | Name | None = None,
        advice: Name = "tuned",
        render_mode: None = None,
    ) -> None:
        self._calls = calls = PausedCalls(1, task, noise, advice)
        self._observation, self._mask = calls.observations[0], calls.masks[0]
        self._numbers, self._flags = calls.numbers[0], calls.flags[0]
        self._seeded = self._under_way = False
        self.variables = tuple(calls.sizes)
        self.observation_space, self.action_space = _spaces(calls)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[NDArray[np.int64], Info]:
        super().reset(seed=seed)
        if seed is not None or not self._seeded:
            _seed(self._calls, [int(self.np_random.integers(2**63)) if seed is None else seed])
        self._calls.begin(skip=True)
        self._seeded = self._under_way = True
        return self._observation.copy(), {"action_mask": self._mask.copy()}

    def step(self, action: Any) -> tuple[NDArray[np.int64], float, bool, bool, Info]:
        if not self._under_way:
            raise gymnasium.error.ResetNeeded("There is no call under way. Start one with reset().")
        calls = self._calls
        if type(action) in (int, np.int64) and 0 <= action < len(ACTIONS):
            calls.chosen[0] = action
        else:
            calls.choose(np.array([action]))
        calls.step(restart=False)
        reward, cost = self._numbers.tolist()
        terminated, truncated, ended, success, _, replaced = self._flags.tolist()
        info = {"action_mask": self._mask.copy(), "replaced": replaced}
        if ended:
            self._under_way = False
            info |= {"outcome": OUTCOMES[calls.outcomes[0]], "success": success, "cost": cost}
        return self._observation.copy(), reward, terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask again, where libraries with masked policies look for it."""
        return self._mask.astype(bool)


class DialogueVectorEnv(gymnasium.vector.VectorEnv):
    """Steps its calls in one pass of compiled code. With seed s, place i plays as one call with s + i."""

    metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int,
        task: Task | Name,
        noise: Noise | Name | None = None,
        advice: Name = "tuned",
        render_mode: None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        self._limit, self._steps = max_episode_steps, np.zeros(num_envs, int)
        self.num_envs, self._calls = num_envs, PausedCalls(num_envs, task, noise, advice)
        self._seeded, self._all = False, np.ones(num_envs, bool)
        self.variables = tuple(self._calls.sizes)
        self.single_observation_space, self.single_action_space = _spaces(self._calls)
        self.observation_space = gymnasium.vector.utils.batch_space(self.single_observation_space, num_envs)
        self.action_space = gymnasium.vector.utils.batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[NDArray[np.int64], Info]:
        if options and "reset_mask" in options:
            raise AskwellError(
                "calls cannot be reset one by one.", "Each starts again at the step after its end."
            )
        if isinstance(seed, Sequence):
            if len(seed) != self.num_envs:
                raise AskwellError(f"there are {len(seed)} seeds for {self.num_envs} calls.")
            _seed(self._calls, [int(self.np_random.integers(2**63)) if s is None else s for s in seed])
        elif seed is not None or not self._seeded:
            super().reset(seed=seed)
            first = int(self.np_random.integers(2**62)) if seed is None else seed
            _seed(self._calls, range(first, first + self.num_envs))
        self._calls.begin(skip=True)
        self._seeded, self._steps[:] = True, 0
        return self._calls.observations.copy(), self._info()

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        if not self._seeded:
            raise gymnasium.error.ResetNeeded("There are no calls under way. Start them with reset().")
        calls = self._calls
        calls.choose(np.asarray(actions))
        calls.step(restart=True)
        reward, cost = calls.numbers.T.copy()
        terminated, truncated, ended, success, moved, replaced = calls.flags.T.copy()
        if self._limit:
            self._steps = (self._steps + 1) * moved
            truncated |= self._steps >= self._limit
            calls.cut_short(truncated)
        info = self._info() | {
            "replaced": replaced,
            "_replaced": moved,
            "outcome": _OUTCOMES[calls.outcomes],
            "_outcome": ended,
            "success": success,
            "_success": ended.copy(),
            "cost": cost,
            "_cost": ended.copy(),
        }
        return calls.observations.copy(), reward, terminated, truncated, info

    def _info(self) -> Info:
        return {"action_mask": self._calls.masks.copy(), "_action_mask": self._all.copy()}
