import json
from collections import Counter

import pytest

from askwell.analysis.measures.events import baselines, event_error_rate
from askwell.analysis.measures.realism import (
    Response,
    coherence_error,
    divergence,
    precision_recall,
    smoothed_divergence,
    witten_bell,
)
from askwell.slotfilling.callers import SimulatedCalls
from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.strategy import handcrafted
from askwell.task.loading import load_task

PROMPTS = [
    frozenset({("greet", ""), ("request", "from")}),
    frozenset({("echo", "type"), ("request", "from")}),
]


def dialogue(*answers):
    return Counter(
        Response(prompt, frozenset(answer)) for prompt, answer in zip(PROMPTS, answers, strict=True)
    )


def gives(*slots):
    return [("inform", slot) for slot in slots]


# Tables 4.5 to 4.7 of the thesis.
REAL = dialogue(gives("from", "type"), gives("from"))
COHERENT = dialogue(gives("from", "time", "airline", "type"), gives("from"))
RANDOM = dialogue([("affirm", "")], gives("to"))


@pytest.mark.parametrize(("strict", "expected"), [(False, [0.75, 0]), (True, [0.5, 0])])
def test_the_thesis_f_measures(strict, expected):
    assert [precision_recall(REAL, other, strict).f for other in (COHERENT, RANDOM)] == pytest.approx(
        expected
    )


def test_precision_is_a_share_of_the_simulated_actions():
    assert precision_recall(REAL, COHERENT, strict=False)[:2] == (3 / 5, 1)


def test_the_divergences_of_tables_4_8_and_4_9():
    assert round(divergence([0.45, 0.45, 0.1], [0.45, 0.1, 0.45]), 3) == 0.759
    assert round(divergence([0.45, 0.45, 0.05, 0.05], [0.05, 0.05, 0.45, 0.45]), 3) == 2.536


def test_witten_bell_gives_unseen_events_the_share_of_first_sightings():
    assert witten_bell([5, 3, 0, 0]) == [0.5, 0.3, 0.1, 0.1]
    assert witten_bell([3, 1]) == [0.75, 0.25]


def test_smoothed_divergence_is_symmetric_and_zero_for_the_same_calls():
    assert smoothed_divergence(REAL, REAL) == 0
    many, others = (Counter(dict.fromkeys(each, 9)) for each in (REAL, RANDOM))
    assert smoothed_divergence(many, others) == smoothed_divergence(others, many)
    assert round(smoothed_divergence(many, others), 3) == 2.536


def test_the_coherence_errors_of_table_4_10():
    assert [coherence_error(each) for each in (REAL, COHERENT, RANDOM)] == [0, 0, 0.5]


def test_silence_and_a_value_already_confirmed_are_incoherent():
    responses = [
        Response(PROMPTS[0], frozenset()),
        Response(PROMPTS[0], frozenset(gives("to")), frozenset({"to"})),
    ]
    assert coherence_error(Counter(responses)) == 1


def test_the_event_error_of_table_4_12():
    assert event_error_rate(Counter(["ca", "fa", "ca", "fr", "ca", "ca", "fr", "cc", "cc"])) == 1 / 3


def test_the_baselines_give_table_7_8_from_its_counts():
    regions = {0.1: (22, 93), 0.5: (446, 144), 0.9: (267, 25)}
    values = [(c, right) for c, (good, bad) in regions.items() for right in [True] * good + [False] * bad]
    table = baselines(values)
    errors = [100 * row["event_error"] for row in table.values()]
    assert errors == pytest.approx([26.3, 26.3, 19.2, 19.2, 26.3], abs=0.1)
    third = [100 * share for share in table["strategy3"].values()]
    assert third == pytest.approx([26.7, 44.6, 9.3, 2.5, 14.4, 2.2, 19.2], abs=0.15)


@pytest.mark.parametrize("labelled", [True, False])
def test_simulated_calls_are_nearer_the_simulated_caller_than_a_random_one(tmp_path, cli, labelled):
    task, noise = load_task("restaurant"), load_noise("telephone")
    calls = SimulatedCalls(task, handcrafted(task, noise), noise)
    logs = [calls.log(number) for number in range(200)]
    for turn in (turn for log in logs for turn in log["turns"] if not labelled):
        del turn["said"], turn["truth"]
    (tmp_path / "calls.jsonl").write_text("".join(json.dumps(log) + "\n" for log in logs))
    found = json.loads(cli("measure", "restaurant", tmp_path / "calls.jsonl", "--json").stdout)
    simulated, at_random = (found["realism"][name] for name in ("real_simulated", "real_random"))
    assert simulated["strict"]["f"] > max(0.75, at_random["strict"]["f"] + 0.2)
    assert simulated["divergence"] < at_random["divergence"] / 2
    assert found["coherence_error"]["simulated"] < 0.1 < found["coherence_error"]["random"]
    assert 0.03 < found["baselines"]["strategy1"]["event_error"] < 0.15
