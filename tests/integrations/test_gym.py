import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

gymnasium = pytest.importorskip("gymnasium")

from gymnasium.utils.env_checker import check_env  # noqa: E402

from askwell.analysis.comparison import compare  # noqa: E402
from askwell.errors import AskwellError  # noqa: E402
from askwell.integrations.gym import ACTIONS, evaluate  # noqa: E402
from askwell.slotfilling.noise import load_noise  # noqa: E402
from askwell.task.loading import examples, load_task  # noqa: E402

ID = "askwell.integrations.gym:askwell/Dialogue-v0"
QUICK = {"advice": "handcrafted"}  # needs no learning
RULED = """
goals:
  a: {slots: {x: [p, q], y: [r, s], z: {type: date}}, commit: true}
rules:
  - {never: echo, when: "attempts >= 1"}
  - {always: confirm, when: "belief < 0.8"}
"""
OPTIONAL = """
goals:
  a: {optional: true, slots: {x: {values: [p, q]}}}
  b: {optional: true, slots: {y: {type: date}}}
order: """


def make(task="restaurant", **options):
    return gymnasium.make(ID, task=task, **QUICK | options)


def episodes(env, policy, count):
    """The total reward and last step of each."""
    env.reset(seed=1)
    for _ in range(count):
        (observation, info), total, over = env.reset(), 0.0, False
        while not over:
            observation, reward, terminated, truncated, info = env.step(
                policy(observation, info["action_mask"])
            )
            total, over = total + reward, terminated or truncated
        yield total, terminated, truncated, info


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("task", examples())
def test_passes_gymnasiums_checker(task):
    check_env(make(task).unwrapped)


@pytest.mark.parametrize("task", [*examples(), "sequence", "menu"])
def test_following_the_advice_scores_call_for_call_as_that_strategy(task, tmp_path):
    if task not in examples():
        (tmp_path / "task.yaml").write_text(OPTIONAL + task)
        task = tmp_path / "task.yaml"
    advice = make(task).unwrapped.variables.index("advice")
    outside = evaluate(lambda seen, masks: seen[:, advice], task, "harsh", calls=700, seed=3, **QUICK)
    inside = compare(load_task(task), load_noise("harsh"), ["handcrafted"], 700, seed=3)["handcrafted"]
    assert outside.scores.tolist() == inside.scores.tolist()
    assert outside.fallback == 0


def test_rewards_add_up_to_minus_the_cost_and_a_hang_up_is_an_ending_not_a_cut():
    env = make(noise="harsh")
    env.action_space.seed(0)
    outcomes = set()
    for total, terminated, truncated, info in episodes(
        env, lambda _, mask: env.action_space.sample(mask), 500
    ):
        assert total == pytest.approx(-info["cost"])
        assert terminated and not truncated
        assert not (info["success"] and info["outcome"] in ("hangup", "handoff"))
        outcomes.add(info["outcome"])
    assert {"done", "hangup", "handoff"} <= outcomes


def test_episodes_cost_what_evaluation_finds():
    env = make()
    advice = env.unwrapped.variables.index("advice")
    mean = -np.mean([total for total, *_ in episodes(env, lambda seen, _: seen[advice], 3000)])
    figures = evaluate(lambda seen, _: seen[:, advice], "restaurant", calls=3000, **QUICK).figures
    assert mean == pytest.approx(figures["cost"], abs=6 * figures["cost_error"])


def test_a_step_limit_cuts_a_call_short():
    env = make(max_episode_steps=1)
    [(_, terminated, truncated, info)] = episodes(env, lambda _, mask: mask.argmax(), 1)
    assert truncated and not terminated and "outcome" not in info


def test_an_action_outside_the_mask_is_replaced_by_the_advice():
    wrong, right = make(), make()
    advice = right.unwrapped.variables.index("advice")
    for seed in range(30):
        (seen, info), _, over = wrong.reset(seed=seed), right.reset(seed=seed), False
        while not over:
            expected = right.step(seen[advice])
            seen, reward, over, _, info = wrong.step(info["action_mask"].argmin())
            assert (seen.tolist(), reward, over) == (expected[0].tolist(), *expected[1:3])
            assert info["replaced"] and not expected[4]["replaced"]
    assert evaluate(lambda _, masks: masks.argmin(axis=1), "restaurant", calls=50, **QUICK).fallback == 1


@pytest.mark.parametrize("action", [-1, len(ACTIONS), 1.5, "finish", None, [0, 1], 2**70])
def test_what_is_no_action_is_refused_and_changes_nothing(action):
    env, twin = make().unwrapped, make().unwrapped
    env.reset(seed=0), twin.reset(seed=0)
    with pytest.raises(AskwellError):
        env.step(action)
    assert str(env.step(0)) == str(twin.step(0))


def test_an_ended_call_cannot_be_stepped():
    env = make()
    list(episodes(env, lambda _, mask: mask.argmax(), 1))
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


@pytest.mark.parametrize("task", ["restaurant", "travel"])
@pytest.mark.parametrize("limit", [None, 7])
def test_the_batch_plays_as_gymnasiums_own_vector_of_single_environments(task, limit):
    options = {"task": task, "max_episode_steps": limit, **QUICK}
    ours, theirs = gymnasium.make_vec(ID, 5, **options), gymnasium.make_vec(ID, 5, "sync", **options)
    assert len(ours.reset(seed=[None, 1, None, 2, 3])[0]) == 5
    assert ours.observation_space == theirs.observation_space
    assert np.array_equal(ours.reset(seed=7)[0], theirs.reset(seed=7)[0])
    ours.action_space.seed(0)
    ended = 0
    for _ in range(300):
        actions = ours.action_space.sample()
        (*got, info), (*expected, their_info) = ours.step(actions), theirs.step(actions)
        assert all(map(np.array_equal, got, expected, strict=True))
        for key in (key for key in their_info if not key.startswith("_")):
            given = their_info[f"_{key}"]
            assert np.array_equal(info[f"_{key}"], given)
            assert np.array_equal(info[key][given], their_info[key][given])
        ended += (got[2] | got[3]).sum()
    assert ended > 10


def test_a_task_that_nobody_wants_is_refused(tmp_path):
    (tmp_path / "task.yaml").write_text(OPTIONAL + "sequence")
    env = make(tmp_path / "task.yaml", noise=load_noise("clean").but(habits={"wants": 0}))
    with pytest.raises(AskwellError, match="never has a choice"):
        env.reset()


def test_the_example_learns_a_policy_that_beats_handcrafted():
    example = Path(__file__).parents[2] / "examples" / "gym_policy.py"
    printed = subprocess.run([sys.executable, example], capture_output=True, text=True, check=True).stdout
    costs = {line.split()[0]: float(line.split()[2]) for line in printed.splitlines()}
    assert costs["actor-critic"] < costs["handcrafted"]


def test_a_large_batch_plays_alike_on_any_number_of_cores(monkeypatch, tmp_path):
    played, task = [], tmp_path / "task.yaml"
    task.write_text(RULED)
    for cores in (1, 3):
        monkeypatch.setattr("os.process_cpu_count", lambda cores=cores: cores)
        batch = gymnasium.make_vec(ID, 1000, task=task, **QUICK)
        batch.reset(seed=4)
        actions = np.random.default_rng(0).integers(len(ACTIONS), size=(200, 1000))
        played.append([np.column_stack(batch.step(chosen)[:3]) for chosen in actions])
    assert np.array_equal(*played)
    assert np.array(played[0])[:, :, -1].any(axis=0).mean() > 0.9  # calls ended, in every part of the batch
