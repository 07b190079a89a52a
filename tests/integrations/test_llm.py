import dataclasses
import json
import runpy
from pathlib import Path

import jsonschema
import pytest
from runtime.calling import TASKS, Caller, inform

import askwell
from askwell.integrations.llm import ModelParser, Tool, reword

PLAIN = "handcrafted"
TASK = TASKS / "outing.yaml"


def call_with(model, **options):
    return askwell.load(TASK, strategy=PLAIN, parser=ModelParser(TASK, model, **options)).start()


def test_the_model_is_given_the_question_and_a_schema_that_its_answer_fits():
    answer = {"acts": [inform("origin", "Porto", goal=None, confidence=None)]}

    def model(prompt, schema):
        jsonschema.validate(answer, schema)
        assert json.loads(prompt.splitlines()[-1])["agent_said"] == call.opening.text
        return f"```json\n{json.dumps(answer)}\n```"

    call = call_with(model, strict=True)
    assert call.reply("the city of port wine").values["trip"] == {"origin": "Porto"}


@pytest.mark.parametrize("answer", ["Sure!", '{"acts": [{"act": "book"}]}', None])
def test_the_built_in_parser_reads_a_turn_that_the_model_cannot(answer):
    call = call_with(lambda prompt, schema: answer.strip())
    assert call.reply("from Porto").values["trip"] == {"origin": "Porto"}


def test_digits_may_come_in_groups_though_the_model_sees_one_turn():
    def model(prompt, schema):
        return json.dumps({"acts": [inform("phone", json.loads(prompt.splitlines()[-1])["caller_said"])]})

    saved = Caller.asked(PLAIN, "phone").call.save()
    call = askwell.load(TASK, strategy=PLAIN, parser=ModelParser(TASK, model)).resume(saved)
    call.reply("019 702")
    assert call.reply("3405").values["booking"]["phone"] == "0197023405"


def test_a_calls_own_rows_are_in_the_schema():
    schemas = []
    agent = askwell.load(
        TASK, strategy=PLAIN, parser=ModelParser(TASK, lambda _, schema: schemas.append(schema))
    )
    call = agent.start(rows=[{"origin": "Tromso", "destination": "Ghent", "carrier": "Swift", "platform": 1}])
    assert call.reply("from Tromso").values["trip"] == {"origin": "Tromso"}
    assert all("Tromso" in str(schema) for schema in (schemas[0], Tool(agent, call).parameters))


def test_a_model_cannot_agree_to_a_read_back_that_the_caller_has_not_heard():
    caller = Caller.at_read_back(PLAIN)
    tool = Tool(caller.agent, caller.call)
    read_back = tool.run(json.dumps({"acts": [inform("people", 4)]}), message=1)
    assert read_back["exact"]
    assert tool.run({"acts": [{"act": "affirm"}]}, message=1) == read_back
    assert not caller.commits
    for message in range(2, 5):
        tool.run({"acts": [{"act": "affirm"}]}, message)
    assert [commit["values"]["people"] for commit in caller.commits] == [4]


def test_a_bad_tool_call_is_explained_and_may_be_made_again():
    caller = Caller(PLAIN)
    tool = Tool(caller.agent, caller.call)
    assert "Did you mean origin" in tool.run({"acts": [inform("orign", "Porto")]}, message=1)["error"]
    assert "say" in tool.run({"acts": [inform("origin", "Porto")]}, message=1)


def test_a_rewording_is_used_only_if_it_keeps_the_facts_and_the_question():
    caller = Caller(PLAIN)
    offer = caller.until(lambda: caller.asks("offer")).last
    assert reword(offer, lambda *_: f"Great news! {offer.text}").startswith("Great news!")
    for words in (
        offer.text.replace("Porto", "Oporto2"),
        offer.text.replace("Ghent", "Bruges"),
        offer.text.replace("Ghent", "Southghent"),
        offer.text[:-1],
        "",
    ):
        assert reword(offer, lambda *_, words=words: words) == offer.text


@pytest.mark.parametrize(
    ("old", "new", "used"),
    [
        ("Tuesday", "Lovely, thank you! Tuesday", True),
        ("food. Which part of town?", "food, great!\nAnd which part of town, please?", True),
        ("Tuesday", "Friday", False),
        ("12th", "21st", False),
        ("0 7 8", "8 7 0", False),
        ("Thai", "Not Thai", False),
        ("Thai", "It isn't Thai", False),
        ("Which part of town?", "Where in town shall I look?", True),
        ("food.", "food?", False),
        ("food.", "food. Your table is booked!", False),
        ("Which part of town?", "Anything else?", False),
        ("town?", "town? And your card number?", False),
    ],
)
def test_a_rewording_may_change_no_fact_and_make_no_claim(old, new, used):
    own = "Tuesday the 12th of January. 0 7 8. Thai food. Which part of town?"
    reply, words = dataclasses.replace(Caller(PLAIN).last, text=own), own.replace(old, new)
    assert reword(reply, lambda *_: words) == (words if used else own)


def test_read_backs_and_results_are_never_reworded():
    caller = Caller.at_read_back(PLAIN)
    for reply in (caller.last, caller.finish()):
        assert reword(reply, lambda *_, reply=reply: f"Lovely! {reply.text}") == reply.text


def test_the_example_runs(capsys):
    runpy.run_path(Path(__file__).parents[2] / "examples" / "llm_agent.py")
    assert "put you through" in capsys.readouterr().out
