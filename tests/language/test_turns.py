import json

import pytest

from askwell.errors import AskwellError
from askwell.language.context import Context
from askwell.language.turns import read_turn
from askwell.language.understanding import Parser
from askwell.task.acts import Reading
from askwell.task.loading import load_task

THAI = {"act": "inform", "goal": "restaurant", "slot": "food", "value": "thai"}
YES = {"act": "affirm"}


@pytest.fixture(scope="module")
def task():
    return load_task("restaurant")


@pytest.mark.parametrize(
    ("turn", "expected"),
    [
        ({"text": "thai", "confidence": 0.6}, [Reading([THAI], 0.6)]),
        ({"text": "thai"}, [Reading([THAI], None)]),
        ({"text": ""}, []),
        ({"acts": [THAI]}, [Reading([THAI], None)]),
        ({"acts": []}, []),
        ({"nbest": []}, []),
        ({"dtmf": "*"}, [Reading([{"act": "repeat"}], None)]),
        (
            {"nbest": [{"text": "thai", "confidence": 0.5}, {"acts": [THAI], "confidence": 0.25}]},
            [Reading([THAI], 0.75)],
        ),
    ],
)
def test_every_kind_of_turn(task, turn, expected):
    assert read_turn(Parser(task), turn, Context.asking(task)) == expected


def test_confidences_that_add_up_to_more_than_one_are_scaled(task):
    turn = {"nbest": [{"text": "thai", "confidence": 0.9}, {"text": "indian", "confidence": 0.6}]}
    readings = read_turn(Parser(task), turn, Context.asking(task))
    assert [reading.confidence for reading in readings] == pytest.approx([0.6, 0.4], abs=0.01)


def test_an_authors_parser_may_return_acts_or_readings(task):
    turn, context = {"text": "anything", "confidence": 0.5}, Context.asking(task)
    assert read_turn(lambda *_: [THAI], turn, context) == [Reading([THAI], 0.5)]
    assert read_turn(lambda *_: None, turn, context) == []
    both = [Reading([YES], 0.2), Reading([THAI], 0.6)]
    assert read_turn(lambda *_: both, turn, context) == [Reading([THAI], 0.3), Reading([YES], 0.1)]
    with pytest.raises(AskwellError, match="neither a list of acts"):
        read_turn(lambda *_: "thai", turn, context)


def test_parse_answers_every_line_and_goes_on_after_a_bad_one(cli):
    lines = [
        '{"text": "thai"}',
        "not json",
        '{"text": "seven", "asked": "booking.tme"}',
        '{"text": "tomorrow", "asked": "booking.day"}',
        '{"dtmf": "4", "asked": "booking.people"}',
        '{"text": "👍"}',
    ]
    run = cli("parse", "restaurant", "--json", "--today", "2030-12-31", input="\n".join(lines))
    thai, broken, misnamed, day, people, emoji = map(json.loads, run.stdout.splitlines())
    assert thai == {"acts": [THAI]}
    assert "not JSON" in broken["error"]
    assert "Did you mean booking.time?" in misnamed["error"]
    assert [day["acts"][0]["value"], people["acts"][0]["value"]] == ["2031-01-01", 4]
    assert emoji == {"acts": []}


def test_parse_takes_plain_words(cli):
    run = cli("parse", "restaurant", "--asked", "booking.time", input="seven\n")
    assert json.loads(run.stdout)["acts"] == [
        {"act": "inform", "goal": "booking", "slot": "time", "value": "19:00"}
    ]
