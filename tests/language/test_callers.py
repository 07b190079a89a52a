"""Ordinary turns on four invented lines. `callers/` has each task, and its model-labelled turns.

They are in the notation of `test_understanding`.
"""

from datetime import datetime
from functools import cache
from pathlib import Path

import pytest
from language.test_understanding import confirm, heard, says

from askwell.language.context import Context
from askwell.language.understanding import Parser
from askwell.language.wording.replies import Wording
from askwell.language.wording.scene import Scene
from askwell.task.loading import load_task

NOW = datetime(2030, 3, 13, 10, 0)  # a Wednesday
FOLDER = Path(__file__).parent / "callers"
TURNS = [
    (path.stem, *(cell.strip() for cell in f"{line} ".split(" : ")))
    for path in sorted(FOLDER.glob("*.txt"))
    for line in path.read_text(encoding="utf-8").splitlines()
]
READ_BACKS = {
    "visit read back": confirm(
        "book_appointment", doctor="Dr Patel", day="2030-03-15", time="09:30", surname="Marsh"
    ),
    "payment read back": confirm("pay_bill", amount=50, method="card"),
    "trip read back": confirm("coach", origin="Leeds", destination="York"),
    "tickets read back": confirm("tickets", adults=2, children=1, bicycle=False, email="a@example.org"),
    "order read back": confirm(
        "order_part", part="brake pads", quantity=2, shipping="standard", postcode="SM1 4DP"
    ),
    "stay read back": confirm(
        "booking", check_in="2030-03-15", nights=2, guests=2, room="double", breakfast=True, name="Haris"
    ),
}


@cache
def line_of(name):
    task = load_task(FOLDER / f"{name}.yaml")
    return task, Parser(task)


def acts_of(task, question):
    first = task.goals[0]
    rows = list(first.table.rows) if first.table else []
    relaxed = [slot.name for slot in first.slots if slot.relax]
    questions = READ_BACKS | {
        "menu": [{"act": "menu", "goals": [goal.name for goal in task.goals]}],
        "offer": [says("offer", first.name, rows=rows[:1])],
        "offers": [says("offer", first.name, rows=rows[: 2 if first.name == "order_part" else 3])],
        "relax": [says("relax", first.name, slot=slot) for slot in relaxed[-1:]],
        "propose": [says("propose", task.goals[-1].name)],
        "select_room": [says("select", "booking", slot="room", values=["double", "twin"])],
    }
    return questions.get(question) or Context.asking(task, question).said


@pytest.mark.parametrize(("line", "question", "words", "expected"), TURNS)
def test_an_ordinary_turn(line, question, words, expected):
    task, parser = line_of(line)
    said = acts_of(task, question)
    given = [act | {"act": "inform"} for act in said if act["act"] == "confirm"]
    assert heard(task, parser, words, Context(said[-1].get("goal"), said, NOW, given=given)) == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("sorry, I meant small", "!refill.pack"),
        ("can you make it a small refill", "!refill.pack"),
        ("a small one too", "refill.pack=small"),
        ("sorry, I meant to pay a bill", ">pay_bill"),
    ],
)
def test_a_correction_after_a_commit_begins_no_second_order(words, expected):
    task, parser = line_of("clinic")
    said = [says("done", "refill", values={"pack": "large"}), *acts_of(task, "menu")]
    assert heard(task, parser, words, Context(None, said, NOW)) == expected


def test_a_row_with_only_a_reference_is_called_by_what_it_is():
    task, _ = line_of("coach")
    scene = Scene(NOW.date(), rows={"coach": task.goals[0].table.rows[0]})
    words = Wording(task)(confirm("tickets", adults=2, children=0), scene)
    assert words == "So that's coach C07 at 9:15 am, 2 adults and no children. Is that right?"


def test_a_read_back_names_its_row_once(tmp_path):
    (tmp_path / "rows.csv").write_text("name,day\nYoga,Monday\nSpin,Friday\n")
    (tmp_path / "task.yaml").write_text(
        "goals: {lesson: {table: rows.csv, slots: [name, day], commit: true}}"
    )
    task = load_task(tmp_path / "task.yaml")
    scene = Scene(NOW.date(), rows={"lesson": task.goals[0].table.rows[0]})
    words = Wording(task)(confirm("lesson", name="Yoga", day="Monday"), scene)
    assert words == "So that's Yoga, on Monday. Is that right?"


def test_a_date_of_birth_is_no_second_date_to_tell_apart():
    task, _ = line_of("clinic")
    words = Wording(task)(confirm("book_appointment", day="2030-03-15"), Scene(NOW.date()))
    assert words == "Did you say on Friday the 15th of March?"


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("any operator", ["inform"]),
        ("I don't mind which operator", ["inform"]),
        ("the operator is Swift", ["inform"]),
        ("an operator please", ["human"]),
        ("let me speak to an operator", ["human"]),
    ],
)
def test_a_slot_may_be_called_operator(tmp_path, text, acts):
    (tmp_path / "task.yaml").write_text(
        "goals: {coach: {slots: {operator: {values: [Swift, Arrow], any: true}}}}"
    )
    task = load_task(tmp_path / "task.yaml")
    assert [act["act"] for act in Parser(task)(text, Context.asking(task, "operator"))[0].acts] == acts
