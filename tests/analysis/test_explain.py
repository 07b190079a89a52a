import json
from dataclasses import replace

import numpy as np
import pytest

from askwell.analysis.explain.departures import conditions, departures, either
from askwell.analysis.explain.gathering import explain
from askwell.analysis.explain.slots import fit_rule, slot_rules
from askwell.analysis.explain.text import page, slot_rule
from askwell.analysis.explain.thresholds import SENTENCES, in_words
from askwell.slotfilling.kernel.bands import BANDS, describe
from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.shelf import find_strategy
from askwell.slotfilling.simulation import evaluate
from askwell.slotfilling.strategy import Strategy, Thresholds
from askwell.task.loading import load_task

TELEPHONE = load_noise("telephone")
ORDER = """
goals:
  order:
    slots: {size: [small, large], base: [thin, deep], top: [ham, egg, kale], drink: [tea, cola]}
"""


def task_from(folder, text):
    (folder / "task.yaml").write_text(text)
    return load_task(folder / "task.yaml")


def test_known_thresholds_are_recovered_from_reactions():
    beliefs = np.random.default_rng(0).random(2000)
    rule = fit_rule([(belief, int(np.searchsorted([0.35, 0.8, 0.95], belief))) for belief in beliefs])
    assert slot_rule(rule) == "ask again below 0.35, confirm below 0.8, echo below 0.95, else accept (100%)"


def test_no_threshold_is_claimed_where_belief_does_not_decide():
    random = np.random.default_rng(0)
    assert slot_rule(fit_rule([(random.random(), 1 + i % 2) for i in range(2000)])) == (
        "no one threshold (confirm 50%, echo 50%)"
    )
    assert fit_rule([(0.5, 1)] * 3) is None


def test_slots_show_the_thresholds_and_the_authors_rules(tmp_path):
    task = task_from(tmp_path, ORDER + "rules: [{never: echo, when: \"slot == 'base'\"}]")
    limits = Thresholds(again=0, confirm=0.8, echo=1, opens=0)
    rules = slot_rules(task, Strategy.of("set", task, TELEPHONE, [limits]), TELEPHONE, 0)
    size, base = (rules["order", slot]["more"]["clauses"] for slot in ("size", "base"))
    assert size == [{"do": "confirm", "below": 0.8}, {"do": "echo", "below": None}]
    assert base == [{"do": "confirm", "below": 0.8}, {"do": "accept", "below": None}]
    heard = {each["confidence"]: each["belief"] for each in rules["order", "size"]["first_hearing"]}
    assert heard[0.2] < heard[0.8] < heard[0.999] < 1


def test_every_setting_is_put_into_words():
    assert {name for names in SENTENCES.values() for name in names} == set(Thresholds.model_fields)
    goal = load_task("restaurant").goals[0]
    words = " ".join(in_words(Thresholds(again=0.35, confirm=0.8, echo=0), goal))
    assert "ask again below 0.35, confirm below 0.8" in words
    assert "echo" not in words


def test_every_band_has_words():
    for name, values in BANDS.items():
        assert len({describe(name, value) for value in range(values)}) == values


@pytest.mark.parametrize(
    ("phrases", "joined"),
    [
        (["belief below 0.5", "belief 0.5 to 0.75"], "belief below 0.75"),
        (["belief 0.5 to 0.75", "belief 0.75 to 0.9"], "belief 0.5 to 0.9"),
        (["belief 0.5 to 0.75", "belief above 0.75"], "belief above 0.5"),
        (["no rows", "one row"], "no rows or one row"),
    ],
)
def test_neighbouring_values_are_joined(phrases, joined):
    assert either(phrases) == joined


def test_conditions_name_only_what_sets_the_departures_apart():
    unknown, unconfirmed = np.divmod(np.arange(16), 4)
    found = conditions({"unknown": unknown, "unconfirmed": unconfirmed}, unknown == 1)
    assert found == ([describe("unknown", 1)], 1.0)


def test_what_departures_save_is_the_gap_between_learnt_and_tuned():
    task = load_task("restaurant")
    learnt = find_strategy(task, TELEPHONE)
    found = departures(task, learnt, TELEPHONE, 3000, 1)
    tuned = learnt.thresholds_only("tuned")
    costs = [evaluate(task, each, TELEPHONE, 3000, 1).figures["cost"] for each in (tuned, learnt)]
    assert found["saves"]["mean"] == pytest.approx(costs[0] - costs[1])
    assert all(each["do"] != each["instead_of"] and each["times_a_call"] > 0 for each in found["most"])
    assert departures(task, tuned, TELEPHONE, 3000, 1)["most"] == []


def test_a_wasteful_rule_has_a_cost_and_an_idle_one_has_none(tmp_path):
    rules = "rules: [{always: confirm}, {never: relax}]"
    explanation = explain(task_from(tmp_path, ORDER + rules), load_noise("clean"), "handcrafted")
    wasteful, idle = (rule["costs"] for rule in explanation["rules"])
    assert wasteful["mean"] > 1 > 10 * wasteful["error"]
    assert idle == {"mean": 0, "error": 0}
    assert "too little to tell" in page(explanation, 200).splitlines()[-1]


def test_the_command_explains_a_strategy_file(cli, tmp_path):
    task = task_from(tmp_path, ORDER)
    strategy = replace(find_strategy(task, TELEPHONE, "handcrafted"), thresholds=[Thresholds(again=0.25)])
    strategy.save(tmp_path / "mine.json")
    arguments = ("explain", task.path, "--strategy", tmp_path / "mine.json")
    assert "ask again below 0.25" in cli(*arguments).stdout
    assert json.loads(cli(*arguments, "--json").stdout)["goals"]["order"]["thresholds"]["again"] == 0.25
