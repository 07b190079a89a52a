"""Lower-case, unpunctuated speech to a cab office and a clinic, in the notation of `test_understanding`."""

from datetime import datetime

import pytest
from language.test_understanding import cases, confirm, heard, says

from askwell.language.context import Context
from askwell.language.understanding import Parser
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
      bags: {type: number, min: 0, max: 6}
      child_seat: {type: yesno}
  appointment:
    table: clinic.csv
    slots:
      doctor: {any: true}
      time: {type: time, min: "08:00", max: "18:00", match: at_least, any: true}
    details: [price]
  register:
    slots:
      name: {type: text}
      date_of_birth: {type: date}
      postcode: {type: text}
      email: {type: text}
      reason: {type: text}
      pin: {type: digits, length: 4}
  send_parcel:
    slots:
      weight: {type: number}
      amount: {type: number}
      size: [small, large]
      window: [morning, afternoon]
      country: [Ireland, France]
  track_parcel:
    slots: {reference: {type: digits}}
  block_card:
    cues: [stolen]
    slots: {cause: [lost, stolen]}
"""
CLINIC = "id,doctor,time,price\nA1,Dr Young,09:15,50\nA2,Dr Okafor,11:00,40\nA3,Dr Patel,12:30,60\n"


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    folder = tmp_path_factory.mktemp("speech")
    (folder / "clinic.csv").write_text(CLINIC)
    (folder / "task.yaml").write_text(TASK)
    return load_task(folder / "task.yaml")


@pytest.fixture(scope="module")
def hear(task):
    parser, rows = Parser(task), list(task.goals[1].table.rows)
    questions = {
        "read-back": confirm("taxi", pickup="the station", day="2030-03-15", time="19:00", passengers=2),
        "offer": [says("offer", "appointment", rows=rows[:1])],
        "offers": [says("offer", "appointment", rows=rows)],
        "propose": [says("propose", "taxi")],
        "menu": [{"act": "menu", "goals": [goal.name for goal in task.goals]}],
    }

    def hear(question, words):
        said = questions.get(question)
        context = Context(said[-1].get("goal"), said, NOW) if said else Context.asking(task, question, NOW)
        return heard(task, parser, words, context)

    return hear


@cases("""
    day : i can't do monday : day!=2030-03-18
    day : i'm busy on monday : day!=2030-03-18
    day : monday's out : day!=2030-03-18
    day : i can't make tomorrow but friday is fine : day!=2030-03-14; day=2030-03-15
    day : i work monday so tuesday : day=2030-03-19
    day : i've had a cough since monday :
    window : i'm at work in the morning : window!=morning
    size : large is too big : size!=large
    size : large too thanks : size=large
    size : how big is the large : size~large
    size : a small and a large : size=small|large
    size : what are you talking about :
    country : northern ireland : country~Ireland
    doctor : not doctor patel : doctor!=Dr Patel
    appointment.time : any earlier :
    child_seat : what's a child seat :
    child_seat : it's okay :
    child_seat : we've got our own : child_seat=False
    child_seat : i'm fine thanks : child_seat=False
    child_seat : if you have one : child_seat=True
    taxi : i don't mind a child seat : child_seat=True
    taxi : tell me if there is any child seat :
    taxi : thanks for your assistance today :
    taxi : four passengers one is a child : passengers=4
""")
def test_a_value_that_is_only_mentioned_is_not_wished_for(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    day : monday week : day=2030-03-25
    day : friday the week after next : day=2030-03-29
    day : the day after friday : day=2030-03-16
    day : the monday after the twentieth : day=2030-03-25
    day : after friday : day~2030-03-15
    day : the first monday in april : day=2030-04-01
    day : last friday of the month : day=2030-03-29
    day : the last day of march : day=2030-03-31
    day : the eighteenth of the fourth : day=2030-04-18
    day : tuesday the eighteenth : day=2030-03-18|2030-03-19
    day : in a couple of days : day=2030-03-15
    date_of_birth : the third of the fifth eighty : date_of_birth=1980-05-03
    date_of_birth : the third of may in nineteen eighty : date_of_birth=1980-05-03
    date_of_birth : may third oh five : date_of_birth=2005-05-03
    date_of_birth : third of may twenty five please : date_of_birth=2025-05-03
    date_of_birth : june twenty two thousand and one : date_of_birth=2001-06-20
    date_of_birth : third of may : date_of_birth=third of may
    date_of_birth : may nineteen eighty :
    taxi.time : asap : day=2030-03-13; time=10:07
    taxi.time : right away : day=2030-03-13; time=10:07
    taxi : as soon as possible tomorrow : day=2030-03-14
    taxi.time : in an hour and a half : time=11:37; day=2030-03-13
    taxi.time : twenty mins from now : time=10:27; day=2030-03-13
    taxi.time : in fourteen hours : time=00:07; day=2030-03-14
    taxi : tonight at seven : day=2030-03-13; time=19:00
    taxi : seven this evening : time=19:00; day=2030-03-13
    taxi : this evening 4:45 : day=2030-03-13; time=16:45
    taxi : a cab for two tonight : passengers=2; day=2030-03-13
    taxi.time : for eight tonight : time=20:00; day=2030-03-13
    taxi.time : quarter of eight pm : time=19:45
    taxi : lunchtime tomorrow for two : time~12:00; day=2030-03-14; passengers=2
    appointment.time : in the morning : time~08:00
    appointment.time : before ten : time~10:00
    appointment.time : not before ten : time=10:00
""")
def test_days_and_times(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    passengers : me my wife and two kids : passengers=4
    passengers : two adults two kids and a baby : passengers=5
    passengers : three plus me : passengers=4
    passengers : two couples : passengers=4
    passengers : three and two bags : passengers=3; bags=2
    passengers : four maybe five : passengers=4|5
    passengers : for people : passengers~4
    passengers : one second : aside
    taxi : my wife and i need a taxi : passengers=2
    taxi : two adults and a baby with a child seat : passengers=3; child_seat=True
    bags : no : bags=0
    bags : a suitcase : bags=1
    weight : half a kilo : weight~0.5
    weight : a kilo and a half : weight~1.5
    weight : nought point five : weight=0.5
    amount : fifty pence : amount=0.5
    amount : a couple of hundred : amount=200
    amount : a few hundred :
    amount : fifteen one five : amount=15
    pin : oh oh oh oh : pin=0000
    pin : four zeros : pin=0000
    pin : one two three five no four : pin~1234
    pin : one second it's one two : pin=12...
""")
def test_counts_amounts_and_digits(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    read-back : yeah half an hour later : deny; time=19:30
    read-back : no in the morning : deny; time=07:00
    read-back : yes in the evening : affirm
    read-back : no the day after : deny; day=2030-03-16
    read-back : no the friday after : deny; day=2030-03-22
    read-back : a week later : deny; day=2030-03-22
    read-back : yes and one more passenger : deny; passengers=3
    read-back : yes one more thing : aside
    read-back : change it from seven to eight : deny; time=20:00
    read-back : move it from friday to saturday : deny; day=2030-03-16
    read-back : can you make it a bit later : !time
    read-back : no from the airport : deny; pickup=the airport
    read-back : yes from station : affirm; pickup=the station
""")
def test_a_change_may_be_measured_from_the_value_read_back(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    offer : anything later : time=09:16
    offer : that's too early : time=09:16
    offer : any earlier : !time
    offer : anything cheaper : more
    offer : maybe later : deny
    offers : okay anything later : time=12:31
    offers : the earliest : #1
    offers : the later one : #3
    offers : the cheapest : #2
    offers : which is cheaper :
    offers : the afternoon one : #3
    offers : eleven : #2
    offers : the one with doctor patel : #3
    offers : the first is too early : deny
    offers : any but the first :
    offers : i can't do the first :
    offers : one second : aside
    propose : that's it : deny
    propose : i'm all right : deny
    propose : what taxi is it :
    propose : no just two bags : bags=2
    menu : it's about a parcel :
    menu : no i have a question :
    menu : not yet :
    menu : i want to cancel my card : >block_card
    menu : it was stolen : >block_card; block_card.cause=stolen
""")
def test_offers_proposals_and_the_menu(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    taxi : from twelve high street to the airport : pickup=twelve high street; destination=the airport
    taxi : pick me up at the royal oak : pickup=the royal oak
    taxi : a cab to mill lane for three : passengers=3; destination=mill lane
    taxi : i'd like a taxi to collect me :
    taxi : i'm calling from my mobile :
    pickup : the station going to the airport : pickup=the station; destination=the airport
    pickup : the station no sorry the airport : pickup=the airport
    pickup : where are you based :
    pickup : can you hear me : aside
    destination : the entrance to the park : destination=the entrance to the park
    name : john smith speaking : name=john smith
    name : john smith that's s m y t h : name=john Smyth
    name : s for sugar m i double t : name=Smitt
    name : my first name is john and my last name is smith : name=john smith
    name : none of your business :
    name : you're breaking up : repeat
    postcode : s w one a one a a : postcode=SW1A1AA
    email : john ninety nine at example dot com all lower case : email=john99@example.com
    reason : i need help with my back : reason=i need help with my back
    reason : can you say that again please i missed it : repeat
""")
def test_free_text_without_capitals_or_commas(hear, question, words, expected):
    assert hear(question, words) == expected


@pytest.mark.parametrize(
    ("acts", "words"),
    [
        (confirm("taxi", "echo", passengers=2), "2 passengers."),
        (
            [{"act": "sorry"}, *confirm("taxi", "echo", passengers=2)],
            "Sorry, I didn't catch that. So far that's 2 passengers.",
        ),
        (confirm("taxi", "echo", pickup="home", destination="the park"), "From home to the park."),
        (
            confirm("register", name="Ada", date_of_birth="1980-05-03"),
            "So that's the name Ada and born on the 3rd of May 1980. Is that right?",
        ),
        (
            [says("invalid", "register", slot="date_of_birth")],
            "Sorry, I need the date of birth, with the day, the month and the year.",
        ),
        (
            [says("nomatch", "appointment", values={"doctor": "Dr Young"})],
            "Sorry, I can't find anything with Dr Young.",
        ),
        (
            [{"act": "sorry"}, says("nomatch", "appointment", values={"doctor": "Dr Young"})],
            "Sorry, I didn't catch that. I can't find anything with Dr Young.",
        ),
        (
            [says("invalid", "register", slot="date_of_birth"), says("failed", "taxi")],
            "Sorry, I need the date of birth, with the day, the month and the year. That didn't go through.",
        ),
    ],
)
def test_replies_read_as_english(task, acts, words):
    assert Wording(task)(acts) == words
