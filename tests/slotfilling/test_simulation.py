"""Simulated calls, judged from their logs alone."""

import functools

import pytest

from askwell.slotfilling.callers import SimulatedCalls
from askwell.slotfilling.codes import SIMULATED_TODAY
from askwell.slotfilling.dialogue import Manager
from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.simulation import evaluate
from askwell.slotfilling.strategy import handcrafted
from askwell.slotfilling.training import train
from askwell.task.acts import Reading
from askwell.task.loading import load_task

HARSH = load_noise("harsh")


@functools.cache
def task_and_strategy(example, name):
    task = load_task(example)
    return task, handcrafted(task, HARSH) if name == "handcrafted" else train(task, HARSH, 0, 20_000).strategy


def replies(log):
    return [turn["agent"] for turn in log["turns"]] + [log["last"]["agent"]]


def cost_of_talk(log, costs):
    acts = [act for reply in replies(log) for act in reply]
    values = sum(act["act"] in ("echo", "confirm", "tell") for act in acts)
    values += sum(len(act["values"]) for act in acts if act["act"] == "select")
    values += sum(len(act["rows"]) for act in acts if act["act"] == "offer")
    return costs.turn * len(log["turns"]) + costs.value * values


@pytest.mark.parametrize("name", ["handcrafted", "learnt"])
def test_the_cost_of_a_call_follows_from_its_log(name):
    """Calls with a cancelled goal or an unspoken wish are passed over: a log cannot tell how they ended."""
    task, strategy = task_and_strategy("restaurant", name)
    noise = HARSH.but(habits={"wants": 1, "retries": 1, "relaxes": 0, "careless": 0.3, "overlooks": 0.6})
    calls, endings = SimulatedCalls(task, strategy, noise), set()
    for number in range(600):
        log = calls.log(number)
        done = {act["goal"]: act for reply in replies(log) for act in reply if act["act"] == "done"}
        truth = log["turns"][-1]["truth"]
        cancelled = any(act["act"] == "cancel" for turn in log["turns"] for act in turn["said"])
        if cancelled or any({*act["values"]} - {*truth[goal]} for goal, act in done.items()):
            continue
        if "restaurant" in done and len(truth["restaurant"]) < 3:
            continue
        wrong = sum(is_wrong(act, truth[goal]) for goal, act in done.items())
        left = [goal for goal in task.goals if goal.name not in done]
        expected = (
            cost_of_talk(log, task.costs) + 100 * wrong + sum(30 + 3 * len(goal.slots) for goal in left)
        )
        score = calls.score
        assert (score["cost"], score["turns"], score["wrong"]) == (expected, len(log["turns"]), wrong), number
        assert score["handoff"] == (log["outcome"] == "handoff")
        endings.add((wrong > 0, len(left) > 0))
    assert endings >= {(False, False), (True, False), (False, True)}


def is_wrong(done, truth):
    row = done["row"] or {}
    breaks = any(value not in ("any", row.get(slot, value)) for slot, value in truth.items())
    return breaks or any(truth[slot] != value for slot, value in done["values"].items())


@pytest.mark.parametrize("example", ["restaurant", "travel"])
def test_an_evaluation_is_made_of_the_calls_that_can_be_watched(example):
    task, strategy = task_and_strategy(example, "learnt")
    calls = SimulatedCalls(task, strategy, HARSH, seed=5)
    for number, score in enumerate(evaluate(task, strategy, HARSH, 60, seed=5).scores):
        calls.log(number)
        assert calls.score.item() == score.item()


@pytest.mark.parametrize("name", ["handcrafted", "learnt"])
@pytest.mark.parametrize("example", ["restaurant", "flights", "travel"])
def test_a_live_agent_replies_as_the_simulated_one_did(example, name):
    task, strategy = task_and_strategy(example, name)
    # A log holds these turns exactly. It can only come near an n-best list, or a confidence of almost 1.
    bands = {"edges": (0.5, 0.9, 0.998), "right": (1, 2, 7), "wrong": (3, 4, 3)}
    line = HARSH.but(line={"rivals": 0, "runners_up": 0}, confidence=bands)
    calls, manager = SimulatedCalls(task, strategy, line), Manager(task, strategy)
    for number in range(80):
        log, step = calls.log(number), manager.start(today=SIMULATED_TODAY)
        live = [step.acts]
        for turn in log["turns"]:
            step = manager.hear(step.state, [Reading(turn["caller"]["acts"])])
            acts = step.acts
            while step.commit:
                step = manager.settle(step.state, "done")
                acts = acts + step.acts
            live.append(acts)
            assert acts == replies(log)[len(live) - 1], (number, turn)
        assert step.outcome == log["outcome"]
