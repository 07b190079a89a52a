import sys

import pytest

from askwell.errors import AskwellError
from askwell.speech.audio import RATE, read_audio
from askwell.speech.models import recogniser_folder, voice_file
from askwell.speech.recognition import Recogniser
from askwell.speech.voice import Voice
from askwell.task.loading import load_task

faster_whisper = pytest.importorskip("faster_whisper", reason="needs the speech extra, and so Python 3.14")
pytest_plugins = ["speech_models"]


def fill(folder):
    for name in ("model.bin", "tokenizer.json"):
        (folder / name).write_text("not a model")
    return folder


def test_only_the_first_use_downloads(monkeypatch, tmp_path):
    downloads = []

    def download(name, local_files_only):
        if not local_files_only:
            downloads.append(name)
            fill(tmp_path)
        return tmp_path

    monkeypatch.setattr(faster_whisper, "download_model", download)
    assert recogniser_folder("small.en") == recogniser_folder("small.en") == tmp_path
    assert downloads == ["small.en"]


def test_a_failed_download_gives_the_command(monkeypatch):
    def download(name, local_files_only):
        raise ConnectionError

    monkeypatch.setattr(faster_whisper, "download_model", download)
    with pytest.raises(AskwellError, match="hf download"):
        recogniser_folder("base.en")


def test_a_wrong_model_names_its_fault(monkeypatch, tmp_path):
    with pytest.raises(AskwellError, match=r"Did you mean base\.en"):
        recogniser_folder("base-en")
    monkeypatch.setenv("ASKWELL_RECOGNISER", str(tmp_path))
    with pytest.raises(AskwellError, match=r"lacks model\.bin"):
        recogniser_folder()
    with pytest.raises(AskwellError, match="damaged"):
        Recogniser(load_task("restaurant"), fill(tmp_path)).warm()
    with pytest.raises(AskwellError, match="download_voices"):
        voice_file(tmp_path / "none.onnx")


def test_a_missing_extra_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "piper_tts", None)
    with pytest.raises(AskwellError, match=r"pip install .*\[speech\]"):
        Voice()


def test_the_voice_speaks_sentence_by_sentence(voice):
    assert len(list(voice.sentences("Thai food. Which area?"))) == 2
    assert 1 < len(read_audio(voice.wav("Thai food. Which area?"))) / RATE < 4


def test_brackets_are_text_to_the_voice(voice):
    assert voice.wav("A [[table]] for two.") == voice.wav("A table for two.")
