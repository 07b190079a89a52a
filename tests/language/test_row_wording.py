"""How rows are offered, named and read back, on tables as businesses keep them."""

from datetime import date

import pytest
import xlsxwriter

import askwell
from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.simulation import evaluate
from askwell.task.acts import Reading

CLASSES = """id,kind,day,capacity,price,duration,room_no,heated
1,yoga,2027-01-09,8,59.5,02:30,R1,0
2,yoga,2027-01-16,8,65,01:00,R2,1
3,judo,2027-01-16,8,,00:45,R3,1
"""
SLOTS = "slots: {kind: {}, day: {type: date, min: today, any: true}}"


@pytest.fixture
def load(tmp_path):
    (tmp_path / "classes.csv").write_text(CLASSES)

    def load(keys, slots=SLOTS, table="classes.csv"):
        (tmp_path / "task.yaml").write_text(f"goals: {{class: {{table: {table}, {slots}, {keys}}}}}")
        return askwell.load(tmp_path / "task.yaml", strategy="handcrafted")

    return load


def asking(agent, now="2027-01-11", **values):
    return agent.start(now=now, values={"kind": "yoga", "day": "any"} | values)


@pytest.mark.parametrize(
    ("offer", "read_back"),
    [
        ("{kind} in {room_no}", "So that's room R2, yoga and any day."),
        ("{kind} on {day} for {capacity}", "So that's yoga on Saturday the 16th of January, any day."),
    ],
)
def test_a_row_is_named_only_by_what_its_offer_said(load, offer, read_back):
    call = asking(load(f"offer: '{offer}', commit: true"))
    assert call.reply("yes").text.startswith(read_back)


def test_an_offer_with_an_empty_cell_gives_way_to_the_default(load):
    call = asking(load("offer: 'Room {room_no} is £{price}.'"), kind="judo")
    assert "I found room R3, judo on Saturday the 16th of January." in call.opening.text


def test_money_lengths_of_time_and_flags_are_spoken_as_such(load):
    slots = "slots: {kind: {}, day: {type: date, any: true}, heated: {type: yesno}}"
    call = asking(load("offer: '£{price} for {duration}, heated: {heated}.'", slots), heated=False)
    assert "£59.50 for 2 hours 30 minutes, heated: no." in call.opening.text


def test_a_formula_has_the_digits_that_the_spreadsheet_shows(load, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["name", "price"])
        sheet.write(1, 0, "Ash")
        sheet.write_formula(1, 1, "=59.5*0.9", None, 59.5 * 0.9)
    agent = load("commit: true", "slots: {price: {type: number, match: at_most}}", "t.xlsx")
    assert agent.start(values={"price": 53.55}).opening.acts[-1]["rows"] == [{"name": "Ash", "price": 53.55}]


@pytest.mark.parametrize(
    ("now", "ids"), [("2027-01-09", ["1", "2"]), ("2027-01-11", ["2"]), ("2027-02-01", [])]
)
def test_a_row_whose_day_is_past_is_not_offered(load, now, ids):
    question = asking(load("commit: true"), now).opening.acts[-1]
    assert [row["id"] for row in question.get("rows", ())] == ids


def test_simulated_callers_ring_before_the_tables_days(load):
    agent = load("commit: true")
    assert evaluate(agent.task, agent.strategy, load_noise("clean"), 500).scores["commits"].mean() > 0.8


def test_after_no_match_the_caller_is_asked_what_to_change(load):
    slots = "slots: {kind: {}, day: {type: date}, name: {type: text}}"
    call = asking(load("commit: true", slots), kind="judo", day="2027-01-09")
    assert call.opening.text.endswith("What would you like to change?")


@pytest.mark.parametrize("keys", ["commit: true", "offer: 'There is one on {day}.', commit: true"])
def test_rows_that_the_slots_leave_alike_are_named_by_what_differs(load, tmp_path, keys):
    (tmp_path / "courts.csv").write_text("court,day\n1,Monday\n2,Monday\n1,Tuesday\n")
    call = load(keys, "slots: [day]", "courts.csv").start(values={"day": "Monday"})
    assert "court 2" in call.reply("the second").text


def test_rows_are_counted_again_when_midnight_passes(load):
    manager = load("commit: true").manager
    step = manager.start({"class": {"kind": "judo", "day": "any"}}, date(2027, 1, 16))
    assert step.acts[-1]["act"] == "offer"
    step = manager.hear(step.state, [Reading([{"act": "more"}])], date(2027, 1, 17))
    assert "nomatch" in [act["act"] for act in step.acts]
