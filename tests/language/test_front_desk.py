"""A menu whose goals are named as actions, with nothing reworded: what is heard, and what is said."""

from datetime import datetime

import pytest

from askwell.language.context import Context
from askwell.language.understanding import Parser
from askwell.language.wording.replies import Wording
from askwell.task.loading import load_task

TASK = """
order: menu
goals:
  book_appointment:
    cues: [appointment]
    slots:
      pet_name: {type: text}
      first_visit: {type: yesno}
      animal: [dog, cat]
      phone: {type: digits}
  cancel_appointment:
    slots: {email: {type: text}, reason: {type: text}}
  order_food:
    slots:
      bags: {type: number}
      grain_free: {type: yesno}
      address: {type: text}
      delivery: {type: yesno}
      invoice: {type: yesno}
  leave_message:
    slots: {message: {type: text}}
  check_balance:
    slots: {account: [checking, savings], day: [Friday, Monday], activity: [swimming, yoga]}
  order_status:
    slots: {reference: {type: digits}, places: {type: number}}
"""


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    path = tmp_path_factory.mktemp("desk") / "desk.yaml"
    path.write_text(TASK)
    return load_task(path)


def menu(task):
    return {"act": "menu", "goals": [goal.name for goal in task.goals]}


def hear(task, asked, words):
    now = datetime(2030, 3, 13)
    context = Context.asking(task, asked, now) if asked else Context(None, [menu(task)], now)
    readings = Parser(task)(words, context)
    return readings[0].acts if readings else []


def values(acts):
    return {act["slot"]: act["value"] for act in acts if act["act"] == "inform"}


@pytest.mark.parametrize(
    ("asked", "words", "goal"),
    [
        (None, "I want to cancel my appointment", "cancel_appointment"),
        (None, "cancel the vet's appointment", "cancel_appointment"),
        (None, "cancel", "cancel_appointment"),
        (None, "I'd like to book", "book_appointment"),
        ("bags", "cancel my appointment", "cancel_appointment"),
        ("pet_name", "leave a message", "leave_message"),
    ],
)
def test_a_goal_is_named_as_people_say_it(task, asked, words, goal):
    assert hear(task, asked, words) == [{"act": "want", "goal": goal}]


def test_the_appointment_being_made_can_still_be_cancelled(task):
    assert hear(task, "animal", "cancel the appointment") == [{"act": "cancel", "goal": "book_appointment"}]


@pytest.mark.parametrize(
    ("asked", "words", "expected"),
    [
        ("email", "a@example.com", {"email": "a@example.com"}),
        ("email", "it's my.name@example.com, thanks", {"email": "my.name@example.com"}),
        ("email", "ann dot lee at example dot com", {"email": "ann.lee@example.com"}),
        ("pet_name", "07700 900123", {"phone": "07700900123"}),
        ("order_food", "3 sent to 5 High Street", {"bags": 3, "address": "5 High Street"}),
        ("book_appointment", "Biscuit", {"pet_name": "Biscuit"}),
        ("book_appointment", "it's Mr Biscuit", {"pet_name": "Mr Biscuit"}),
        ("book_appointment", "what now", {}),
        ("animal", "he ate 3 yesterday", {}),
        ("reason", "I can't make it", {"reason": "I can't make it"}),
        ("reason", "I don't know", {}),
        ("order_food", "with delivery but no invoice", {"delivery": True, "invoice": False}),
        ("order_food", "delivery no invoice", {"delivery": True, "invoice": False}),
        ("order_food", "delivery is not needed", {"delivery": False}),
        ("check_balance", "check a swim", {"activity": "swimming"}),
        ("check_balance", "yoga on Sunday", {"activity": "yoga", "day": "sunday"}),
        ("order_status", "me and a friend", {"places": 2}),
        ("places", "me and two friends", {"places": 3}),
    ],
)
def test_each_slot_takes_its_own_words_and_no_others(task, asked, words, expected):
    assert values(hear(task, asked, words)) == expected


def test_a_name_that_nobody_asked_for_alone_is_checked(task):
    assert hear(task, "book_appointment", "Biscuit")[0]["near"]


@pytest.mark.parametrize("words", ["that's all", "that's it", "that is everything"])
def test_a_caller_may_begin_as_the_agent_did(task, words):
    context = Context(None, [menu(task)], prompt="That's confirmed. Would you like anything else?")
    assert Parser(task)(words, context)[0].acts == [{"act": "bye"}]


def test_naming_a_slot_while_another_is_checked_reopens_it(task):
    where = {"goal": "order_food", "slot": "address"}
    said = [{"act": "confirm", "goal": "order_food", "slot": "bags", "value": 2}]
    context = Context("order_food", said, given=[{"act": "inform", **where, "value": "1 Mill Lane"}])
    assert Parser(task)("no, the address", context)[0].acts == [{"act": "deny", **where}]


@pytest.mark.parametrize(
    ("column", "cell", "words"),
    [
        ("Price (£)", 9.5, "The price is £9.50."),
        ("Length (minutes)", 45, "The length is 45 minutes."),
        ("Price (£)", "on request", "The price is on request."),
    ],
)
def test_a_headings_unit_goes_with_the_number(task, column, cell, words):
    assert Wording(task)([{"act": "tell", "goal": "order_food", "slot": column, "value": cell}]) == words


def test_the_menu_is_english(task):
    assert Wording(task)([menu(task)]) == (
        "What would you like: to book an appointment, to cancel an appointment, to order food, "
        "to leave a message, to check your balance or your order status?"
    )


@pytest.mark.parametrize(
    ("goal", "act", "words"),
    [
        (
            "book_appointment",
            {"act": "request"},
            "Please tell me the pet name, the animal, the phone number and whether it is a first visit.",
        ),
        ("book_appointment", {"act": "request", "slot": "first_visit"}, "Is it a first visit?"),
        ("book_appointment", {"act": "echo", "slot": "first_visit", "value": False}, "Not a first visit."),
        ("check_balance", {"act": "invalid", "slot": "day"}, "Sorry, I need the day to be Monday or Friday."),
        ("order_food", {"act": "request", "slot": "grain_free"}, "Should it be grain free?"),
        ("order_food", {"act": "echo", "slot": "grain_free", "value": True}, "Grain free."),
    ],
)
def test_default_prompts_fit_the_slots_name(task, goal, act, words):
    assert Wording(task)([{"goal": goal, **act}]) == words
