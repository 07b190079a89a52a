"""Rows that the question does not list: model-labelled cases, in the notation of `test_understanding`."""

import pytest
from language.test_understanding import NOW, cases, confirm, heard, says

from askwell.language.context import Context
from askwell.language.understanding import Parser
from askwell.task.loading import load_task

TASK = """
goals:
  restaurant:
    table: places.csv
    slots: {food: {any: true}}
    details: [address]
  booking:
    slots: {day: {type: date}, name: {type: text}}
    commit: true
  ferry:
    table: boats.csv
    slots:
      leaves: {type: time, match: at_least}
      people: {type: number, min: 1, max: 8}
    commit: true
"""
PLACES = """name,food,address
The Copper Ladle,italian,1 Mill Lane
The Copper Pantry,italian,2 Mill Lane
The Little Garden,italian,3 Mill Lane
The Copper Kettle,thai,4 Mill Lane
"""
BOATS = "boat,leaves\nF28,06:00\nF29,09:15\nF30,18:00\nA2,19:00\n"


@pytest.fixture(scope="module")
def hear(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rows")
    for name, text in {"task.yaml": TASK, "places.csv": PLACES, "boats.csv": BOATS}.items():
        (folder / name).write_text(text)
    task = load_task(folder / "task.yaml")
    parser, tables = Parser(task), {goal.name: goal.table for goal in task.goals}
    given = [*confirm("restaurant", "inform", food="italian"), *confirm("ferry", "inform", leaves="06:00")]

    def offer(goal, *numbers):
        return [says("offer", goal, rows=[tables[goal].rows[number] for number in numbers])]

    crossing = confirm("ferry", leaves="06:00", people=2)
    calls = {
        "first boat": [offer("ferry", 0), offer("ferry", 0)],
        "second boat": [offer("ferry", 0), offer("ferry", 1)],
        "third boat": [offer("ferry", 0), offer("ferry", 1), offer("ferry", 2)],
        "new order": [offer("ferry", 0), [says("done", "ferry")], offer("ferry", 1)],
        "lone place": [offer("restaurant", 2), offer("restaurant", 1)],
        "first places": [offer("restaurant", 1, 2)],
        "more places": [offer("restaurant", 0), offer("restaurant", 1, 2)],
        "crossing": [offer("ferry", 0, 1), crossing],
        "lone crossing": [offer("ferry", 0), offer("ferry", 1), crossing],
        "no row yet": [offer("restaurant", 0, 1), crossing],
        "table": [offer("restaurant", 0, 1), confirm("booking", day="2030-06-07", name="Ann")],
    }
    prompts = {"crossing": "So that's boat F28.", "table": "So that's The Copper Ladle."}

    def hear(question, words):
        *before, said = calls[question]
        turns = [{"agent": acts} for acts in before]
        context = Context(said[-1]["goal"], said, NOW, prompts.get(question, ""), given=given, turns=turns)
        return heard(task, parser, words, context)

    return hear


@cases("""
    first boat : the first one : #1
    new order : the first one : #1
    second boat : no, the first one : more
    second boat : go back to the first one : more
    second boat : the previous one : more
    second boat : yes the one before : more
    second boat : the last one was fine : more
    second boat : the first boat is fine : more
    second boat : okay, F28 : more
    second boat : this one : affirm
    second boat : yes, F29 : #1
    second boat : yes, that's better than the first one : affirm
    third boat : the previous one please : leaves=09:15
    third boat : I'll take the second one : leaves=09:15
    third boat : the original one : more
    lone place : the garden sounds good : more
    lone place : what's the address of the first one :
    lone place : yes, the copper one : affirm
    more places : the first one : #1
    more places : the first one, and I'm back on Friday : #1; booking.day=2030-03-15
    more places : go back to the first one : more
    more places : the previous one : more
""")
def test_an_earlier_row_is_never_the_one_on_offer(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    more places : The Copper Ladle : more
    more places : the ladle : more
    more places : the copper one : #1
    more places : not the Copper Ladle, the Copper Pantry : #1
    first places : The Copper Kettle : food=thai
    first places : The Copper Pantry : #1
    lone place : yes, the Copper Kettle : food=thai
""")
def test_a_name_goes_to_the_row_that_it_fits_most_fully(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    crossing : no, the second one : #2
    crossing : no, boat F29 : #2
    crossing : no, boat F30 : leaves=18:00
    crossing : no, boat F99 : deny
    crossing : no, the third one : deny
    crossing : yes, the first one : affirm
    crossing : not F28 : more
    crossing : a different boat : more
    crossing : no, the boat is wrong : more
    crossing : no, 3 people : deny; people=3
    lone crossing : no, the first one : more
    no row yet : no, the second one : deny
    table : no, wrong restaurant : more restaurant
    table : no, the Copper Pantry : #2
    table : no, the second : deny; day=2030-06-02
    table : no, my name is Copper Pantry : deny; name=Copper Pantry
""")
def test_the_row_can_be_changed_at_a_read_back(hear, question, words, expected):
    assert hear(question, words) == expected
