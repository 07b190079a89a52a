"""A line that boards pets and lets rooms by the hour, in the notation of `test_understanding`."""

from datetime import datetime

import pytest
from language.test_understanding import cases, confirm, notation, says

import askwell
from askwell.language.context import Context
from askwell.language.understanding import Parser
from askwell.task.checking import check_task
from askwell.task.loading import load_task

NOW = datetime(2030, 3, 13, 10)  # a Wednesday
TASK = """
order: menu
goals:
  kennel:
    table: kennels.csv
    slots:
      weight: {type: number, column: Max weight (kg), match: at_least, max: 100}
      budget: {type: number, column: Price per night, match: at_most, any: true}
      age: {type: number}
  stay:
    slots:
      start: {type: date, min: today}
      nights: {type: number, whole: true, min: 1, max: 60}
      drop_off_time: {type: time, min: "08:00", max: "18:00"}
      pet_name: {type: text}
      vaccinated: {type: yesno}
    commit: true
  room:
    slots:
      duration: {values: [30, 60, 90], ask: "For how many minutes?"}
      day_passes: {type: number}
      distance: {type: number}
  measure:
    slots: {feet: {type: number}, inches: {type: number}}
  tailor:
    slots: {height_cm: {type: number, whole: true}}
  callback:
    slots: {day: {type: date}}
    commit: true
"""
UNITLESS = """
order: menu
goals:
  pay:
    slots: {amount: {type: number}}
  order:
    slots: {pizzas: {type: number, ask: "How many, for children under 5 years old?"}}
  loan:
    slots: {salary: {type: number, ask: "What do you earn a year?"}, children: {type: number}}
"""


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kennels")
    (folder / "kennels.csv").write_text("name,Max weight (kg),Price per night\nPaws,40,£24\nHop,5,£7\n")
    (folder / "task.yaml").write_text(TASK)
    return folder / "task.yaml"


@pytest.fixture(scope="module")
def hear(path):
    task = load_task(path)
    parser = Parser(task)
    questions = {
        "read-back": confirm("stay", start="2030-03-15", nights=3),
        "offer": [says("offer", "kennel", rows=task.goals[0].table.rows[:1])],
    }

    def hear(question, words):
        said = questions.get(question)
        context = Context(said[-1]["goal"], said, NOW) if said else Context.asking(task, question, NOW)
        return notation(parser(words, context), context.goal)

    return hear


@cases("""
    weight : 20kg : weight=20
    weight : five hundred grams : weight=0.5
    weight : 2 kilos 300 : weight=2.3
    weight : a kilo and a half : weight=1.5
    weight : fifty pounds : weight~22.68
    weight : two stone four : weight~14.51
    weight : 20 or 25 pounds : weight=9.07|11.34
    weight : six months old and 12 kilos : age=0.5; weight=12
    weight : £30 : budget=30
    budget : twelve pounds fifty : budget=12.5
    budget : twenty a night : budget=20
    budget : £140 per week : budget~20
    budget : two hundred in total : budget~200
    budget : at least twenty : budget~20
    budget : $20 :
    budget : 01632960123 :
    kennel : any price : budget=any
    budget : twenty euros :
    kennel : my 30 kilo dog : weight=30
    kennel : he weighs 60 pounds : weight~27.22
    kennel : a 60 pound labrador : budget~60
    kennel : under £25 : budget=25
    kennel : i walk him twice a day :
    kennel : i called two days ago :
    nights : a fortnight : nights=14
    nights : a couple of weeks : nights=14
    nights : two weeks and three days : nights=17
    nights : two or three weeks : nights=14|21
    nights : a week or two : nights=7|14
    nights : 48 hours : nights=2
    nights : a month : nights~30
    nights : one minute : aside
    duration : an hour and a half : duration=90
    duration : half an hour : duration=30
    duration : one hour thirty : duration=90
    day_passes : two : day_passes=2
    distance : three miles : distance~3
    distance : three kilos :
    measure : five feet ten inches : feet=5; inches=10
    height_cm : five foot ten : height_cm~178
    height_cm : one metre eighty : height_cm=180
""")
def test_a_quantity_is_converted_or_checked_and_never_misread(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    pay : 20 euros 5 cents : amount=20.05
    pay : a pound fifty : amount=1.5
    salary : 3000 a month : salary~36000
    amount : £2m : amount=2000000
    amount : half a million : amount=500000
    amount : 2 to 3 : amount=2|3
    order : two 12 inch pizzas : pizzas=2
    pizzas : one, she's 3 years old : pizzas=1
""")
def test_a_slot_that_names_no_unit(tmp_path, question, words, expected):
    (tmp_path / "task.yaml").write_text(UNITLESS)
    task = load_task(tmp_path / "task.yaml")
    context = Context.asking(task, question, NOW)
    assert notation(Parser(task)(words, context), context.goal) == expected


def test_check_warns_of_a_measure_with_no_unit(path):
    [warning] = check_task(str(path)).warnings
    assert "distance has no unit" in str(warning)


@cases("""
    weight : 20 to 25 : weight=20|25
    drop_off_time : between 9 and 10 : drop_off_time=09:00|10:00
    nights : until friday :
    start : not until friday : start=2030-03-15
    start : tomorrow week : start=2030-03-21
    start : two weeks today : start=2030-03-27
    start : monday for a fortnight : start=2030-03-18; nights=14
""")
def test_the_far_end_of_a_range_fills_no_other_slot(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    pet_name : she's Bella thanks : pet_name=Bella
    pet_name : his name is Rex and he's vaccinated : pet_name=Rex; vaccinated=True
    vaccinated : he is : vaccinated=True
    vaccinated : she hasn't been : vaccinated=False
    vaccinated : he's never been vaccinated : vaccinated=False
    vaccinated : he isn't fully vaccinated : vaccinated=False
    vaccinated : yes except for one : vaccinated~True
""")
def test_a_caller_may_speak_for_another(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    read-back : yes thanks bye : affirm
    read-back : perfect, see you : affirm
    read-back : that's fine, have a nice day : affirm
    read-back : okay bye : bye
    read-back : all right goodbye : bye
    read-back : yes I'll call you back later : bye
    read-back : thanks bye : bye
    read-back : no, bye : deny; bye
    offer : yes thanks bye : affirm; bye
""")
def test_a_goodbye_does_not_take_back_a_plain_yes_to_a_commit(hear, question, words, expected):
    assert hear(question, words) == expected


def test_yes_thanks_bye_commits(path):
    commits = []
    call = askwell.load(path, strategy="handcrafted", commit=commits.append).start(now=NOW)
    call.reply("callback")
    assert call.reply("tomorrow").acts[-1]["act"] == "confirm"
    call.reply("yes thanks bye")
    assert [commit["values"] for commit in commits] == [{"day": "2030-03-14"}]
