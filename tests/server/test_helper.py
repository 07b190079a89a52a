"""The second process of a busy `askwell serve`."""

import os

import psutil
import pytest
from servers import PHONE, YES, answer, eventually, inform, post, say, serve_command

from askwell.server.conversations import BUSY

pytestmark = pytest.mark.skipif(
    os.process_cpu_count() < 2 or not psutil.LINUX, reason="needs two cores, and Linux to watch a process"
)


@pytest.fixture
def server(task_file, tmp_path):
    with serve_command(task_file, "--strategy", "handcrafted", "--db", tmp_path / "calls.db") as started:
        yield started


def whole_call(client):
    """Every reply, live and as stored, without the call's id."""
    replies = [post(client, "/conversations")]
    replies.append(say(client, replies[0], {"text": f"on the terrace, and my number is {PHONE}"}))
    while not replies[-1]["outcome"]:
        replies.append(say(client, replies[-1], answer(replies[-1])))
    replies += client.get(f"/conversations/{replies[0]['id']}/replies").json()
    return [reply | {"id": None} for reply in replies]


def is_used(helper, client):
    reply, before = post(client, "/conversations"), helper.io_counters().write_chars
    say(client, reply, YES)
    return helper.io_counters().write_chars > before + 1000


def make_busy(process, client):
    for _ in range(BUSY):
        post(client, "/conversations")
    (helper,) = eventually(psutil.Process(process.pid).children)
    eventually(lambda: is_used(helper, client) and is_used(helper, client), seconds=300)
    return helper


def test_replies_and_refusals_are_the_same_with_a_helper_that_works_hangs_or_dies(server):
    process, client = server
    alone = whole_call(client)
    assert alone[-1]["outcome"] == "done" and not psutil.Process(process.pid).children()

    helper = make_busy(process, client)
    assert whole_call(client) == alone
    refused = client.post(f"/conversations/{post(client, '/conversations')['id']}/turns", json=inform(hue=1))
    assert refused.status_code == 422 and "hue" in refused.json()["error"]

    helper.suspend()
    assert whole_call(client) == alone
    helper.resume()  # its late answers must reach no other turn
    assert whole_call(client) == alone and is_used(helper, client)

    helper.kill()
    assert whole_call(client) == alone


@pytest.mark.parametrize("stop", ["kill", "terminate"])
def test_the_helper_ends_with_the_server(server, stop):
    process, client = server
    helper = make_busy(process, client)
    getattr(process, stop)()

    def ended():
        try:
            return helper.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert eventually(ended)
