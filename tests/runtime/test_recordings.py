"""A recording is a turn like any other."""

import pytest

import askwell

pytest_plugins = ["speech_models"]
pytestmark = pytest.mark.usefixtures("recogniser_model")


@pytest.fixture(scope="module")
def agent():
    return askwell.load("restaurant", strategy="handcrafted")


def test_a_recording_fills_slots_and_is_logged_as_what_was_heard(agent, voice, tmp_path):
    path = tmp_path / "turn.wav"
    path.write_bytes(voice.wav("I would like cheap Italian food."))
    call = agent.start()
    assert call.reply(audio=path).values == {"restaurant": {"food": "italian", "pricerange": "cheap"}}
    [turn] = call.log()["turns"]
    assert "italian" in turn["caller"]["words"].lower() and "audio" not in turn["caller"]


@pytest.mark.parametrize("audio", [b"", b"not a recording", "missing.wav"])
def test_a_bad_recording_leaves_the_call_as_it_was(agent, audio):
    call = agent.start()
    saved = call.save()
    with pytest.raises(askwell.AskwellError):
        call.reply(audio=audio)
    assert call.save() == saved
