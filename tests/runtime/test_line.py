"""What a telephone line and a recogniser do to a conversation, under every strategy."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from runtime.calling import Caller, inform

from askwell import AskwellError


def heard(strategy, confidences):
    """The reply to a value, after turns that said nothing but carried these confidences."""
    caller = Caller(strategy)
    for confidence in confidences[:-1]:
        caller.say("repeat that", confidence=confidence)
    reply = caller.say("from Porto", confidence=confidences[-1])
    return reply.acts, reply.why["beliefs"]


@pytest.mark.parametrize("confidences", [[0], [1], [0.97] * 3, [0.05] * 5])
def test_a_confidence_that_never_varies_is_no_information(strategy, confidences):
    assert heard(strategy, confidences) == heard(strategy, [None] * len(confidences))


def test_a_confidence_that_has_varied_is_believed(strategy):
    assert heard(strategy, [0.5, 0.97, 0.97, 0.97])[1] != heard(strategy, [None] * 4)[1]


@pytest.mark.parametrize("turn", [{"text": ""}, {"text": "..."}, {"acts": []}, {"nbest": []}, {"dtmf": ""}])
def test_silence_is_a_turn_and_gets_a_question(strategy, turn):
    reply = Caller(strategy).call.turn(turn)
    assert reply.acts[0]["act"] == "sorry"
    assert reply.acts[-1]["act"] == "request"


def test_the_agent_s_own_prompt_fills_and_confirms_nothing(strategy):
    caller = Caller.at_read_back(strategy)
    caller.say(caller.last.text.lower())
    assert not caller.commits
    caller = Caller.asked(strategy, "snack")
    caller.say("help")
    caller.say(caller.last.text)
    assert caller.value("snack") is None
    assert not caller.last.outcome


@pytest.mark.parametrize("words", ["right, uh-huh", "yes"])
def test_words_over_a_read_back_are_not_consent(strategy, words):
    caller = Caller.at_read_back(strategy)
    caller.say(words, interrupted=True)
    assert not caller.commits
    assert caller.asks("confirm")
    assert "didn't catch" not in caller.last.text


def test_an_answer_over_a_prompt_counts(strategy):
    caller = Caller.at_read_back(strategy)
    caller.say("no, four people", interrupted=True)
    assert caller.value("people") == 4


def test_thank_you_from_silence_is_no_input(strategy):
    for caller in (Caller.at_read_back(strategy), Caller.asked(strategy, "name")):
        before = caller.last
        reply = caller.say("Thank you.")
        assert (reply.values, reply.outcome, caller.commits) == (before.values, None, [])


def test_two_turns_at_once_make_one_commit(strategy):
    caller = Caller.at_read_back(strategy)

    def agree(_):
        with suppress(AskwellError):
            return caller.call.reply("yes").outcome

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(agree, range(8))).count("done") == 1
    assert len(caller.commits) == 1


def test_a_call_resumed_after_every_turn_goes_the_same_way(strategy):
    whole = Caller(strategy, id="same")
    whole.say(acts=[inform("origin", "Gatwick", confidence=0.4)])
    whole.finish()
    broken = Caller(strategy, id="same")

    def resumed_and_ended():
        broken.call = broken.agent.resume(broken.call.save())
        return broken.last.outcome

    broken.say(acts=[inform("origin", "Gatwick", confidence=0.4)])
    broken.until(resumed_and_ended)
    assert [reply.as_json() for reply in broken.replies] == [reply.as_json() for reply in whole.replies]
    assert (broken.commits, broken.call.log()) == (whole.commits, whole.call.log())
