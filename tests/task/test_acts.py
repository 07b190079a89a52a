import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from askwell.errors import AskwellError
from askwell.task.acts import CALLER_ACTS, check_acts, check_turn
from askwell.task.loading import examples, find_task, load_task
from askwell.task.schema import acts_schema, file_schema

TASK = load_task("restaurant")
GOOD = [
    {"act": "inform", "slot": "food", "value": "thai", "confidence": 0.6},
    {"act": "inform", "goal": "booking", "slot": "highchair", "value": False},
    {"act": "inform", "slot": "people", "value": 40},
    {"act": "inform", "slot": "area", "value": "any", "goal": None, "confidence": None},
    {"act": "deny"},
    {"act": "deny", "slot": "day"},
    {"act": "choose", "value": 2},
    {"act": "request", "slot": "address"},
    {"act": "want", "goal": "booking"},
    {"act": "aside"},
]
BAD = [
    ({"act": "infrom"}, "inform"),
    ({"act": "inform", "slot": "fod", "value": "thai"}, "food"),
    ({"act": "inform", "slot": "food"}, "needs value"),
    ({"act": "inform", "slot": "food", "value": ["thai"]}, "string"),
    ({"act": "inform", "goal": "booking", "slot": "food", "value": "thai"}, "in booking"),
    ({"act": "affirm", "confidense": 1}, "confidence"),
    ({"act": "affirm", "confidence": 62}, "0 to 1"),
    ({"act": "choose", "value": 0}, "from 1"),
    ({"act": "request", "slot": "adress"}, "address"),
    ({"act": "want"}, "needs goal"),
    ("affirm", "object"),
]


def test_well_formed_acts_pass_the_check_and_the_schema():
    check_acts(TASK, GOOD)
    jsonschema.validate({"acts": GOOD}, acts_schema(TASK))


@pytest.mark.parametrize(("act", "message"), BAD)
def test_a_malformed_act_fails_the_check_and_the_schema(act, message):
    with pytest.raises(AskwellError, match=message):
        check_acts(TASK, [act])
    assert not jsonschema.Draft202012Validator(acts_schema(TASK)).is_valid({"acts": [act]})


@pytest.mark.parametrize(
    "turn",
    [
        [],
        {},
        {"text": 4},
        {"text": "a", "acts": []},
        {"text": "a", "confidence": float("nan")},
        {"text": "a" * 10_001},
        {"dtmf": "12x"},
        {"nbest": [{"dtmf": "1"}]},
        {"nbest": [{"text": "a", "confidence": 2}]},
        {"acts": [{"act": "inform", "slot": "people", "value": float("inf")}]},
    ],
)
def test_a_malformed_turn_is_refused(turn):
    with pytest.raises(AskwellError):
        check_turn(turn)


WORDS = st.sampled_from(
    ["act", "acts", "nbest", "slot", "slots", "value", "values", "goal", "food", *CALLER_ACTS]
)
JSON = st.recursive(
    WORDS | st.none() | st.floats() | st.booleans(),
    lambda part: st.lists(part) | st.dictionaries(WORDS, part),
    max_leaves=6,
)


@given(st.sampled_from(list(CALLER_ACTS)), st.dictionaries(WORDS, JSON, max_size=3))
def test_any_json_passes_or_gets_a_cause(kind, fields):
    for check in (lambda: check_turn(fields), lambda: check_acts(TASK, [{"act": kind, **fields}])):
        try:
            check()
        except AskwellError as error:
            assert error.cause


def test_the_strict_schema_requires_every_field():
    for act in acts_schema(TASK, strict=True)["properties"]["acts"]["items"]["anyOf"]:
        assert act["required"] == list(act["properties"])
        assert act["additionalProperties"] is False


def test_a_very_long_list_of_values_is_left_open(load):
    values = ", ".join(f"v{n}" for n in range(5000))
    assert len(str(acts_schema(load(f"goals: {{g: {{slots: {{a: [{values}]}}}}}}")))) < 5000


@pytest.mark.parametrize("name", examples())
def test_the_file_schema_accepts_the_examples(name):
    jsonschema.validate(yaml.safe_load(find_task(name).read_text()), file_schema())


def test_the_file_schema_knows_short_forms_and_misspellings():
    valid = jsonschema.Draft202012Validator(file_schema()).is_valid
    assert valid({"goals": {"g": {"table": "t.csv", "slots": ["a"], "commit": {"webhook": "http://x"}}}})
    assert valid({"goals": {"g": {"table": {"url": "x", "name": "t"}, "slots": {"a": None, "b": [1, "x"]}}}})
    assert not valid({"goals": {"g": {"slots": {"a": {"tpye": "date"}}}}})
    assert not valid({"goals": {"g": {}}, "prompts": {"gret": "Hello"}})
