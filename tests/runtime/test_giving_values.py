"""Typed conversations, from words to words, under every strategy."""

import pytest
from runtime.calling import Caller


@pytest.mark.parametrize(
    ("words", "values"),
    [
        ("a ticket to Porto", {"destination": "Porto"}),
        ("from Ghent please", {"origin": "Ghent"}),
        ("Porto to Ghent", {"origin": "Porto", "destination": "Ghent"}),
    ],
)
def test_one_mention_fills_one_slot_by_its_cue(strategy, words, values):
    assert Caller(strategy).say(words).values["trip"] == values


def test_a_bare_value_goes_to_the_slot_asked_for_or_else_the_agent_asks_which(strategy):
    caller = Caller(strategy)
    asked = caller.question.get("slot")
    caller.say("Porto")
    if asked not in ("origin", "destination"):
        assert caller.asks("which")
        caller.say("the destination")
        asked = "destination"
    assert caller.last.values["trip"] == {asked: "Porto"}


def test_what_was_given_is_never_asked_for(strategy):
    caller = Caller(strategy)
    caller.until(lambda: caller.question["goal"] == "booking")
    since = len(caller.replies)
    caller.say("a sandwich, for six people", confidence=0.95)
    caller.finish()
    assert not [act for act in caller.said("request", since) if act.get("slot") in ("snack", "people")]
    assert caller.commits[0]["values"].items() >= {"snack": "sandwich", "people": 6}.items()


def test_a_value_for_a_later_goal_is_kept_for_it(strategy):
    caller = Caller(strategy)
    caller.say("from Porto to Ghent, with a sandwich", confidence=0.95)
    caller.finish()
    assert caller.commits[0]["values"]["snack"] == "sandwich"


@pytest.mark.parametrize("words", ["not a pretzel", "anything but the pretzel"])
def test_a_denial_is_never_that_value(strategy, words):
    caller = Caller.asked(strategy, "snack")
    caller.say(words)
    assert caller.value("snack") != "pretzel"


@pytest.mark.parametrize("words", ["I don't mind", "whatever"])
def test_no_preference_is_any_only_where_that_is_allowed(strategy, words):
    caller = Caller.asked(strategy, "snack")
    caller.say(words)
    assert caller.value("snack") == "any"
    caller = Caller.asked(strategy, "people")
    assert "I need a number of people" in caller.say(words).text
    assert caller.value("people") is None


@pytest.mark.parametrize(
    ("slot", "words", "value"),
    [
        ("highchair", "no", False),
        ("highchair", "yes please", True),
        ("dogs", "zero", 0),
        ("snack", "MÖHRE", "Möhre"),
        ("snack", "mohre", "Möhre"),
        ("snack", "Mo\u0308hre", "Möhre"),
        ("snack", "sandwiches", "sandwich"),
        ("phone", "oh one nine seven oh double five twenty three four", "0197055234"),
        ("day", "today", "2027-03-10"),
        ("day", "the third", "2027-04-03"),
        ("day", "Friday", "2027-03-12"),
        ("time", "eight o'clock", "08:00"),
        ("time", "half past two", "14:30"),
        ("name", "my name is Ada Byrne", "Ada Byrne"),
    ],
)
def test_an_answer_reaches_the_commit(strategy, slot, words, value):
    caller = Caller.asked(strategy, slot)
    caller.say(words, confidence=0.95)
    caller.finish()
    committed = caller.commits[0]["values"][slot]
    assert (committed, type(committed)) == (value, type(value))


def test_a_value_out_of_range_gets_the_range_and_leaves_the_earlier_one(strategy):
    caller = Caller.at_read_back(strategy)
    assert "between 1 and 12" in caller.say("make it twenty people").text
    assert caller.value("people") == 3
    assert not caller.commits


def test_a_value_not_on_the_list_gets_the_list(strategy):
    assert "Möhre, sandwich or pretzel" in Caller.asked(strategy, "snack").say("a banana").text


def test_a_near_match_is_confirmed_in_the_author_s_spelling(strategy):
    caller = Caller(strategy)
    assert "Gatwick" in caller.say("from Gatwik", confidence=0.99).text
    assert [act["value"] for act in caller.said("confirm")] == ["Gatwick"]


@pytest.mark.parametrize(
    "turns", [["oh one nine", "seven oh two", "three four oh five"], ["01970", "", "23405"]]
)
def test_groups_of_digits_are_joined_over_turns(strategy, turns):
    caller = Caller.asked(strategy, "phone")
    for words in turns[:-1]:
        reply = caller.say(words)
        assert reply.expects_digits
        assert reply.text.endswith("And the rest?")
        caller.call = caller.agent.resume(caller.call.save())
    caller.say(turns[-1])
    assert caller.value("phone") == "0197023405"


def test_keypad_groups_are_joined_too(strategy):
    caller = Caller.asked(strategy, "phone")
    caller.say(dtmf="0197")
    caller.say(dtmf="023405")
    assert caller.value("phone") == "0197023405"


def test_no_in_the_middle_of_a_number_starts_it_again(strategy):
    caller = Caller.asked(strategy, "phone")
    caller.say("0555")
    assert "start again" in caller.say("no").text
    caller.say("0197023405")
    assert caller.value("phone") == "0197023405"


def test_dates_follow_the_caller_s_time_zone_and_are_read_back_in_full(strategy):
    caller = Caller.asked(strategy, "day", now="2027-03-10T23:30:00+00:00", timezone="Asia/Tokyo")
    caller.say("tomorrow", confidence=0.95)
    caller.finish()
    assert caller.commits[0]["values"]["day"] == "2027-03-12"
    assert any("Friday the 12th of March" in reply.text for reply in caller.replies)


def test_a_time_with_two_readings_in_range_is_asked_about(strategy):
    caller = Caller.asked(strategy, "time")
    caller.say("half past seven")
    assert sorted(caller.question["values"]) == ["07:30", "19:30"]
    caller.say("in the evening")
    assert caller.value("time") == "19:30"


def test_each_number_goes_to_its_own_slot(strategy):
    caller = Caller.asked(strategy, "people")
    caller.say("two on the third at six")
    assert [caller.value(slot) for slot in ("people", "day", "time")] == [2, "2027-04-03", "18:00"]
