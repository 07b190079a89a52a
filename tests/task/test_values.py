from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from askwell.task.model import Slot
from askwell.task.values import InvalidValue, coerce, fold

TODAY = date(2030, 1, 31)
SLOTS = {
    "choice": Slot("a", "a", values=("Möhre", "4", "no"), synonyms={"Möhre": ("carrot",)}, any=True),
    "date": Slot("a", "a", "date", min="today"),
    "time": Slot("a", "a", "time", min="11:00", max="22:00"),
    "number": Slot("a", "a", "number", min=0, max=12),
    "count": Slot("a", "a", "number", whole=True),
    "digits": Slot("a", "a", "digits", length=4, private=True),
    "yesno": Slot("a", "a", "yesno"),
    "text": Slot("a", "a", "text"),
}


@pytest.mark.parametrize(
    ("kind", "given_as", "value"),
    [
        ("choice", ["MÖHRE", " mohre", "Mo\u0308hre", "Carrot"], "Möhre"),
        ("choice", [4, 4.0], "4"),
        ("choice", [False], "no"),
        ("choice", ["any", "ANY"], "any"),
        ("date", ["tomorrow", "2030-2-1", "2030-02-01T09:00", date(2030, 2, 1)], "2030-02-01"),
        ("time", ["19:00", "7 pm", "19:00:00", 19], "19:00"),
        ("number", ["0", 0, 0.0], 0),
        ("number", ["2.50"], 2.5),
        ("digits", ["0197", "01 97"], "0197"),
        ("yesno", ["No", False, "false", 0], False),
        ("text", [" Any\x00 "], "Any"),
    ],
)
def test_a_value_has_one_reported_spelling(kind, given_as, value):
    assert {repr(coerce(SLOTS[kind], raw, TODAY)) for raw in given_as} == {repr(value)}


@pytest.mark.parametrize(
    ("kind", "refused"),
    [
        ("choice", ["turnip", "", None, ["4"]]),
        ("date", ["2030-01-30", "yesterday", "2030-02-30", "01/02/2030", "any"]),
        ("time", ["10:59", "22:01", "12:60", "13 pm"]),
        ("number", [13, -1, "nan", float("inf"), True, 10**5000, "1_0"]),
        ("count", [2.5]),
        ("digits", ["197", 197, "01a7"]),
        ("yesno", ["maybe", 2]),
        ("text", [" ", "x" * 1001, "any"]),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_a_value_that_the_slot_cannot_take_is_refused(kind, refused):
    for raw in refused:
        with pytest.raises(InvalidValue):
            coerce(SLOTS[kind], raw, TODAY)


def test_a_refusal_does_not_quote_a_private_value():
    with pytest.raises(InvalidValue) as caught:
        coerce(SLOTS["digits"], "019x", TODAY)
    assert "019" not in str(caught.value)


@given(
    st.sampled_from(list(SLOTS.values())), st.text() | st.text("0123456789:-. ") | st.floats() | st.integers()
)
def test_a_reported_value_is_reported_as_itself(slot, raw):
    try:
        value = coerce(slot, raw, TODAY)
    except InvalidValue:
        return
    assert coerce(slot, value, TODAY) == value


def test_folding_keeps_the_marks_that_make_another_word():
    assert fold("  Łódź  STRAßE") == "lodz strasse"
    assert fold("かぎ") != fold("かき")
