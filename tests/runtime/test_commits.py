from datetime import date

import pytest

import askwell
from askwell.runtime.commits import Commit, Verdict, call_back, deliver, deliver_patiently

COMMIT = Commit("key-1", "booking", {"people": 2}, None)


def test_a_webhook_gets_the_commit_and_its_key(webhook):
    webhook.answers = [(200, {"result": {"reference": "K7"}})]
    assert deliver(webhook.url, COMMIT) == Verdict("done", {"reference": "K7"})
    assert webhook.received == [
        ("key-1", {"id": "key-1", "goal": "booking", "values": {"people": 2}, "row": None})
    ]


@pytest.mark.parametrize(
    ("status", "body", "verdict"),
    [
        (200, {}, "done"),
        (204, b"", "done"),
        (200, {"reject": {"slot": "people", "say": "Too many."}}, "rejected"),
        (409, {"reject": {"slot": "people"}}, "rejected"),
        (200, {"reject": {}}, "failed"),
        (200, {"reject": "full"}, "failed"),
        (200, {"error": "full"}, "failed"),
        (200, {"ok": False}, "failed"),
        (200, {"status": "Failed"}, "failed"),
        (200, {"status": "queued"}, "pending"),
        (200, False, "failed"),
        (200, {"result": False}, "failed"),
        (200, b"OK", "done"),
        (201, b'"Created"', "done"),
        (201, [{"id": 7}], "done"),
        (200, [{"error": "full"}], "failed"),
        (200, [1, 2], "pending"),
        (200, b'"full"', "pending"),
        (500, b"OK", "pending"),
        (409, {}, "failed"),
        (404, {"result": {}}, "failed"),
        (302, b"", "failed"),
        (200, b"<html>Sign in</html>", "pending"),
        (200, b"[" * 100_000, "pending"),
        (200, b" " * 2_000_000, "pending"),
        (202, {}, "pending"),
        (429, {}, "pending"),
        (503, b"", "pending"),
    ],
    ids=lambda part: str(part)[:20],
)
def test_only_an_answer_that_means_success_is_done(webhook, status, body, verdict):
    webhook.answers = [(status, body)]
    assert deliver(webhook.url, COMMIT).status == verdict


def test_no_answer_in_time_is_pending(webhook):
    webhook.answering.clear()
    assert deliver(webhook.url, COMMIT, timeout=0.05).status == "pending"


def test_a_passing_fault_is_retried_under_the_same_key(webhook):
    webhook.answers = [(503, b"")]
    assert deliver_patiently(webhook.url, COMMIT).status == "done"
    assert [key for key, _ in webhook.received] == ["key-1", "key-1"]


def test_a_conflict_on_a_retry_may_be_the_first_attempt_still_at_work(webhook):
    webhook.answers = [(504, b""), (409, {})]
    assert deliver_patiently(webhook.url, COMMIT).status == "done"


def test_a_callbacks_result_may_have_any_keys():
    verdict = call_back(lambda commit: {"result": [{date(2030, 1, 7): date(2030, 1, 8)}]}, COMMIT)
    assert verdict == Verdict("done", [{"2030-01-07": "2030-01-08"}])


def test_a_callback_that_raises_has_failed_and_its_message_is_not_kept():
    verdict = call_back(lambda commit: {}["0197012345"], COMMIT)
    assert verdict.status == "failed"
    assert "KeyError" in verdict.cause
    assert "0197012345" not in verdict.cause


def test_a_callback_that_times_out_is_pending():
    def slow(commit):
        raise TimeoutError

    assert call_back(slow, COMMIT).status == "pending"


@pytest.mark.parametrize(("options", "requests"), [([], 0), (["--commit"], 1)])
def test_chat_calls_a_webhook_only_when_told_to(cli, tmp_path, webhook, options, requests):
    path = tmp_path / "task.yaml"
    path.write_text(f"goals: {{cake: {{slots: {{size: [small]}}, commit: {{webhook: '{webhook.url}'}}}}}}")
    done = cli("chat", path, "--strategy", "handcrafted", *options, input="small\nyes\n")
    assert len(webhook.received) == requests
    assert ("B7" in done.stdout, "rehearsal" in done.stderr) == (bool(requests), not requests)


@pytest.mark.parametrize(("slot", "second"), [("time", "15:30"), ("people", "15:00")])
def test_a_row_that_was_rejected_for_its_own_cell_is_offered_last(tmp_path, slot, second):
    (tmp_path / "free.csv").write_text("room,time\nAsh,15:00\nElm,15:30\nOak,14:00\n")
    (tmp_path / "task.yaml").write_text(
        "goals: {visit: {table: free.csv, commit: true,"
        " slots: {time: {type: time, match: at_least}, people: {type: number}}}}"
    )
    tried = []

    def book(commit):
        tried.append(commit["row"]["time"])
        return {"reject": {"slot": slot}} if len(tried) == 1 else None

    agent = askwell.load(tmp_path / "task.yaml", strategy="handcrafted", commit=book)
    wish = [
        {"act": "inform", "slot": "time", "value": "15:00"},
        {"act": "inform", "slot": "people", "value": 2},
    ]
    answers = {"request": wish, "offer": [{"act": "choose", "value": 1}], "confirm": [{"act": "affirm"}]}
    for _ in range(2):  # the next call knows nothing of it
        call = agent.start()
        while not call.last.outcome:
            call.reply(acts=answers[call.last.acts[-1]["act"]])
            agent.start()
            call = agent.resume(call.save())
    assert tried == ["15:00", second, "15:00"]
