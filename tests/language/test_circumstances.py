"""Flowers, repairs, camping and a bus: model-labelled cases, in the notation of `test_understanding`."""

from datetime import datetime

import pytest
from language.test_understanding import cases, confirm, heard, says

import askwell
from askwell.language.context import Context
from askwell.language.understanding import Parser
from askwell.language.wording.replies import Wording
from askwell.task.loading import load_task

NOW = datetime(2030, 3, 13, 10, 0)  # a Wednesday
TASK = """
order: menu
goals:
  bouquet:
    slots:
      flowers: [roses, tulips]
      colour: [red, white, other]
      day: {type: date, min: today}
      recipient: {type: text}
      address: {type: text}
      message: {type: text, any: true}
      vase: {type: yesno}
      payment: [card, cash, on collection]
      phone: {type: digits, length: 11}
    commit: true
  repair:
    slots:
      make: [Ford, BMW]
      registration: {type: text}
      mileage: {type: number}
      floor: {type: number, min: 0, max: 9}
      drop_off_time: {type: time, min: "07:30", max: "17:00"}
      damaged_on: {type: date, max: today}
      cell: {type: digits, length: 10}
  pitch:
    slots:
      arrival: {type: date, min: today}
      nights: {type: number, min: 1, max: 21}
      occupants: {type: number, min: 1, max: 30}
      dogs: {type: number, min: 0, max: 3}
  lodge:
    slots:
      arrival_date: {type: date}
      departure_date: {type: date}
      adults: {type: number, min: 1, max: 9}
      children: {type: number, min: 0, max: 9}
  skip:
    slots:
      delivery_date: {type: date, min: today}
      collection_date: {type: date, min: today}
      vehicle: [none, car, van]
      first_time: {type: yesno}
  bus:
    slots:
      pickup: {type: text}
      destination: {type: text}
      time: {type: time}
  move_home:
    slots:
      from_address: {type: text}
      to_address: {type: text}
      from_account: [current, savings]
      amount: {type: number, ask: "How many pounds?"}
"""
QUESTIONS = {
    "order": confirm("bouquet", flowers="roses", day="2030-03-18", recipient="Sarah Collins", vase=True),
    "monday": confirm("bouquet", day="2030-03-18"),
    "who": confirm("bouquet", recipient="ling wu"),
    "move": confirm("move_home", from_address="nine willow court", to_address="fourteen cedar way"),
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("circumstances") / "task.yaml"
    path.write_text(TASK)
    return path


@pytest.fixture(scope="module")
def task(path):
    return load_task(path)


@pytest.fixture(scope="module")
def hear(task):
    parser = Parser(task)

    def hear(question, words, **more):
        said = QUESTIONS.get(question) or Context.asking(task, question).said
        return heard(task, parser, words, Context(said[-1]["goal"], said, NOW, **more))

    return hear


@cases("""
    order : monday's fine : day=2030-03-18
    order : Yes, Monday is fine. : day=2030-03-18
    order : yes to monday : day=2030-03-18
    order : that works for monday : day=2030-03-18
    order : the roses are right : flowers=roses
    order : okay so that's monday is it : day=2030-03-18
    order : sarah yes :
    order : the day looks good :
    order : correct day :
    order : most of that is right :
    order : the first part is right :
    order : is that all right :
    order : yes and chocolates :
    order : yes and we've got a cat :
    order : yes for now :
    order : yes pending final numbers :
    order : yes the rosses : flowers~roses
    order : actually forget the vase : deny; vase=False
    order : Yes. Also add chocolates. :
    order : yes can you gift wrap them :
    order : yeah scrap the vase : deny; vase=False
    order : everything's right but the day : !day
    order : the flowers are okay but the day isn't : !day
    who : the day is fine :
""")
def test_a_yes_to_part_of_a_read_back_is_no_consent(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    monday : monday's fine : affirm; day=2030-03-18
    monday : the day is right : affirm
    order : monday's fine go ahead : affirm; day=2030-03-18
    order : roses on monday that's all correct : affirm; flowers=roses; day=2030-03-18
    order : yes when does it come : affirm
    order : yes go ahead and do the necessary : affirm
    order : perfect see you monday : affirm; day=2030-03-18
    order : that's the one cheers mate : affirm
""")
def test_a_yes_that_covers_the_read_back_may_name_a_value(hear, question, words, expected):
    assert hear(question, words) == expected


def test_nothing_is_committed_until_the_yes_is_to_all_of_it(tmp_path):
    (tmp_path / "task.yaml").write_text(
        "goals: {visit: {slots: {day: {type: date}, people: {type: number}}, commit: true}}"
    )
    commits = []
    agent = askwell.load(tmp_path / "task.yaml", strategy="handcrafted", commit=commits.append)
    call = agent.start(now=NOW, values={"day": "2030-03-18", "people": 2})
    assert call.reply("Monday's fine").text.endswith("2 people. Is that right?") and not commits
    assert call.reply("yes").outcome == "done" and len(commits) == 1


@cases("""
    bus : i need to be at the airport by nine : destination=the airport
    bus : i need to get to the hospital for a ten o'clock appointment : destination=the hospital
    bus.time : i have to be there for three pm :
    bus.time : my train leaves at eleven fifteen :
    bus.time : my flight is at two so about ten am : time=10:00
    bus.time : i'll be at the door at nine am : time=09:00
    bus.time : the pickup is at nine am : time=09:00
    drop_off_time : i have to be at work by nine : drop_off_time~09:00
    drop_off_time : eight and i'll pick it up at five : drop_off_time=08:00
    bouquet : last time i had roses but this time i'd like tulips : flowers=tulips
    skip : i had the van last time but it's the car : vehicle=car
    bouquet : i usually have roses : flowers~roses
    day : her birthday is on friday : day~2030-03-15
    day : i work monday to friday so saturday : day=2030-03-16
    occupants : it was going to be six but now it's four : occupants=4
    amount : the bill is ninety but i can only pay sixty : amount=90; amount~60
    repair : i need two new tyres for my b m w : make=BMW
""")
def test_a_circumstance_is_not_taken_for_a_wish(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    day : a friday in april : day=2030-04-05|2030-04-12|2030-04-19|2030-04-26
    day : a saturday next month : day=2030-04-06|2030-04-13|2030-04-20|2030-04-27
    day : sometime in june maybe the tenth : day=2030-06-10
    day : i'm away in april so friday : day=2030-03-15
    bouquet : it's her fiftieth birthday :
    day : the second week of april :
    skip : from monday until friday : delivery_date=2030-03-18; collection_date=2030-03-22
    day : saturday in two weeks : day=2030-03-30
    day : her birthday is on the twentieth so the day before : day=2030-03-19
    day : not this friday the one after : day!=2030-03-15; day=2030-03-22
    damaged_on : a friday in february : damaged_on=2030-02-01|2030-02-08|2030-02-15|2030-02-22
    lodge : from friday to sunday : arrival_date=2030-03-15; departure_date=2030-03-17
    pitch : friday to sunday : arrival=2030-03-15; nights=2
""")
def test_a_date_is_read_with_the_rest_of_the_turn(hear, question, words, expected):
    assert hear(question, words) == expected


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("the friday", "04-05"),
        ("the following monday", "04-08"),
        ("the twentieth", "04-20"),
        ("a week later", "04-08"),
    ],
)
def test_an_end_is_counted_from_its_beginning(hear, words, day):
    delivery = confirm("skip", "inform", delivery_date="2030-04-01")
    assert hear("collection_date", words, given=delivery) == f"collection_date=2030-{day}"


def test_no_picks_none_from_a_list(hear):
    assert hear("vehicle", "no vehicle") == "vehicle=none"


def test_the_day_of_leaving_gives_the_nights(hear):
    arrival = confirm("pitch", "inform", arrival="2030-04-05")
    assert hear("nights", "till monday", given=arrival) == "nights=3"
    assert hear("nights", "we're leaving on the twelfth", given=arrival) == "nights=7"
    assert hear("nights", "change it to monday", given=arrival) == "arrival=2030-03-18"


@cases("""
    adults : one adult and my son : adults=1; children=1
    adults : me my son and my wife : adults=2; children=1
    children : my son and my daughter : children=2
    occupants : one adult and my son : occupants=2
    occupants : one adult and my eight year old : occupants=2
    occupants : just me and the wife : occupants=2
    occupants : four plus the birthday boy : occupants=5
    occupants : three not including me : occupants=4
    occupants : two adults and the kids : occupants~4
    occupants : about two dozen : occupants=24
    pitch : two adults and a dog : occupants=2; dogs=1
    dogs : we don't have any : dogs=0
    children : just our son : children=1
    occupants : me my wife and son : occupants=3
    amount : ten pounds a head : amount~10
    floor : we're on the third : floor=3
""")
def test_counts(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    phone : +44 7700 900123 : phone~07700900123
    phone : +44 (0)7700 900123 : phone~07700900123
    phone : plus four four seven seven oh oh nine oh oh one two three : phone~07700900123
    phone : oh oh four four seven seven oh oh nine oh oh one two three : phone~07700900123
    phone : +44 7700 90012 : phone=0770090012...
    phone : +1 415 555 0123 : phone~14155550123
    cell : +1 415 555 0123 : cell~4155550123
    cell : +1 415 555 012 : cell=415555012...
""")
def test_a_country_code_is_never_part_of_a_national_number(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    recipient : john john mcbride : recipient~john mcbride
    recipient : bond james bond : recipient~james bond
    recipient : sam sorry samuel okoro : recipient=samuel okoro
    recipient : Mohammed Ali Mohammed : recipient=Mohammed Ali Mohammed
    recipient : lee lee : recipient=lee lee
    who : no it's ling ling wu : deny; recipient=ling ling wu
    address : my house at six elm close : address=six elm close
    address : she lives at twelve orchard way : address=twelve orchard way
    address : it's going to her work which is unit four riverside park : address=unit four riverside park
    pickup : my house at six elm close : pickup=six elm close
    pickup : i'm at the red lion on market street : pickup=the red lion on market street
    destination : the hospital please i've got an appointment : destination=the hospital
    bus : from six elm close to the station : pickup=six elm close; destination=the station
    move : no it's forty cedar way : deny; to_address=forty cedar way
    message : can it say get well soon : message=get well soon
    message : sorry for your loss : message=sorry for your loss
    message : no message thanks : message=any
    registration : a b one two c d e : registration=AB12CDE
    registration : it's yankee delta six eight kilo lima mike : registration=YD68KLM
    registration : the reg is KP21 TRV : registration=KP21 TRV
""")
def test_a_text_is_kept_without_what_is_said_around_it(hear, question, words, expected):
    assert hear(question, words) == expected


@pytest.mark.parametrize(
    ("acts", "words"),
    [
        (confirm("bouquet", "echo", flowers="roses", payment="cash"), "Roses and paying by cash."),
        (confirm("bouquet", "echo", colour="other"), "Colour other."),
        (confirm("bouquet", "echo", payment="on collection"), "On collection."),
        (confirm("move_home", "echo", amount=50, from_account="savings"), "£50 from savings."),
        (confirm("pitch", "echo", dogs=0), "No dogs."),
        ([says("request", "bouquet", slot="payment")], "How would you like to pay?"),
        ([says("request", "pitch", slot="arrival")], "What's the arrival date?"),
        ([says("request", "move_home", slot="from_account")], "From which account?"),
        (
            [says("which", "move_home", slots=["from_account", "to_address"])],
            "Which should I change: the account it comes from or the address it goes to?",
        ),
        (
            [{"act": "menu", "goals": ["bouquet", "move_home"]}],
            "What would you like: a bouquet or to move home?",
        ),
    ],
)
def test_a_reply_names_a_slot_as_a_person_would(task, acts, words):
    assert Wording(task)(acts) == words
