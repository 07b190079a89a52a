import json

import pytest
from runtime.calling import NAME, PHONE, Caller, inform

from askwell.runtime.privacy import MASK, Privacy
from askwell.runtime.spotting import mentions, words
from askwell.task.acts import Reading
from askwell.task.loading import load_task

PLAIN = "handcrafted"


def leaks(kept, *secrets):
    text = "".join(words(kept if isinstance(kept, str) else json.dumps(kept)))
    return [secret for secret in secrets if "".join(words(secret)) in text]


def test_a_live_reply_and_the_commit_hold_the_value_and_nothing_kept_does(strategy):
    caller = Caller.asked(strategy, "phone", unknown=["name"])
    assert caller.say(PHONE).values["booking"]["phone"] == PHONE
    assert not leaks(caller.call.log(), PHONE, NAME)
    assert caller.finish().values["booking"]["phone"] == caller.commits[0]["values"]["phone"] == PHONE
    assert leaks([reply.text for reply in caller.replies], PHONE)
    for kept in (caller.call.log(), caller.call.save(), caller.call.last.as_json()):
        assert not leaks(kept, PHONE, NAME)
    assert not leaks([reply.why for reply in caller.replies], PHONE, NAME)


@pytest.mark.parametrize("ending", ["bye", "a person please", "cancel"])
def test_values_are_erased_however_the_call_ends(ending):
    caller = Caller.at_read_back(PLAIN)
    assert leaks(caller.call.save(), PHONE)
    assert caller.say(ending).outcome
    assert not leaks(caller.call.save(), PHONE, NAME)


@pytest.mark.parametrize(
    ("turn", "secret"),
    [
        ({"text": "oh one nine"}, "oh one nine"),
        ({"text": "019702340599"}, "9702340"),
        ({"text": "zwei drei vier"}, "drei"),
        ({"dtmf": "8642"}, "8642"),
        ({"acts": [inform("phone", "86420")]}, "86420"),
        ({"acts": [{"act": "inform", "slot": "phone", "partial": "8642"}]}, "8642"),
        ({"acts": [inform("people", 8642086420)]}, "86420"),
        ({"nbest": [{"text": "hello", "confidence": 0.5}, {"text": "8642 ish", "confidence": 0.2}]}, "8642"),
        ({"text": "help", "note": "8642"}, "8642"),
    ],
    ids=str,
)
def test_a_partial_misheard_or_invalid_attempt_is_masked(turn, secret):
    caller = Caller.asked(PLAIN, "phone", id="call")
    reply = caller.call.turn(turn)
    assert not leaks([caller.call.log(), reply.why], secret)


@pytest.mark.parametrize(
    "text",
    [
        "to Ghent, call me on 0197 023 405",
        "oh one nine seven oh two three",
        "my phone ends in 405",
        "my name is Ida",
        "hi it's ida marsh i need a ticket",
        "ida marsh",
        "ida here from porto",
        "a ticket for Ida Marsh to Ghent",
        "that's m a r s h",
        "i live on mill lane",
        "write to ida at example dot com",
    ],
)
def test_a_value_given_unasked_is_masked(text):
    caller = Caller(PLAIN)
    caller.say(text, confidence=0.7)
    assert caller.call.log()["turns"][0]["caller"] == {"text": MASK, "confidence": 0.7}


@pytest.mark.parametrize("text", ["it's Porto", "from Porto to Ghent", "i'm looking for a trip", "what now"])
def test_words_that_hold_nothing_personal_are_kept(text):
    caller = Caller(PLAIN)
    caller.say(text)
    assert caller.call.log()["turns"][0]["caller"] == {"text": text}


@pytest.mark.parametrize(
    ("text", "heard", "masked"),
    [
        ("third of may", [], True),
        ("it was the third of may eighty", [inform("day", "2080-05-03")], True),
        ("the third of may", [inform("day", "2030-05-03")], False),
        ("friday", [], False),
    ],
)
def test_a_date_that_no_public_slot_explains_is_masked(tmp_path, text, heard, masked):
    path = tmp_path / "task.yaml"
    path.write_text("goals: {visit: {slots: {day: {type: date}, dob: {type: date, private: true}}}}")
    kept = Privacy(load_task(path)).turn({"text": text}, [Reading(heard)], [], [])
    assert kept == {"text": MASK if masked else text}


def test_an_earlier_turn_is_masked_once_its_words_prove_private():
    caller = Caller(PLAIN)
    caller.say(f"{NAME.upper()}, from Porto")
    assert leaks(caller.call.log(), NAME)
    caller.finish()
    assert not leaks(caller.call.log(), NAME)


def test_a_result_or_a_rejection_that_quotes_the_value_is_masked():
    answers = [
        {"result": {"sms": f"+44 {PHONE[1:]}"}},
        {"reject": {"slot": "name", "say": f"{NAME} is barred."}},
    ]
    for answer in answers:
        caller = Caller.at_read_back(PLAIN, commit=lambda commit, answer=answer: answer)
        caller.say("yes")
        assert not leaks(caller.call.log(), PHONE[1:], NAME)
        caller.call.hang_up()
        assert not leaks(caller.call.save(), PHONE[1:], NAME)


def test_other_turns_are_logged_as_they_were():
    caller = Caller.at_read_back(PLAIN)
    caller.say("no, at 17:30 on 2027-03-21")
    caller.say("yes")
    first, *_, last = caller.call.log()["turns"]
    assert (first["prompt"], first["agent"]) == (caller.replies[0].text, caller.replies[0].acts)
    assert last["caller"] == {"text": "yes"}


@pytest.mark.parametrize("question", ["bags", "day"])
def test_a_date_of_birth_in_bare_figures_is_masked_at_any_question(tmp_path, question):
    slots = "{bags: {type: number}, day: {type: date}, date_of_birth: {type: date, private: true}}"
    (tmp_path / "task.yaml").write_text(f"goals: {{trip: {{slots: {slots}}}}}")
    privacy = Privacy(load_task(tmp_path / "task.yaml"))
    said = [{"act": "request", "goal": "trip", "slot": question}]
    assert privacy.turn({"text": "twenty five twelve seventy nine"}, [], said, []) == {"text": MASK}
    assert privacy.turn({"text": "twenty five"}, [], said, []) == {"text": "twenty five"}


def test_a_terminals_colours_hide_no_value_from_the_mask():
    assert mentions("for \x1b[32mquillon marsh\x1b[0m", [NAME])
