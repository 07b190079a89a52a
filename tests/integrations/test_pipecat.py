import asyncio
from types import SimpleNamespace as Result

import pytest

pytest.importorskip("pipecat", reason="needs the pipecat extra, and so Python 3.14")

from pipecat.frames import frames
from pipecat.tests.utils import SleepFrame, run_test

import askwell
from askwell.integrations.line import Waits
from askwell.integrations.pipecat import AskwellProcessor, reported_confidence


def spoken(call, *sent, **options):
    down, _ = asyncio.run(run_test(AskwellProcessor(call, **options), frames_to_send=sent, start_timeout=20))
    return [frame.text for frame in down if isinstance(frame, frames.TextFrame | frames.TTSSpeakFrame)]


def transcript(text):
    return frames.TranscriptionFrame(text, "caller", "")


@pytest.fixture
def call():
    return askwell.load("restaurant", strategy="handcrafted").start()


def test_alone_it_answers_each_transcription(call):
    said = spoken(call, transcript("italian food"), transcript("in the north"))
    assert len(said) == 3
    assert [said[0], said[-1]] == [call.opening.text, call.last.text]
    assert not any(turn.get("interrupted") for turn in call.log()["turns"])


def test_it_knows_when_the_host_cut_a_prompt_off(call):
    cut = [frames.BotStartedSpeakingFrame(), frames.InterruptionFrame(), frames.BotStoppedSpeakingFrame()]
    spoken(call, *cut, SleepFrame(0.05), transcript("italian food"))
    assert call.log()["turns"][0]["interrupted"]


def test_it_can_wait_for_the_caller_to_join(call):
    assert spoken(call, SleepFrame(0.1), opens=False, waits=Waits(silence=0.01)) == []


def test_a_prompt_that_never_plays_is_asked_again(call):
    opening = [frames.BotStartedSpeakingFrame(), frames.BotStoppedSpeakingFrame()]
    spoken(call, *opening, transcript("italian food"), SleepFrame(1), waits=Waits(voice=0.05, transcript=0))
    assert call.log()["turns"][1]["interrupted"]


@pytest.mark.parametrize(
    ("result", "confidence"),
    [
        (Result(channel=Result(alternatives=[Result(confidence=0.7)])), 0.7),
        (Result(alternatives=[Result(confidence=0.6), Result(confidence=0.1)]), 0.6),
        ({"confidence": 0.5}, 0.5),
        ({"end_of_turn_confidence": 0.9, "words": [{"confidence": 0.25}, {"confidence": 0.75}]}, 0.5),
        ({"alternatives": []}, None),
        ("text", None),
        (None, None),
    ],
)
def test_confidence_is_found_in_each_shape_of_result(result, confidence):
    assert reported_confidence(result) == confidence
