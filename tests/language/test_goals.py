"""Naming, adding and cancelling goals: model-labelled cases, in the notation of `test_understanding`."""

import pytest
from language.test_understanding import NOW, cases, confirm, heard, says

from askwell.language.context import Context
from askwell.language.understanding import Parser
from askwell.task.loading import load_task

SHOP = """
order: menu
goals:
  pizza:
    slots:
      size: [small, large]
      topping: [ham, olive]
      count: {type: number, min: 1, max: 20}
    commit: true
  drink:
    slots: {size: [small, large], flavour: [cola, lemon]}
    commit: true
  appointment:
    slots: {doctor: [Cole, Ames], weekday: [monday, friday]}
"""
PIZZA = {"size": "large", "topping": "ham", "count": 2}
QUESTIONS = {
    "menu": ("shop", [{"act": "menu", "goals": ["pizza", "drink", "appointment"]}]),
    "size": ("shop", [says("request", "pizza", slot="size")]),
    "pizza": ("shop", confirm("pizza", **PIZZA)),
    "book it": ("travel", [says("propose", "summary")]),
    "car": ("travel", [says("request", "car", slot="days")]),
    "food": ("restaurant", [says("request", "restaurant", slot="food")]),
}


@pytest.fixture(scope="module")
def hear(tmp_path_factory):
    path = tmp_path_factory.mktemp("goals") / "shop.yaml"
    path.write_text(SHOP)
    tasks = {"shop": load_task(path), "travel": load_task("travel"), "restaurant": load_task("restaurant")}
    parsers = {name: Parser(task) for name, task in tasks.items()}

    def hear(question, words):
        name, said = QUESTIONS[question]
        given = confirm("outbound", "inform", origin="Dublin") if name == "travel" else []
        given += confirm("pizza", "inform", **PIZZA) if question == "pizza" else []
        return heard(tasks[name], parsers[name], words, Context(said[-1].get("goal"), said, NOW, given=given))

    return hear


@cases("""
    size : cancel the drink : cancel drink
    size : please cancel my drink : cancel drink
    size : cancel that drink : cancel drink
    size : cancel the small drink : cancel drink
    size : cancel the appointment with Cole : cancel appointment
    size : I don't want the drink, cancel it : cancel drink
    size : cancel the drink and the appointment : cancel drink; cancel appointment
    size : cancel the drink, and a small pizza please : cancel drink; size=small
    size : don't cancel the drink :
    size : what if I cancel the drink :
    pizza : no, cancel the pizza : cancel pizza
    pizza : yes, but cancel the drink : cancel drink
    menu : cancel my appointment : cancel appointment
    food : cancel the booking : cancel booking
    car : cancel the flight : cancel outbound
    car : cancel the booking : cancel
""")
def test_a_goal_is_cancelled_by_name(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    book it : I need a hotel : >hotel
    book it : yes, and I need a hotel : >hotel
    book it : no, I need a hotel first : >hotel
    book it : yes, I don't need a hotel : affirm
    book it : yes, I already have a hotel : affirm
    book it : yes, book the flight out : affirm
    car : I need a hotel in the centre : >hotel; hotel.location=centre
""")
def test_an_earlier_goal_with_no_values_is_named_plainly(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    pizza : yes, and another pizza with olive : affirm; >pizza
    pizza : yes, and I need another pizza : affirm; >pizza
    pizza : yes and one more pizza : affirm; >pizza
    pizza : yes, and another one : affirm; >pizza
    pizza : yes, and a small olive pizza : affirm; >pizza
    pizza : yes, and another pizza and a cola : affirm; >pizza; >drink; drink.flavour=cola
    pizza : yes, and a small cola : affirm; >drink; drink.size=small; drink.flavour=cola
    pizza : yes, and a large drink : affirm; >drink; drink.size=large
    pizza : yes, and three colas : affirm; >drink; drink.flavour=cola
    pizza : yes, and a pizza with olive : affirm; >pizza
    pizza : yes, and I want the small pizza : deny; size=small
    pizza : yes, but a small pizza : deny; size=small
    pizza : yes, and make it a small pizza : deny; size=small
    pizza : yes, and another pizza if it's free : >pizza
    size : a small cola : drink.size=small; drink.flavour=cola
""")
def test_a_further_order_corrects_nothing(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    pizza : cancel that, I want an appointment instead : cancel; >appointment
    pizza : cancel that I want a small drink : cancel; >drink; drink.size=small
    pizza : no, a drink instead : cancel; >drink
    pizza : no, a small cola instead : cancel; >drink; drink.size=small; drink.flavour=cola
    pizza : a drink instead of the pizza : cancel; >drink
    pizza : cancel the pizza and get me a drink : cancel pizza; >drink
    pizza : olive instead, and a drink : deny; >drink; topping=olive
    pizza : start again, a small olive pizza : restart; >pizza; size=small; topping=olive
    pizza : start over, olive : restart; topping=olive
    menu : cancel that, I want a drink : cancel; >drink
    menu : never mind, a drink : >drink
    food : never mind, book for two : >booking; booking.people=2
    food : I'd like to book for two instead : >booking; booking.people=2
""")
def test_one_goal_takes_the_place_of_another(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    menu : a small pizza and a large drink : >pizza; pizza.size=small; >drink; drink.size=large
    menu : a drink, small, and a large pizza : >drink; drink.size=small; >pizza; pizza.size=large
    menu : a drink and an appointment with Cole : >drink; >appointment; appointment.doctor=Cole
    menu : a pizza, a drink and an appointment : >pizza; >drink; >appointment
    size : a large drink and a small pizza : >drink; drink.size=large; size=small
    car : I need a hotel and a flight back : >hotel; >inbound
""")
def test_each_goal_gets_the_values_said_with_it(hear, question, words, expected):
    assert hear(question, words) == expected


def test_another_thing_is_no_order(hear):
    assert ">pizza" not in hear("pizza", "yes, and another thing")
