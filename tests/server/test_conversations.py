import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from servers import BOOKING, PHONE, YES, answer, eventually, inform, kinds, post, read_back, say, serving

import askwell
from askwell.runtime.storage.database import Database
from askwell.runtime.storage.transaction import Transaction
from askwell.server.app import create_app


def test_a_served_call_is_the_same_as_one_in_python(client, agent):
    call, reply, turns = agent.start(), post(client, "/conversations"), []
    assert reply == {"id": reply["id"], **call.opening.as_json()}
    for turn in ({"text": "the terrace", "confidence": 0.9}, {"nbest": [{"text": "two", "confidence": 0.6}]}):
        reply = say(client, reply, turn)
        turns.append(turn)
        assert reply == {"id": reply["id"], **call.turn(turn).as_json()}
    assert client.get(f"/conversations/{reply['id']}").json() == {**reply, "turns": turns}
    assert client.get(f"/conversations/{reply['id']}/replies").json()[2] == reply


def test_a_call_has_its_own_values_clock_and_rows(tmp_path):
    (tmp_path / "times.csv").write_text("barber,time\nAsh,09:00\nBirch,10:00\n")
    (tmp_path / "task.yaml").write_text(
        "goals:\n  cut:\n    table: times.csv\n    slots: {day: {type: date}, time: {type: time}}\n"
    )
    agent = askwell.load(tmp_path / "task.yaml", strategy="handcrafted")
    with serving(create_app(agent, tmp_path / "calls.db", today=date(2030, 1, 1))) as client:
        reply = say(client, post(client, "/conversations"), {"text": "tomorrow"})
        assert reply["values"] == {"cut": {"day": "2030-01-02"}}
        reply = post(
            client,
            "/conversations",
            {
                "values": {"cut": {"time": "16:30"}},
                "now": "2027-03-12T23:30:00Z",
                "timezone": "Asia/Tokyo",
                "rows": {"cut": [{"barber": "Cedar", "time": "16:30"}]},
            },
        )
        reply = say(client, reply, {"text": "tomorrow"})
        assert reply["values"] == {"cut": {"day": "2027-03-14", "time": "16:30"}}
        while kinds(reply)[-1] == "confirm":
            reply = say(client, reply, YES)
        assert "Cedar" in reply["text"]


def test_a_request_sent_again_gets_the_same_reply_and_changes_nothing(client):
    opening = post(client, "/conversations", key="start")
    first = say(client, opening, inform(seating="terrace"), key="one")
    second = say(client, opening, inform(people=2), key="two")
    assert post(client, "/conversations", key="start") == opening
    assert say(client, opening, inform(seating="terrace"), key="one") == first != second
    path = f"/conversations/{opening['id']}"
    other = client.post(f"{path}/turns", json=inform(people=3), headers={"Idempotency-Key": "two"})
    assert other.status_code == 422 and "different request" in other.json()["error"]
    assert client.get(path).json() == {**second, "turns": [inform(seating="terrace"), inform(people=2)]}


def test_simultaneous_requests_to_two_workers_have_one_effect_each(client, agent, database, webhook):
    with serving(create_app(agent, database, webhook=webhook.url)) as other, ThreadPoolExecutor(12) as pool:
        workers = [client, other] * 6
        [id] = {
            reply["id"] for reply in pool.map(lambda each: post(each, "/conversations", key="k"), workers)
        }
        list(pool.map(lambda each: say(each, {"id": id}, {"acts": [{"act": "aside"}]}), workers))
        same = list(pool.map(lambda each: say(each, {"id": id}, inform(people=2), key="k"), workers))
        assert same == [same[0]] * 12
        assert len(other.get(f"/conversations/{id}").json()["turns"]) == 13

        path = f"/conversations/{read_back(client)['id']}/turns"
        statuses = pool.map(lambda each: each.post(path, json=YES).status_code, workers)
        assert sorted(statuses) == [200] + [409] * 11
        assert len(webhook.received) == 1


def test_a_worker_does_not_answer_from_its_memory_of_a_call_that_has_moved_on(client, agent, database):
    call, reply = agent.start(), post(client, "/conversations")
    with serving(create_app(agent, database)) as other:
        for worker, turn in ((other, inform(people=2)), (client, inform(seating="inside")), (other, YES)):
            assert say(worker, reply, turn) == {"id": reply["id"], **call.turn(turn).as_json()}


def test_a_turn_whose_transaction_is_run_again_has_its_whole_effect_once(agent, database, monkeypatch):
    add_reply, conflicts = Transaction.add_reply, [KeyError()]

    def conflicting(*arguments):
        add_reply(*arguments)
        if conflicts:
            raise conflicts.pop()

    with serving(create_app(agent, database)) as client:
        question = read_back(client)
        monkeypatch.setattr(Transaction, "add_reply", conflicting)
        reply = say(client, question, YES)
        assert reply["outcome"] == "done" and not conflicts
        assert [each["status"] for each in client.get(f"/conversations/{reply['id']}/commits").json()] == [
            "done"
        ]


def test_a_conversation_keeps_the_task_and_strategy_that_it_began_with(agent, database, tmp_path):
    with serving(create_app(agent, database)) as client:
        old = say(client, post(client, "/conversations"), inform(people=2))
    (tmp_path / "edited.yaml").write_text(BOOKING.replace("terrace", "garden").replace("people", "guests"))
    with serving(create_app(askwell.load(tmp_path / "edited.yaml", strategy="tuned"), database)) as client:
        call = agent.start()
        call.turn(inform(people=2))
        while not old["outcome"]:
            turn = answer(old)
            old = say(client, old, turn)
            assert old == {"id": old["id"], **call.turn(turn).as_json()}
        new = say(client, post(client, "/conversations"), inform(seating="garden", guests=3))
        assert new["values"] == {"booking": {"seating": "garden", "guests": 3}}


def test_one_server_can_have_several_agents(agent, tmp_path):
    agents = {"bookings": agent, "flights": askwell.load("flights", strategy="handcrafted")}
    with serving(create_app(agents, tmp_path / "calls.db")) as client:
        assert post(client, "/conversations")["text"] == agent.start().opening.text
        flights = post(client, "/conversations", {"agent": "flights"})
        assert flights["text"] == agents["flights"].start().opening.text


def test_an_authors_parser_may_wait_without_stopping_the_server(task_file, tmp_path):
    asked, answered = threading.Event(), threading.Event()

    def parser(text, context):
        asked.set()
        assert asyncio.run(asyncio.to_thread(answered.wait, 30))
        return inform(people=2)["acts"]

    agent = askwell.load(task_file, strategy="handcrafted", parser=parser)
    with serving(create_app(agent, tmp_path / "calls.db")) as client, ThreadPoolExecutor(1) as pool:
        reply = pool.submit(say, client, post(client, "/conversations"), {"text": "a pair"})
        assert asked.wait(30) and client.get("/agent").json()["name"] == "Bookings"
        answered.set()
        assert reply.result()["values"] == {"booking": {"people": 2}}


def test_a_host_can_hang_up_and_a_silent_call_ends_by_itself(agent, database, webhook):
    with serving(create_app(agent, database, webhook=webhook.url, idle=1)) as client:
        ended, silent = (f"/conversations/{read_back(client)['id']}" for _ in range(2))
        assert post(client, f"{ended}/hangup")["outcome"] == "hangup"
        assert post(client, f"{ended}/hangup")["outcome"] == "hangup"
        assert eventually(lambda: client.get(silent).json()["outcome"]) == "hangup"
        assert PHONE not in client.get(silent).text
        assert client.post(f"{silent}/turns", json=YES).status_code == 409
    assert webhook.received == []


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{'text': 'hi'}", 400, "not JSON"),
        (b'{"text": "\xff"}', 400, "not JSON"),
        (b'{"text": "\\ud800"}', 400, "not JSON"),
        (b'{"text": "hi", "confidence": NaN}', 400, "not JSON"),
        (b"[" * 100_000, 400, "not JSON"),
        (b'"hello"', 422, "JSON object"),
        (b"", 422, "needs text"),
        (b'{"txet": "hi"}', 422, "Did you mean text?"),
        (b'{"text": 4}', 422, "text must be a string"),
        (b'{"text": "hi", "acts": []}', 422, "both"),
        (b'{"text": "hi", "confidence": 7}', 422, "from 0 to 1"),
        (b'{"text": "hi", "interrupted": "no"}', 422, "true or false"),
        (b'{"text": "%s"}' % (b"a" * 20_000), 422, "limit"),
        (b'{"audio": "turn.wav"}', 422, "opens no files"),
        (b'{"nbest": [{"audio": "turn.wav"}]}', 422, "needs text"),
        (b'{"acts": [{"act": "inform", "slot": "people", "value": 1e999}]}', 422, "too large"),
        (b'{"acts": [{"act": "inform", "slot": "people", "value": 2}, {"act": "sing"}]}', 422, "sing"),
        (b'{"acts": [{"act": "inform", "slot": "peple", "value": 2}]}', 422, "Did you mean people?"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_malformed_turn_is_explained_and_changes_nothing(shared, body, status, cause):
    path = f"/conversations/{post(shared, '/conversations')['id']}"
    before = shared.get(path).json()
    response = shared.post(f"{path}/turns", content=body, headers={"Idempotency-Key": "k"})
    assert (response.status_code, cause in response.json()["error"]) == (status, True), response.text
    assert shared.get(path).json() == before
    assert post(shared, f"{path}/turns", inform(people=2), key="k")["values"] == {"booking": {"people": 2}}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"timezone": "Atlantis/Harbour"}, "no time zone"),
        ({"now": "teatime"}, "no date or time"),
        ({"values": {"booking": {"people": 99}}}, "at most 12"),
        ({"values": {"booking": {"peple": 2}}}, "Did you mean"),
        ({"rows": {"booking": 3}}, "rows"),
        ({"rows": {"bokking": []}}, "bokking"),
        ({"agent": "other"}, "no agent called other"),
        ({"timzone": "UTC"}, "timzone"),
    ],
)
def test_a_malformed_start_is_explained(shared, body, cause):
    response = shared.post("/conversations", json=body)
    assert (response.status_code, cause in response.json()["error"]) == (422, True), response.text


@pytest.mark.parametrize("id", ["0" * 32, "a%00b"])
def test_an_unknown_conversation_is_not_found(client, id):
    assert client.get(f"/conversations/{id}").status_code == 404
    assert "no such conversation" in client.post(f"/conversations/{id}/turns", json=YES).json()["error"]


def test_any_text_can_be_stored(client):
    turn = {"text": "\x00 '; -- 🙂 <b>%s {x}"}
    reply = say(client, post(client, "/conversations"), turn)
    assert client.get(f"/conversations/{reply['id']}").json()["turns"] == [turn]


WORDS = "text acts nbest dtmf confidence act inform deny choose slot value values goal booking people phone"
NAMES = st.sampled_from([*WORDS.split(), "rows", "now", "timezone", "labels"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-2, 2) | st.text(max_size=8) | NAMES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=4),
    max_leaves=8,
)


@settings(max_examples=150)
@given(st.dictionaries(NAMES, JSON, max_size=2))
def test_no_body_makes_the_server_fail(shared, body):
    assert shared.post("/conversations", json=body).status_code in (200, 422)
    path = f"/conversations/{post(shared, '/conversations')['id']}/turns"
    assert shared.post(path, json=body).status_code in (200, 422)


def test_health_metrics_and_the_description_of_the_interface(client):
    say(client, read_back(client), YES)
    post(client, "/conversations")
    assert client.get("/health").json() == {"status": "ok"}
    metrics = client.get("/metrics").text.splitlines()
    assert 'askwell_request_seconds_count{route="/conversations/{id}/turns",status="200"} 1.0' in metrics
    assert {"askwell_open_conversations 1.0", 'askwell_commits{status="done"} 1.0'} <= set(metrics)
    turn = client.get("/openapi.json").json()["paths"]["/conversations/{id}/turns"]["post"]
    assert {parameter["name"] for parameter in turn["parameters"]} == {"id", "Idempotency-Key", "noise"}
    assert "nbest" in turn["requestBody"]["content"]["application/json"]["schema"]["properties"]


def test_a_turn_that_cannot_be_stored_gets_no_reply_and_can_be_sent_again(agent, database, monkeypatch):
    monkeypatch.setattr("askwell.runtime.storage.database.WAIT_SECONDS", 1)
    with serving(create_app(agent, database)) as client, closing(Database(database)) as other:
        reply = post(client, "/conversations")
        with other.engine.begin() as connection:
            connection.exec_driver_sql("UPDATE askwell_conversations SET replies = replies")
            refused = client.post(f"/conversations/{reply['id']}/turns", json=inform(people=5))
        assert refused.status_code == 503 and refused.headers["retry-after"]
        say(client, reply, inform(people=2))
        assert client.get(f"/conversations/{reply['id']}").json()["turns"] == [inform(people=2)]
