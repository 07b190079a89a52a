"""A parcel, a prescription, a hired car and a takeaway, in the notation of `test_understanding`."""

from datetime import datetime

import pytest
from language.test_understanding import cases, confirm, heard, says

from askwell.language.context import Context
from askwell.language.understanding import Parser
from askwell.language.wording.replies import Wording
from askwell.language.wording.scene import Scene
from askwell.task.loading import load_task

NOW = datetime(2030, 3, 13, 10, 7)  # a Wednesday
TASK = """
order: menu
goals:
  redelivery:
    slots:
      tracking_number: {type: digits, length: 8}
      day: {type: date, min: today}
      window: {values: [morning, afternoon, evening], any: true}
      place: [porch, garage]
      mobile: {type: digits, length: 11}
    commit: true
  prescription:
    slots:
      full_name: {type: text}
      date_of_birth: {type: date}
      days_left: {type: number, min: 0, max: 60}
      delivered: {type: yesno}
      pharmacy: [Ashby, Well, Lorimer]
      postcode: {type: text}
    commit: true
  car:
    table: cars.csv
    slots:
      gearbox: {any: true}
      electric: {type: yesno, any: true}
      price: {type: number, match: at_most, any: true, label: budget}
      pickup_date: {type: date}
      return_date: {type: date}
    details: [heated, roof rack, dogs allowed, band]
  bins:
    slots:
      problem: {values: [missed, cold], synonyms: {missed: [not emptied]}}
      bin: [green, brown]
      house_number: {type: number, max: 999}
      street: {type: text}
  order_food:
    cues: [order]
    slots: {method: [delivery, collection], address: {type: text}}
  track_order:
    slots: {code: {type: digits}}
  complaint:
    slots: {comment: {type: text}}
"""
CARS = """name,gearbox,electric,price,heated,roof rack,dogs allowed,band
Wren,manual,N,£28,Y,no,N,Y
Lark,automatic,Y,£35,N,yes,Y,B
"""


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    folder = tmp_path_factory.mktemp("errands")
    (folder / "cars.csv").write_text(CARS, encoding="utf-8")
    (folder / "task.yaml").write_text(TASK)
    return load_task(folder / "task.yaml")


@pytest.fixture(scope="module")
def hear(task):
    parser = Parser(task)
    questions = {
        "parcel": confirm("redelivery", tracking_number="12345678", day="2030-03-15", mobile="07700900123"),
        "patient": confirm("prescription", full_name="joan pike", date_of_birth="1952-07-04", days_left=5),
        "meal": confirm("order_food", method="delivery", address="nine mill lane"),
        "offer": [says("offer", "car", rows=[task.goals[2].table.rows[1]])],
        "menu": [{"act": "menu", "goals": [goal.name for goal in task.goals]}],
    }
    given = [says("inform", "car", slot="price", value=40)]
    given.append(says("inform", "car", slot="pickup_date", value="2030-03-15"))

    def hear(question, words):
        said = questions.get(question) or Context.asking(task, question).said
        context = Context(said[-1].get("goal"), said, NOW, given=given)
        return heard(task, parser, words, context)

    return hear


@cases("""
    parcel : yes to the date :
    parcel : the day is correct :
    parcel : yes in the kitchen :
    parcel : yes i can hear you : aside
    parcel : yes to all of that : affirm
    parcel : yes to the lot : affirm
    parcel : yes the details are correct : affirm
    parcel : yes see you then : affirm
    patient : yes well done : affirm
    patient : correct apart from the name : !full_name
""")
def test_a_yes_to_one_part_is_no_yes_to_the_whole(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    parcel : what happens if i cancel :
    parcel : is it free to cancel :
    parcel : yes can i cancel it later if i need to :
    parcel : can i cancel : cancel
    parcel : do you mind if i cancel : cancel
    parcel : can i cancel if that's okay : cancel
    parcel : is it okay if i start again : restart
    window : see you in the morning : window=morning
    return_date : go back : !pickup_date
    return_date : can we go back please : !pickup_date
    return_date : go back on sunday : return_date=2030-03-17
    full_name : go back : repeat
""")
def test_a_command_is_obeyed_only_if_it_is_given(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    redelivery : i missed a parcel this morning : bins.problem=missed
    redelivery : they came today so can you do this evening : day=2030-03-13; window=evening
    redelivery : morning i need it on friday : day=2030-03-15
    window : morning i think : window=morning
    window : evening would be better than morning : window=evening; window!=morning
    place : the porch by the garage : place=porch|garage
    prescription : well i need my tablets :
    pharmacy : well : pharmacy=Well
    prescription : i take two a day :
    prescription : five milligrams :
    days_left : ten tablets : days_left~10
    days_left : ten thanks : days_left=10
    bins : two bins on green lane :
    bins : i live at twelve brown street : house_number=12
    gearbox : i can't drive a manual : gearbox!=manual
    car : a non electric one : electric=False
    offer : what about a non electric one : electric=False
    track_order : i was born in 1990 :
    pickup_date : one two three four five six :
""")
def test_words_that_only_look_like_a_value(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    full_name : is that my name or my husband's :
    full_name : can i give you my number instead :
    full_name : sorry the baby's crying :
    postcode : oh dear i never know it :
    postcode : on the letter somewhere :
    street : brown street : street=brown street
""")
def test_a_remark_is_no_free_text(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    parcel : it ends one two four : deny; mobile~07700900124
    parcel : no it ends six seven nine : deny; tracking_number~12345679
    patient : no nineteen fifty three : deny; date_of_birth=1953-07-04
    patient : no my birthday is the fifth : deny; date_of_birth=1952-07-05
    patient : no i need it tomorrow : deny; date_of_birth=tomorrow
    patient : no it's jean pike : deny; full_name=jean pike
    patient : the name's wrong it's jean pike : deny; full_name=jean pike
    meal : no it's forty mill lane : deny; address=forty mill lane
""")
def test_part_of_a_read_back_can_be_mended(hear, question, words, expected):
    assert hear(question, words) == expected


@cases("""
    return_date : a week later : return_date=2030-03-22
    return_date : same day : return_date=2030-03-15
    price : no limit : price=any
    price : no budget : price=any
    window : either's fine : window=any
    redelivery : the number is one two three four five six seven eight : tracking_number=12345678
    delivered : i'd rather you didn't : delivered=False
    delivered : i don't see why not : delivered=True
    pharmacy : actually can you deliver it : delivered=True
    order_food : i'd like it collected : method=collection
    bins : it hasn't been emptied : problem=missed
    menu : where's my order : >track_order
    menu : i'd like to place my order : >order_food
    menu : my order was cold : bins.problem=cold
    menu : i want to complain : >complaint
""")
def test_everyday_wordings(hear, question, words, expected):
    assert hear(question, words) == expected


@pytest.mark.parametrize(
    ("column", "row", "words"),
    [
        ("heated", 0, "It is heated."),
        ("electric", 0, "It is not electric."),
        ("roof rack", 0, "It has no roof rack."),
        ("roof rack", 1, "It has a roof rack."),
        ("dogs allowed", 0, "Dogs not allowed."),
        ("band", 0, "The band is Y."),
        ("price", 0, "The price is £28."),
    ],
)
def test_a_cell_is_told_as_what_it_means(task, column, row, words):
    cell = task.goals[2].table.rows[row][column]
    assert Wording(task)([says("tell", "car", slot=column, value=cell)]) == words


@pytest.mark.parametrize(
    ("slot", "question", "no", "changed"),
    [
        (
            "vaccinated: {type: yesno}",
            "Vaccinated: yes or no?",
            "Not vaccinated.",
            "whether it is vaccinated",
        ),
        ("spicy: {type: yesno}", "Should it be spicy?", "Not spicy.", "whether it is spicy"),
        ("wants_text: {type: yesno}", "Do you need a text?", "No text.", "the text"),
        ("has_pets: {type: yesno}", "Do you have pets?", "No pets.", "the pets"),
        ("parking_required: {type: yesno}", "Do you need parking?", "No parking.", "the parking"),
        ("is_member: {type: yesno}", "Are you a member?", "Not a member.", "whether you are a member"),
        ("is_owner: {type: yesno}", "Is owner: yes or no?", "Not an owner.", "the answer to is owner"),
        ("cot: [yes, no]", "Do you need a cot?", "No cot.", "the cot"),
    ],
)
def test_a_yes_or_no_slot_is_worded_by_its_name(tmp_path, slot, question, no, changed):
    (tmp_path / "task.yaml").write_text(f"goals:\n  stay:\n    slots:\n      {slot}\n")
    say, name = Wording(load_task(tmp_path / "task.yaml")), slot.partition(":")[0]
    assert say([says("request", "stay", slot=name)]) == question
    assert say([says("echo", "stay", slot=name, value=False if "yesno" in slot else "no")]) == no
    assert say([], Scene(changed=[("stay", name)])) == f"Okay, I've changed {changed}."


def test_nobody_is_asked_which_problem_they_would_like(task):
    assert Wording(task)([says("request", "bins", slot="problem")]) == "What's the problem?"
