import os
import subprocess
import sys
from dataclasses import replace

import pytest

from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.simulation import evaluate, standard_error
from askwell.slotfilling.strategy import Strategy, handcrafted
from askwell.slotfilling.training import train
from askwell.task.loading import load_task
from askwell.task.model import Costs

NOISE = load_noise("telephone")


@pytest.mark.parametrize("example", ["restaurant", "flights"])
def test_learning_beats_handcrafted_on_fresh_callers(example):
    task = load_task(example)
    strategies = train(task, NOISE, dialogues=150_000).strategy, handcrafted(task, NOISE)
    learnt, by_hand = (evaluate(task, strategy, NOISE, 10_000, seed=9) for strategy in strategies)
    saved = by_hand.scores["cost"] - learnt.scores["cost"]
    assert saved.mean() > 3 * standard_error(saved)
    assert learnt.figures["success"] > by_hand.figures["success"] - 0.01


def test_learning_beats_the_thresholds_that_it_starts_from():
    task = load_task("flights")
    learnt = train(task, NOISE).strategy
    ours, tuned = (
        evaluate(task, each, NOISE, 50_000, seed=9) for each in (learnt, learnt.thresholds_only(""))
    )
    saved = tuned.scores["cost"] - ours.scores["cost"]
    assert saved.mean() > 3 * standard_error(saved)
    assert ours.fallback < 0.01


def test_costs_in_another_currency_give_the_same_calls():
    task = load_task("flights")
    dearer = replace(task, costs=Costs(**{name: 64 * cost for name, cost in vars(task.costs).items()}))
    turns = [
        evaluate(each, train(each, NOISE, dialogues=100_000).strategy, NOISE, 2000).figures["turns"]
        for each in (task, dearer)
    ]
    assert turns[0] == pytest.approx(turns[1], rel=0.01)


@pytest.mark.parametrize("dialogues", [1, 10, 300, 3000])
def test_a_small_budget_still_gives_a_usable_strategy(dialogues):
    task = load_task("restaurant")
    usual = evaluate(task, handcrafted(task, NOISE), NOISE, 3000).figures
    for seed in range(3):
        strategy = Strategy.from_bytes(train(task, NOISE, seed, dialogues).strategy.to_bytes())
        figures = evaluate(task, strategy, NOISE, 3000).figures
        assert figures["cost"] < 1.25 * usual["cost"]
        assert figures["success"] > usual["success"] - 0.08


def test_one_seed_gives_one_strategy_in_any_process():
    program = """
import sys
from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.training import train
from askwell.task.loading import load_task
sys.stdout.buffer.write(train(load_task("travel"), load_noise("telephone"), 4, 5000).strategy.to_bytes())
"""
    here, other_seed = (train(load_task("travel"), NOISE, seed, 5000).strategy.to_bytes() for seed in (4, 5))
    assert here != other_seed
    for hashing in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": hashing}
        assert subprocess.check_output([sys.executable, "-c", program], env=environment) == here


def test_a_goal_does_not_pass_a_hopeless_line_on_to_the_next():
    task, harsh = load_task("travel"), load_noise("harsh")
    learnt = train(task, harsh, dialogues=250_000).strategy
    ours, tuned = (
        evaluate(task, each, harsh, 10_000, seed=9) for each in (learnt, learnt.thresholds_only(""))
    )
    saved = tuned.scores["cost"] - ours.scores["cost"]
    assert saved.mean() >= -2 * standard_error(saved)
