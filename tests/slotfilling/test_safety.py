"""Whatever the task, strategy and caller, a call ends, keeps the rules, and commits only confirmed values."""

import json
from random import Random

import pytest
from random_tasks import random_strategy, random_task, random_turn

from askwell.slotfilling.dialogue import Manager
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.simulation import Simulator
from askwell.task.acts import QUESTIONS, Reading

SEEDS = range(150)


def play(random, manager, sense):
    """Yields each reply with the turn that it answers."""
    step, turn = manager.start(), []
    for _ in range(2000):
        acts = step.acts
        while step.commit:
            verdict = random.choice(["done"] * 4 + ["pending", "failed", "rejected"])
            acts = [*acts, {"act": "commit", **step.commit}]
            step = manager.settle(step.state, verdict, random.choice("ab"))
            acts += step.acts
        yield turn, acts, step
        if step.outcome:
            return
        turn = random_turn(random, manager.task, acts[-1], sense)
        step = manager.hear(json.loads(json.dumps(step.state.as_json())), [Reading(turn)])
    pytest.fail("the call did not end")


def check_shape(acts, step):
    questions = [act for act in acts if act["act"] in QUESTIONS]
    if step.outcome:
        assert not questions and acts[-1]["act"] in ("bye", "handoff")
    else:
        assert questions and questions == acts[-len(questions) :]
        assert len(questions) == 1 or {act["act"] for act in questions} == {"confirm"}


def fits(slot, value, row):
    cell = row[slot.column]
    if value == "any" or cell is None:
        return value == "any"
    return {"equal": cell == value, "at_least": cell >= value, "at_most": cell <= value}[slot.match]


def check_ending(goal, act, confirmed):
    for slot in goal.slots:
        if slot.name in act["values"]:
            value = act["values"][slot.name]
            assert not slot.column or fits(slot, value, act["row"])
            if goal.commit or slot.always_confirm:
                assert confirmed.get((goal.name, slot.name)) == value
        elif slot.when is None:
            assert slot.column and not goal.commit and not slot.always_confirm


def applies(rule, act, step):
    """Whether the rule's condition holds, where that can be told from outside."""
    if rule.when is None:
        return True
    name, constant = rule.when.left.name, rule.when.right.value
    if name == "belief" and act["act"] == "echo" and act["goal"] == step.goal:
        likely = step.why["beliefs"][act["slot"]]
        return next(each["probability"] for each in likely if each["value"] == act["value"]) < constant - 1e-3
    return name in ("goal", "slot") and act.get(name) == constant


def check_rules(task, turn, acts, step):
    if any("slots" in act or "values" in act for act in turn) or (
        step.why["source"] == "machine" and not turn
    ):
        return  # the question is the one that the caller's ambiguity calls for
    for act in acts:
        action = "open" if act["act"] == "request" and "slot" not in act else act["act"]
        if action == "open" and any(each["act"] == "nomatch" for each in acts):
            continue
        for rule in task.rules:
            if rule.force == "never" and rule.action == action and applies(rule, act, step):
                repeated = (
                    step.why["actions"][:1] and step.why["actions"][0]["action"] == "repeat the question"
                )
                assert repeated or action in ("confirm", "handoff"), rule  # safety outranks the rule
                assert act.get("reason") not in ("rule", "strategy"), rule


@pytest.mark.parametrize("seed", SEEDS)
def test_live_calls_are_safe(seed):
    random = Random(seed)
    task = random_task(random)
    manager, goals = Manager(task, random_strategy(random, task)), {goal.name: goal for goal in task.goals}
    for sense in (0.0, 0.5, 0.7, 0.9, 0.9, 1.0):
        confirmed, read_back = {}, []
        for turn, acts, step in play(random, manager, sense):
            kinds = {act["act"] for act in turn}
            if "affirm" in kinds and not kinds & {"cancel", "bye", "restart"}:
                confirmed |= {(act["goal"], act["slot"]): act["value"] for act in read_back}
            check_shape(acts, step)
            check_rules(task, turn, acts, step)
            for act in acts:
                if act["act"] in ("commit", "done"):
                    check_ending(goals[act["goal"]], act, confirmed)
            read_back = [act for act in acts if act["act"] == "confirm"]


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_simulated_calls_end_by_themselves(seed):
    random = Random(seed)
    task = random_task(random)
    simulator = Simulator(Encoded(task), random_strategy(random, task))
    assert not simulator.runner.simulate(simulator.run, 2000)["cut"].any()
