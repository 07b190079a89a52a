"""The real command, killed without warning."""

import time
from concurrent.futures import ThreadPoolExecutor

import httpx
from databases import free_port
from servers import WANTS, YES, answer, client_for, eventually, kinds, post, read_back, say, serve_command

CALLERS, CALLS_EACH = 8, 6


def insist(client, path, body, key):
    """Sends a request until it is answered, as a host would."""

    def attempt():
        try:
            return post(client, path, body, key)
        except httpx.TransportError:
            return None

    return eventually(attempt, seconds=120)


def test_a_kill_under_load_loses_no_turn_and_doubles_no_commit(task_file, database, webhook):
    arguments = task_file, "--strategy", "handcrafted", "--db", database, "--webhook", webhook.url
    port, acknowledged = free_port(), {}

    def caller(number):
        with client_for(f"http://127.0.0.1:{port}") as client:
            for call in range(CALLS_EACH):
                wants = WANTS | {"phone": f"01632960{number}{call}"}
                reply = insist(client, "/conversations", {}, f"{number}.{call}")
                replies = acknowledged[reply["id"]] = [reply]
                while not reply["outcome"]:
                    path = f"/conversations/{reply['id']}/turns"
                    reply = insist(client, path, answer(reply, wants), str(len(replies)))
                    replies.append(reply)
                    time.sleep(0.01 * (number % 3))

    with ThreadPoolExecutor(CALLERS) as pool:
        with serve_command(*arguments, port=port) as (process, client):
            stuck = read_back(client)
            callers = [pool.submit(caller, number) for number in range(CALLERS)]
            eventually(lambda: len(webhook.received) >= CALLERS)
            # The kill is to find commits under way: this one, whose host never asks again, at least.
            webhook.answering.clear()
            ThreadPoolExecutor(1).submit(say, client, stuck, YES)
            eventually(lambda: any(commit["values"] == WANTS for _, commit in webhook.received))
            process.kill()
        assert len(acknowledged) < CALLERS * CALLS_EACH
        webhook.answering.set()

        with serve_command(*arguments, port=port) as (_, client):
            for each in callers:
                each.result()
            assert eventually(lambda: client.get(f"/conversations/{stuck['id']}").json()["outcome"]) == "done"
            eventually(lambda: 'askwell_commits{status="pending"} 0.0' in client.get("/metrics").text)
            for id, replies in acknowledged.items():
                stored = client.get(f"/conversations/{id}/replies").json()
                assert list(map(kinds, stored)) == list(map(kinds, replies))
                assert len(client.get(f"/conversations/{id}").json()["turns"]) == len(replies) - 1
                assert [each["status"] for each in client.get(f"/conversations/{id}/commits").json()] == [
                    "done"
                ]

    keys = {key for key, _ in webhook.received}
    bookings = {(key, commit["values"]["phone"]) for key, commit in webhook.received}
    assert len(keys) == len(bookings) == len({phone for _, phone in bookings}) == CALLERS * CALLS_EACH + 1


def test_workers_share_a_database_and_their_metrics(task_file, postgresql, webhook):
    arguments = "--db", postgresql, "--workers", 2, "--webhook", webhook.url
    with serve_command(task_file, "--strategy", "handcrafted", *arguments) as (_, client):
        client.headers["Connection"] = "close"
        with ThreadPoolExecutor(6) as pool:
            replies = list(pool.map(lambda _: say(client, read_back(client), YES), range(30)))
        assert [reply["outcome"] for reply in replies] == ["done"] * 30 and len(webhook.received) == 30
        counted = 'askwell_request_seconds_count{route="/conversations/{id}/turns",status="200"} 30.0'
        eventually(lambda: counted in client.get("/metrics").text)
