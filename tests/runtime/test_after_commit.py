"""What a commit holds, and what a caller is told once it has been made."""

import pytest
from runtime.calling import WISHES, Caller, inform

import askwell

STANDS, YES = "only a person can change it", [{"act": "affirm"}]
FERRY = """
goals:
  ferry: {slots: {people: {type: number, whole: true, min: 1, max: 8}}, commit: true}
  meal: {optional: true, slots: {dish: [pie, stew]}, commit: true}
rules:
  - {always: handoff, when: "attempts >= 3"}
"""


def with_a_cake(strategy):
    caller = Caller(strategy, "shop")
    caller.say(acts=[{"act": "want", "goal": "cake"}])
    return caller.until(lambda: caller.commits)


@pytest.fixture
def ferry(tmp_path):
    (tmp_path / "ferry.yaml").write_text(FERRY)
    return lambda **options: askwell.load(tmp_path / "ferry.yaml", **{"strategy": "handcrafted"} | options)


def booked(agent):
    call = agent.start(values={"people": 2})
    assert call.reply(acts=YES).acts[-1] == {"act": "propose", "goal": "meal"}
    return call


def test_cancel_just_after_a_commit_is_told_that_it_stands_and_may_ask_for_a_person(strategy):
    caller = with_a_cake(strategy)
    reply = caller.say("actually, cancel the cake")
    assert STANDS in reply.text and "dropped" not in reply.text and caller.asks("menu")
    assert caller.say("a person please").outcome == "handoff"


def test_a_second_cancel_ends_the_call_and_claims_to_have_dropped_nothing(strategy):
    caller = with_a_cake(strategy)
    caller.say("cancel")
    reply = caller.say("cancel")
    assert (reply.outcome, STANDS in reply.text, "dropped" in reply.text) == ("done", True, False)


@pytest.mark.parametrize(("words", "notice"), [("cancel", "dropped that"), ("start again", "start again")])
def test_leaving_a_later_goal_says_that_the_commit_stands(strategy, words, notice):
    caller = with_a_cake(strategy)
    caller.say("some balloons")
    reply = caller.say(words)
    assert notice in reply.text and STANDS in reply.text


def test_a_rejected_commit_does_not_stand(strategy):
    caller = Caller(strategy, "shop", commit=lambda commit: {"reject": {"slot": "size", "say": "None left."}})
    caller.say(acts=[{"act": "want", "goal": "cake"}])
    caller.until(lambda: "None left" in caller.last.text)
    assert STANDS not in caller.say("cancel").text


def test_a_change_at_the_menu_is_told_that_the_order_stands(strategy):
    reply = with_a_cake(strategy).say("sorry, make that large")
    assert STANDS in reply.text and reply.values["cake"]["size"] == "small"


def test_a_value_at_the_menu_is_called_a_new_order(strategy):
    reply = with_a_cake(strategy).say("a large one")
    assert "in addition" in reply.text and "changed" not in reply.text and "instead" not in reply.text
    assert reply.values == {"cake": {"size": "large"}}


@pytest.mark.parametrize("turn", [{"acts": [inform("people", 4)]}, {"text": "sorry, make that four people"}])
def test_a_change_to_an_earlier_commit_in_a_sequence_is_told_that_it_stands(ferry, turn):
    reply = booked(ferry()).turn(turn)
    assert STANDS in reply.text and "Sorry" not in reply.text
    assert reply.values == {"ferry": {"people": 2}}


def test_saying_a_committed_value_again_is_no_change(ferry):
    assert STANDS not in booked(ferry()).reply(acts=[*YES, inform("people", 2)]).text


def test_silence_never_completes_a_yes_that_left_doubt(ferry):
    commits = []
    call = ferry(strategy="tuned", commit=commits.append).start()
    call.reply(acts=[inform("people", 2)], confidence=0.3)
    assert call.reply(acts=YES, confidence=0.4).acts[-1]["act"] == "confirm"
    assert "not sure I heard" in call.last.text
    assert (call.reply(acts=[]).outcome, commits) == ("handoff", [])


def test_a_commit_keeps_its_row_when_the_yes_asks_for_another(strategy):
    caller = Caller.at_read_back(strategy)
    caller.say(acts=[*YES, {"act": "want", "goal": "trip"}])
    [commit] = caller.commits
    assert (commit["earlier"]["trip"]["values"], commit["earlier"]["trip"]["row"]["train"]) == (
        WISHES["trip"],
        "T1",
    )


def test_a_pending_goal_is_among_the_earlier_ones(ferry):
    commits = []
    call = booked(ferry(commit=lambda commit: commits.append(commit) or {"status": "pending"}))
    call.reply(acts=[*YES, inform("dish", "pie")])
    call.reply(acts=YES)
    assert commits[1]["earlier"] == {"ferry": {"values": {"people": 2}, "row": None}}


def test_cancelling_a_committed_goal_by_name_leaves_the_one_in_focus(strategy):
    caller = with_a_cake(strategy)
    caller.say("some green balloons")
    reply = caller.say(acts=[{"act": "cancel", "goal": "cake"}])
    assert STANDS in reply.text and "dropped" not in reply.text
    assert (caller.question["goal"], caller.value("colour")) == ("balloons", "green")


def test_an_objection_at_the_menu_starts_no_second_order(strategy):
    caller = with_a_cake(strategy)
    assert STANDS in caller.say("the flavour is wrong").text and caller.asks("menu")


def test_news_of_a_commit_that_was_cut_off_is_said_again_but_is_no_second_act(ferry):
    reply = booked(ferry(commit=lambda commit: {"result": {"reference": "K7"}})).reply("", interrupted=True)
    assert "reference is K7" in reply.text and "done" not in [act["act"] for act in reply.acts]


def test_the_log_keeps_a_commit_that_the_caller_hangs_up_on(ferry):
    call = booked(ferry())
    call.hang_up()
    assert call.log()["turns"][-1]["agent"][0]["act"] == "done"


def test_yes_and_bye_to_a_proposal_commits(tmp_path):
    (tmp_path / "task.yaml").write_text("goals: {callback: {commit: true}}")
    commits = []
    call = askwell.load(tmp_path / "task.yaml", strategy="handcrafted", commit=commits.append).start()
    assert (call.reply("yes please, goodbye").outcome, len(commits)) == ("done", 1)
