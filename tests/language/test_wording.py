import re
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from askwell.language.wording import values as ear
from askwell.language.wording.replies import Wording
from askwell.language.wording.scene import Scene
from askwell.task.loading import load_task
from askwell.task.prompts import PROMPTS, fill, placeholders

TODAY = date(2027, 3, 10)

TASK = """
goals:
  trip:
    table: trains.csv
    slots:
      origin: {cues: [from]}
      destination: {cues: [to]}
      leaves: {type: time, match: at_least, label: time}
      day: {type: date, min: today}
      adults: {type: number, min: 1, max: 9}
      bicycle: {type: yesno}
      card: {type: digits, length: 8}
      note: {type: text}
    details: [platform, helpline]
    commit: true
"""
TRAINS = """train id,origin,destination,leaves,platform,helpline
T1,Porto,Ghent,09:15,,01632 960121
T2,Porto,<b>{day}</b>,13:00,4,
"""


@pytest.fixture
def say(tmp_path):
    def build(prompts=""):
        (tmp_path / "trains.csv").write_text(TRAINS)
        (tmp_path / "task.yaml").write_text(TASK + prompts)
        task = load_task(tmp_path / "task.yaml")

        def words(*acts, **scene):
            return Wording(task)([{"goal": "trip", **act} for act in acts], Scene(TODAY, **scene))

        words.rows = task.goals[0].table.rows
        return words

    return build


def about(kind, **values):
    return [{"act": kind, "slot": slot, "value": value} for slot, value in values.items()]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"origin": "Porto", "destination": "Ghent"}, "From Porto to Ghent."),
        ({"day": "2027-03-12"}, "On Friday the 12th of March."),
        ({"day": "2028-01-01"}, "On Saturday the 1st of January 2028."),
        ({"leaves": "19:30"}, "At or after 7:30 pm."),
        ({"leaves": "12:00"}, "At or after noon."),
        ({"adults": 1}, "1 adult."),
        ({"adults": 2, "bicycle": False, "note": "Jo"}, "2 adults, no bicycle and note Jo."),
        ({"bicycle": True}, "With a bicycle."),
        ({"card": "00197023"}, "Card 0 0 1, 9 7 0 2 3."),
        ({"origin": "any"}, "Any origin."),
    ],
)
def test_values_are_worded_for_the_ear(say, values, words):
    assert say()(*about("echo", **values)) == words


@pytest.mark.parametrize(
    ("plural", "one"),
    [
        ("people", "person"),
        ("boxes", "box"),
        ("babies", "baby"),
        ("hotel rooms", "hotel room"),
        ("days", "day"),
    ],
)
def test_one_of_something_is_singular(plural, one):
    assert ear.counted(1, plural) == f"1 {one}"


@given(st.text("0123456789", min_size=1, max_size=30))
def test_every_digit_is_spoken_alone_and_in_order(digits):
    assert ear.spoken_digits(digits).replace(",", "").split() == list(digits)


@pytest.mark.parametrize(
    ("slot", "allowed"),
    [
        ("adults", "a number of adults between 1 and 9"),
        ("day", "a date from today on"),
        ("card", "all 8 digits"),
        ("destination", "Ghent or <b>{day}</b>"),
    ],
)
def test_an_invalid_value_is_answered_with_what_is_allowed(say, slot, allowed):
    assert allowed in say()({"act": "invalid", "slot": slot})


def test_a_read_back_names_the_chosen_row_and_its_own_time(say):
    words = say()
    text = words(*about("confirm", leaves="09:00", adults=2), rows={"trip": words.rows[0]})
    assert text == "So that's train T1 at 9:15 am, at or after 9 am and 2 adults. Is that right?"


def test_several_rows_are_told_apart_by_what_differs(say):
    words = say()
    text = words({"act": "offer", "rows": words.rows[:2]})
    assert "First, train T1, to Ghent at 9:15 am. Second, train T2, to <b>{day}</b> at 1 pm." in text
    assert "Porto" not in text


def test_a_detail_is_told_without_describing_the_offer_again(say):
    words = say()
    offer = {"act": "offer", "rows": words.rows[:1]}
    text = words(*about("tell", helpline="01632 960121", platform=None), offer, standing=True)
    assert text == (
        "The helpline is 0 1 6 3 2, 9 6 0, 1 2 1. "
        "I don't have the platform for that one. Would train T1 suit you?"
    )


def test_a_correction_is_acknowledged(say):
    text = say()(*about("echo", destination="Ghent", adults=2), changed=[("trip", "destination")])
    assert text == "Okay, to Ghent instead. 2 adults."


def test_help_escalates_as_in_the_thesis(say):
    texts = [say()({"act": "request", "slot": "adults"}, tries=tries) for tries in range(6)]
    assert texts[0] == "How many adults?"
    for text, advice in zip(
        texts[1:], ["several", "short", "one thing", "another way", "another way"], strict=True
    ):
        assert advice in text
        assert "between 1 and 9" in text
        assert text.endswith("How many adults?")


def test_the_slot_s_prompt_outranks_the_goal_s_and_the_task_s(tmp_path):
    (tmp_path / "task.yaml").write_text("""
prompts: {request: "Task {slot}?"}
goals:
  one:
    prompts: {request: "Goal {slot}?"}
    slots: {a: {values: [x], prompts: {request: "Slot {slot}?"}}, b: [x]}
  two:
    slots: {c: [x]}
""")
    wording = Wording(load_task(tmp_path / "task.yaml"))
    acts = [
        {"act": "request", "goal": goal, "slot": slot}
        for goal, slot in [("one", "a"), ("one", "b"), ("two", "c")]
    ]
    assert wording(acts) == "Slot a? Goal b? Task c?"


def test_a_commit_s_result_fills_a_prompt_and_a_missing_one_leaves_no_hole(say):
    words = say('    prompts: {done: "Booked for {day}. Coach {result.seat.coach}."}')
    done = {"act": "done", "values": {"day": "2027-03-12"}, "row": None}
    assert words(done | {"result": {"seat": {"coach": "{day}"}}}).endswith("12th of March. Coach {day}.")
    assert words(done | {"result": None}) == "Booked for Friday the 12th of March."


def test_by_default_only_a_result_s_reference_is_spoken(say):
    done = {"act": "done", "values": {}, "row": None, "result": {"booking_reference": "K7", "row_id": 9}}
    assert say()(done) == "That's confirmed. Your booking reference is K7."


@given(st.text(min_size=1))
def test_what_is_put_into_a_prompt_stays_text(value):
    assert fill("{{a}} {b}", lambda _: value) == "{a} " + value


def test_default_prompts_use_only_their_own_placeholders():
    for name, prompt in PROMPTS.items():
        assert set(placeholders(prompt.default)) <= set(prompt.placeholders), name


def test_the_manual_gives_every_default():
    manual = (Path(__file__).parents[2] / "docs" / "prompts.md").read_text(encoding="utf-8")
    for name, prompt in PROMPTS.items():
        assert re.search(rf"\| `{name}` \| .* \| {re.escape(prompt.default)} \|", manual), name


KENNELS = """
goals:
  kennel:
    table: kennels.csv
    slots:
      weight: {type: number, column: Max weight (kg), match: at_least}
      budget: {type: number, column: Price (£), match: at_most}
      height: {type: number, ask: "How tall, in feet?"}
      nights: {type: number}
"""


@pytest.mark.parametrize(
    ("slot", "value", "rows", "words"),
    [
        ("weight", 22.68, {}, "Did you say weight at least 22.68 kilos?"),
        ("weight", 1, {}, "Did you say weight at least 1 kilo?"),
        ("budget", 9.5, {}, "Did you say budget at most £9.50?"),
        ("height", 2, {}, "Did you say height 2 feet?"),
        ("nights", 2, {}, "Did you say 2 nights?"),
        (
            "nights",
            2,
            {"Name": "Hop Inn", "Max weight (kg)": 5, "Price (£)": 7.5},
            "max weight 5 kilos and price £7.50",
        ),
    ],
)
def test_a_number_is_said_with_its_unit_and_a_cell_by_its_column(tmp_path, slot, value, rows, words):
    (tmp_path / "kennels.csv").write_text("Name,Max weight (kg),Price (£)\nHop Inn,5,7.5\n", encoding="utf-8")
    (tmp_path / "task.yaml").write_text(KENNELS, encoding="utf-8")
    acts = [{"act": "confirm", "goal": "kennel", "slot": slot, "value": value}]
    assert words in Wording(load_task(tmp_path / "task.yaml"))(
        acts, Scene(rows={"kennel": rows} if rows else {})
    )


@pytest.mark.parametrize("cell", ["2030-01-10 12:30:00", "2030-01-10T12:30"])
def test_a_timestamp_is_spoken_as_a_day_and_a_time(cell):
    assert ear.spoken_cell(cell, date(2030, 1, 7)) == "Thursday the 10th of January at 12:30 pm"
