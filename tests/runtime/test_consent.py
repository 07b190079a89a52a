"""What counts as consent to a commit, and what a rejected one leaves to do."""

import pytest
from runtime.calling import Caller, inform

import askwell

YES, FIRST = {"act": "affirm"}, {"act": "choose", "value": 1}
ROOMS = """
goals:
  room: {table: rooms.csv, slots: {size: {}}, commit: true}
"""


@pytest.fixture
def rooms(tmp_path):
    (tmp_path / "rooms.csv").write_text("name,size,price\nAsh,large,69\nElm,large,140\nOak,small,50\n")
    (tmp_path / "task.yaml").write_text(ROOMS)
    return tmp_path / "task.yaml"


@pytest.mark.parametrize(
    "other",
    [
        inform("people", 5),
        {"act": "deny", "slot": "people"},
        *({"act": act} for act in ("deny", "cancel", "restart", "human", "bye", "more")),
    ],
    ids=str,
)
@pytest.mark.parametrize(("confidence", "commits"), [(0.44, 0), (0.05, 1)])
def test_a_yes_that_nearly_ties_with_an_objection_commits_nothing(strategy, other, confidence, commits):
    caller = Caller.at_read_back(strategy)
    caller.say(
        nbest=[{"acts": [YES], "confidence": 0.9 - confidence}, {"acts": [other], "confidence": confidence}]
    )
    assert len(caller.commits) == commits


def test_a_yes_that_nearly_ties_with_the_same_value_commits(strategy):
    caller = Caller.at_read_back(strategy)
    caller.say(nbest=[{"acts": [YES], "confidence": 0.5}, {"acts": [inform("people", 3)], "confidence": 0.4}])
    assert caller.commits


@pytest.mark.parametrize(("confidence", "commits"), [(0.1, 0), (0.9, 1)])
def test_a_faint_choice_of_a_lone_row_is_read_back(rooms, confidence, commits):
    made = []
    call = askwell.load(rooms, strategy="handcrafted", commit=made.append).start(values={"size": "small"})
    call.reply(acts=[FIRST])
    call.reply(acts=[YES, {"act": "more"}])
    assert [row["name"] for row in call.last.acts[-1]["rows"]] == ["Oak"]
    call.reply(acts=[FIRST], confidence=confidence)
    assert len(made) == commits


def test_a_call_does_not_resume_once_a_row_on_offer_has_changed(rooms):
    saved = askwell.load(rooms, strategy="handcrafted").start(values={"size": "large"}).save()
    table = rooms.with_name("rooms.csv")
    table.write_text(table.read_text().replace("50", "55").replace("price", "Price"))
    assert askwell.load(rooms, strategy="handcrafted").resume(saved).last.acts[-1]["act"] == "offer"
    table.write_text("name,size,price\nElm,large,140\nAsh,large,69\nOak,small,50\n")
    with pytest.raises(askwell.AskwellError, match="changed or moved"):
        askwell.load(rooms, strategy="handcrafted").resume(saved)


def test_a_booking_waits_for_its_reopened_search(strategy):
    caller = Caller.at_read_back(strategy)
    caller.say(acts=[inform("destination", "Porto", goal="trip")])
    caller.say(acts=[{"act": "want", "goal": "booking"}])
    assert caller.question["goal"] == "trip"


def test_rejections_use_up_no_attempts_but_do_not_go_on_for_ever(tmp_path):
    (tmp_path / "task.yaml").write_text(
        "goals: {table: {slots: {people: {type: number}}, commit: true}}\n"
        "rules: [{always: handoff, when: attempts >= 3}]"
    )
    agent = askwell.load(
        tmp_path / "task.yaml", strategy="handcrafted", commit=lambda _: {"reject": {"slot": "people"}}
    )
    call, turns = agent.start(), 0
    while not call.last.outcome:
        turns += 1
        call.reply(acts=[YES if call.last.acts[-1]["act"] == "confirm" else inform("people", turns)])
    assert (turns, call.last.outcome) == (46, "handoff")
