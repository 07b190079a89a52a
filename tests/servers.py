"""Real servers on loopback for tests, a webhook to commit to, and a caller who wants a table."""

import socket
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import httpx
import uvicorn

PHONE = "0163296077"
WANTS = {"seating": "terrace", "people": 2, "phone": PHONE}
BOOKING = """
name: Bookings
goals:
  booking:
    slots:
      seating: {values: [inside, terrace]}
      people: {type: number, min: 1, max: 12}
      phone: {type: digits, length: 10, private: true}
    commit: true
"""


def eventually(check, seconds=30):
    """The first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
    return result


@contextmanager
def serving(app):
    """Serves an app from a thread, and yields a client for it."""
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            eventually(lambda: server.started or not thread.is_alive())
            with client_for(f"http://127.0.0.1:{listener.getsockname()[1]}") as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def serve_command(*arguments, port=0, **options):
    """Runs `askwell serve`, and yields the process and a client for it."""
    command = [sys.executable, "-m", "askwell", "serve", *map(str, arguments), "--port", str(port)]
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen(command, stderr=log, **options)
        try:
            said = Path(log.name).read_text
            eventually(lambda: "Listening on" in said() or process.poll() is not None, seconds=600)
            assert process.poll() is None, said()
            with client_for(said().partition("Listening on ")[2].split()[0]) as client:
                client.get("/health").raise_for_status()
                yield process, client
        finally:
            process.terminate()
            process.wait()
        assert "Traceback" not in said(), said()


def client_for(url):
    return httpx.Client(base_url=url, timeout=120, trust_env=False)


def post(client, path, body=None, key=None):
    response = client.post(path, json=body or {}, headers={"Idempotency-Key": key or uuid.uuid4().hex})
    assert response.status_code == 200, response.text
    return response.json()


def say(client, reply, turn, key=None):
    return post(client, f"/conversations/{reply['id']}/turns", turn, key)


def inform(**values):
    return {"acts": [{"act": "inform", "slot": slot, "value": value} for slot, value in values.items()]}


YES = {"acts": [{"act": "affirm"}]}


def answer(reply, wants=WANTS):
    """A truthful answer to the reply's question, one value at a time."""
    question = reply["acts"][-1]
    if question["act"] == "confirm":
        return YES
    slot = question.get("slot") or next(iter(wants))
    return inform(**{slot: wants[slot]})


def read_back(client):
    """A new call, taken up to the yes that commits."""
    reply = post(client, "/conversations", {"values": {"booking": WANTS}})
    assert {act.get("slot") for act in reply["acts"] if act["act"] == "confirm"} == set(WANTS)
    return reply


def kinds(reply):
    return [act["act"] for act in reply["acts"]]
