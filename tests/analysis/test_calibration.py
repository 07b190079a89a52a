import json
from itertools import pairwise

import pytest

from askwell.analysis.calibration.confidence import auc, fit_confidence
from askwell.analysis.calibration.fitting import calibrate
from askwell.analysis.logs import read_calls
from askwell.slotfilling.callers import SimulatedCalls
from askwell.slotfilling.noise import Noise, load_noise
from askwell.slotfilling.strategy import handcrafted
from askwell.task.loading import load_task

TASK, BASE = load_task("restaurant"), load_noise("telephone")
# Far from BASE, so that a setting left alone fails.
LINE = {"lost": 0.22, "swapped": 0.08, "rivals": 0.2, "inserted": 0.08, "missed": 0.15, "flipped": 0.04}
HABITS = {"volunteers": 0.25, "elaborates": 0.35, "indifferent": 0.35, "bare_no": 0.6, "overlooks": 0.55}
HABITS |= {"curious": 0.6, "picky": 0.1, "wants": 0.5}
TRUE = BASE.but(
    line=LINE | {"spread": 0.3},
    habits=HABITS,
    confidence={"edges": (0.5, 1.0), "right": (0.1, 0.9), "wrong": (0.7, 0.3)},
    popularity={"booking.people": {"2": 70, "4": 30}},
    confusions={"booking.people": {"2": {"10": 100}}},
)


def simulate(noise, count):
    calls = SimulatedCalls(TASK, handcrafted(TASK, noise), noise)
    return [calls.log(number) for number in range(count)]


def unlabelled(logs):
    return [
        log | {"turns": [{"agent": t["agent"], "caller": t["caller"]} for t in log["turns"]]} for log in logs
    ]


def saved(folder, logs):
    (folder / "calls.jsonl").write_text("".join(json.dumps(log) + "\n" for log in logs))
    return folder / "calls.jsonl"


def fitted(folder, logs, base=BASE):
    return calibrate(TASK, base, read_calls(TASK, saved(folder, logs)))


@pytest.fixture(scope="module")
def logs():
    return simulate(TRUE, 1200)


@pytest.mark.parametrize(("source", "slack"), [("labels", 0.2), ("confirmations", 0.35)])
def test_known_settings_are_recovered(tmp_path, logs, source, slack):
    result = fitted(tmp_path, logs if source == "labels" else unlabelled(logs))
    noise = result.noise
    assert noise.line.model_dump(include=set(LINE)) == pytest.approx(LINE, rel=slack)
    assert noise.habits.model_dump(include=set(HABITS)) == pytest.approx(HABITS, abs=slack / 3)
    assert noise.line.spread == pytest.approx(0.3, abs=0.2)
    assert result.auc == pytest.approx(0.8, abs=slack / 5)
    assert {result.settings[f"line.{name}"].source for name in LINE} == {source}
    people = noise.popularity["booking.people"]
    assert people["2"] / sum(people.values()) == pytest.approx(0.7, abs=0.08)
    assert next(iter(noise.confusions["booking.people"]["2"])) == "10"


def test_few_insertions_and_changes_of_mind_are_taken_for_swaps(tmp_path):
    truth = BASE.but(line={"swapped": 0.04, "inserted": 0.1}, habits={"changes": 0.15})
    line = fitted(tmp_path, unlabelled(simulate(truth, 1500))).noise.line
    assert 0.035 < line.swapped < 0.06  # from 0.051 to 0.057 over eight seeds


def test_nothing_private_or_passing_is_kept(tmp_path, logs):
    noise = fitted(tmp_path, logs[:300]).noise
    assert "booking.people" in noise.popularity
    assert not {"booking.phone", "booking.day"} & {*noise.popularity, *noise.confusions}


@pytest.mark.parametrize("confidence", [None, 0, 0.8, 1])
def test_a_constant_or_missing_confidence_is_no_score(tmp_path, confidence):
    logs = simulate(load_noise("unscored"), 40)
    for turn in (turn for log in logs for turn in log["turns"]):
        turn["caller"]["confidence"] = confidence
    assert fitted(tmp_path, logs).noise.line.scored is False


def test_a_clean_line_is_found_clean(tmp_path):
    line = fitted(tmp_path, simulate(load_noise("clean"), 200)).noise.line
    assert max(line.lost, line.swapped, line.inserted, line.missed, line.flipped) < 0.005


def test_masked_turns_are_not_taken_for_lost_ones(tmp_path):
    logs = simulate(load_noise("clean"), 200)
    for turn in (turn for log in logs for turn in log["turns"] if turn["agent"][-1].get("slot") == "phone"):
        turn["caller"] = {"text": "***"}
    assert fitted(tmp_path, logs).noise.line.lost < 0.005


def test_too_few_calls_leave_the_defaults_and_say_so(tmp_path, cli, logs):
    out = tmp_path / "noise.json"
    done = cli("calibrate", "restaurant", saved(tmp_path, logs[:1]), "--out", out)
    assert "Too few calls to fit these, so they keep their defaults: line.lost, line.swapped" in done.stdout
    assert load_noise(out).line == BASE.line


def test_a_broken_line_leaves_the_earlier_file_whole(tmp_path, cli, logs):
    Noise().save(out := tmp_path / "noise.json")
    done = cli("calibrate", "restaurant", saved(tmp_path, [logs[0], "oops"]), "--out", out, "--json")
    assert (done.returncode, done.stdout) == (1, "")
    assert "calls.jsonl:2:" in done.stderr
    assert load_noise(out) == Noise()


def test_the_odds_of_being_right_never_fall_as_confidence_rises():
    bands = fit_confidence([0.15] * 50 + [0.55] * 30 + [0.96] * 200, [0.15] * 40 + [0.55] * 60 + [0.96] * 5)
    odds = [right / wrong for right, wrong in zip(bands.right, bands.wrong, strict=True)]
    assert all(later > 0.98 * earlier for earlier, later in pairwise(odds))
    assert odds[0] < 1 < odds[-1]


def test_ties_count_half_in_the_auc():
    assert auc([0.5, 0.9], [0.1, 0.5]) == 0.875


def test_telephone_holds_no_values():
    assert (BASE.popularity, BASE.confusions) == ({}, {})


def test_a_caller_who_just_goes_has_hung_up(tmp_path, logs):
    def without_bye(log):
        gone = log["outcome"] == "hangup" and len(log["turns"]) > 1
        return log | {"turns": log["turns"][:-1]} if gone else log

    with_bye, without = (
        fitted(tmp_path, each).settings["habits.patience"] for each in (logs, map(without_bye, logs))
    )
    assert without.source == "labels"
    assert (without.value, without.occasions) == pytest.approx((with_bye.value, with_bye.occasions), rel=0.15)


def test_labels_on_every_other_turn_give_the_same_habits(tmp_path, logs):
    partly = [
        log
        | {
            "turns": [
                pair[(number + place) % 2]
                for place, pair in enumerate(zip(log["turns"], bare["turns"], strict=True))
            ]
        }
        for number, (log, bare) in enumerate(zip(logs, unlabelled(logs), strict=True))
    ]
    habits = fitted(tmp_path, partly).noise.habits
    assert (habits.volunteers, habits.patience) == pytest.approx((0.25, TRUE.habits.patience), rel=0.2)


def test_other_errors_are_found_on_a_line_that_loses_no_value(tmp_path):
    rates = {"inserted": 0.1, "missed": 0.1}
    logs = simulate(load_noise("clean").but(line=rates | {"spread": 0}), 300)
    assert fitted(tmp_path, logs).noise.line.model_dump(include=set(rates)) == pytest.approx(rates, rel=0.3)
    assert fitted(tmp_path, unlabelled(logs)).settings["line.spread"].source == "default"
