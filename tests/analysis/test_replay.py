import json
from collections import Counter
from datetime import date, datetime

import pytest

import askwell
from askwell.analysis.logs import read_calls
from askwell.analysis.replay import replay
from askwell.slotfilling.callers import SimulatedCalls
from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.strategy import handcrafted
from askwell.slotfilling.tracking import Tracker
from askwell.task.acts import Reading
from askwell.task.loading import load_task

TASK, NOISE = load_task("restaurant"), load_noise("telephone")
OPEN = [{"act": "request", "goal": "restaurant"}]


def about(kind, slot, value=None, goal="restaurant"):
    return {"act": kind, "goal": goal, "slot": slot, "value": value}


def food(value, confidence=None):
    return Reading([about("inform", "food", value)], confidence)


@pytest.fixture
def tracker():
    return Tracker(TASK, NOISE)


def guess(tracker, agent, *readings):
    return tracker.turn(agent, readings).get("restaurant", {}).get("food")


def replayed(folder, *logs):
    (folder / "calls.jsonl").write_text("".join(json.dumps(log) + "\n" for log in logs))
    return [call["turns"] for call in replay(TASK, NOISE, read_calls(TASK, folder / "calls.jsonl"))]


@pytest.mark.parametrize("confidence", [None, 0.5, 0.99])
def test_a_value_given_with_no_or_high_confidence_replaces_a_confirmed_one(tracker, confidence):
    guess(tracker, OPEN, food("thai", 0.99))
    guess(tracker, [about("confirm", "food", "thai")], Reading([{"act": "affirm"}]))
    assert guess(tracker, [about("request", "area")], food("indian", confidence)) == "indian"


@pytest.mark.parametrize("question", [OPEN, [about("request", "food")], [about("request", "area")]])
def test_a_value_heard_with_fair_confidence_beats_not_said(tracker, question):
    assert guess(tracker, question, food("thai", 0.3)) == "thai"


def test_a_faint_value_in_a_later_reading_does_not(tracker):
    area = about("inform", "area", "north")
    assert guess(tracker, OPEN, Reading([area], 0.9), Reading([area, *food("thai").acts], 0.03)) is None


def test_a_denied_value_returns_only_when_the_caller_gives_it_again(tracker):
    guess(tracker, OPEN, food("thai", 0.9))
    assert guess(tracker, [about("confirm", "food", "thai")], Reading([{"act": "deny"}])) is None
    assert guess(tracker, [about("confirm", "food", "thai")]) is None
    assert guess(tracker, OPEN, food("indian", 0.5), food("thai", 0.4)) == "indian"
    assert guess(tracker, OPEN, food("thai")) == "thai"


def test_a_rival_never_displaces_the_value_just_heard(tracker):
    values = TASK.goals[0].slots[0].values
    guess(tracker, OPEN, *(food(value, 0.2) for value in values[:4]))
    assert guess(tracker, OPEN, food(values[4], 0.99), food(values[5], 0.001)) == values[4]


def test_a_doubtful_new_value_is_believed_after_no_match_but_not_otherwise(tracker):
    found = []
    for statements in ([], [{"act": "nomatch", "goal": "restaurant", "values": {"food": "thai"}}]):
        tracker.start()
        guess(tracker, OPEN, food("thai", 0.99))
        found.append(guess(tracker, statements + OPEN, food("indian", 0.25)))
    assert found == ["thai", "indian"]


def test_a_yes_to_another_agents_read_back_gives_a_value_that_was_missed(tracker):
    assert guess(tracker, [about("confirm", "food", "thai")], Reading([{"act": "affirm"}])) == "thai"


def test_a_whole_row_fills_no_slot_but_a_described_one_does(tracker):
    row = TASK.goals[0].table.rows[0]
    offers = (
        [{"act": "offer", "goal": "restaurant", "rows": [each]}] for each in (row, {"food": row["food"]})
    )
    asks = Reading([{"act": "request", "slot": "phone"}])
    assert [guess(tracker, offer, asks) for offer in offers] == [None, row["food"]]


def test_a_masked_value_fills_nothing_and_takes_the_blame_for_a_no(tmp_path):
    read_back = [about("confirm", "people", 4, "booking"), about("confirm", "phone", "***", "booking")]
    turns = [
        {"agent": [about("request", "people", goal="booking")], "caller": {"text": "four"}},
        {"agent": [about("request", "phone", goal="booking")], "caller": {"text": "***"}},
        {
            "agent": read_back,
            "caller": {"acts": [{"act": "deny"}, about("inform", "phone", "***", "booking")]},
        },
    ]
    assert replayed(tmp_path, {"turns": turns}) == [[{"booking": {"people": 4}}] * 3]


def test_dates_are_read_on_the_day_of_the_call(tmp_path):
    turn = {"agent": [about("request", "day", goal="booking")], "caller": {"text": "tomorrow"}}
    assert replayed(tmp_path, {"today": "2020-02-28", "turns": [turn]}) == [
        [{"booking": {"day": "2020-02-29"}}]
    ]


def test_a_live_calls_log_replays_to_the_values_that_it_had(tmp_path):
    call = askwell.load("restaurant", strategy="handcrafted").start(now=datetime(2030, 1, 7))
    words = ["thai food", "no, italian", "start again", "cheap indian food", "anywhere", "the first one"]
    live = [call.reply(text).values for text in words]
    assert replayed(tmp_path, call.log()) == [live]


def test_a_value_that_a_commit_rejected_is_dropped_in_the_replay_too(tmp_path):
    agent = askwell.load("restaurant", strategy="handcrafted", commit=lambda _: {"reject": {"slot": "time"}})
    call = agent.start(now=datetime(2030, 1, 7))
    words = ["cheap indian food anywhere", "the first one", "yes", "two people tomorrow at 8 pm, inside"]
    live = [call.reply(text).values for text in [*words, "0197023405", "yes", "sorry?"]]
    assert ("time" in live[-3]["booking"], "time" in live[-1]["booking"]) == (True, False)
    assert "time" not in replayed(tmp_path, call.log())[0][-1]["booking"]


def test_simulated_calls_replay_to_the_values_that_their_agent_finished_with(tmp_path):
    calls = SimulatedCalls(TASK, handcrafted(TASK, NOISE), NOISE, today=date.today())
    logs = [calls.log(number) for number in range(100)]
    pairs = [
        (act["values"], turns[-1][act["goal"]])
        for log, turns in zip(logs, replayed(tmp_path, *logs), strict=True)
        for act in log["last"]["agent"]
        if act["act"] == "done" and act["goal"] == "booking"
    ]
    assert len(pairs) > 30
    assert all(booked == tracked for booked, tracked in pairs)


def nomatch(**values):
    return [{"act": "nomatch", "goal": "restaurant", "values": values}, *OPEN]


def belief(tracker, value, slot="food"):
    likely = tracker.beliefs()["restaurant"][slot]
    return sum(each["probability"] for each in likely if each["value"] == value)


def test_a_caller_keeps_a_value_when_another_was_searched_for(tracker):
    found = []
    for searched in ({"food": "thai"}, {"food": "italian"}, {"area": "north"}):
        tracker.start()
        guess(tracker, OPEN, food("thai", 0.99))
        found.append(guess(tracker, nomatch(**searched), food("indian", 0.25)))
    assert found == ["indian", "thai", "thai"]


def test_no_match_invites_no_slot_that_was_never_given(tracker):
    guess(tracker, nomatch(food="thai"))
    assert belief(tracker, None, "area") > 0.97


def test_a_doubtful_value_is_believed_more_if_it_is_popular(tracker):
    counts = Counter(row["food"] for row in TASK.goals[0].table.rows).most_common()
    found = {}
    for confidence in (0.4, None):
        for value, _ in (counts[0], counts[-1]):
            tracker.start()
            guess(tracker, [about("request", "food")], food(value, confidence))
            found.setdefault(confidence, []).append(belief(tracker, value))
    assert found[0.4][0] > found[0.4][1] + 0.1
    assert found[None][0] == found[None][1]


def test_a_value_is_likelier_volunteered_after_a_request_than_after_a_read_back(tracker):
    found = []
    for question in (about("request", "area"), about("confirm", "area", "north")):
        tracker.start()
        guess(tracker, [question], food("thai"))
        found.append(belief(tracker, "thai"))
    assert found[0] > 0.85 > found[1]


@pytest.mark.parametrize(
    ("echoed", "expected"), [([], "thai"), ([about("echo", "food", "indian")], "indian")]
)
def test_a_doubtful_correction_lapses_unless_the_logged_agent_says_it_back(tracker, echoed, expected):
    ask = about("request", "area")
    guess(tracker, OPEN, food("thai", 0.99))
    assert guess(tracker, [ask], food("indian", 0.5)) == "indian"
    assert guess(tracker, [*echoed, ask]) == expected


def test_a_sure_correction_stands_though_it_is_not_said_back(tracker):
    guess(tracker, OPEN, food("thai", 0.99))
    guess(tracker, [about("request", "area")], food("indian"))
    assert [guess(tracker, [about("request", "area")]) for _ in range(5)] == ["indian"] * 5


def test_a_yes_to_a_read_back_takes_a_no_back(tracker):
    read_back = [about("confirm", "food", "thai")]
    guess(tracker, OPEN, food("thai", 0.9))
    answers = [Reading([{"act": kind}]) for kind in ("deny", "affirm")]
    assert [guess(tracker, read_back, answer) for answer in answers] == [None, "thai"]


@pytest.mark.parametrize(
    ("held", "denial", "expected"),
    [("indian", 0.55, "thai"), ("indian", 0.95, "indian"), ("thai", 0.55, None)],
)
def test_readings_that_differ_on_a_not_give_a_value_that_nobody_raised(tracker, held, denial, expected):
    guess(tracker, OPEN, food(held, 0.9))
    readings = Reading([about("deny", "food", "thai")], denial), food("thai", 1 - denial)
    assert guess(tracker, nomatch(food=held), *readings) == expected


def test_a_rows_name_fills_no_slot_but_tells_against_another(tmp_path):
    (tmp_path / "ships.csv").write_text("vessel,port\nArgo,Hull\nBeagle,Hull\nCutty,Leith\n")
    slots = "{vessel: {any: true}, port: {any: true}}"
    (tmp_path / "task.yaml").write_text(
        f"name: Ships\ngoals:\n  ship: {{table: ships.csv, slots: {slots}}}\n"
    )
    tracker = Tracker(load_task(tmp_path / "task.yaml"), NOISE)
    offer = [{"act": "offer", "goal": "ship", "rows": [{"vessel": "Argo"}]}]
    assert tracker.turn(offer, []) == {}
    doubtful = Reading([about("inform", "vessel", "Cutty", "ship")], 0.3)
    assert tracker.turn(offer, [doubtful]) == {"ship": {"vessel": "Cutty"}}
    assert tracker.turn(offer, []) == {}


def test_naming_a_finished_goal_does_not_start_it_again(tmp_path):
    call = askwell.load("restaurant", strategy="handcrafted").start(now="2030-01-07")
    for words in ("cheap italian food in the centre", "the first one", "yes"):
        call.reply(words)
    call.reply("I'd like the restaurant for two")
    assert replayed(tmp_path, call.log())[0][-1] == call.last.values
    assert call.last.values["restaurant"]["food"] == "italian"
