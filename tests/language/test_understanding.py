"""Each case is a question, the caller's words, and the acts in a short notation.

`slot=value` informs (`~` if near, `|` between readings or slots, `...` after partial digits), `slot!=value`
and `!slot` deny, `?slot` asks for a detail, `#2` chooses, and `>goal` wants. A slot of another goal has
that goal before it.
"""

from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askwell.language.backchannel import is_backchannel
from askwell.language.context import Context
from askwell.language.understanding import MAX_CHARACTERS, Parser
from askwell.task.acts import check_acts
from askwell.task.loading import load_task

NOW = datetime(2030, 3, 13, 10, 0)  # a Wednesday
TASK = """
order: menu
goals:
  restaurant:
    table: places.csv
    cues: [somewhere to eat]
    slots:
      food: {any: true, synonyms: {italian: [pizza]}}
      area: {any: true}
      pricerange: {any: true, relax: true, label: price range}
    details: [phone, address, postcode]
  booking:
    cues: [book a table]
    slots:
      day: {type: date, min: today}
      time: {type: time, min: "11:00", max: "22:00"}
      people: {type: number, min: 1, max: 12}
      highchair: {type: yesno}
      phone: {type: digits, length: 10}
      name: {type: text}
      note: {type: text, any: true}
  train:
    slots:
      origin: {values: &towns [Porto, Ghent, Nice, London Gatwick, Togo, Kraków, Philadelphia], cues: [from]}
      destination: {values: *towns, cues: [to]}
      departure_date: {type: date}
      return_date: {type: date}
      time: {type: time}
      adults: {type: number, min: 1, max: 9}
      children: {type: number, min: 0, max: 9}
  order:
    slots:
      vegetable: {values: [Möhre, tomato, sweet potato]}
      colour: {values: [green, red]}
      quantity: {type: number, min: 1, max: 20}
  payment:
    slots:
      amount: {type: number}
      code: {type: digits}
      birthday: {type: date, max: today}
      blood: {values: [A+, A-, O+]}
      insured: {values: [yes, no]}
      branch: {values: ["007", "042"]}
      team: {values: [Support, Sales]}
      service: {values: [to go, for here]}
      address: {type: text}
      floor: {values: [1, 2, 3]}
      weekday: {values: [Monday, Thursday]}
      sitting: {values: ["18:00", "20:30"]}
"""
PLACES = """name,food,area,pricerange,phone,address,postcode,opens
The Golden Heron,thai,north,cheap,0101,1 Mill Lane,AB1,09:15
Casa Verde,italian,centre,moderate,0102,2 Mill Lane,AB2,10:30
Little Lantern,chinese,south,expensive,0103,3 Mill Lane,AB3,11:00
Maple Diner,north american,south,cheap,0104,4 Mill Lane,AB4,12:00
"""


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    folder = tmp_path_factory.mktemp("task")
    (folder / "places.csv").write_text(PLACES)
    (folder / "task.yaml").write_text(TASK, encoding="utf-8")
    return load_task(folder / "task.yaml")


@pytest.fixture(scope="module")
def parser(task):
    return Parser(task)


def says(kind, goal, **fields):
    return {"act": kind, "goal": goal, **fields}


def confirm(goal, kind="confirm", **values):
    return [says(kind, goal, slot=slot, value=value) for slot, value in values.items()]


HEADER, *CELLS = (line.split(",") for line in PLACES.splitlines())
ROWS = [dict(zip(HEADER, cells, strict=True)) for cells in CELLS]
QUESTIONS = {
    "read-back": confirm("booking", day="2030-06-07", time="19:00", people=2),
    "confirm thai": confirm("restaurant", food="thai"),
    "confirm trip": confirm("train", origin="Porto", destination="Ghent"),
    "confirm name": confirm("booking", name="Ada Barron"),
    "echo origin": [*confirm("train", "echo", origin="Porto"), says("request", "train", slot="destination")],
    "echo food": [*confirm("restaurant", "echo", food="thai"), says("request", "restaurant", slot="area")],
    "select food": [says("select", "restaurant", slot="food", values=["thai", "chinese"])],
    "select time": [says("select", "train", slot="time", values=["08:00", "20:00"])],
    "select people": [says("select", "booking", slot="people", values=[2, 10])],
    "select day": [says("select", "booking", slot="day", values=["2030-04-03", "2031-03-04"])],
    "which end": [says("which", "train", slots=["origin", "destination"], value="Porto")],
    "which wrong": [says("which", "booking", slots=["day", "time", "people"])],
    "relax": [says("relax", "restaurant", slot="pricerange")],
    "propose": [says("propose", "booking")],
    "menu": [{"act": "menu", "goals": ["restaurant", "booking", "train"]}],
    "offer": [says("offer", "restaurant", rows=ROWS[:1])],
    "offers": [says("offer", "restaurant", rows=ROWS[:3])],
}


def context(question, **more):
    goal, _, slot = question.partition(".")
    said = QUESTIONS.get(question) or [says("request", goal, **({"slot": slot} if slot else {}))]
    return Context(said[-1].get("goal"), said, NOW, **more)


def notation(readings, focus):
    def one(act):
        slot = "|".join(act.get("slots", [act.get("slot", "")]))
        slot = slot if act.get("goal", focus) == focus else f"{act['goal']}.{slot}"
        value = "|".join(map(str, act.get("values", [act.get("value", f"{act.get('partial')}...")])))
        if act["act"] == "deny" and "slot" in act:
            return f"{slot}!={value}" if "value" in act else f"!{slot}"
        forms = {"inform": f"{slot}{'~' if act.get('near') else '='}{value}", "request": f"?{slot}"}
        forms |= {"choose": f"#{value}", "want": f">{act.get('goal')}"}
        return forms.get(act["act"], f"{act['act']} {act.get('goal', '')}".strip())

    return "; ".join(map(one, readings[0].acts)) if readings else ""


def heard(task, parser, words, context):
    """What the words come to in this notation, once their acts have been checked."""
    readings = parser(words, context)
    for reading in readings:
        check_acts(task, reading.acts)
    return notation(readings, context.goal)


def cases(table):
    rows = [
        [cell.strip() for cell in line.split(" : ")]
        for line in (table + " ").replace("\n", " \n").splitlines()
    ]
    return pytest.mark.parametrize(("question", "words", "expected"), [row for row in rows if row != [""]])


@pytest.fixture
def hear(task, parser):
    def hear(question, words, keys=False, **more):
        return heard(task, parser.keypad if keys else parser, words, context(question, **more))

    return hear


@cases("""
    train : A ticket to Porto : destination=Porto
    train : Porto to Ghent : origin=Porto; destination=Ghent
    train.destination : porto to ghent : origin=Porto; destination=Ghent
    train.origin : Porto : origin=Porto
    train.origin : to Porto : destination=Porto
    train.origin : I want to leave Porto : origin=Porto
    train : Porto : origin|destination=Porto
    train : to ghent from porto : destination=Ghent; origin=Porto
    train : I want to go to Nice : destination=Nice
    train : a nice day to go :
    train : 2 adults 3 children : adults=2; children=3
    train : one adult and no children : adults=1; children=0
    train : leaving on the 20th and back on the 25th : departure_date=2030-03-20; return_date=2030-03-25
    train : from the 3rd to the 5th of June : departure_date=2030-06-03; return_date=2030-06-05
    train : from May 28 until the 2nd : departure_date=2030-05-28; return_date=2030-06-02
    order.colour : Green, six of them : colour=green; quantity=6
    order : three tomatoes : quantity=3; vegetable=tomato
    order : the green one : colour=green
    restaurant : um cheap uh thai food in the north : pricerange=cheap; food=thai; area=north
    restaurant : north american food : food=north american
    restaurant : pizza, moderately priced, in the center : food=italian; pricerange=moderate; area=centre
    restaurant.food : thai, for four people : food=thai; booking.people=4
    train : to Ghent on Friday at 9am : destination=Ghent; departure_date=2030-03-15; time=09:00
    booking : number 6 9 3, 9 4 0, 1 6 3 3 and 9 people : phone=6939401633; people=9
    booking.people : four people in two cars : people=4
    booking.people : two adults and one child : people=3
    booking.people : me and two friends : people=3
    booking.time : between 7 and 8 : time=19:00|20:00
    restaurant.food : thai or chinese : food=thai|chinese
    booking : Two on the third at seven : people=2; day=2030-04-03; time=19:00
    booking.time : for two at seven : people=2; time=19:00
    booking : tomorrow at seven thirty for four : day=2030-03-14; time=19:30; people=4
""")
def test_each_value_goes_to_its_own_slot(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    restaurant.food : Not Italian : food!=italian
    restaurant.area : anything but the north : area!=north
    restaurant.area : anywhere except the north or the south : area!=north; area!=south
    restaurant : I don't want Thai food : food!=thai
    restaurant.food : no thai : food!=thai
    restaurant : nothing too expensive : pricerange!=expensive
    restaurant : chinese rather than thai : food=chinese; food!=thai
    restaurant : I don't really like Thai : food!=thai
    restaurant : I can't stand pizza : food!=italian
    restaurant : don't want anything expensive : pricerange!=expensive
    train.origin : not from Porto, to Porto : origin!=Porto; destination=Porto
    restaurant.area : doesn't make a difference : area=any
    restaurant.area : I don't care about the view :
    restaurant : why not thai : food=thai
    restaurant.food : I'm not sure, maybe thai : food=thai
    booking.day : not on Friday : day!=2030-03-15
    booking.people : not four : people!=4
    restaurant.food : I don't mind : food=any
    restaurant.area : whatever : area=any
    restaurant.area : it doesnt matter : area=any
    restaurant.area : anywhere is fine : area=any
    booking.day : whatever : day=any
    restaurant.food : any part of town : area=any
    restaurant : thai, and I don't care about the price : food=thai; pricerange=any
    restaurant : the area doesn't matter : area=any
    restaurant : any area or price : area=any; pricerange=any
    restaurant.area : is there any thai food : food=thai
    booking.note : I don't mind : note=any
""")
def test_denials_and_no_preference(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    booking.highchair : No : highchair=False
    booking.highchair : yes please : highchair=True
    booking.highchair : we do : highchair=True
    booking.highchair : no we don't need a high chair : highchair=False
    booking.highchair : I'm not sure :
    booking : with a highchair : highchair=True
    booking.time : no highchair : highchair=False
    payment.insured : nope : insured=no
    train.children : zero : children=0
    train.children : none : children=0
    booking : twenty : people=20
    booking : yesterday : day=2030-03-12
    booking.people : twenty : people=20
    booking.people : just me : people=1
    booking.people : my wife and I : people=2
    booking.time : nine in the morning : time=09:00
    booking.day : February 30 : day=february 30
    restaurant.food : Martian food please : food=Martian
    restaurant.food : what do you have : help
    restaurant.food : the weather is terrible over here in winter :
    payment.amount : $1,250.50 : amount=1250.5
    payment.amount : twelve dollars and five cents : amount=12.05
    payment.amount : a hundred and twenty quid : amount=120
    payment.amount : two and a half thousand : amount=2500
    payment.amount : twelve fifty : amount=12.5|1250
    booking.people : for : people~4
    booking : cancel the highchair : highchair=False
    booking : is there a highchair :
    booking.phone : I don't have one :
    restaurant.food : asdfghjkl :
    payment.amount : minus five : amount=-5
    payment.branch : double oh seven : branch=007
    payment.team : customer support : team=Support
    payment.service : I'd like it to go : service=to go
    payment.address : it's flat 2, 14 High Street : address=flat 2, 14 High Street
    payment.address : I live at 221B Baker Street : address=221B Baker Street
    payment.floor : two : floor=2
    payment.floor : the second floor : floor=2
    payment.weekday : tomorrow : weekday=Thursday
    payment.sitting : half past eight : sitting=20:30
    payment.blood : A- : blood=A-
""")
def test_answers_of_every_type_even_if_not_allowed(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    order.vegetable : MÖHRE : vegetable=Möhre
    order.vegetable : mohre : vegetable=Möhre
    order.vegetable : mo\u0308hren : vegetable~Möhre
    order.vegetable : sweet potatoes : vegetable=sweet potato
    restaurant.food : itallian : food~italian
    restaurant.food : tie : food~thai
    restaurant : north amercan : food~north american
    restaurant : something cheaper : pricerange~cheap
    train : to filadelfia : destination~Philadelphia
    train.origin : Gatwick : origin~London Gatwick
    restaurant : a heap of things :
""")
def test_spelling_is_forgiven_and_a_near_match_says_so(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    payment.code : oh one nine seven oh : code=01970
    payment.code : double five triple oh : code=55000
    payment.code : twenty three forty : code=2340
    payment.code : it's 007 : code=007
    booking.phone : (555) 010-9999 : phone=5550109999
    booking.phone : eight hundred five five five one two one two : phone=8005551212
    booking.phone : five five five : phone=555...
    booking.phone : 555 010 9999 1 : phone=55501099991
    booking.time : my number is 555 010 9999 : phone=5550109999
    booking.day : today : day=2030-03-13
    booking.day : the day after tomorrow : day=2030-03-15
    booking.day : next Friday : day=2030-03-15
    booking.day : Wednesday : day=2030-03-20
    booking.day : Friday next week : day=2030-03-22
    booking.day : a week on Friday : day=2030-03-22
    booking.day : the third : day=2030-04-03
    booking.day : the thirty first : day=2030-03-31
    booking.day : in three days : day=2030-03-16
    booking.day : Friday the 5th of April : day=2030-04-05
    booking.day : jan 2 : day=2031-01-02
    booking.day : 2030-12-24 : day=2030-12-24
    booking.day : 25/12 : day=2030-12-25
    booking.day : 4/5/2030 : day=2030-05-04|2030-04-05
    payment.birthday : may twenty first nineteen sixty two : birthday=1962-05-21
    payment.birthday : june third : birthday=2029-06-03
    payment.birthday : eleven twenty seven fifty seven : birthday=1957-11-27
    payment.birthday : May 9th, 62 : birthday=1962-05-09
    payment.birthday : 1 16 48 : birthday=1948-01-16
    payment.birthday : 71757 : birthday=1957-07-17
    payment.birthday : FEB181964 : birthday=1964-02-18
    booking.day : a week today : day=2030-03-20
    booking.day : this weekend : day=2030-03-16|2030-03-17
    booking.day : on Fridy : day~2030-03-15
    booking.time : sevenish : time=19:00
    booking.time : 330 p.m. : time=15:30
    train.time : in half an hour : time=10:30; departure_date=2030-03-13
    booking.time : eight o'clock : time=20:00
    booking.time : half past seven : time=19:30
    booking.time : quarter to one : time=12:45
    booking.time : seven oh five : time=19:05
    booking.time : noon : time=12:00
    train.time : eight o'clock : time=08:00|20:00
    train.time : 8 p.m. : time=20:00
    train.time : 08:15 : time=08:15
    train.time : 1930 : time=19:30
    train.time : twelve thirty am : time=00:30
    train.time : ten to six in the morning : time=05:50
    booking : tomorrow evening at 6 : day=2030-03-14; time=18:00
""")
def test_digits_dates_and_times(hear, question, words, expected):
    assert hear(question, words) == expected


def test_groups_of_digits_join_until_the_length_fits(hear):
    assert hear("booking.phone", "oh one oh", digits="555") == "phone=555010..."
    assert hear("booking.phone", "double oh", digits="555") == "phone=55500..."
    assert hear("booking.phone", "double nine double nine", digits="555010") == "phone=5550109999"
    assert hear("booking.phone", "555 010 9999", digits="555") == "phone=5550109999"
    assert hear("booking.phone", "no sorry four four four", digits="555") == "phone=444..."
    assert hear("booking.phone", "9999", keys=True, digits="555010") == "phone=5550109999"


@cases("""
    booking.name : Ada Byron : name=Ada Byron
    booking.name : um, my name is José García, thanks : name=José García
    booking.name : it's O'Neill : name=O'Neill
    booking.name : April North : name=April North
    booking.name : Will : name=Will
    booking.name : under Smith please : name=Smith
    booking.name : s m i t h : name=Smith
    booking.name : ada byron for four people : people=4; name=ada byron
    booking.name : sorry, make it four people : people=4
    booking.name : Ada Biron, B Y R O N : name=Ada Byron
    booking.name : I would like it to be under Anna May : name=Anna May
    booking.name : <b>{Ada}</b> : name=<b>{Ada}</b>
    booking.name : Smith, 555 010 9999 : phone=5550109999; name=Smith
    booking.name : Ada 👍 : name=Ada
    booking.note : I don't want the door, or nuts. Thanks! : note=I don't want the door, or nuts
    booking.name : why do you need that :
    booking.name : I don't know :
    booking.name : thank you :
    booking.time : at seven, and the name is Lee : time=19:00; name=Lee
    booking : a table for two under Smith : people=2; name=Smith
    booking.note : no onions, and help with the stairs : note=no onions, and help with the stairs
    booking.note : no : note=any
    confirm name : no, Ada Byron : deny; name=Ada Byron
    confirm name : no that's wrong : deny
""")
def test_free_text(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    echo origin : Sorry, I meant Gatwick : origin~London Gatwick
    echo origin : no, Ghent : origin=Ghent
    echo origin : Ghent : destination=Ghent
    echo origin : not Porto, Ghent : origin!=Porto; origin=Ghent
    echo food : no : food!=thai
    echo food : that's wrong : food!=thai
    train : to Porto, sorry, Ghent : destination=Ghent
    booking.people : four no five : people=5
    read-back : No : deny
    read-back : that's not right : deny
    read-back : The date is wrong : !day
    read-back : no, the time : !time
    read-back : can I change the number of people : !people
    read-back : the day is right but the time is wrong : !time
    read-back : Yes, but make it four : deny; people=4
    read-back : yes at eight : deny; time=20:00
    read-back : no, the ninth : deny; day=2030-06-09
    read-back : nope, Saturday : deny; day=2030-03-16
    read-back : not Friday : day!=2030-06-07
    read-back : yes, two people : affirm; people=2
    confirm trip : Porto is wrong : origin!=Porto
    confirm trip : change the origin to Nice : deny; origin=Nice
    confirm thai : no chinese : deny; food=chinese
    confirm thai : yes in the north : affirm; area=north
    confirm thai : I don't care : deny; food=any
    restaurant.area : I also need a train to Ghent : >train; train.destination=Ghent
""")
def test_repair(hear, question, words, expected):
    assert hear(question, words) == expected


def test_a_correction_goes_to_the_slot_that_has_a_value(hear):
    origin, trip = (
        confirm("train", "inform", origin="Porto"),
        confirm("train", "inform", origin="Porto", destination="Ghent"),
    )
    assert hear("train.destination", "sorry, I meant Nice", given=origin) == "origin=Nice"
    assert hear("train", "Ghent", given=origin) == "destination=Ghent"
    assert hear("train.destination", "Ghent", given=origin) == "destination=Ghent"
    assert hear("train.destination", "no, to Ghent", given=origin) == "destination=Ghent"
    assert hear("train.time", "no, Togo", given=trip) == "destination=Togo"
    assert hear("train.time", "not Porto", given=trip) == "origin!=Porto"
    assert (
        hear("train.children", "sorry I meant five", given=confirm("train", "inform", adults=4)) == "adults=5"
    )
    assert (
        hear("booking.people", "sorry I meant eight", given=confirm("booking", "inform", time="19:00"))
        == "time=20:00"
    )


CONSENT = (
    "yes|Yeah, that's right.|ok|sounds good|go ahead|no problem|yes that's all|book it|nothing's wrong|"
    "brilliant|bang on|absolutely|confirm please|yes confirm the booking|ok great thanks a million|"
    "yeah that's what i wanted cheers mate|yes please go ahead and book that for me|yes book it right away|"
    "yes and can you send me a text"
)
NO_CONSENT = (
    "Yesterday|I'm not sure||Right, uh-huh|mm-hmm|thank you|yes but|yes, wait|okay let me ask my wife|"
    "is that right?|good morning|not okay|yes if it is free|maybe|I can't confirm that|don't go ahead|"
    "yes, no|I didn't say yes|yes, cancel it|sure?|I don't think that's right|yes, a different day|"
    "that's fine apart from the time|do I say yes|No, I'm sorry. I'd like to try elsewhere|"
    "yes, make it umpteen|I'm not sure, yes|yes, I mean no|yes, well, actually|I would like a pony|"
    "i need to correct that|can you correct the time|can you confirm the time|please confirm the deposit|"
    "i'll call back to confirm|before i confirm how much is it|absolutely ridiculous|i doubt that's right|"
    "yes can you hear me|yes i'm still here|yes assuming it's on time|yes a bit later|yes plus my son|"
    "yes almost|that's partly correct|that's fine i'll walk|okay i'll think about it|yes i'll let you know|"
    "yes i need to check with my wife|ok so what time was that|yes can i have a bigger table"
)


@pytest.mark.parametrize("words", CONSENT.split("|"))
def test_consent(hear, words):
    assert hear("read-back", words) == "affirm"


@pytest.mark.parametrize("words", NO_CONSENT.split("|"))
def test_what_is_no_consent(hear, words):
    assert "affirm" not in hear("read-back", words)


@cases("""
    select food : the second one : food=chinese
    select food : thai : food=thai
    select food : neither : deny
    select food : no, italian : food=italian
    select food : either : food=any
    select time : in the evening : time=20:00
    select time : a.m. : time=08:00
    select time : the later one : time=20:00
    select people : two : people=2
    select people : the second : people=10
    select day : the third : day=2030-04-03
    select day : April : day=2030-04-03
    which end : from : origin=Porto
    which end : that's my destination : destination=Porto
    which end : I'm leaving from there : origin=Porto
    which end : going to : destination=Porto
    which end : to Porto : destination=Porto
    which end : the first : origin=Porto
    which end : not the origin : origin!=Porto
    which wrong : the time : !time
    which wrong : the date and the time : !day; !time
    which wrong : the last one : !people
    which wrong : all of them : !day; !time; !people
    which wrong : it should be four people : people=4
    relax : sure : affirm
    relax : I don't mind : affirm
    relax : no : deny
    relax : try moderate : pricerange=moderate
    propose : yes, for two : affirm; people=2
    propose : I'd like to book a table : affirm
    propose : I don't need a booking : deny
    propose : no thanks, that's all : deny
    menu : somewhere to eat : >restaurant
    menu : a train to Porto : >train; train.destination=Porto
    menu : yes : affirm
    menu : six green balloons : order.quantity=6; order.colour=green
    payment : the first : birthday=2030-03-01
    menu : the second : >booking
    menu : no, that's all : bye
    offers : the second one : #2
    offers : number three : #3
    offers : two : #2
    offers : the last one please : #3
    offers : I'll take Casa Verde : #2
    offers : the heron : #1
    offers : little lantren : #3
    offers : the italian one : #2
    offers : the nine fifteen : #1
    offers : not the first, the second : #2
    offers : how about chinese : food=chinese
    offers : two on the third at seven : booking.people=2; booking.day=2030-04-03; booking.time=19:00
    booking.time : oh one six three two :
    offer : that's too expensive : pricerange!=expensive
    read-back : seven is too early : time!=19:00
    read-back : Friday doesn't work : day!=2030-06-07
    read-back : I don't want to cancel : deny
    relax : ok, try expensive : pricerange=expensive
    which end : it's where I'm going : destination=Porto
    offers : whichever : #1
    offers : what's the number of the second one : ?phone
    offers : none of those : deny
    offer : that one : affirm
    offer : sounds good : affirm
    offer : anything else? : more
    offer : what's the phone number and the address : ?phone; ?address
    offer : okay where is it : ?address
    offer : phone number and the price range : ?phone; ?pricerange
    offer : a different area : !area
    restaurant : hi, I'm looking for a restaurant : aside
    read-back : first :
    offer : post code : ?postcode
    offer : how much does it cost : ?pricerange
    offer : what kind of food do they serve : ?food
    offer : is it expensive : ?pricerange
    offer : how about italian food : food=italian
    offer : can you repeat the phone number : ?phone
    offer : thank you goodbye : bye
    offer : yes, book a table for two : affirm; >booking; booking.people=2
""")
def test_every_kind_of_question(hear, question, words, expected):
    assert hear(question, words) == expected


EVERY_QUESTION = [
    *QUESTIONS,
    "restaurant",
    *(f"booking.{slot}" for slot in ["day", "time", "people", "highchair", "phone", "name", "note"]),
]
COMMANDS = {
    "Cancel": "cancel",
    "start again": "restart",
    "can you repeat that": "repeat",
    "help": "help",
    "I need some help please": "help",
    "a person, please": "human",
    "can I speak to someone": "human",
    "bye": "bye",
    "hold on a second": "aside",
}


@pytest.mark.parametrize("question", EVERY_QUESTION)
def test_commands_work_at_every_question(hear, question):
    assert {words: hear(question, words) for words in COMMANDS} == COMMANDS


@cases("""
    restaurant : help me find thai food : food=thai
    booking.people : one person : people=1
    read-back : don't cancel :
    booking : never mind, Friday : day=2030-03-15
""")
def test_a_commands_word_in_passing_is_no_command(hear, question, words, expected):
    assert hear(question, words) == expected


@pytest.mark.parametrize("question", EVERY_QUESTION)
def test_what_is_not_understood_yields_nothing(hear, question):
    foreign = [
        "No entiendo, quiero comida italiana",
        "je voudrais une table",
        "我想订一张桌子",
        "Привет",
        "bonjour",
    ]
    for words in [
        "",
        "  ",
        "👍🍕",
        "...",
        "um",
        "Thank you.",
        "[noise]",
        "thai " * 20,
        "x" * MAX_CHARACTERS + " thai",
        *foreign,
    ]:
        assert hear(question, words) == "", words


def test_the_agents_own_prompt_fills_and_confirms_nothing(hear):
    prompt = "A table for two on Friday at seven. Is that right?"
    for echo in (prompt, "a table for two on friday at seven is that right", "at seven is that right"):
        assert hear("read-back", echo, prompt=prompt) == ""
    assert hear("read-back", prompt + " Yes.", prompt=prompt) == "affirm"
    assert hear("read-back", "a table for four", prompt=prompt) == "deny; people=4"
    assert hear("select food", "thai or chinese", prompt="Was that Thai or Chinese?") == ""
    assert hear("select food", "chinese", prompt="Was that Thai or Chinese?") == "food=chinese"
    assert hear("booking.name", "what name is it under", prompt="What name is it under?") == ""


def test_a_backchannel_is_told_from_an_answer():
    assert all(map(is_backchannel, ["Right, uh-huh", "mm-hmm", "okay", "I see"]))
    assert not any(map(is_backchannel, ["no", "yes", "right, Porto", "stop"]))


@cases("""
    booking.people : 4# : people=4
    booking.phone : 555 : phone=555...
    booking.phone : 555# : phone=555
    payment.code : 0197 : code=0197
    payment.amount : 12*50 : amount=12.5
    booking.time : 730 : time=19:30
    train.time : 0730 : time=07:30
    booking.day : 1225 : day=2030-12-25
    booking.day : 20301225 : day=2030-12-25
    booking.highchair : 2 : highchair=False
    train.children : 0 : children=0
    read-back : 1 : affirm
    read-back : 2 : deny
    offers : 2 : #2
    offer : 2 : deny
    menu : 3 : >train
    select food : 2 : food=chinese
    select people : 2 : people=2
    which wrong : 2 : !time
    restaurant.food : 0 : human
    restaurant.food : * : repeat
    restaurant.food : 7 :
""")
def test_keypad(hear, question, words, expected):
    assert hear(question, words, keys=True) == expected


def test_hypotheses_that_mean_the_same_pool_their_confidence(parser):
    heard = [("chinese", 0.4), ("thai", 0.3), ("thai food", 0.2), ("blah", 0.05)]
    readings = parser.nbest(heard, context("restaurant.food"))
    assert [(reading.acts[0]["value"], reading.confidence) for reading in readings] == [
        ("thai", 0.5),
        ("chinese", 0.4),
    ]


@pytest.mark.parametrize("constant", [None, 0, 1])
def test_without_confidences_the_order_of_hypotheses_counts(parser, constant):
    first, second = parser.nbest([("thai", constant), ("chinese", constant)], context("restaurant.food"))
    assert first.acts[0]["value"] == "thai" and 1 > first.confidence > second.confidence > 0


def test_doubt_about_the_wording_of_a_long_sentence_is_little_doubt_about_its_meaning(parser):
    long = [
        ("i am looking for a place with thai food", 0.1),
        ("im looking for the place with thai food", 0.1),
    ]
    assert parser.nbest(long, context("restaurant"))[0].confidence > 0.8
    assert parser.nbest([("thai", 0.1), ("um thai", 0.1)], context("restaurant"))[
        0
    ].confidence == pytest.approx(0.2)


def test_an_unlikely_hypothesis_gives_its_values_but_no_command(parser):
    heard = [("thank you", 0.8), ("bye", 0.1), ("yes thai", 0.05)]
    assert notation(parser.nbest(heard, context("confirm thai")), "restaurant") == "food=thai"


def test_a_span_shows_where_the_value_was_said(parser):
    text = "Um, twenty-one people at half past seven"
    assert [text[slice(*act["span"])] for act in parser.read(text, context("booking"))] == [
        "twenty-one",
        "half past seven",
    ]


WORDS = """
    no yes not any the a to from at on one two second third 0 30 99 1930 2030 7:30 25:99 3/4 0/0/0 0000
    99999999999999999999 half past may friday next week in days hundred point double oh thai north Porto
    name is under wrong date or but sorry pm evening of people highchair , . ? - $ ² ٣ ½ n't last number
    dollars and child between now cancel asap later earlier cheapest an hour more me my wife plus after before
    day month lunchtime kilo pence zeros so x dot am this afternoon couples last 12th 31st
"""


@settings(max_examples=1500)
@given(
    st.sampled_from(EVERY_QUESTION),
    st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join) | st.text(),
)
def test_any_words_give_well_formed_acts(task, parser, question, words):
    held = confirm("booking", "inform", day="2030-06-07", time="23:30", people=2)
    for reading in parser(words, context(question, prompt="Is that right?", given=held)) + parser.keypad(
        words, context(question)
    ):
        check_acts(task, reading.acts)
