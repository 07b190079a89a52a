import itertools
import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from askwell.errors import AskwellError
from askwell.language.context import Context
from askwell.language.understanding import Parser
from askwell.speech.audio import RATE, read_audio, to_wav
from askwell.speech.biasing import Bias
from askwell.speech.noisy_line import with_noise
from askwell.speech.recognition import Recogniser
from askwell.speech.scoring import best_acts, readings
from askwell.task.loading import load_task
from askwell.task.model import Goal, Slot, Task

pytest_plugins = ["speech_models"]
pytestmark = pytest.mark.usefixtures("recogniser_model")
RESTAURANT = load_task("restaurant")
REQUEST = "I would like cheap Italian food in the north."


def one_slot(slot):
    return Task("test", (Goal("goal", "goal", (slot,)),))


def values(audio, task=RESTAURANT, asked=None):
    context = Context.asking(task, asked)
    acts = best_acts(readings(Parser(task), Recogniser(task).hear(audio, context), context))
    return {act["slot"]: act["value"] for act in acts}


@pytest.mark.parametrize(("loudness", "silence"), [(1, 0), (0.01, 20)])
def test_a_request_is_heard_however_quiet_or_late(voice, loudness, silence):
    samples = np.pad(loudness * read_audio(voice.wav(REQUEST)), silence * RATE)
    assert values(to_wav(samples)) == {"pricerange": "cheap", "food": "italian", "area": "north"}


def test_words_after_a_long_pause_are_kept(voice):
    first, second = (read_audio(voice.wav(text)) for text in ("Italian food.", "In the north, please."))
    assert values(np.concatenate([first, np.zeros(5 * RATE), second])) == {"food": "italian", "area": "north"}


def test_real_voices_at_both_sample_rates(corpora):
    code = one_slot(Slot("code", "zip code", "digits", length=5))
    digit = one_slot(Slot("number", "number", "number", min=0, max=9))
    assert values(corpora / "an4/cen6-mblb-b.wav", code, "code") == {"code": "06708"}
    assert values(corpora / "fsdd/7_george_0.wav", digit, "number") == {"number": 7}


@pytest.mark.parametrize("level", [0, 0.001, 0.3])
def test_silence_and_noise_are_not_words(level):
    noise = level * np.random.default_rng(0).standard_normal(3 * RATE)
    assert Recogniser(RESTAURANT).hear(to_wav(noise), Context.asking(RESTAURANT)) == []


def test_noise_lowers_confidence(voice):
    speech, context = read_audio(voice.wav(REQUEST)), Context.asking(RESTAURANT)
    clear, noisy = (Recogniser(RESTAURANT).hear(with_noise(speech, snr, 0), context) for snr in (30, 0))
    assert noisy[0].fit < clear[0].fit
    assert noisy[0].confidence < clear[0].confidence


def test_a_strange_name_is_found_among_thousands(voice):
    syllables = [
        "bar",
        "kel",
        "dun",
        "mor",
        "tav",
        "wick",
        "sel",
        "pen",
        "ros",
        "lim",
        "gar",
        "fos",
        "ney",
        "ton",
    ]
    names = tuple("".join(parts).title() for parts in itertools.product(syllables, repeat=3))
    task = one_slot(Slot("village", "village", values=names))
    assert len(Bias(task).text(Context.asking(task, "village"), "Dun more wick")) < 200
    assert values(voice.wav("I live in Dunmorwick."), task, "village") == {"village": "Dunmorwick"}


def test_threads_hear_what_one_would(voice):
    recordings = [voice.wav(f"I would like {food} food.") for food in ("Italian", "Indian", "Japanese")]
    with ThreadPoolExecutor(3) as pool:
        assert [heard["food"] for heard in pool.map(values, recordings)] == ["italian", "indian", "japanese"]


def test_a_speech_too_long_for_a_turn_is_refused(voice):
    with pytest.raises(AskwellError, match="more than 30 seconds of speech"):
        values(np.resize(read_audio(voice.wav(REQUEST)), 45 * RATE))


def test_parse_gives_each_value_its_confidence(cli, voice, tmp_path):
    (tmp_path / "turn.wav").write_bytes(voice.wav(REQUEST))
    result = cli("parse", "restaurant", "--json", input='{"audio": "turn.wav"}\n', cwd=tmp_path)
    acts = json.loads(result.stdout)["acts"]
    assert len(acts) == 3
    assert all(0.5 < act["confidence"] < 1 for act in acts)
