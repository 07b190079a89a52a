"""Questions about the rows on offer."""

import pytest

import askwell

ROOMS = """postcode,room,view,price,floor
AB1 2CD,Attic,sea,80,3
AB1 3EF,Loft,sea,95,3
AB1 4GH,Cellar,yard,40,0
"""
TASK = """
goals:
  stay:
    table: rooms.csv
    slots: [view]
    details: [price, floor, postcode]
"""


@pytest.fixture
def call(tmp_path):
    (tmp_path / "rooms.csv").write_text(ROOMS)
    (tmp_path / "task.yaml").write_text(TASK)
    call = askwell.load(tmp_path / "task.yaml", strategy="handcrafted").start(values={"view": "sea"})
    assert len(call.opening.acts[-1]["rows"]) == 2
    return call


def test_a_detail_asked_for_too_soon_is_promised(call, tmp_path):
    fresh = askwell.load(tmp_path / "task.yaml", strategy="handcrafted").start()
    assert fresh.reply("what's the price").text.startswith("I can tell you more once I've found a match.")


def test_a_postcode_does_not_name_a_row(call):
    assert "Attic" in call.opening.text and "AB1" not in call.opening.text


@pytest.mark.parametrize("words", ["how much is the second one", "is the last one's price high"])
def test_a_question_about_one_row_is_answered_for_that_row(call, words):
    price = call.opening.acts[-1]["rows"][1]["price"]
    reply = call.reply(words)
    assert [(act["row"], act["value"]) for act in reply.acts if act["act"] == "tell"] == [(2, price)]
    assert reply.acts[-1]["act"] == "offer"


def test_what_is_true_of_every_row_is_said_once(call):
    assert call.reply("which floor").text.startswith("For both, the floor is 3. Which")
