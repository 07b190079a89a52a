import pytest
from servers import PHONE, WANTS, YES, inform, post, read_back, say, serving

import askwell
from askwell.errors import AskwellError
from askwell.runtime.storage import history
from askwell.server import exporting
from askwell.server.app import create_app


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
