"""A cab, a clinic, a bank and a cinema: model-labelled cases, in the notation of `test_understanding`."""

from datetime import datetime

import pytest
from language.test_understanding import cases, confirm, heard, says

from askwell.language.context import Context
from askwell.language.understanding import Parser
from askwell.language.wording.helping import topic
from askwell.language.wording.replies import Wording
from askwell.task.loading import load_task

NOW = datetime(2030, 3, 13, 10, 7)  # a Wednesday
TASK = """
order: menu
goals:
  taxi:
    slots:
      pickup: {type: text}
      destination: {type: text}
      day: {type: date, min: today}
      time: {type: time}
      passengers: {type: number, min: 1, max: 8}
      bags: {type: number, min: 0, max: 8}
      name: {type: text}
    commit: true
  clinic:
    slots:
      registered: {type: yesno, ask: "Are you registered with us?"}
      date_of_birth: {type: date}
      days_in_pain: {type: number, min: 0, max: 90}
      mobile: {type: digits, length: 11}
      dentist: [Dr Patel, Dr Okafor]
  replace_card:
    slots:
      reason: [lost, stolen]
      last_four: {type: digits, length: 4, label: last four digits}
      last_used: {type: date, max: today}
  transfer_money:
    slots:
      amount: {type: number, min: 1, max: 5000}
      sort_code: {type: digits, length: 6}
    commit: true
  cinema:
    slots:
      adults: {type: number, min: 1, max: 10}
      children: {type: number, min: 0, max: 10}
      seats: {values: [front, middle, back], any: true}
      email: {type: text}
"""
RIDE = {"pickup": "fourteen mill lane", "destination": "the airport", "time": "07:15", "passengers": 2}
QUESTIONS = {
    "ride": confirm("taxi", **RIDE, name="Joan Pike"),
    "sum": confirm("transfer_money", amount=50),
    "films": [says("offer", "cinema", rows=[{"film": "Paper Moons"}, {"film": "Uncle Bob"}])],
}


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    path = tmp_path_factory.mktemp("thoughts") / "task.yaml"
    path.write_text(TASK)
    return load_task(path)


@pytest.fixture(scope="module")
def hear(task):
    parser = Parser(task)

    def hear(question, words):
        said = QUESTIONS.get(question) or Context.asking(task, question).said
        context = Context(said[-1]["goal"], said, NOW)
        return heard(task, parser, words, context)

    return hear


@cases("""
    day : march the twenty uh twenty sixth : day=2030-03-26
    day : friday the, uh, the twenty second : day=2030-03-22
    date_of_birth : second of may nineteen uh nineteen fifty eight : date_of_birth=1958-05-02
    name : lee uh lee wong : name=lee wong
    last_four : six um six two one : last_four=6621
    sort_code : forty um forty seven : sort_code=4047...
    transfer_money : sort code forty um forty seven eighty four : sort_code=404784
""")
def test_a_false_start_counts_once_but_not_among_digits(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    day : june the third no the fourth : day=2030-06-04
    day : the third of june sorry july : day=2030-07-03
    day : the third of june no the fourth of july : day=2030-07-04
    date_of_birth : twelfth of april nineteen seventy four sorry seventy five : date_of_birth=1975-04-12
    time : ten thirty sorry forty five : time=10:45|22:45
    mobile : oh seven seven double oh nine double oh one two sorry one three three : mobile~07700900133
    sort_code : one two three no four five six : sort_code=456...
    name : peter sorry it's paul grant : name=paul grant
""")
def test_a_part_that_is_put_right_leaves_the_rest(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    ride : it's jean not joan : deny; name~Jean Pike
    ride : not joan jean : deny; name~Jean Pike
    ride : no it's p y k e : deny; name~Joan Pyke
    ride : forty not fourteen : deny; pickup~forty mill lane
    ride : no it's forty mill lane : deny; pickup=forty mill lane
    ride : the station not the airport : deny; destination~the station
    ride : three not two : passengers=3; passengers!=2
    ride : definitely not joan : deny
    ride : no not joan thanks : deny
    ride : no half past : deny; time~07:30
    ride : no ten to : deny; time~06:50
    ride : fifty not fifteen : deny; time~07:50
    ride : no p m : deny; time=19:15
    sum : no fifteen one five : deny; amount=15
""")
def test_one_word_of_a_read_back_can_be_mended(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    ride : yes that's right on the money : affirm
    ride : yes i said yes : affirm
    ride : yes sorry that's right : affirm
    ride : yes i don't need to change anything : affirm
    ride : yeah no that's perfect : affirm
    ride : yeah no that's okay :
    ride : no that's fine :
    ride : no that's not right : deny
    ride : nothing to change :
    ride : yes well apart from the time : !time
    ride : yes sorry wrong : deny
""")
def test_a_yes_may_be_wordy_but_must_be_plain(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    children : one she's five : children=1
    children : two they're six and nine : children=2
    children : three aged four seven and ten : children=3
    children : two a boy and a girl : children=2
    adults : so they are four : adults=4
    days_in_pain : three six eighty two :
    registered : nine double oh :
    date_of_birth : seventy five :
    clinic : i work until three :
    clinic : one of my fillings has come out :
    passengers : er five i think yeah five : passengers=5
    last_four : the last four are three three eight seven : last_four=3387
    last_four : last four two one nine eight : last_four=2198
""")
def test_a_figure_that_counts_something_else_fills_no_slot(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    days_in_pain : less than a week : days_in_pain~7
    day : friday would be ideal if not monday : day=2030-03-15|2030-03-18
""")
def test_what_is_not_exact_is_checked(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    taxi : i'd like to book a taxi please : aside
    reason : i'd like to make a transfer : >transfer_money
    reason : someone stole it : reason=stolen
    last_used : two days ago : last_used=2030-03-11
    last_used : last night : last_used=2030-03-12
    last_used : at the weekend : last_used=2030-03-09|2030-03-10
    day : i rang two days ago :
    day : next week sometime maybe thursday : day=2030-03-21
    day : i'm away next week so friday : day=2030-03-15
    day : it's friday isn't it : day=2030-03-15
    bags : two big ones and a small one : bags=3
    passengers : three cases : bags=3
    cinema : at the back : seats=back
    seats : not too close to the front : seats!=front
    seats : wherever's free : seats=any
    films : we've already seen uncle bob :
    registered : i'm afraid not : registered=False
    pickup : can you come to the leisure centre : pickup=the leisure centre
    taxi : fourteen mill lane : pickup~fourteen mill lane
    destination : tomorrow : day=2030-03-14
    destination : friday street : destination=friday street
    name : anne baker that's anne with an e : name=anne baker
    name : it's for my son oliver grant : name=oliver grant
    name : third of june nineteen eighty two : clinic.date_of_birth=1982-06-03
    email : tom smith all one word at example dot com : email=tomsmith@example.com
""")
def test_everyday_wordings(hear, question, words, expected):
    assert hear(question, words) == expected


def test_a_terminals_colours_are_no_part_of_the_words(hear):
    assert hear("reason", "\x1b[1;32mstolen\x1b[0m") == "reason=stolen"
    assert hear("name", "\x1b[32mAda\x1b[0m Byron") == "name=Ada Byron"


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (says("request", "replace_card", slot="last_four"), "What are the last four digits?"),
        (says("invalid", "replace_card", slot="last_four"), "Sorry, I need the last four digits."),
        (says("request", "clinic", slot="days_in_pain"), "How many days in pain?"),
        (says("echo", "clinic", slot="days_in_pain", value=1), "1 day in pain."),
        (says("echo", "clinic", slot="dentist", value="Dr Patel"), "With Dr Patel."),
    ],
)
def test_a_slot_is_worded_by_what_it_is(task, act, words):
    assert Wording(task)([act]) == words


def test_the_open_question_names_a_yes_or_no_slot_as_its_author_asks_it(task):
    assert topic(task.goals[1].slots[0]) == "whether you are registered with us"
