"""Short conversations in acts, each named for the behaviour that it keeps."""

import pytest
from talking import NO, YES, Talk, inform, want, write_task

from askwell.task.acts import Reading

SHOP = """
order: menu
goals:
  cake: {slots: {size: [small, large], flavour: [lemon, plum]}, commit: true}
  tea: {slots: {size: [small, large], leaf: [green, black]}}
"""
TRIP = """
goals:
  flight:
    slots: {origin: [Porto, Ghent], destination: [Porto, Ghent], day: [Monday, Friday], hour: {type: time}}
"""
PARTY = """
goals:
  party: {slots: {people: {type: number}}}
  room: {slots: {view: [sea, yard], cot: {type: yesno, when: "party.people > 2"}, floor: {type: number}}}
  meal: {slots: {dish: [fish, nuts]}}
"""
ASIDE = {"act": "aside"}
PORTO = {"act": "inform", "slots": ["origin", "destination"], "value": "Porto"}


@pytest.fixture
def talk(tmp_path):
    return lambda text, tables=None, **settings: Talk(write_task(tmp_path, text, **tables or {}), **settings)


def test_two_goals_named_together_are_taken_in_turn_each_with_its_own_values(talk):
    call = talk(SHOP).say(want("tea"), inform("size", "small"), want("cake"), inform("size", "large"))
    assert call.values == {"tea": {"size": "small"}, "cake": {"size": "large"}}
    assert call.said == "request leaf"
    assert call.say(inform("leaf", "green")).said == "done, request flavour"


def test_a_goal_named_with_a_yes_comes_after_the_one_agreed_to(talk):
    call = talk(SHOP).say(want("cake"), inform("size", "large"), inform("flavour", "plum"))
    assert call.say(YES, want("tea")).said == "done, request size"
    assert [act["goal"] for act in call.acts] == ["cake", "tea"]


def test_a_goal_named_in_the_middle_of_another_interrupts_it(talk):
    call = talk(SHOP).say(want("cake"), inform("size", "large")).say(want("tea"), inform("size", "small"))
    assert call.said == "request leaf"
    assert call.say(inform("leaf", "green")).said == "done, request flavour"


@pytest.mark.parametrize("passing_by", [[], [inform("day", "Friday")], [{"act": "help"}]])
def test_a_value_with_two_meanings_outlives_a_turn_that_passes_the_question_by(talk, passing_by):
    call = talk(TRIP).say(PORTO)
    question = call.question
    assert (question["act"], question["value"]) == ("which", "Porto")
    assert call.say(*passing_by).question == question
    assert call.say(inform("destination", "Porto")).said == "request origin"


def test_the_question_of_which_is_not_asked_for_ever(talk):
    assert talk(TRIP).say(PORTO).say().say().said == "sorry, request origin"


def test_ruling_out_one_meaning_leaves_the_other(talk):
    call = talk(TRIP).say(inform("origin", "Ghent")).say(PORTO).say({"act": "deny", "slot": "origin"})
    assert call.values == {"flight": {"origin": "Ghent", "destination": "Porto"}}


def test_two_readings_of_a_time_outlive_a_silence_but_not_a_no(talk):
    eight = {"act": "inform", "slot": "hour", "values": ["08:00", "20:00"]}
    call = talk(TRIP).say(eight)
    assert call.say().question["values"] == ["08:00", "20:00"]
    assert call.start().say(eight).say(NO).said == "request origin"


def test_two_unclear_values_name_each_slot_once(talk):
    assert talk(TRIP).say(PORTO, PORTO | {"value": "Ghent"}).question["slots"] == ["origin", "destination"]


def test_a_slot_goes_as_soon_as_another_goals_value_stops_its_when_holding(talk):
    call = (
        talk(PARTY, accept=1)
        .say(inform("people", 4))
        .say(YES)
        .say(inform("view", "sea"), inform("cot", True))
    )
    assert call.say(inform("people", 2)).values == {"party": {"people": 2}, "room": {"view": "sea"}}


def test_a_finished_goal_is_reopened_when_a_change_makes_its_when_hold(talk):
    call = talk(PARTY).say(inform("people", 2)).say(inform("view", "sea"), inform("floor", 1))
    assert call.said == "done, request dish"
    assert call.say(inform("people", 4)).said.endswith("done, request cot")
    assert call.say(NO).acts[0]["values"] == {"view": "sea", "cot": False, "floor": 1}
    assert call.said == "done, request dish"


def test_rows_are_counted_again_when_a_slot_stops_filtering(talk):
    text = """
goals:
  room:
    table: rooms.csv
    slots: {pet: {type: yesno}, bed: {values: [basket, cage], when: pet}}
"""
    call = talk(text, {"rooms": "name,bed\nAttic,basket\n"}, echo=1)
    assert "nomatch" in call.say(inform("pet", True), inform("bed", "cage")).say(inform("bed", "cage")).said
    assert call.say(inform("pet", False)).question["act"] == "offer"


def test_an_aside_changes_nothing_and_repeats_the_question(talk):
    call = talk(TRIP, echo=1).say(inform("origin", "Porto", 0.9))
    before = call.step
    assert call.said == "echo origin, request destination"
    for _ in range(100):
        call.say(ASIDE)
    assert (call.acts, call.step.state, call.values) == (before.acts[1:], before.state, before.values)


@pytest.mark.parametrize("act", ["repeat", "help"])
def test_asking_for_a_repeat_or_help_moves_no_belief(talk, act):
    call = talk(TRIP).say(inform("origin", "Porto", 0.9))
    beliefs = call.step.why["beliefs"]
    assert call.say({"act": act}).step.why["beliefs"] == beliefs


def test_a_faint_value_neither_replaces_a_known_one_nor_passes_for_an_answer(talk):
    call = talk(TRIP).say(inform("origin", "Porto", 0.99)).say(inform("origin", "Ghent", 0.01))
    assert call.values == {"flight": {"origin": "Porto"}}
    assert call.said == "sorry, request destination"


@pytest.mark.parametrize("beliefs", [True, False])
@pytest.mark.parametrize("confidence", [None, 0, 0.35, 0.5, 0.62, 0.8, 1])
def test_a_yes_or_no_of_ordinary_confidence_is_heard(talk, beliefs, confidence):
    call, order = (
        talk(SHOP, beliefs=beliefs),
        [want("cake"), inform("size", "large"), inform("flavour", "plum")],
    )
    yes = YES | {"confidence": confidence}
    assert "sorry" not in call.say(*order).say(yes).said
    assert call.said == "done, menu" or call.say(yes).said == "done, menu"
    assert call.start().say(*order).say(NO | {"confidence": confidence}).said == "which"


@pytest.mark.parametrize("act", ["affirm", "deny", "cancel", "restart", "bye"])
def test_a_faint_word_neither_commits_nor_throws_anything_away(talk, act):
    call = talk(SHOP).say(want("cake"), inform("size", "large"), inform("flavour", "plum"))
    call.say({"act": act, "confidence": 0.02})
    assert call.said.startswith("sorry, confirm")
    assert call.values == {"cake": {"size": "large", "flavour": "plum"}}


@pytest.mark.parametrize("answer", [YES, NO, inform("size", "large")])
def test_a_caller_who_finds_nothing_wrong_after_all_hears_the_read_back_again(talk, answer):
    call = talk(SHOP).say(want("cake"), inform("size", "large"), inform("flavour", "plum"))
    assert call.say(NO).said == "which"
    assert call.say(answer).said == "confirm size, confirm flavour"


def test_a_caller_who_only_repeats_themselves_is_asked_for_what_is_missing(talk):
    call = talk(TRIP, opens=99)
    replies = [call.say(inform("day", "Friday")).said for _ in range(3)]
    assert replies == ["request", "request", "request origin"]


def test_a_no_whose_correction_is_too_faint_to_take_still_disputes_the_read_back(talk):
    call = talk(SHOP).say(want("cake"), inform("size", "large", 0.999), inform("flavour", "plum", 0.999))
    assert call.say(NO, inform("size", "small", 0.02)).said == "which"


def test_a_guess_is_echoed_where_the_author_forbids_confirming(talk):
    call = talk(TRIP + "rules: [{never: confirm}]").say(inform("origin", "Porto", near=True))
    assert call.said == "echo origin, request destination"
    assert talk(TRIP).say(inform("origin", "Porto", near=True)).said == "confirm origin"


def test_a_doubtful_value_is_echoed_twice_at_most(talk):
    call = talk(TRIP, echo=1, echo_again=1).say(inform("origin", "Porto", 0.6))
    replies = [
        call.acts,
        call.say(inform("destination", "Ghent")).acts,
        call.say(inform("day", "Friday")).acts,
    ]
    echoed = [[act["slot"] for act in acts if act["act"] == "echo"] for acts in replies]
    assert echoed == [["origin"], ["origin", "destination"], ["destination", "day"]]


def test_asking_about_an_offer_supports_only_the_values_that_it_said(talk):
    task = (
        'goals: {hat: {table: hats.csv, slots: [colour, size], offer: "A {colour} one.", details: [price]}}'
    )
    hats = "colour,size,price\nred,small,4\nred,large,5\nblue,small,6\n"
    call = talk(task, {"hats": hats})
    call.say(inform("colour", "red", 0.6), inform("size", "small", 0.6))
    before, after = call.step.why, call.say({"act": "request", "slot": "price"}).step.why
    assert call.question["act"] == "offer"
    assert after["beliefs"]["colour"][0]["probability"] > before["beliefs"]["colour"][0]["probability"]
    assert after["beliefs"]["size"] == before["beliefs"]["size"]


@pytest.mark.parametrize("confidence", [None, 0.9])
def test_a_clear_correction_needs_only_one_more_yes(talk, confidence):
    call = talk(SHOP).say(
        want("cake"), inform("size", "large", confidence), inform("flavour", "plum", confidence)
    )
    assert call.say(NO, inform("size", "small", confidence)).question["act"] == "confirm"
    assert call.say(YES | {"confidence": confidence}).acts[0]["values"] == {
        "size": "small",
        "flavour": "plum",
    }


def test_a_value_that_comes_second_casts_doubt_however_low_its_confidence(talk):
    beliefs = []
    for second in ([], [inform("day", "Friday")]):
        call = talk(TRIP).say(inform("origin", "Porto")).say(inform("destination", "Ghent"))
        readings = [Reading([inform("day", "Monday")], 0.85), Reading(second, 0.01)]
        step = call.manager.hear(call.step.state, readings)
        beliefs.append({each["value"]: each["probability"] for each in step.why["beliefs"]["day"]})
    alone, seconded = beliefs
    assert 0.7 < seconded["Monday"] < alone["Monday"] - 0.05
    assert seconded["Friday"] > 0.05


@pytest.mark.parametrize(("commit", "reply"), [("false", "done, bye"), ("true", "confirm size")])
def test_a_faint_value_beside_a_yes_holds_back_only_a_commit(talk, commit, reply):
    task = f"goals: {{cake: {{slots: {{size: [small, large]}}, commit: {commit}}}}}"
    call = talk(task, accept=0.99).say(inform("size", "small", 0.8))
    assert call.said == "confirm size"
    assert call.say(YES, inform("size", "large", 0.05)).said.endswith(reply)
    assert call.values == {"cake": {"size": "small"}}


def test_a_likely_value_that_was_said_back_is_not_asked_for_again(talk):
    call = talk(TRIP, echo=1).say(inform("origin", "Porto", 0.5))
    assert call.said == "echo origin, request destination"
    assert "ask again" in [each["action"] for each in call.step.why["actions"]]
    call.say(inform("destination", "Ghent", 0.999), inform("day", "Monday", 0.999))
    allowed = [each["action"] for each in call.step.why["actions"]]
    assert "confirm the weakest" in allowed
    assert "ask again" not in allowed


ROOMS = """
goals:
  room:
    table: rooms.csv
    slots: {view: {relax: true}, bed: {relax: true}, floor: {}}
"""
ROOM_TABLE = {"rooms": "name,view,bed,floor\nAsh,sea,twin,top\nElm,yard,king,ground\nOak,park,cot,middle\n"}


def test_a_refusal_to_relax_stands_until_the_caller_wants_something_else(talk):
    call = talk(ROOMS, ROOM_TABLE).say(inform("view", "sea"), inform("bed", "cot"), inform("floor", "ground"))
    assert call.said == "relax view"
    assert call.say(NO).said == "relax bed"
    assert call.say(YES).said == "nomatch, request"
    assert call.say(inform("floor", "middle")).said == "echo floor, relax view"


def test_to_ask_for_another_row_bears_the_offer_s_values_out(talk):
    call = talk(ROOMS, ROOM_TABLE).say(
        inform("view", "sea", 0.7), inform("bed", "twin"), inform("floor", "top")
    )
    before = call.step.why["beliefs"]["view"][0]["probability"]
    assert call.say({"act": "more"}).step.why["beliefs"]["view"][0]["probability"] > before


def test_a_value_that_was_refused_is_asked_for_before_earlier_slots(talk):
    call = talk(TRIP, confirm=0.99).say(inform("hour", "09:00", 0.6))
    assert call.said == "confirm hour"
    assert call.say(NO).said == "request hour"
    assert call.start().said == "greet, request origin"
