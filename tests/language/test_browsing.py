"""Looking through rows and booking one: model-labelled cases, in the notation of `test_understanding`."""

import json

import pytest
from language.test_understanding import NOW, cases, confirm, heard, says

from askwell.language.context import Context
from askwell.language.understanding import Parser
from askwell.task.loading import load_task

TASK = """
goals:
  boat:
    table: boats.jsonl
    slots:
      date: {type: date, min: today, any: true, relax: true}
      year: {type: number, match: at_least, any: true}
      cabins: {type: number, any: true}
    details: [member price, price, late fee, cleaning fee, start, end]
  viewing:
    slots:
      name: {type: text}
      day: {type: date, min: today}
      time: {type: time, min: "09:00", max: "17:00"}
      phone: {type: digits, length: 11}
    commit: true
"""
MENU = """
order: menu
goals:
  find_van: {slots: {size: {values: [small, large]}}}
  reserve_van: {slots: {day: {type: date}}}
  pay_bill: {slots: {amount: {type: number}}}
"""
COMMON = {"cabins": 2, "member price": 8, "price": 9, "late fee": 1, "cleaning fee": 2}
BOATS = [
    {"boat": boat, "date": day, "year": year, "start": "10:00", "end": "12:00", **COMMON}
    for boat, day, year in [
        ("Otter", "2030-03-20", 2019),
        ("Puffin", "2030-04-03", 2016),
        ("Curlew", "2030-04-10", 2021),
    ]
]
QUESTIONS = {
    "one": [says("offer", "boat", rows=BOATS[:1])],
    "two": [says("offer", "boat", rows=BOATS[:2])],
    "three": [says("offer", "boat", rows=BOATS)],
    "boat": [says("request", "boat")],
    "date": [says("request", "boat", slot="date")],
    "relax": [says("relax", "boat", slot="date")],
    "propose": [says("propose", "viewing")],
    "viewing": [says("request", "viewing")],
    "when": [says("request", "viewing")],
    "name": [says("request", "viewing", slot="name")],
    "read-back": confirm("viewing", name="Ida Roe", day="2030-03-20"),
}
PROMPTS = {"viewing": "Please tell me the name, the day and the time.", "when": "When can you come?"}


@pytest.fixture(scope="module")
def hear(tmp_path_factory):
    folder = tmp_path_factory.mktemp("boats")
    (folder / "boats.jsonl").write_text("\n".join(map(json.dumps, BOATS)))
    (folder / "task.yaml").write_text(TASK)
    task = load_task(folder / "task.yaml")
    parser = Parser(task)

    def hear(question, words):
        said = QUESTIONS[question]
        return heard(task, parser, words, Context(said[-1]["goal"], said, NOW, PROMPTS.get(question, "")))

    return hear


@cases("""
    one : how much is it? : ?price
    one : what does it cost : ?price
    one : what's the member price : ?member price
    one : what's the fee : ?late fee
    one : when does it finish? : ?end
    one : what time does it begin : ?start
    one : when is it? : ?date
""")
def test_a_question_is_about_the_plainest_column_that_fits(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    two : what's the price on the second? : ?price
    two : the price on the second : ?price
    two : price on the first : ?price
    two : what's the price on the ninth? : date=2030-04-09; ?price
    two : what's the price on the second of May? : date=2030-05-02; ?price
    two : what about on the second? : date=2030-04-02
""")
def test_an_ordinal_in_a_question_about_a_detail_is_a_row(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    boat : anything under twelve thousand pounds :
    boat : something under £12,000 :
    boat : under 40 feet :
    boat : year 2016, under £9,000 : year=2016
    name : fifty pounds :
    name : Ezra Pounds : name=Ezra Pounds
    viewing : put it under Roe : name=Roe
""")
def test_money_is_no_name_year_or_count(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    viewing : Ida Roe, 07700 900456 : phone=07700900456; name~Ida Roe
    viewing : Ida Roe and my number is 07700 900456 : phone=07700900456; name~Ida Roe
    viewing : Sally, Friday at 2 pm : day=2030-03-15; time=14:00; name~Sally
    viewing : Will Roe, Friday : day=2030-03-15; name~Will Roe
    viewing : tomorrow at 2, Tom Hill : day=2030-03-14; time=14:00; name~Tom Hill
    viewing : that's great, Friday at 2 : day=2030-03-15; time=14:00
    viewing : Ideally, Friday : day=2030-03-15
    viewing : Hopefully, Friday : day=2030-03-15
    viewing : Blimey, Friday : day=2030-03-15
    viewing : Fingers crossed, Friday : day=2030-03-15
    viewing : Friday. Weather permitting : day=2030-03-15
    viewing : Friday, thanks, Alexa : day=2030-03-15
    viewing : Friday, not Tom Hill : day=2030-03-15
    when : Ida Roe, Friday : day=2030-03-15
""")
def test_a_name_is_heard_among_other_answers(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    two : the April one : #2
    two : the one in April : #2
    two : I'll take the March one please : #1
    two : how much is the April one? : ?price
    two : the 2016 one : #2
    two : the one from 2019 : #1
    two : the June one :
    two : April the first : date=2030-04-01
    three : the April one :
    one : yes, the April one :
    read-back : yes, the April one :
    date : April one : date=2030-04-01
""")
def test_a_row_is_picked_by_its_month_or_a_figure(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    date : any time in April :
    date : any day in May :
    date : any day next week :
    boat : any date in April, 2 cabins : cabins=2
    relax : yes, any day in April :
    two : anything in May :
    date : any day : date=any
    relax : yes, any day : affirm
""")
def test_any_day_of_a_period_is_not_any_day(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    one : no thanks, I'll leave it : deny; cancel
    two : I think we'll leave it for now, thanks : cancel
    one : no thanks : deny
    one : I'll leave it, what else have you got? : deny; more
    propose : no thanks, I'll leave it : deny
""")
def test_leaving_it_at_an_offer_cancels(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    menu : I'd like to rent a van : >reserve_van
    menu : can I hire a van : >reserve_van
    menu : what's my rent :
""")
def test_to_rent_a_thing_is_to_reserve_it(tmp_path, question, words, expected):
    (tmp_path / "task.yaml").write_text(MENU)
    task = load_task(tmp_path / "task.yaml")
    said = [{"act": question, "goals": [goal.name for goal in task.goals]}]
    assert heard(task, Parser(task), words, Context(None, said, NOW)) == expected
