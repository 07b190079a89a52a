import json

import pytest

import askwell
from askwell.errors import AskwellError
from askwell.integrations.sgd import import_sgd
from askwell.task.checking import check_task
from askwell.task.loading import load_task

FERRIES = {
    "service_name": "Ferries_1",
    "slots": [
        {"name": "to_port", "is_categorical": False, "possible_values": []},
        {"name": "sailing_date", "is_categorical": False, "possible_values": []},
        {"name": "riders", "is_categorical": True, "possible_values": ["1", "2", "3"]},
        {"name": "has_car", "is_categorical": True, "possible_values": ["True", "False"]},
        {"name": "deck", "is_categorical": True, "possible_values": ["Upper", "Lower"]},
    ],
    "intents": [
        {"name": "FindFerry", "required_slots": ["to_port"], "result_slots": ["fare"]},
        {
            "name": "BookFerry",
            "is_transactional": True,
            "required_slots": ["to_port", "sailing_date", "riders"],
            "optional_slots": {"has_car": "False", "deck": "dontcare"},
        },
    ],
}


@pytest.fixture
def schema(tmp_path):
    (tmp_path / "schema.json").write_text(json.dumps([FERRIES]))
    return tmp_path / "schema.json"


def test_intents_become_goals_with_typed_slots(cli, schema, tmp_path):
    done = cli("import", "sgd", schema, "--service", "Ferries_1", "--out", tmp_path / "out", "--json")
    find, book = load_task(tmp_path / "out/task.yaml").goals
    assert (find.name, find.commit, book.name, book.commit) == ("FindFerry", False, "BookFerry", True)
    assert [(slot.name, slot.type, slot.any) for slot in book.slots] == [
        ("to_port", "text", False),
        ("sailing_date", "date", False),
        ("riders", "number", False),
        ("has_car", "yesno", True),
        ("deck", "choice", True),
    ]
    lost = " ".join(json.loads(done.stdout)["not_carried_over"])
    assert "fare" in lost
    assert "has_car: its default" in lost


def test_a_second_import_keeps_edits(schema, tmp_path):
    task = import_sgd(schema, None, tmp_path).task
    import_sgd(schema, None, tmp_path)
    task.write_text("edited")
    with pytest.raises(AskwellError, match="--force"):
        import_sgd(schema, None, tmp_path)
    assert task.read_text() == "edited"


def test_a_wrong_service_or_file_is_named(schema, tmp_path):
    with pytest.raises(AskwellError, match="Did you mean Ferries_1"):
        import_sgd(schema, "Feries", tmp_path)
    schema.write_text('[{"dialogue_id": "1"}]')
    with pytest.raises(AskwellError, match="not an SGD schema"):
        import_sgd(schema, "Ferries_1", tmp_path)


def test_every_real_service_passes_check(corpora, tmp_path):
    schema = corpora / "sgd/schema.json"
    for service in json.loads(schema.read_text()):
        name = service["service_name"]
        task, errors, warnings = check_task(import_sgd(schema, name, tmp_path / name).task)
        assert errors == warnings == []
        assert {goal.name: {slot.name for slot in goal.slots} for goal in task.goals} == {
            intent["name"]: {*intent["required_slots"], *intent["optional_slots"]}
            for intent in service["intents"]
        }


def test_an_imported_service_holds_a_conversation_as_it_is(schema, tmp_path):
    call = askwell.load(import_sgd(schema, None, tmp_path).task, strategy="handcrafted").start()
    call.reply("find ferry")
    reply = call.reply(acts=[{"act": "inform", "slot": "to_port", "value": "Oban", "confidence": 0.99}])
    if reply.acts[-1]["act"] == "confirm":
        reply = call.reply("yes")
    assert [act["values"] for act in reply.acts if act["act"] == "done"] == [{"to_port": "Oban"}]
