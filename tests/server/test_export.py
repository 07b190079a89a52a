import json
import random

import pytest
from servers import PHONE, WANTS, YES, inform, post, read_back, say, serve_command, serving

import askwell
from askwell.errors import AskwellError
from askwell.runtime.storage import history
from askwell.server import exporting
from askwell.server.app import create_app
from askwell.slotfilling.noise import load_noise


def exported(task, db, entries=exporting.calls, **options):
    with exporting.opened(task, db) as (database, name):
        return list(entries(database, name, **options))


def test_calls_and_commits_are_exported_in_order_and_masked(client, database, monkeypatch):
    monkeypatch.setattr(history, "PAGE", 2)
    booked = say(client, read_back(client), YES)
    labelled = post(client, "/conversations", {"labels": {"line": 2}})
    say(client, labelled, {"text": f"ring me on {PHONE}"})
    post(client, "/conversations")
    garbled = post(client, "/conversations")
    post(client, f"/conversations/{garbled['id']}/turns?noise=1", {"text": "two people"})

    first, second = calls = exported(None, database)
    assert (first["version"], first["id"], first["outcome"]) == (1, booked["id"], "done")
    assert [turn["caller"] for turn in first["turns"]] == [YES]
    assert (second["id"], second["outcome"], second["labels"]) == (labelled["id"], None, {"line": 2})
    assert exported(None, database, garbled=True)[2]["id"] == garbled["id"]
    [commit] = exported(None, database, exporting.commits)
    assert (commit["conversation"], commit["values"]) == (booked["id"], WANTS | {"phone": "***"})
    assert PHONE not in f"{calls} {commit}"


def test_a_task_picks_its_own_calls_from_a_shared_database(client, database, task_file):
    mine = say(client, post(client, "/conversations"), inform(people=2))
    with serving(create_app(askwell.load("flights", strategy="handcrafted"), database)) as other:
        say(other, post(other, "/conversations"), {"text": "hello"})
    assert [call["id"] for call in exported(str(task_file), database)] == [mine["id"]]
    assert len(exported(None, database)) == 2
    with pytest.raises(AskwellError, match='no task called "Dinner line"'):
        exported("restaurant", database)


def test_a_missing_database_is_not_made(tmp_path):
    with pytest.raises(AskwellError, match="no such database"):
        exported(None, str(tmp_path / "calls.db"))
    assert list(tmp_path.iterdir()) == []


def call_on_a_bad_line(client, chance):
    """A truthful caller, three in ten of whose values are heard as another, mostly with less confidence."""
    choices = {"seating": ["inside", "terrace"], "people": range(1, 13), "phone": [PHONE, PHONE[::-1]]}
    wants = {slot: chance.choice(values) for slot, values in choices.items()}
    reply = post(client, "/conversations")
    while not reply["outcome"]:
        question, known = reply["acts"][-1], reply["values"].get("booking", {})
        said_back = [act for act in reply["acts"] if act["act"] in ("echo", "confirm")]
        wrong = [act["slot"] for act in said_back if act["value"] != wants[act["slot"]]]
        if question["act"] == "confirm" and not wrong:
            reply = say(client, reply, YES)
            continue
        slot = [*wrong, question.get("slot"), *(slot for slot in wants if slot not in known), "people"]
        slot = next(filter(None, slot))
        value, confidence = wants[slot], chance.uniform(0.5, 1)
        if chance.random() < 0.3:
            value, confidence = (
                chance.choice([each for each in choices[slot] if each != value]),
                confidence - 0.3,
            )
        reply = say(client, reply, inform(**{slot: value}) | {"confidence": confidence})


def test_serve_export_calibrate_and_retrain(cli, task_file, tmp_path):
    def run(*arguments):
        finished = cli(*arguments, "--json", cwd=tmp_path)
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)

    with serve_command(task_file, "--strategy", "handcrafted", cwd=tmp_path) as (_, client):
        chance = random.Random(0)
        for _ in range(120):
            call_on_a_bad_line(client, chance)
        assert run("export", task_file, "--out", "calls.jsonl")["calls"] == 120
    assert PHONE not in (tmp_path / "calls.jsonl").read_text()

    run("calibrate", task_file, "calls.jsonl", "--out", "line.json")
    assert load_noise(tmp_path / "line.json").line.swapped == pytest.approx(0.3, abs=0.08)
    run("train", task_file, "--noise", "line.json", "--dialogues", 20_000, "--out", "new.strategy")
    strategies = "--strategy", "handcrafted", "--strategy", "new.strategy"
    before, after = run("eval", task_file, "--noise", "line.json", *strategies).values()
    assert after["cost"] < before["cost"]
