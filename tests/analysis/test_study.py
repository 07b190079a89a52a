import json
from collections import Counter
from datetime import UTC, date, datetime
from itertools import pairwise

import numpy as np
import pytest

from askwell.analysis.study.cards import Card, describe, draw_cards, fulfils, read_cards, suits
from askwell.analysis.study.design import QUESTIONS, Request, Setting, counterbalanced, plan
from askwell.analysis.study.folder import Call, Folder, Participant
from askwell.analysis.study.measures import event
from askwell.analysis.study.page import publish
from askwell.analysis.study.report import fit_gamma, wilcoxon
from askwell.errors import AskwellError
from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.strategy import handcrafted
from askwell.task.loading import examples, load_task

TODAY = date(2030, 1, 7)
TASK = load_task("restaurant")


def planned(names=("alpha", "beta"), task=TASK, **asked):
    request = Request(task="restaurant", today=TODAY, **asked)
    return plan(request, task, dict.fromkeys(names, handcrafted(task, load_noise("clean"))))


@pytest.mark.parametrize("count", range(2, 9))
def test_orders_balance_places_and_what_comes_before(count):
    orders = counterbalanced(range(count))
    assert all(sorted(place) == list(range(count)) for place in zip(*orders, strict=True))
    follows = Counter(pair for order in orders for pair in pairwise(order) if pair[0] != pair[1])
    assert len(follows) == count * (count - 1) and len(set(follows.values())) == 1


@pytest.mark.parametrize("order", ["ABBA", "a b b a", "A,B,B,A", "Alpha, beta; beta ,alpha,"])
def test_an_order_may_be_written_in_several_ways(order):
    assert planned(orders=[order]).design.orders == [["alpha", "beta", "beta", "alpha"]]


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"orders": ["alpha,betta"]}, "Did you mean beta"),
        ({"orders": ["AB", "ABB"]}, "same number of times"),
        ({"orders": ["AA"]}, "every strategy"),
        ({"setting": Setting(record=True)}, "nothing to record"),
        ({"setting": Setting(spoken=True, garble=0.5)}, "only typed"),
    ],
)
def test_a_wrong_design_is_refused(asked, message):
    with pytest.raises(AskwellError, match=message):
        planned(**asked)


@pytest.mark.parametrize("name", examples())
def test_drawn_cards_differ_and_can_all_be_done(name):
    task = load_task(name)
    cards = draw_cards(task, 6, TODAY, seed=0)
    assert cards == draw_cards(task, 6, TODAY, seed=0) != draw_cards(task, 6, TODAY, seed=1)
    assert len({card.model_dump_json() for card in cards}) == 6
    for goal in (goal for goal in task.goals if goal.table):
        for wishes in (card.goals[goal.name] for card in cards if goal.name in card.goals):
            assert any(suits(goal, wishes, row) for row in goal.table.rows)


def test_written_cards_are_read_in_the_tasks_own_spelling(tmp_path):
    path = tmp_path / "cards.yaml"
    path.write_text(
        "cards:\n- goals:\n    restaurant: {area: Downtown, food: ANY}\n    booking: {day: tomorrow}"
    )
    [card] = read_cards(path, TASK, TODAY)
    assert card.goals == {"restaurant": {"area": "centre", "food": "any"}, "booking": {"day": "2030-01-08"}}
    shown = describe(TASK, card, TODAY)
    assert ("food", "you do not mind") in shown["goals"][0]["facts"]
    assert shown["today"] == "Monday 7 January 2030"


@pytest.mark.parametrize(
    ("goals", "message"),
    [
        ("restarant: {}", "Did you mean restaurant"),
        ("restaurant: {fod: thai}", "Did you mean food"),
        ("booking: {people: 500}", "at most"),
    ],
)
def test_a_wrong_card_is_named_by_its_line(goals, message, tmp_path):
    (tmp_path / "cards.yaml").write_text(f"cards:\n- goals:\n    {goals}")
    with pytest.raises(AskwellError, match=f"(?s)cards.yaml:3: .*{message}"):
        read_cards(tmp_path / "cards.yaml", TASK, TODAY)


@pytest.mark.parametrize(
    ("values", "area_of_row", "right"),
    [
        ({"food": "thai", "area": "north"}, "north", True),
        ({"food": "thai", "area": "north", "pricerange": "cheap"}, "north", True),
        ({"food": "thai"}, "North", True),
        ({"food": "thai", "area": "any"}, "south", False),
        ({"food": "thai", "area": "south"}, "south", False),
    ],
)
def test_a_goal_is_judged_by_its_values_and_its_row(values, area_of_row, right):
    card = Card(goals={"restaurant": {"food": "thai", "area": "north", "pricerange": "any"}})
    row = {"food": "thai", "area": area_of_row, "pricerange": "cheap"}
    assert fulfils(TASK, card, {"goal": "restaurant", "values": values, "row": row}) == right
    assert not fulfils(TASK, card, {"goal": "booking", "values": {}, "row": None})


def test_a_row_may_suit_the_card_though_the_participant_asked_for_a_later_one(tmp_path):
    (tmp_path / "trains.csv").write_text("train,leaves\nT1,08:30\nT2,10:30\n")
    (tmp_path / "task.yaml").write_text(
        "goals: {trip: {table: trains.csv, slots: {leaves: {type: time, match: at_least}}}}"
    )
    task, card = load_task(tmp_path / "task.yaml"), Card(goals={"trip": {"leaves": "09:00"}})
    for asked, leaves, right in (("10:00", "10:30", True), ("08:00", "08:30", False)):
        assert (
            fulfils(task, card, {"goal": "trip", "values": {"leaves": asked}, "row": {"leaves": leaves}})
            == right
        )


@pytest.mark.parametrize(
    ("act", "held", "if_right", "if_wrong"),
    [
        ({"act": "echo", "slot": "food", "value": "thai"}, "thai", "correct_acceptance", "false_acceptance"),
        ({"act": "request", "slot": "area"}, "thai", "correct_acceptance", "false_acceptance"),
        (
            {"act": "confirm", "slot": "food", "value": "thai"},
            "thai",
            "correct_confirmation",
            "false_confirmation",
        ),
        ({"act": "request", "slot": "food"}, "thai", "false_rejection", "correct_rejection"),
        ({"act": "request", "slot": "area"}, "greek", "false_rejection", "correct_rejection"),
    ],
)
def test_events_are_those_of_the_thesis(act, held, if_right, if_wrong):
    reply, values = [act | {"goal": "g"}], {"g": {"food": held}}
    assert [event(("g", "food", "thai"), right, reply, values) for right in (True, False)] == [
        if_right,
        if_wrong,
    ]


def test_wilcoxon_pairs_by_participant():
    # Six differences of one sign: 2 of the 64 ways to give them signs are as extreme.
    one, other = {who: who * 2.0 for who in range(1, 8)}, {who: who * 1.0 for who in range(6, 0, -1)}
    assert wilcoxon(one, other) == {"pairs": 6, "p": pytest.approx(2 / 64)}
    assert wilcoxon({1: 0.1 + 0.2}, {1: 0.3}) == {"pairs": 1, "p": 1.0}
    assert wilcoxon({1: 1.0}, {2: 1.0}) == {"pairs": 0, "p": None}


def test_the_gamma_fit_finds_the_shape_and_tells_it_from_an_exponential():
    chance = np.random.default_rng(0)
    fit = fit_gamma(chance.gamma(6, 0.05, 5000).tolist())
    assert (fit["shape"], fit["scale"]) == pytest.approx((6, 0.05), rel=0.05)
    assert (
        fit["p_exponential"]
        < 1e-9
        < 0.01
        < fit_gamma(chance.exponential(0.1, 5000).tolist())["p_exponential"]
    )
    assert fit_gamma([0.9] * 100) is None


def test_the_report_agrees_with_a_count_by_hand(tmp_path):
    (tmp_path / "cards.yaml").write_text(
        "cards:\n" + "- goals: {restaurant: {food: thai, area: north}}\n" * 2
    )
    names = ("=a<b>", "beta")
    study, folder = planned(names, orders=[",".join(names)], cards=tmp_path / "cards.yaml"), Folder(tmp_path)
    folder.begin(study.design.request, lambda: study)
    about = {"goal": "restaurant"}
    heard = {
        "agent": [{"act": "request", **about}],
        "prompt": "",
        "caller": {"text": "thai food in the south", "confidence": 0.7},
        "values": {"restaurant": {"food": "thai", "area": "south"}},
    }
    log = {
        "turns": [heard],
        "last": {"agent": [{"act": "confirm", **about, "slot": "area", "value": "south"}]},
    }
    same = {"latest": datetime.now(UTC), "seconds": 30, "log": log}
    calls = [
        Call(
            id="1", strategy=names[0], goals={"restaurant": True}, answers=dict.fromkeys(QUESTIONS, 4), **same
        ),
        Call(id="2", strategy=names[1], goals={"restaurant": False}, **same),
    ]
    folder.save(Participant(number=1, key="k", simulated=False, calls=calls))
    folder.turn_file(1, 1, 1, ".txt").parent.mkdir()
    folder.turn_file(1, 1, 1, ".txt").write_bytes(b"\xef\xbb\xbfCheap Thai food,\r\nin the North.\r\n")

    results = json.loads(json.dumps(publish(folder), allow_nan=False))
    means = {name: list(result["means"].values()) for name, result in results["all"]["measures"].items()}
    assert means["system_turns"] == [2, 2] and means["user_turns"] == [1, 1] and means["seconds"] == [30, 30]
    assert means["success"] == [1, 0] and means["reward"] == [98, -2] and means["satisfaction"] == [32, None]
    assert means["word_error"] == [2 / 6, None] and means["keyword_error"] == [2 / 3, None]
    assert means["event_error"] == means["correct_acceptance"] == means["false_confirmation"] == [0.5, None]
    assert list(results["successful"]["calls"].values()) == [1, 0]
    page = (tmp_path / "report.html").read_text()
    assert "=a&lt;b&gt;" in page and "<b>" not in page and "imulated" not in page
    assert "1,False,1,'=a<b>," in (tmp_path / "calls.csv").read_text()


def test_a_folder_keeps_the_study_that_it_began_with(tmp_path):
    folder, study = Folder(tmp_path), planned(seed=1)
    folder.begin(study.design.request, lambda: study)
    for again in (study.design.request, Request()):
        folder.begin(again, pytest.fail)
    assert folder.study().design == study.design
    with pytest.raises(AskwellError, match="another choice of simulated and task"):
        folder.begin(Request(task="flights", setting=Setting(simulated=True)), pytest.fail)


def test_a_new_study_writes_over_nothing(tmp_path):
    (tmp_path / "calls.csv").write_text("mine")
    with pytest.raises(AskwellError, match="would write over"):
        Folder(tmp_path).begin(Request(), pytest.fail)


def test_a_study_opens_after_an_editor_has_saved_its_files_with_a_byte_order_mark(tmp_path):
    folder, study = Folder(tmp_path), planned()
    folder.begin(study.design.request, lambda: study)
    for path in tmp_path.glob("*.json"):
        path.write_text(path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert folder.study().design == study.design


def test_cards_are_not_drawn_from_a_tables_private_values(tmp_path):
    (tmp_path / "members.csv").write_text("name,plan\nQuillon Marsh,gold\nIda Quux,silver\n")
    (tmp_path / "task.yaml").write_text(
        "goals: {member: {table: members.csv, slots: {name: {private: true}}}}"
    )
    with pytest.raises(AskwellError, match="name is private") as refusal:
        planned(task=load_task(tmp_path / "task.yaml"))
    assert "--cards" in refusal.value.fix
