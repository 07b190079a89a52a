import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from fastapi import FastAPI
from servers import (
    BOOKING,
    PHONE,
    WANTS,
    YES,
    answer,
    eventually,
    inform,
    kinds,
    post,
    read_back,
    say,
    serving,
)

import askwell
from askwell.runtime import outbox
from askwell.runtime.storage import tables
from askwell.runtime.storage.database import Database
from askwell.server import conversations
from askwell.server.app import create_app


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(conversations, "PATIENCE", 0.3)


def time_out(commit):
    raise TimeoutError


def commits(client, reply):
    return client.get(f"/conversations/{reply['id']}/commits").json()


def settled(client, reply):
    eventually(lambda: commits(client, reply)[-1]["status"] != "pending")
    return commits(client, reply)[-1]


def everything_in(database):
    if "://" not in database:
        return b"".join(file.read_bytes() for file in Path(database).parent.glob("calls.db*")).decode(
            "latin-1"
        )
    with closing(Database(database)) as opened, opened.reading() as connection:
        return repr([connection.execute(table.select()).all() for table in tables.metadata.tables.values()])


def test_the_tasks_webhook_gets_the_values_and_its_result_reaches_the_caller(webhook, database, tmp_path):
    (tmp_path / "task.yaml").write_text(
        BOOKING.replace("commit: true", f"commit: {{webhook: '{webhook.url}'}}")
    )
    agent = askwell.load(tmp_path / "task.yaml", strategy="handcrafted")
    with serving(create_app(agent, database)) as client:
        reply = say(client, read_back(client), YES)
    [(key, commit)] = webhook.received
    assert commit == {"id": key, "goal": "booking", "values": WANTS, "row": None}
    done = reply["acts"][kinds(reply).index("done")]
    assert (reply["outcome"], done["values"], done["result"]["reference"]) == ("done", WANTS, "B7")

    with serving(create_app(agent, database, webhook=False)) as client:
        assert say(client, read_back(client), YES)["outcome"] == "done"
    assert len(webhook.received) == 1


def test_a_rejection_reopens_the_slot_and_the_next_commit_has_a_new_key(client, webhook):
    webhook.answers = [(200, {"reject": {"slot": "seating", "say": "The terrace is full."}})]
    reply = say(client, read_back(client), YES)
    assert "The terrace is full." in reply["text"] and "done" not in kinds(reply)
    while not reply["outcome"]:
        reply = say(client, reply, answer(reply, WANTS | {"seating": "inside"}))
    assert [commit["values"]["seating"] for _, commit in webhook.received] == ["terrace", "inside"]
    assert len(dict(webhook.received)) == 2
    assert [commit["status"] for commit in commits(client, reply)] == ["rejected", "done"]


def test_a_permanent_failure_hands_over(client, webhook):
    webhook.answers = [(400, {})]
    reply = say(client, read_back(client), YES)
    assert reply["outcome"] == "handoff" and "failed" in kinds(reply) and "done" not in kinds(reply)
    assert "400" in settled(client, reply)["cause"]
    assert len(webhook.received) == 1


def test_a_passing_failure_is_retried_while_the_caller_waits(client, webhook):
    webhook.answers = [(503, {})]
    reply = say(client, read_back(client), YES)
    assert "done" in kinds(reply) and reply["values"] == {"booking": WANTS}
    assert webhook.received == [webhook.received[0]] * 2


def test_a_slow_webhook_is_pending_after_three_seconds_and_is_not_asked_twice(agent, webhook, tmp_path):
    webhook.answering.clear()
    with serving(create_app(agent, tmp_path / "calls.db", webhook=webhook.url)) as client:
        question, began = read_back(client), time.monotonic()
        reply = say(client, question, YES, key="yes")
        assert time.monotonic() - began >= 3
        assert "pending" in kinds(reply) and "done" not in kinds(reply)
        assert commits(client, reply)[0]["status"] == "pending"
        webhook.answering.set()
        assert settled(client, reply)["result"]["reference"] == "B7"
        assert say(client, question, YES, key="yes") == reply
    assert len(webhook.received) == 1


def test_retries_back_off_and_a_late_rejection_is_visible(client, webhook, impatient):
    webhook.answers = [(503, {})] * 3 + [(200, {"reject": {"slot": "people", "say": "Too many."}})]
    began = time.monotonic()
    reply = say(client, read_back(client), YES)
    assert "pending" in kinds(reply)
    commit = settled(client, reply)
    assert (commit["status"], commit["attempts"]) == ("rejected", 4)
    assert commit["cause"] == "the slot people was refused, and the caller was last told that it is pending"
    assert time.monotonic() - began >= 0.25 + 0.5 + 1
    assert len(dict(webhook.received)) == 1


def test_a_commit_that_is_never_confirmed_fails_in_the_end(client, webhook, database, monkeypatch):
    monkeypatch.setattr(outbox, "GIVE_UP", 0.2)
    webhook.answers = [(503, {})] * 10
    commit = settled(client, say(client, read_back(client), YES))
    assert commit["status"] == "failed" and "never confirmed" in commit["cause"]
    eventually(lambda: PHONE not in everything_in(database))


def test_duplicates_of_the_yes_wait_for_its_one_commit(client, webhook):
    webhook.answering.clear()
    question = read_back(client)
    with ThreadPoolExecutor(5) as pool:
        waiting = [pool.submit(say, client, question, YES, "yes") for _ in range(5)]
        eventually(lambda: webhook.received)
        assert client.get(f"/conversations/{question['id']}").json()["outcome"] is None
        webhook.answering.set()
    replies = [each.result() for each in waiting]
    assert replies == [replies[0]] * 5 and replies[0]["values"] == {"booking": WANTS}
    assert len(webhook.received) == 1


def test_a_slow_callback_runs_once_though_another_worker_is_watching(
    task_file, database, impatient, monkeypatch
):
    monkeypatch.setattr(outbox, "LEASE", 1.0)
    monkeypatch.setattr(outbox, "RENEWAL", 0.1)
    made, finish = [], threading.Event()

    def book(commit):
        made.append(commit["values"])
        finish.wait(30)
        return {"result": {"table": 4}}

    agent = askwell.load(task_file, strategy="handcrafted", commit=book)
    with serving(create_app(agent, database)) as client, serving(create_app(agent, database)) as other:
        reply = say(client, read_back(client), YES)
        assert "pending" in kinds(reply)
        time.sleep(1.3)
        finish.set()
        assert settled(other, reply)["result"] == {"table": 4}
    assert made == [WANTS]


def test_a_callback_that_raises_is_a_failure(task_file, tmp_path):
    def book(commit):
        raise ValueError(commit["values"]["phone"])

    agent = askwell.load(task_file, strategy="handcrafted", commit=book)
    with serving(create_app(agent, tmp_path / "calls.db")) as client:
        reply = say(client, read_back(client), YES)
        assert reply["outcome"] == "handoff"
        assert "ValueError" in settled(client, reply)["cause"]
    assert PHONE not in everything_in(str(tmp_path / "calls.db"))


def test_private_values_are_live_in_replies_and_gone_once_the_commit_is_settled(
    client, webhook, database, impatient
):
    webhook.answering.clear()
    reply = say(client, post(client, "/conversations"), inform(seating="terrace", people=2))
    reply = say(client, reply, {"text": f"my phone number is {PHONE}"}, key="phone")
    path, spoken = f"/conversations/{reply['id']}", reply["text"]
    assert reply["values"]["booking"]["phone"] == PHONE
    assert (
        PHONE not in f"{reply['why']} {client.get(path).json()['turns']} {client.get(f'{path}/replies').text}"
    )
    while not reply["outcome"]:
        reply = say(client, reply, answer(reply))
    assert PHONE in everything_in(database)

    webhook.answering.set()
    assert settled(client, reply)["result"] == {"reference": "B7", "note": "***"}
    eventually(lambda: PHONE not in everything_in(database), seconds=2)
    assert "0 1 6" in spoken and "0 1 6" not in everything_in(database)
    again = say(client, reply, {"text": f"my phone number is {PHONE}"}, key="phone")
    assert PHONE not in f"{again} {client.get(path).text}"


def test_a_callback_gets_only_the_pending_commits_of_its_own_task(task_file, database, impatient):
    def server(task, commit):
        return serving(create_app(askwell.load(task, strategy="handcrafted", commit=commit), database))

    with server(task_file, time_out) as client:
        reply = say(client, read_back(client), YES)
    flights, bookings = [], []
    with server("flights", flights.append):
        time.sleep(1)
    with server(task_file, bookings.append) as client:
        assert settled(client, reply)["status"] == "done"
    assert (flights, [commit["values"] for commit in bookings]) == ([], [WANTS])


def test_half_an_emoji_in_a_result_does_not_lose_the_reply(client, webhook):
    webhook.answers = [(200, {"result": {"note": "\ud83d"}})]
    reply = say(client, read_back(client), YES)
    assert reply["acts"][kinds(reply).index("done")]["result"] == {"note": "\ud83d"}


def test_an_agent_that_no_longer_loads_costs_no_ended_call_and_keeps_no_private_value(agent, database):
    with serving(create_app(agent, database)) as client:
        ended, abandoned = say(client, read_back(client), YES), read_back(client)
    with closing(Database(database)) as opened, opened.engine.begin() as connection:
        connection.execute(tables.agents.update().values(strategy=b"unreadable"))
        connection.execute(
            tables.conversations.update().where(tables.conversations.c.private).values(expires=1)
        )
    with serving(create_app(askwell.load("flights", strategy="handcrafted"), database)) as client:
        assert client.get(f"/conversations/{ended['id']}").json()["turns"] == [YES]
        eventually(lambda: PHONE not in everything_in(database))
        assert client.get(f"/conversations/{abandoned['id']}").json()["outcome"] == "hangup"


def test_a_rejection_that_quotes_a_private_value_is_not_kept(client, webhook, database):
    webhook.answers = [(200, {"reject": {"slot": "phone", "say": f"We cannot ring {PHONE}."}})]
    reply = say(client, read_back(client), YES)
    assert "We cannot ring" in reply["text"]
    post(client, f"/conversations/{reply['id']}/hangup")
    eventually(lambda: PHONE not in everything_in(database), seconds=2)
    assert "We cannot ring" not in everything_in(database)


def test_a_stored_commit_masks_what_is_private_in_another_goal(tmp_path):
    (tmp_path / "desk.yaml").write_text(
        "order: menu\ngoals:\n"
        "  join: {slots: {name: {type: text, private: true}}, commit: true}\n"
        "  complain: {slots: {matter: {type: text}}, commit: true}\n"
    )
    agent = askwell.load(
        tmp_path / "desk.yaml", strategy="handcrafted", commit=lambda _: {"result": {"note": "for ida"}}
    )
    with serving(create_app(agent, tmp_path / "calls.db")) as client:
        reply = post(client, "/conversations")
        for values in ({"name": "ida"}, {"matter": "nobody rang ida"}):
            reply = say(client, reply, inform(**values))
            while "done" not in kinds(reply):
                reply = say(client, reply, YES)
        post(client, f"/conversations/{reply['id']}/hangup")
        complaint = eventually(lambda: commits(client, reply)[1:])[0]
    assert (complaint["values"], complaint["result"]) == ({"matter": "***"}, {"note": "***"})


def test_each_agents_commits_go_its_own_way(tmp_path, webhook):
    made, agents = {"first": [], "second": []}, {}
    for name, commit in (
        ("first", "true"),
        ("second", "true"),
        ("third", f"{{webhook: '{webhook.url}'}}"),
        ("fourth", "true"),
    ):
        text = BOOKING.replace("Bookings", name).replace("commit: true", f"commit: {commit}")
        (tmp_path / "task.yaml").write_text(text)
        callback = name in made and made[name].append
        agents[name] = askwell.load(tmp_path / "task.yaml", strategy="handcrafted", commit=callback)
    with serving(create_app(agents, tmp_path / "calls.db")) as client:
        for name in ("second", "third", "fourth"):
            say(client, post(client, "/conversations", {"agent": name, "values": WANTS}), YES)
    assert (len(made["first"]), len(made["second"]), len(webhook.received)) == (1, 1, 1)


@pytest.mark.parametrize("option", ["commit", "parser"])
def test_agents_that_could_not_be_told_apart_are_refused(task_file, tmp_path, option):
    agents = {
        name: askwell.load(task_file, strategy="handcrafted", **{option: lambda *_: None}) for name in "ab"
    }
    with pytest.raises(askwell.AskwellError, match="two agents for Bookings"):
        create_app(agents, tmp_path / "calls.db")


def test_a_commit_whose_task_is_no_longer_served_fails_in_the_end(
    task_file, database, impatient, monkeypatch
):
    with serving(
        create_app(askwell.load(task_file, strategy="handcrafted", commit=time_out), database)
    ) as client:
        reply = say(client, read_back(client), YES)
    monkeypatch.setattr(outbox, "GIVE_UP", 0.1)
    flights = []
    agent = askwell.load("flights", strategy="handcrafted", commit=flights.append)
    with serving(create_app(agent, database)) as client:
        commit = settled(client, reply)
        eventually(lambda: PHONE not in everything_in(database))
    assert (commit["status"], flights) == ("failed", [])
    assert "no server has a commit function" in commit["cause"]


def test_an_app_that_is_mounted_in_another_retries_too(agent, tmp_path, webhook, impatient):
    webhook.answers = [(503, b"")]
    host = FastAPI()
    host.mount("", create_app(agent, tmp_path / "calls.db", webhook=webhook.url))
    with serving(host) as client:
        assert settled(client, say(client, read_back(client), YES))["status"] == "done"


def test_old_calls_are_deleted_unless_they_are_open_or_their_commit_is_pending(
    task_file, database, impatient
):
    def book(commit):
        return time_out(commit) if commit["values"]["people"] == 3 else None

    agent = askwell.load(task_file, strategy="handcrafted", commit=book)
    with serving(create_app(agent, database, keep=30)) as client, closing(Database(database)) as opened:
        old, unfinished = say(client, read_back(client), YES), read_back(client)
        pending = say(client, post(client, "/conversations", {"values": WANTS | {"people": 3}}), YES)
        with opened.engine.begin() as connection:
            connection.execute(tables.conversations.update().values(started=time.time() - 31 * 86400))
        recent = say(client, read_back(client), YES)
        eventually(lambda: client.get(f"/conversations/{old['id']}").status_code == 404)
        for kept in (unfinished, pending, recent):
            assert client.get(f"/conversations/{kept['id']}").status_code == 200
    assert old["id"] not in everything_in(database)
