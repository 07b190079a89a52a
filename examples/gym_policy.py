"""Train a policy outside askwell, and score it beside the yardsticks: python examples/gym_policy.py [TASK]"""

import sys

import gymnasium
import numpy as np

from askwell.analysis.comparison import compare
from askwell.integrations.gym import ACTIONS, evaluate
from askwell.slotfilling.noise import load_noise
from askwell.task.loading import load_task

task = load_task(sys.argv[1] if len(sys.argv) > 1 else "restaurant")
calls = gymnasium.make_vec("askwell.integrations.gym:askwell/Dialogue-v0", num_envs=1024, task=task)
everyone, chance = np.arange(calls.num_envs), np.random.default_rng(0)

# A linear softmax policy and a linear critic, on one feature for each value of each variable.
sizes = calls.single_observation_space.nvec
offsets = sizes.cumsum() - sizes
actor, critic = np.zeros((sizes.sum(), len(ACTIONS))), np.zeros(sizes.sum())


def features(observations):
    seen = np.zeros((len(observations), sizes.sum()))
    np.put_along_axis(seen, observations + offsets, 1, axis=1)
    return seen


def preferences(seen, masks):
    return np.where(masks, seen @ actor, -np.inf)


observations, info = calls.reset(seed=0)
seen, playing = features(observations), np.ones(calls.num_envs, bool)
for _ in range(3000):
    odds = np.exp(preferences(seen, info["action_mask"]))
    totals = odds.cumsum(axis=1)
    actions = (totals > chance.random((calls.num_envs, 1)) * totals[:, -1:]).argmax(axis=1)
    observations, rewards, terminated, truncated, info = calls.step(actions)
    after = features(observations)

    # The step after a call's end only starts the next call, so it teaches nothing.
    surprise = (rewards + (after @ critic) * ~terminated - seen @ critic) * playing / calls.num_envs
    gradient = -odds / totals[:, -1:]
    gradient[everyone, actions] += 1
    critic += 0.2 * seen.T @ surprise
    actor += 0.3 * seen.T @ (gradient * surprise[:, None])
    seen, playing = after, ~(terminated | truncated)

results = compare(task, load_noise(task.noise), ["handcrafted", "tuned", "learnt"])
results["actor-critic"] = evaluate(
    lambda views, masks: preferences(features(views), masks).argmax(axis=1), task
)
for name, result in results.items():
    print("{:13} cost {cost:.2f} ± {cost_error:.2f}, success {success:.1%}".format(name, **result.figures))
