import dataclasses
import itertools
import json
import subprocess
import sys

import pytest
from runtime.calling import TASKS, WISHES, Caller, inform, load

import askwell
from askwell import AskwellError
from askwell.runtime import conversation
from askwell.runtime.commits import DEFERRED, Verdict
from askwell.slotfilling.callers import SimulatedCalls

PLAIN = "handcrafted"


def test_importing_askwell_imports_nothing_else():
    code = (
        "import sys, askwell; print([name for name in sys.modules if name.startswith(('askwell.', 'numpy'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize(
    "turn",
    [
        "yes",
        {},
        {"text": 4},
        {"text": "yes", "confidence": 7},
        {"text": "yes", "confidence": float("nan")},
        {"text": "yes", "acts": []},
        {"text": "yes " * 10_000},
        {"acts": [{"act": "affirm"}, {"act": "inform", "slot": "nothing", "value": 1}]},
        {"nbest": [{"acts": [{"act": "want", "goal": "nothing"}], "confidence": 0.5}]},
        {"dtmf": "yes"},
    ],
    ids=lambda turn: str(turn)[:40],
)
def test_a_bad_turn_leaves_the_conversation_as_it_was(turn):
    caller = Caller.at_read_back(PLAIN)
    before = caller.call.save()
    with pytest.raises(AskwellError):
        caller.call.turn(turn)
    assert (caller.call.save(), caller.commits) == (before, [])


def test_a_turn_after_the_end_is_refused():
    caller = Caller(PLAIN)
    assert caller.call.hang_up().outcome == "hangup"
    with pytest.raises(AskwellError, match="has ended"):
        caller.say("hello")


def test_changing_a_reply_changes_nothing_in_the_call():
    caller = Caller.at_read_back(PLAIN)
    before, reply = caller.call.save(), caller.last
    with pytest.raises(dataclasses.FrozenInstanceError):
        reply.text = ""
    for part in (reply.acts[0], reply.values["booking"], reply.why, caller.call.log()["turns"][0]):
        part.clear()
    assert caller.call.save() == before


def test_a_call_that_only_asks_for_repeats_is_handed_over(monkeypatch):
    monkeypatch.setattr(conversation, "LONGEST_CALL", 5)
    caller = Caller(PLAIN)
    assert [caller.say("repeat that").outcome for _ in range(6)] == [None] * 5 + ["handoff"]


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ({"values": {"booking": {"peple": 2}}}, "Did you mean booking.people"),
        ({"values": {"people": 40}}, "at most 12"),
        ({"values": ["people"]}, "not a mapping"),
        ({"now": "soon"}, "no date or time"),
        ({"timezone": "Mars/Olympus"}, "no time zone"),
        ({"rows": {"trips": []}}, "Did you mean trip"),
        ({"rows": {"trip": [{"origin": "Porto"}]}}, "no row has the column"),
    ],
)
def test_a_bad_start_names_its_cause(start, message):
    with pytest.raises(AskwellError, match=message):
        Caller(PLAIN, **start)


def test_known_values_are_not_asked_for_but_are_read_back(strategy):
    caller = Caller.at_read_back(strategy)
    caller.finish()
    assert not [act for act in caller.said("request", since=0) if act["goal"] == "booking"]
    assert {act["slot"] for act in caller.said("confirm", since=0)} >= WISHES["booking"].keys()


def test_a_call_s_own_rows_are_understood_offered_and_saved(strategy):
    row = {"train": "N1", "origin": "Oslo", "destination": "Ghent", "carrier": "Swift", "platform": 9}
    caller = Caller(strategy, rows={"trip": [row]})
    caller.wishes["trip"]["origin"] = "Oslo"
    caller.say("from Oslo to Ghent")
    caller.call = load("outing", strategy).resume(caller.call.save())
    caller.until(lambda: caller.asks("offer"))
    assert caller.question["rows"] == [row]
    assert not caller.agent.start().reply("from Oslo").values.get("trip")


def test_calls_that_take_turns_go_as_they_would_if_resumed_at_each():
    agent = askwell.load("travel", strategy=PLAIN)
    callers = SimulatedCalls(agent.task, agent.strategy, agent.noise)
    logs = [callers.log(number)["turns"] for number in range(6)]
    calls = [agent.start(now=callers.today) for _ in logs]
    saved = [call.save() for call in calls]
    for place, (number, call) in itertools.product(range(max(map(len, logs))), enumerate(calls)):
        if place < len(logs[number]) and not call.last.outcome:
            turn, resumed = logs[number][place]["caller"], agent.resume(saved[number])
            assert call.turn(turn).as_json() == resumed.turn(turn).as_json()
            saved[number] = resumed.save()
            assert json.loads(call.save()) == json.loads(saved[number])
    assert max(len(call.last.values) for call in calls) > 2


@pytest.mark.parametrize("text", ["café", "half an emoji \ud83d"])
def test_any_text_is_saved_as_ascii(text):
    agent = askwell.load("restaurant", strategy=PLAIN)
    call = agent.start()
    call.reply(text)
    assert call.save().isascii()
    assert agent.resume(call.save()).log()["turns"][0]["caller"] == {"text": text}


def test_a_read_back_names_the_chosen_row(tmp_path):
    (tmp_path / "task.yaml").write_text(
        f"goals: {{trip: {{table: '{TASKS / 'trains.csv'}', slots: [origin, destination], commit: true}}}}"
    )
    call = askwell.load(tmp_path / "task.yaml", strategy=PLAIN).start(
        values={"origin": "Ghent", "destination": "Porto"}
    )
    assert "train T3" in call.reply("yes").text


def test_an_author_s_parser_sees_the_question():
    def parser(text, context):
        return [inform("origin", text[::-1], goal=context.question["goal"])]

    call = askwell.load(TASKS / "outing.yaml", strategy=PLAIN, parser=parser).start()
    assert call.reply("otroP").values["trip"] == {"origin": "Porto"}


class TestResuming:
    def test_under_another_task_is_refused(self):
        with pytest.raises(AskwellError, match='belongs to the task "Outings"'):
            load("shop", PLAIN).resume(Caller(PLAIN).call.save())

    def test_survives_a_reworded_prompt_but_not_a_new_value(self, tmp_path):
        saved, text = Caller(PLAIN, "shop").call.save(), (TASKS / "shop.yaml").read_text()
        path = tmp_path / "shop.yaml"
        path.write_text(text + "prompts: {sorry: 'Pardon?'}")
        assert askwell.load(path, strategy=PLAIN).resume(saved).reply("").text.startswith("Pardon?")
        path.write_text(text.replace("green", "pink, green"))
        with pytest.raises(AskwellError, match="have changed"):
            askwell.load(path, strategy=PLAIN).resume(saved)

    @pytest.mark.parametrize("saved", ["", "[]", "{}", '{"version": 1}', None])
    def test_something_else_is_refused(self, saved):
        with pytest.raises(AskwellError, match="not a saved conversation"):
            load("shop", PLAIN).resume(saved)

    def test_a_later_format_is_refused(self):
        saved = json.loads(Caller(PLAIN, "shop").call.save()) | {"version": 3}
        with pytest.raises(AskwellError, match="format 3"):
            load("shop", PLAIN).resume(saved)


class TestCommitting:
    def test_a_result_is_in_the_act_and_the_words(self):
        caller = Caller.at_read_back(PLAIN, commit=lambda commit: {"result": {"reference": "K7"}})
        assert "Your reference is K7." in caller.say("yes").text
        assert caller.said("done")[0]["result"] == {"reference": "K7"}

    def test_a_booking_is_read_back_and_committed_with_the_row_that_it_follows_on_from(self, strategy):
        caller = Caller.at_read_back(strategy)
        assert "train T1" in caller.last.text
        caller.say("actually to Gatwick")
        caller.finish()
        trip = caller.commits[0]["earlier"]["trip"]
        assert (trip["values"]["destination"], trip["row"]["train"]) == ("Gatwick", "T4")

    def test_a_rejection_reopens_the_slot_and_the_next_try_has_a_new_key(self, strategy):
        tried = []

        def book(commit):
            tried.append(commit)
            return {"reject": {"slot": "time", "say": "Full at {time}."}} if len(tried) == 1 else None

        caller = Caller.at_read_back(strategy, commit=book)
        assert caller.say("yes").text.startswith("Full at {time}.")
        assert caller.asks("request", "time")
        assert not caller.said("done")
        caller.say("5 pm")
        assert caller.finish().outcome == "done"
        assert [commit["values"]["time"] for commit in tried] == ["18:15", "17:00"]
        assert tried[0]["id"] != tried[1]["id"]

    @pytest.mark.parametrize("answer", [{"error": "down"}, {"reject": {"slot": "nothing"}}, False])
    def test_a_failure_is_said_and_handed_over(self, answer):
        reply = Caller.at_read_back(PLAIN, commit=lambda commit: answer).say("yes")
        assert [act["act"] for act in reply.acts] == ["failed", "handoff"]
        assert "confirmed" not in reply.text

    def test_a_pending_commit_is_not_called_done_and_can_be_retried(self):
        keys = []

        def book(commit):
            keys.append(commit["id"])
            if len(keys) == 1:
                raise TimeoutError

        caller = Caller.at_read_back(PLAIN, commit=book)
        assert "isn't confirmed yet" in caller.say("yes").text
        assert not caller.said("done")
        call = caller.agent.resume(caller.call.save())
        assert call.retry() == {keys[0]: Verdict("done")}
        assert (keys[1], call.pending) == (keys[0], [])

    def test_the_same_turn_taken_again_after_a_crash_has_the_same_key(self):
        caller = Caller.at_read_back(PLAIN)
        saved = caller.call.save()
        for _ in range(2):
            caller.agent.resume(saved).reply("yes")
        assert caller.commits[0] == caller.commits[1]

    def test_a_deferred_commit_waits_through_a_save(self):
        caller = Caller.at_read_back(PLAIN, commit=DEFERRED)
        assert caller.say("yes").outcome is None
        call = caller.agent.resume(caller.call.save())
        assert call.waiting.values == WISHES["booking"]
        with pytest.raises(AskwellError, match="waiting"):
            call.reply("yes")
        reply = call.settle(Verdict("done", {"code": 5}))
        assert (reply.outcome, reply.acts[0]["result"], call.waiting) == ("done", {"code": 5}, None)

    @pytest.mark.parametrize("commit", [False, True])
    def test_a_webhook_fires_only_when_asked(self, tmp_path, webhook, commit):
        path = tmp_path / "task.yaml"
        path.write_text(
            f"goals: {{cake: {{slots: {{size: [small]}}, commit: {{webhook: '{webhook.url}'}}}}}}"
        )
        call = askwell.load(path, strategy=PLAIN, commit=commit).start(values={"size": "small"})
        assert call.reply("yes").outcome == "done"
        assert len(webhook.received) == commit
