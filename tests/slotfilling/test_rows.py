"""The rows on offer, against a search of the whole table."""

from random import Random

import pytest
from talking import Talk, inform, write_task

TASK = """
goals:
  flat:
    table: flats.csv
    slots:
      area: {values: [north, south, docks], any: true}
      beds: {type: number, match: at_least, any: true}
      rent: {type: number, match: at_most, any: true}
      floor: {type: number, any: true}
"""
VALUES = {"area": ["north", "south", "docks"], "beds": range(1, 6), "rent": range(5, 15), "floor": range(3)}


def fitting(rows, wishes):
    """Names, nearest first, and in the table's order among equals."""
    found = []
    for number, row in enumerate(rows):
        asked = {slot: value for slot, value in wishes.items() if value != "any"}
        if any(row[slot] == "" for slot in asked) or any(
            row[s] != asked[s] for s in {"area", "floor"} & {*asked}
        ):
            continue
        gaps = [
            sign * (row[slot] - asked[slot]) for slot, sign in (("beds", 1), ("rent", -1)) if slot in asked
        ]
        if all(gap >= 0 for gap in gaps):
            found.append((sum(gaps), number))
    return [f"flat {number}" for _, number in sorted(found)]


@pytest.mark.parametrize("seed", range(9))
def test_every_fitting_row_is_offered_once_nearest_first(tmp_path, seed):
    random, size = Random(seed), 1 + seed % 3
    rows = [
        {slot: random.choice([*values, ""]) for slot, values in VALUES.items()} for _ in range(8 + 4 * seed)
    ]
    lines = [",".join(map(str, [f"flat {number}", *row.values()])) for number, row in enumerate(rows)]
    call = Talk(write_task(tmp_path, TASK, flats="\n".join(["name," + ",".join(VALUES), *lines])), rows=size)
    for _ in range(40):
        wishes = {slot: random.choice([random.choice(values), "any"]) for slot, values in VALUES.items()}
        expected = fitting(rows, wishes)
        call.start().say(*(inform(slot, value, 0.999) for slot, value in wishes.items()))
        if not expected:
            assert call.said == "nomatch, request"
            assert call.acts[0]["values"] == {slot: value for slot, value in wishes.items() if value != "any"}
            continue
        for first in range(0, len(expected), size):
            assert [row["name"] for row in call.question["rows"]] == expected[first : first + size]
            call.say({"act": "more"})
        assert call.acts[0] == {"act": "sorry", "reason": "no_more"}
        last = len(call.question["rows"])
        assert call.say({"act": "choose", "value": last}).acts[0]["row"]["name"] == expected[last - 1]
