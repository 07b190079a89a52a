"""Turns that say two things at once, or that are about something other than the question."""

from dataclasses import replace

import pytest
from runtime.calling import TASKS, WISHES, Caller, inform

import askwell
from askwell.runtime.agent import Agent

YES, NO, MORE = {"act": "affirm"}, {"act": "deny"}, {"act": "more"}
TRIP = f"""
goals:
  trip:
    table: {TASKS / "trains.csv"}
    slots:
      origin:
      destination:
      carrier: {{any: true}}
      people: {{type: number, min: 1, max: 9}}
    commit: true
  meal: {{optional: true, slots: {{dish: [pie, stew]}}}}
  taxi: {{optional: true, slots: {{size: [small, large]}}}}
"""
ROUTE = {"origin": "Porto", "destination": "Ghent", "people": 2}


def choose(row):
    return {"act": "choose", "value": row}


def want(goal):
    return {"act": "want", "goal": goal}


@pytest.fixture
def trip(tmp_path):
    (tmp_path / "trip.yaml").write_text(TRIP)
    agent = askwell.load(tmp_path / "trip.yaml", strategy="handcrafted")
    return lambda **values: agent.start(values=ROUTE | values)


def at_the_bookings_read_back():
    wishes = {"trip": WISHES["trip"] | {"carrier": "any"}, "booking": WISHES["booking"]}
    caller = Caller("handcrafted", values=wishes)
    return caller.until(lambda: caller.asks("confirm") and caller.question["goal"] == "booking")


def test_another_row_at_the_next_goals_read_back_is_no_consent_and_is_the_one_booked():
    caller = at_the_bookings_read_back()
    assert "T2" in caller.say(acts=[YES, choose(2)]).text and not caller.commits
    caller.finish()
    assert caller.commits[0]["earlier"]["trip"]["row"]["train"] == "T2"


def test_more_at_the_next_goals_read_back_goes_back_to_the_offer():
    caller = at_the_bookings_read_back()
    caller.say(acts=[YES, MORE])
    assert caller.asks("offer") and not caller.commits


def test_a_choice_is_kept_beside_a_change_that_the_rows_do_not_rest_on(trip):
    reply = trip(carrier="any").reply(acts=[choose(2), inform("people", 3)])
    assert reply.acts[-1]["act"] == "confirm" and "T2" in reply.text


def test_a_choice_from_an_offer_that_was_cut_off_is_read_back(tmp_path):
    (tmp_path / "trip.yaml").write_text(TRIP)
    agent = askwell.load(tmp_path / "trip.yaml", strategy="handcrafted")
    read_back_first = [agent.strategy.thresholds[0].model_copy(update={"offer_first": 0})] * 3
    agent = Agent(agent.task, agent.noise, replace(agent.strategy, thresholds=read_back_first))
    for interrupted, follows in ((False, "propose"), (True, "confirm")):
        call = agent.start(values=ROUTE | {"carrier": "Swift"})
        assert call.reply(acts=[YES]).acts[-1]["act"] == "offer"
        assert call.reply(acts=[choose(1)], interrupted=interrupted).acts[-1]["act"] == follows


@pytest.mark.parametrize("strategy", ["learnt", "tuned"])
def test_a_denied_value_is_offered_last_to_a_caller_who_does_not_mind(strategy):
    caller = Caller(strategy)
    route = [inform("origin", "Porto"), inform("destination", "Ghent")]
    caller.say(acts=[NO | {"slot": "carrier", "value": "Swift"}])
    caller.say(acts=[*route, inform("carrier", "any")])
    assert caller.until(lambda: caller.asks("offer")).question["rows"][0]["carrier"] == "Heron"


@pytest.mark.parametrize(("answer", "goal"), [(YES, "meal"), (NO, "taxi")])
def test_a_proposal_is_answered_beside_a_wish_for_a_later_goal(trip, answer, goal):
    call = trip(carrier="Swift")
    while call.last.acts[-1]["act"] != "propose":
        call.reply(acts=[YES])
    question = call.reply(acts=[answer, want("taxi")]).acts[-1]
    assert (question["act"], question["goal"]) == ("request", goal)


@pytest.mark.parametrize("command", ["cancel", "restart"])
def test_what_follows_a_command_is_taken_up(strategy, command):
    caller = Caller(strategy, "shop")
    caller.say(acts=[want("balloons"), inform("colour", "red")])
    reply = caller.say(acts=[{"act": command}, want("cake"), inform("flavour", "lemon")])
    assert (reply.values, caller.question["goal"]) == ({"cake": {"flavour": "lemon"}}, "cake")


def test_cancel_drops_the_goal_that_it_names(strategy):
    caller = Caller(strategy, "shop")
    caller.say(acts=[want("balloons"), inform("colour", "red")])
    caller.say(acts=[want("cake"), inform("flavour", "lemon")])
    reply = caller.say(acts=[{"act": "cancel", "goal": "balloons"}])
    assert (reply.values, caller.question["goal"]) == ({"cake": {"flavour": "lemon"}}, "cake")


@pytest.mark.parametrize("beside", [[], [YES]])
def test_a_value_that_does_not_apply_is_not_called_noted(beside):
    caller = Caller("handcrafted", values={"booking": WISHES["booking"] | {"people": 2, "highchair": None}})
    caller.until(lambda: caller.asks("confirm") and caller.question["goal"] == "booking")
    assert "doesn't apply" in caller.say(acts=[*beside, inform("highchair", True)]).text


def test_a_question_between_groups_of_digits_keeps_them(strategy):
    caller = Caller.asked(strategy, "phone")
    caller.say("0 1 9 7")
    caller.say(acts=[{"act": "request", "slot": "platform"}])
    caller.say("0 2 3 4 0 5")
    assert caller.value("phone") == WISHES["booking"]["phone"]


def test_cancel_drops_each_goal_that_it_names(strategy):
    caller = Caller(strategy, "shop")
    caller.say(acts=[want("balloons"), inform("colour", "red"), want("cake"), inform("flavour", "lemon")])
    assert caller.say(acts=[{"act": "cancel", "goal": goal} for goal in ("cake", "balloons")]).values == {}


def test_cancelling_what_this_call_has_not_begun_is_not_called_done(strategy):
    text = Caller(strategy, "shop").say("I want to cancel my cake").text
    assert "nothing to cancel" in text and "dropped" not in text
