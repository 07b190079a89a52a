"""Typed conversations in which something goes wrong, under every strategy."""

import pytest
from runtime.calling import TASKS, WISHES, Caller, inform

import askwell


def at_offer(strategy):
    caller = Caller(strategy)
    return caller.until(lambda: caller.asks("offer"))


def at_which(strategy):
    caller = Caller(strategy)
    caller.say(acts=[{"act": "inform", "slots": ["origin", "destination"], "value": "Porto"}])
    return caller


def at_select(strategy):
    caller = Caller.asked(strategy, "time")
    caller.say("half past seven")
    return caller


def at_relax(strategy):
    caller = Caller(
        strategy, values={"trip": {"origin": "Ghent", "destination": "Porto", "carrier": "Heron"}}
    )
    return caller.until(lambda: caller.asks("relax"))


QUESTIONS = {
    "opening": Caller,
    "digits": lambda strategy: Caller.asked(strategy, "phone"),
    "text": lambda strategy: Caller.asked(strategy, "name"),
    "read-back": Caller.at_read_back,
    "offer": at_offer,
    "which": at_which,
    "select": at_select,
    "relax": at_relax,
    "menu": lambda strategy: Caller(strategy, "shop"),
}


@pytest.fixture(params=QUESTIONS)
def anywhere(request, strategy):
    return QUESTIONS[request.param](strategy)


def test_a_correction_replaces_the_value_and_is_acknowledged(strategy):
    caller = Caller(strategy)
    caller.say("to Ghent", confidence=0.9)
    reply = caller.say("sorry, I meant Gatwick", confidence=0.95)
    assert reply.values["trip"] == {"destination": "Gatwick"}
    assert reply.text.startswith("Okay")
    assert "Gatwick" in reply.text


def test_no_to_a_read_back_finds_the_wrong_value_and_keeps_the_rest(strategy):
    caller = Caller.at_read_back(strategy)
    caller.say("no")
    assert not caller.commits
    caller.say("the time should be 5 pm")
    caller.finish()
    assert caller.commits[0]["values"] == WISHES["booking"] | {"time": "17:00"}


def test_naming_the_wrong_slot_asks_for_it_again(strategy):
    caller = Caller.at_read_back(strategy)
    caller.say("the date is wrong")
    assert caller.asks("request", "day")
    assert caller.value("people") == 3


def test_yes_but_is_a_correction_and_not_consent(strategy):
    caller = Caller.at_read_back(strategy)
    caller.say("yes, but make it four people")
    assert not caller.commits
    assert "4 people" in caller.last.text
    caller.finish()
    assert [commit["values"]["people"] for commit in caller.commits] == [4]


@pytest.mark.parametrize("words", ["yesterday", "I'm not sure", "", "🙂", "¿qué dice?"])
def test_what_is_not_a_yes_confirms_nothing(strategy, words):
    caller = Caller.at_read_back(strategy)
    assert caller.say(words).values["booking"] == WISHES["booking"]
    assert not caller.commits


def test_a_change_reopens_the_offer(strategy):
    caller = at_offer(strategy)
    caller.say("actually to Gatwick", confidence=0.95)
    caller.until(lambda: caller.said("done"))
    assert caller.said("done")[0]["row"]["train"] == "T4"


def test_a_change_drops_a_slot_whose_condition_no_longer_holds(strategy):
    caller = Caller.at_read_back(strategy)
    caller.say("no, two people", confidence=0.95)
    caller.finish()
    assert caller.commits[0]["values"]["people"] == 2
    assert "highchair" not in caller.commits[0]["values"]


def test_a_denied_value_is_not_proposed_again_unless_the_caller_insists(strategy):
    caller = Caller.asked(strategy, "snack")
    caller.say("a sandwich", confidence=0.6)
    caller.say("no, not a sandwich")
    caller.say(nbest=[("pretzel", 0.32), ("sandwich", 0.3)])
    assert "sandwich" not in [act["value"] for act in caller.said("echo") + caller.said("confirm")]
    for _ in range(2):
        caller.say("I do want a sandwich", confidence=0.95)
        if caller.value("snack") == "sandwich":
            break
    assert caller.value("snack") == "sandwich"


def test_another_goal_gets_its_values_and_the_first_resumes(strategy):
    caller = Caller(strategy, "shop")
    caller.say("green balloons", confidence=0.95)
    caller.say("oh, and a large chocolate cake", confidence=0.9)
    caller.until(lambda: len(caller.commits) == 2)
    assert [(commit["goal"], commit["values"]) for commit in caller.commits] == [
        ("cake", {"flavour": "chocolate", "size": "large"}),
        ("balloons", {"colour": "green", "count": 2}),
    ]


def test_a_second_order_starts_empty_and_is_a_commit_of_its_own(strategy):
    caller = Caller(strategy, "shop")
    for count in (1, 2):
        assert not caller.say("balloons please").values.get("balloons")
        caller.until(lambda count=count: len(caller.commits) == count)
    assert caller.commits[0]["id"] != caller.commits[1]["id"]
    assert caller.say("no, that's all").outcome == "done"


@pytest.mark.parametrize(
    ("words", "outcomes"), [("a person, please", {"handoff"}), ("bye", {"hangup", "done"})]
)
def test_the_caller_can_leave_at_any_question(anywhere, words, outcomes):
    assert anywhere.say(words).outcome in outcomes
    assert not anywhere.commits


def test_cancel_drops_the_goal_at_any_question(anywhere):
    goal = anywhere.question.get("goal")
    reply = anywhere.say("cancel")
    assert reply.outcome or anywhere.question.get("goal") != goal or goal is None
    assert not anywhere.commits


def test_start_again_forgets_what_was_said_at_any_question(anywhere):
    reply = anywhere.say("start again")
    assert "start again" in reply.text
    assert reply.acts[-1] == anywhere.replies[0].acts[-1]
    assert reply.values == anywhere.replies[0].values


def test_repeat_and_help_keep_any_question(anywhere):
    before = anywhere.last
    assert anywhere.say("repeat that").text == before.text
    helped = anywhere.say("help")
    assert "ask for a person" in helped.text
    assert (helped.acts[-1], helped.values) == (before.acts[-1], before.values)


def test_repeat_gives_a_detail_again(strategy):
    caller = at_offer(strategy)
    assert "platform is" in caller.say("which platform?").text
    assert "platform is" in caller.say("say that again").text
    assert caller.asks("offer")


def test_nothing_usable_gets_new_help_each_time_and_then_a_person(anywhere):
    start = len(anywhere.replies) - 1
    while not anywhere.last.outcome and len(anywhere.replies) < start + 30:
        anywhere.say("")
    assert anywhere.last.outcome == "handoff"
    texts = [reply.text for reply in anywhere.replies[start:]][:4]
    assert len(set(texts)) == len(texts)
    assert not anywhere.commits


def test_a_hand_over_passes_on_only_confirmed_values(strategy):
    caller = Caller.asked(strategy, "snack")
    caller.say(acts=[inform("snack", "sandwich", confidence=0.3)])
    caller.say("a person please")
    assert "sandwich" not in str(caller.said("handoff")[0]["values"])


def test_going_back_drops_the_latest_value_and_the_same_one_may_be_given_again(strategy):
    caller = Caller.asked(strategy, "people", unknown=["dogs"])
    caller.say(acts=[inform("people", 3)])
    reply = caller.say("go back")
    assert caller.value("people") is None
    assert "people" in reply.text
    caller.finish()
    assert caller.commits[0]["values"]["people"] == 3


def test_the_acts_yes_and_bye_commit_and_okay_bye_does_not(strategy):
    caller = Caller.at_read_back(strategy)
    caller.say(acts=[{"act": "affirm"}, {"act": "bye"}])
    assert len(caller.commits) == 1
    caller = Caller.at_read_back(strategy)
    assert caller.say("okay bye").outcome == "hangup"
    assert not caller.commits


def test_a_slot_that_may_be_relaxed_takes_any_for_as_long_as_nothing_matches(tmp_path):
    slots = "{origin: {}, carrier: {relax: true}, destination: {}}"
    (tmp_path / "task.yaml").write_text(f"goals: {{trip: {{table: {TASKS / 'trains.csv'}, slots: {slots}}}}}")
    wishes = {"origin": "Ghent", "destination": "Porto", "carrier": "Heron"}
    call = askwell.load(tmp_path / "task.yaml", strategy="handcrafted").start(values=wishes)
    assert call.reply("no").acts[0]["act"] == "nomatch"
    assert call.reply(acts=[inform("carrier", "any")]).values["trip"]["carrier"] == "any"


def test_more_is_answered_with_another_row(strategy):
    caller = Caller(strategy)
    caller.wishes["trip"]["carrier"] = "any"
    caller.until(lambda: caller.asks("offer")).say("any others")
    assert caller.asks("offer")


@pytest.mark.parametrize(("answer", "act"), [("no", "handoff"), ("yes", "done")])
def test_a_refused_row_comes_round_only_four_times(strategy, answer, act):
    caller = Caller(strategy, values={"trip": WISHES["trip"]})
    caller.until(lambda: caller.asks("offer"))
    for _ in range(4):
        assert "change something" in caller.say("no").text
    assert caller.say(answer).acts[0]["act"] == act


def test_a_commit_with_nothing_to_read_back_is_proposed_as_often_as_any_question(tmp_path):
    (tmp_path / "task.yaml").write_text("goals: {callback: {commit: true}}")
    call = askwell.load(tmp_path / "task.yaml", strategy="handcrafted").start()
    assert [call.reply(acts=[]).acts[-1]["act"] for _ in range(3)] == ["propose"] * 3
